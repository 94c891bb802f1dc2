/* A Windows game that switches the screen to 640x480, prints where it is clicked, and ends on Escape.
 *
 * D opens a dialog and the right button a menu. H switches to 800x600, and W back to a window on the usual screen.
 */

#include <stdio.h>
#include <windows.h>

static BOOL switch_to(DWORD width, DWORD height) {
    DEVMODEA mode = {.dmSize = sizeof mode, .dmFields = DM_PELSWIDTH | DM_PELSHEIGHT, .dmPelsWidth = width, .dmPelsHeight = height};
    if (ChangeDisplaySettingsA(&mode, CDS_FULLSCREEN) == DISP_CHANGE_SUCCESSFUL) return TRUE;
    printf("%lux%lu was refused\n", width, height);
    return FALSE;
}

static void press(HWND window, WPARAM key) {
    if (key == VK_ESCAPE) PostQuitMessage(0);
    if (key == 'D') puts(MessageBoxA(window, "Keep the score?", "Question", MB_YESNO) == IDYES ? "yes" : "no");
    if (key == 'H' && switch_to(800, 600)) MoveWindow(window, 0, 0, 800, 600, TRUE);
    if (key == 'W' && ChangeDisplaySettingsA(NULL, 0) == DISP_CHANGE_SUCCESSFUL) MoveWindow(window, 700, 400, 400, 300, TRUE);
}

static void offer_menu(HWND window, POINT at) {
    HMENU menu = CreatePopupMenu();
    AppendMenuA(menu, MF_STRING, 1, "Pause");
    AppendMenuA(menu, MF_STRING, 2, "Surrender");
    printf("item %d\n", TrackPopupMenu(menu, TPM_RETURNCMD, at.x, at.y, 0, window, NULL));
    DestroyMenu(menu);
}

static LRESULT CALLBACK handle(HWND window, UINT message, WPARAM key, LPARAM more) {
    RECT area;
    POINT mouse;
    PAINTSTRUCT paint;
    GetClientRect(window, &area);
    /* As games do, it takes the screen's coordinates for its own. */
    GetCursorPos(&mouse);
    switch (message) {
    case WM_PAINT:
        SetBkMode(BeginPaint(window, &paint), TRANSPARENT);
        DrawTextA(paint.hdc, "Start game", -1, &area, DT_CENTER | DT_VCENTER | DT_SINGLELINE);
        EndPaint(window, &paint);
        return 0;
    case WM_LBUTTONUP:
        printf("click %ld %ld of %ldx%ld\n", mouse.x, mouse.y, area.right, area.bottom);
        return 0;
    case WM_RBUTTONUP:
        offer_menu(window, mouse);
        return 0;
    case WM_KEYDOWN:
        press(window, key);
        return 0;
    }
    return DefWindowProcA(window, message, key, more);
}

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    if (!switch_to(640, 480)) return 1;
    HBRUSH field = CreateSolidBrush(RGB(0xc0, 0xf0, 0xc0));
    WNDCLASSA class = {.style = CS_HREDRAW, .lpfnWndProc = handle, .hbrBackground = field, .lpszClassName = "game"};
    RegisterClassA(&class);
    CreateWindowA("game", "Game", WS_POPUP | WS_VISIBLE, 0, 0, 640, 480, NULL, NULL, NULL, NULL);
    for (MSG message; GetMessageA(&message, NULL, 0, 0) > 0;) DispatchMessageA(&message);
    return 0;
}
