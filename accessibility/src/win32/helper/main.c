/* Requests come on stdin, each a line "VERB WINDOW ITEM LENGTH" and then LENGTH bytes of UTF-8.
 *
 *   window, in_view, all     WINDOW is an X11 id, or 0 with the title as the text
 *   at                       the same; the line goes on with the point on the screen, and then within the X11 window
 *   drain                    the same; it is answered once the app has taken its input, or after ITEM milliseconds
 *   takes                    WINDOW is an X11 id; it is refused if the control with the focus would garble the text
 *   tooltip                  WINDOW is the X11 id of a tray icon; the name of the one node is its tooltip
 *   set                      WINDOW is a control's handle, and the text is its new value
 *   scroll, click, select..  WINDOW and ITEM are a node's
 */

#include "helper.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <winternl.h>

enum { PROCESS_WINE_MAKE_PROCESS_SYSTEM = 1000, PUMP_TIMEOUT_MS = 100, ICON_DEPTH = 3 };

/* In the order of the enum. */
static const char *const EXTENTS[] = {"window", "at", "in_view", "all"};

typedef struct {
    char verb[16];
    unsigned long long id, item;
    unsigned length;
    POINT on_screen, in_window;
} Request;

static DWORD WINAPI exit_when_signalled(void *event) {
    WaitForSingleObject(event, INFINITE);
    /* ExitProcess would wait for the C library, which the main thread holds while it reads. */
    return TerminateProcess(GetCurrentProcess(), EXIT_SUCCESS);
}

/* Wine ends when its last ordinary process has. As one of its services, we do not count, and get a shutdown event. */
static bool become_service(void) {
    HANDLE shutdown = NULL;
    PROCESSINFOCLASS request = (PROCESSINFOCLASS)PROCESS_WINE_MAKE_PROCESS_SYSTEM;
    if (NtSetInformationProcess(GetCurrentProcess(), request, &shutdown, sizeof shutdown) != 0) return false;
    HANDLE thread = CreateThread(NULL, 0, exit_when_signalled, shutdown, 0, NULL);
    return thread && CloseHandle(thread);
}

static bool has_x11_id(HWND window, uint64_t x11_id) {
    return (uintptr_t)GetPropW(window, L"__wine_x11_whole_window") == x11_id;
}

static HWND top_with_x11_id(uint64_t x11_id) {
    HWND top = GetTopWindow(NULL);
    while (top && !has_x11_id(top, x11_id)) top = GetWindow(top, GW_HWNDNEXT);
    return top;
}

/* Moves us to the desktop of this name, and stays there if it has the X11 window. */
static BOOL CALLBACK try_desktop(WCHAR *name, LPARAM x11_id) {
    HDESK left = GetThreadDesktop(GetCurrentThreadId()), desktop = OpenDesktopW(name, 0, FALSE, GENERIC_ALL);
    if (desktop) CloseDesktop(SetThreadDesktop(desktop) ? left : desktop);
    return !has_x11_id(GetDesktopWindow(), x11_id) && !top_with_x11_id(x11_id);
}

static HWND find_top(uint64_t x11_id, const WCHAR *title) {
    if (!x11_id) return FindWindowW(NULL, title);
    if (!has_x11_id(GetDesktopWindow(), x11_id) && !top_with_x11_id(x11_id)) {
        EnumDesktopsW(GetProcessWindowStation(), try_desktop, x11_id);
    }
    /* A virtual desktop is one X11 window that holds all of the app's. */
    in_virtual_desktop = has_x11_id(GetDesktopWindow(), x11_id);
    return in_virtual_desktop ? GetForegroundWindow() : top_with_x11_id(x11_id);
}

static bool operate(const char *verb, HWND window, uint64_t item, const WCHAR *text) {
    const Kind *kind = kind_of(window);
    if (strcmp(verb, "scroll") == 0) return scroll_into_view(window, item);
    begin_action();
    bool is_done = strcmp(verb, "set") == 0 ? kind->set && kind->set(window, text)
                                            : kind->act && kind->act(window, item, action_named(verb));
    end_action();
    return is_done;
}

/* A thread gets WM_PAINT only when no input is left in its queue. So we invalidate one pixel, and poll until it is
 * repainted, for which there is no event. */
static void drain_input(HWND top, uint64_t timeout_ms) {
    const RECT pixel = {0, 0, 1, 1};
    ULONGLONG deadline = GetTickCount64() + timeout_ms;
    RedrawWindow(top, &pixel, NULL, RDW_INVALIDATE | RDW_NOCHILDREN);
    while (IsWindowVisible(top) && GetUpdateRect(top, NULL, FALSE)) {
        if (GetTickCount64() >= deadline) {
            /* A game that never validates its window keeps the pixel invalid, though it takes its messages. */
            outcome = SendMessageTimeoutW(top, WM_NULL, 0, 0, SMTO_NORMAL, PUMP_TIMEOUT_MS, NULL) ? REFUSED : HUNG;
            return;
        }
        Sleep(1);
    }
}

