/* A group box in Win32, with a field that follows a check box and has no label. It prints what is put there. */

#include <stdio.h>
#include <windows.h>

enum { OTHER = 100, COLUMN };

static HWND add(HWND form, const WCHAR *class, const WCHAR *text, DWORD style, int id, RECT place) {
    return CreateWindowW(class, text, WS_CHILD | WS_VISIBLE | style, place.left, place.top, place.right - place.left,
                         place.bottom - place.top, form, (HMENU)(INT_PTR)id, NULL, NULL);
}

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
    add(form, L"Button", L"Right edge", BS_GROUPBOX, OTHER, (RECT){10, 10, 270, 80});
    add(form, L"Edit", L"", WS_BORDER, COLUMN, (RECT){140, 40, 200, 62});
    add(form, L"Button", L"Show at column", BS_AUTOCHECKBOX, OTHER, (RECT){20, 40, 138, 62});
    ShowWindow(form, SW_SHOW);
    for (MSG message; GetMessageW(&message, NULL, 0, 0);) DispatchMessageW(&message);
    return 0;
}
