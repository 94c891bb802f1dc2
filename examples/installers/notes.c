/* Field Notes, the program that both installers install. It shows its version and folder, and has a button to quit. */

#include <windows.h>

#include <wchar.h>

#ifndef VERSION
#define VERSION "0.0"
#endif

enum { QUIT = 100 };

static INT_PTR CALLBACK handle(HWND dialog, UINT message, WPARAM wparam, LPARAM lparam) {
    (void)lparam;
    if (message == WM_COMMAND && (LOWORD(wparam) == QUIT || LOWORD(wparam) == IDCANCEL)) DestroyWindow(dialog);
    if (message == WM_DESTROY) PostQuitMessage(0);
    return FALSE;
}

static void add(HWND dialog, const WCHAR *class, const WCHAR *text, int y, int width, INT_PTR id) {
    HWND control = CreateWindowW(class, text, WS_CHILD | WS_VISIBLE, 20, y, width, 26, dialog, (HMENU)id, NULL, NULL);
    SendMessageW(control, WM_SETFONT, (WPARAM)GetStockObject(DEFAULT_GUI_FONT), FALSE);
}

int main(void) {
    WCHAR folder[MAX_PATH] = L"";
    GetModuleFileNameW(NULL, folder, MAX_PATH);
    *wcsrchr(folder, L'\\') = 0;

    /* That is the class of dialogs. */
    HWND dialog = CreateWindowW(L"#32770", L"Field Notes", WS_SYSMENU, 100, 100, 360, 170, NULL, NULL, NULL, NULL);
    SetWindowLongPtrW(dialog, DWLP_DLGPROC, (LONG_PTR)handle);
    add(dialog, L"STATIC", L"This is version " VERSION, 20, 320, 0);
    add(dialog, L"STATIC", folder, 50, 320, 0);
    add(dialog, L"BUTTON", L"Quit", 90, 90, QUIT);
    ShowWindow(dialog, SW_SHOW);

    for (MSG message; GetMessageW(&message, NULL, 0, 0) > 0;) DispatchMessageW(&message);
    return 0;
}
