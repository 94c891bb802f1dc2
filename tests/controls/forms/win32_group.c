/* A group box in Win32, with a field that follows a check box and has no label. It prints what is put there. */

#include <stdio.h>
#include <windows.h>

enum { OTHER = 100, COLUMN };

static LRESULT CALLBACK handle(HWND window, UINT message, WPARAM first, LPARAM second) {
    if (message == WM_COMMAND && first == MAKEWPARAM(COLUMN, EN_CHANGE)) {
        printf("column %u\n", GetDlgItemInt(window, COLUMN, NULL, FALSE));
        fflush(stdout);
    }
    return DefWindowProcW(window, message, first, second);
}

int main(void) {
    RegisterClassW(&(WNDCLASSW){.lpfnWndProc = handle, .hbrBackground = (HBRUSH)(COLOR_BTNFACE + 1), .lpszClassName = L"Form"});
    HWND form = CreateWindowW(L"Form", L"Form", WS_OVERLAPPEDWINDOW, 100, 100, 300, 140, NULL, NULL, NULL, NULL);
    DWORD child = WS_CHILD | WS_VISIBLE;
    CreateWindowW(L"Button", L"Right edge", child | BS_GROUPBOX, 10, 10, 260, 70, form, (HMENU)OTHER, NULL, NULL);
    CreateWindowW(L"Edit", L"", child | WS_BORDER, 140, 40, 60, 22, form, (HMENU)COLUMN, NULL, NULL);
    CreateWindowW(L"Button", L"Show at column", child | BS_AUTOCHECKBOX, 20, 40, 118, 22, form, (HMENU)OTHER, NULL, NULL);
    ShowWindow(form, SW_SHOW);
    for (MSG message; GetMessageW(&message, NULL, 0, 0);) DispatchMessageW(&message);
    return 0;
}
