/* Requests come on stdin, each a line "VERB WINDOW ITEM LENGTH" and then LENGTH bytes of UTF-8.
 *
 *   tree, buttons    WINDOW is an X11 id, or 0 with the title as the text
 *   drain            the same; it is answered once the app has taken its input, or after ITEM milliseconds
 *   set              WINDOW is a control's handle, and the text is its new value
 *   click, select..  WINDOW and ITEM are a node's
 */

#include "helper.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <winternl.h>

enum { PROCESS_WINE_MAKE_PROCESS_SYSTEM = 1000 };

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
    if (strcmp(verb, "set") == 0) return kind->set && kind->set(window, text);
    return kind->act && kind->act(window, item, action_named(verb));
}

/* A thread gets WM_PAINT only when no input is left in its queue. So we invalidate one pixel, and poll until it is
 * repainted, for which there is no event. */
static void drain_input(HWND top, uint64_t timeout_ms) {
    const RECT pixel = {0, 0, 1, 1};
    ULONGLONG deadline = GetTickCount64() + timeout_ms;
    RedrawWindow(top, &pixel, NULL, RDW_INVALIDATE | RDW_NOCHILDREN);
    while (IsWindowVisible(top) && GetUpdateRect(top, NULL, FALSE)) {
        if (GetTickCount64() >= deadline) {
            outcome = HUNG;
            return;
        }
        Sleep(1);
    }
}

static void serve(const char *verb, uint64_t id, uint64_t item, const WCHAR *text) {
    bool whole_tree = strcmp(verb, "tree") == 0, reading = whole_tree || strcmp(verb, "buttons") == 0;
    bool draining = strcmp(verb, "drain") == 0;
    HWND window = reading || draining ? find_top(id, text) : (HWND)(uintptr_t)id;
    begin_reply();
    if (!IsWindow(window)) {
        outcome = MISSING;
    } else if (draining) {
        drain_input(window, item);
    } else if (reading) {
        report_window(window, whole_tree ? EVERYTHING : BUTTONS);
    } else if (!operate(verb, window, item, text) && outcome == DONE) {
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

int main(void) {
    char line[128], verb[16];
    unsigned long long id, item;
    unsigned length;
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    /* Otherwise Wine would scale every rectangle to 96 dpi for us. */
    SetProcessDPIAware();
    if (!become_service()) return EXIT_FAILURE;
    while (fgets(line, sizeof line, stdin) && sscanf(line, "%15s %llu %llu %u", verb, &id, &item, &length) == 4) {
        WCHAR *text = read_text(length);
        serve(verb, id, item, text);
        free(text);
    }
    return EXIT_SUCCESS;
}
