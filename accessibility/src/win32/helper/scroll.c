/* Scrolling a control or an item into view, with the messages that a scroll bar sends. */

#include "helper.h"

#include <stdlib.h>

enum { MAX_STEPS = 300 };

/* A rectangle that moves with a window. */
typedef struct {
    HWND window;
    RECT rect; /* from the corner of the window's client area */
} Target;

static RECT on_screen(const Target *target) {
    RECT rect = target->rect;
    MapWindowPoints(target->window, NULL, (POINT *)&rect, 2);
    return rect;
}

/* How far the pane has to scroll, down or right, to show as much of the target as it can. */
static LONG distance(HWND pane, const Target *target, bool is_vertical) {
    RECT view = client_area(pane), rect = on_screen(target);
    LONG start = is_vertical ? rect.top - view.top : rect.left - view.left;
    LONG end = is_vertical ? rect.bottom - view.bottom : rect.right - view.right;
    if (start > 0 && end > 0) return min(start, end);
    return start < 0 && end < 0 ? max(start, end) : 0;
}

/* By pages and then by lines, each for as long as it helps. A position cannot be given, because most programs read
 * that from the scroll bar's thumb, which only the mouse moves. */
static void scroll_pane(HWND pane, const Target *target, bool is_vertical) {
    UINT message = is_vertical ? WM_VSCROLL : WM_HSCROLL;
    RECT view = client_area(pane);
    LONG page = is_vertical ? view.bottom - view.top : view.right - view.left;
    LONG left = distance(pane, target, is_vertical);
    if (!left || !(style_of(pane) & (is_vertical ? WS_VSCROLL : WS_HSCROLL))) return;
    bool by_pages = true;
    for (int step = 0; left && step < MAX_STEPS; step++) {
        by_pages = by_pages && labs(left) > page / 2;
        WPARAM back = by_pages ? SB_PAGEUP : SB_LINEUP, forth = by_pages ? SB_PAGEDOWN : SB_LINEDOWN;
        LONG before = left;
        send_msg(pane, message, left < 0 ? back : forth, 0);
        left = distance(pane, target, is_vertical);
        if (labs(left) < labs(before)) continue;
        if (!by_pages) break;
        by_pages = false;
    }
    send_msg(pane, message, SB_ENDSCROLL, 0);
}

/* True if some of it shows afterwards. */
bool scroll_into_view(HWND window, uint64_t item) {
    const Kind *kind = kind_of(window);
    Target target = {.window = window};
    if (item && kind->scroll_to) {
        RECT client;
        if (!kind->scroll_to(window, item, &target.rect) || !GetClientRect(window, &client)) return false;
        if (!IntersectRect(&target.rect, &target.rect, &client)) return false;
    } else {
        if (!GetWindowRect(window, &target.rect)) return false;
        MapWindowPoints(NULL, window, (POINT *)&target.rect, 2);
    }
    for (HWND pane = window; (pane = GetAncestor(pane, GA_PARENT)) && pane != GetDesktopWindow();) {
        scroll_pane(pane, &target, true);
        scroll_pane(pane, &target, false);
        /* The panes further out have to show only what this one does. */
        RECT view = client_area(pane), rect = on_screen(&target);
        if (!IntersectRect(&rect, &rect, &view)) return false;
        MapWindowPoints(NULL, window, (POINT *)&rect, 2);
        target.rect = rect;
    }
    return outcome == DONE;
}