/* An ANSI control gets typed characters in the ANSI code page, and '?' for those that it lacks. So does Tk 8.6, whose
 * windows are Unicode ones, but which fetches characters with PeekMessageA. */
static bool takes_text(HWND top, const WCHAR *text) {
    HWND focus = focus_in_thread_of(top);
    if (!focus) focus = top;
    bool is_tk = class_has(focus, L"TkChild") || class_has(focus, L"TkTopLevel");
    if (GetACP() == CP_UTF8 || (IsWindowUnicode(focus) && !is_tk)) return true;
    BOOL is_lost = FALSE;
    WideCharToMultiByte(CP_ACP, WC_NO_BEST_FIT_CHARS, text, -1, NULL, 0, NULL, &is_lost);
    return !is_lost;
}

/* Wine makes an embedded icon the child of a window that stands for the tray. */
static HWND find_icon(HWND parent, uint64_t x11_id, int depth) {
    for (HWND it = GetWindow(parent, GW_CHILD); it && depth > 0; it = GetWindow(it, GW_HWNDNEXT)) {
        HWND found = has_x11_id(it, x11_id) ? it : find_icon(it, x11_id, depth - 1);
        if (found) return found;
    }
    return NULL;
}

/* An icon's tooltip has one tool, whose id is 0 or the icon's handle. */
static void report_tooltip(HWND icon) {
    for (HWND it = GetTopWindow(NULL); it; it = GetWindow(it, GW_HWNDNEXT)) {
        if (!class_has(it, TOOLTIPS_CLASSW)) continue;
        const WCHAR *text = tooltip_text(it, icon, 0);
        if (!text || !*text) text = tooltip_text(it, icon, (uintptr_t)icon);
        if (!text || !*text) continue;
        report(&(Node){.window = icon, .role = "button", .name = text});
        return;
    }
}

static void serve(const Request *request, const WCHAR *text) {
    size_t extent = 0;
    while (extent < ARRAYSIZE(EXTENTS) && strcmp(request->verb, EXTENTS[extent]) != 0) extent++;
    bool reading = extent < ARRAYSIZE(EXTENTS), draining = strcmp(request->verb, "drain") == 0;
    bool asking = strcmp(request->verb, "takes") == 0;
    bool is_icon = strcmp(request->verb, "tooltip") == 0;
    HWND window = reading || draining || asking ? find_top(request->id, text) : (HWND)(uintptr_t)request->id;
    if (is_icon) window = find_icon(GetDesktopWindow(), request->id, ICON_DEPTH);
    adopt_dpi_of(window);
    forget_classes();
    begin_reply();
    if (!IsWindow(window)) {
        outcome = MISSING;
    } else if (draining) {
        drain_input(window, request->item);
    } else if (is_icon) {
        report_tooltip(window);
    } else if (asking) {
        if (!takes_text(window, text)) outcome = REFUSED;
    } else if (reading) {
        POINT point = in_virtual_desktop ? request->in_window : request->on_screen;
        begin_scope((Scope){(Extent)extent, {to_app_pixels(point.x), to_app_pixels(point.y)}});
        report_window(window);
    } else if (!operate(request->verb, window, request->item, text) && outcome == DONE) {
        outcome = REFUSED;
    }
    detach_app();
    end_reply();
}

/* The caller frees the text. */
static WCHAR *read_text(unsigned length) {
    char *bytes = calloc(length + 1, 1);
    WCHAR *text = calloc(length + 1, sizeof *text);
    if (!bytes || !text || fread(bytes, 1, length, stdin) != length) exit(EXIT_FAILURE);
    MultiByteToWideChar(CP_UTF8, 0, bytes, length, text, length);
    free(bytes);
    return text;
}

static bool read_request(Request *request) {
    char line[160];
    *request = (Request){0};
    return fgets(line, sizeof line, stdin) &&
           sscanf(line, "%15s %llu %llu %u %ld %ld %ld %ld", request->verb, &request->id, &request->item,
                  &request->length, &request->on_screen.x, &request->on_screen.y, &request->in_window.x,
                  &request->in_window.y) >= 4;
}

int main(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    /* Otherwise Wine would scale every rectangle to 96 dpi for us. */
    SetProcessDPIAware();
    if (!become_service()) return EXIT_FAILURE;
    for (Request request; read_request(&request);) {
        WCHAR *text = read_text(request.length);
        serve(&request, text);
        free(text);
    }
    return EXIT_SUCCESS;
}
