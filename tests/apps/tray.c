/* A Windows program that lives in the tray, and prints what is done to it. */

#include <stdio.h>
#include <windows.h>

enum { OPEN = 1, UPLOAD, FAST, SLOW, LEAVE };
static const char *const LABELS[] = {"", "Open folder", "Upload", "Fast", "Slow", "Leave"};

static void say(const char *what) {
    printf("Sync: %s\n", what);
    fflush(stdout);
}

static void show_menu(HWND window) {
    HMENU menu = CreatePopupMenu(), mode = CreatePopupMenu();
    AppendMenuA(menu, MF_STRING, OPEN, LABELS[OPEN]);
    AppendMenuA(menu, MF_GRAYED, UPLOAD, LABELS[UPLOAD]);
    AppendMenuA(menu, MF_POPUP, (UINT_PTR)mode, "Mode");
    AppendMenuA(mode, MF_STRING, FAST, LABELS[FAST]);
    AppendMenuA(mode, MF_CHECKED, SLOW, LABELS[SLOW]);
    AppendMenuA(menu, MF_STRING, LEAVE, LABELS[LEAVE]);
    POINT at;
    GetCursorPos(&at);
    SetForegroundWindow(window);
    int chosen = TrackPopupMenu(menu, TPM_RETURNCMD, at.x, at.y, 0, window, NULL);
    DestroyMenu(menu);
    if (chosen == LEAVE) {
        PostQuitMessage(0);
    } else if (chosen) {
        say(LABELS[chosen]);
    }
}

static LRESULT CALLBACK handle(HWND window, UINT message, WPARAM first, LPARAM second) {
    if (message != WM_APP) return DefWindowProcA(window, message, first, second);
    if (second == WM_LBUTTONDBLCLK) say("activated");
    if (second == WM_RBUTTONUP) show_menu(window);
    return 0;
}

int main(void) {
    RegisterClassA(&(WNDCLASSA){.lpfnWndProc = handle, .lpszClassName = "Sync"});
    NOTIFYICONDATAA icon = {.cbSize = sizeof icon, .uFlags = NIF_ICON | NIF_MESSAGE | NIF_TIP, .szTip = "Sync"};
    icon.hWnd = CreateWindowA("Sync", "", 0, 0, 0, 0, 0, NULL, NULL, NULL, NULL);
    icon.hIcon = LoadIcon(NULL, IDI_APPLICATION);
    icon.uCallbackMessage = WM_APP;
    Shell_NotifyIconA(NIM_ADD, &icon);
    for (MSG message; GetMessageA(&message, NULL, 0, 0);) DispatchMessageA(&message);
    Shell_NotifyIconA(NIM_DELETE, &icon);
    return 0;
}
