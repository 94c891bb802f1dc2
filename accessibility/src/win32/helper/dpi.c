/* Above 96 dpi, Wine 10 stretches the windows of a program that does not know of DPI. It converts the rectangles of
 * windows for us, but not those in messages, such as a row's. So we see the screen as the app does, and convert only
 * what comes in and goes out. */

#include "helper.h"

static int screen_dpi = USER_DEFAULT_SCREEN_DPI, app_dpi = USER_DEFAULT_SCREEN_DPI;

void adopt_dpi_of(HWND window) {
    SetThreadDpiAwarenessContext(DPI_AWARENESS_CONTEXT_SYSTEM_AWARE);
    screen_dpi = app_dpi = GetDpiForSystem();
    if (GetAwarenessFromDpiAwarenessContext(GetWindowDpiAwarenessContext(window)) != DPI_AWARENESS_UNAWARE) return;
    SetThreadDpiAwarenessContext(DPI_AWARENESS_CONTEXT_UNAWARE);
    app_dpi = USER_DEFAULT_SCREEN_DPI;
}

bool is_stretched(void) { return app_dpi != screen_dpi; }

/* Rounds down, to the app's pixel that is drawn there. */
LONG to_app_pixels(LONG coordinate) { return (int64_t)coordinate * app_dpi / screen_dpi; }

LONG to_screen_pixels(LONG coordinate) { return MulDiv(coordinate, screen_dpi, app_dpi); }
