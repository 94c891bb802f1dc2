/* Which window a click at a point would reach. Wine's WindowFromPoint does not ask another process's windows whether
 * they let clicks through, as labels and group boxes do, so we ask them ourselves. */

#include "helper.h"

Hit hit;

static bool covers_point(HWND window) {
    RECT rect;
    if (!GetWindowRect(window, &rect) || !PtInRect(&rect, scope.point)) return false;
    if (!(style_of(window) & WS_VISIBLE)) return false;
    HRGN shape = CreateRectRgn(0, 0, 0, 0);
    bool covers =
        GetWindowRgn(window, shape) == ERROR || PtInRegion(shape, scope.point.x - rect.left, scope.point.y - rect.top);
    DeleteObject(shape);
    return covers;
}

/* The deepest window at the point, which `window` covers. A label or a disabled control counts only if the click passes
 * through it to nothing but its ancestors. `takes_click` says whether the click stays within `window`. */
static HWND deepest_in(HWND window, int depth, bool *takes_click) {
    RECT client = client_area(window);
    HWND child = PtInRect(&client, scope.point) && depth < MAX_DEPTH ? GetWindow(window, GW_CHILD) : NULL;
    HWND passed = NULL;
    bool is_enabled = IsWindowEnabled(window);
    for (int seen = 0; child && seen < MAX_SIBLINGS; child = GetWindow(child, GW_HWNDNEXT), seen++) {
        if (!covers_point(child)) continue;
        HWND found = deepest_in(child, depth + 1, takes_click);
        if (*takes_click) {
            *takes_click = is_enabled;
            return found;
        }
        if (!passed || is_group_box(passed)) passed = found;
    }
    LPARAM point = MAKELPARAM(scope.point.x, scope.point.y);
    *takes_click = is_enabled && (int)send_msg(window, WM_NCHITTEST, 0, point) != HTTRANSPARENT;
    return passed ? passed : window;
}

/* Sets `hit`, all but its item: that is noted as the items are reported. */
void hit_test(HWND top, HWND open_combo) {
    if (open_combo) {
        /* An open list has captured the mouse. A click outside it only closes it. */
        hit = (Hit){.window = open_list(top), .parent = open_combo};
        return;
    }
    for (HWND menu = NULL; (menu = next_open_menu(top, menu));) {
        if (!covers_point(menu)) continue;
        hit = (Hit){.window = menu, .parent = top};
        return;
    }
    if (!covers_point(top)) return;
    /* Only in a virtual desktop does Wine itself stack the top-level windows. */
    HWND above = in_virtual_desktop ? GetAncestor(WindowFromPoint(scope.point), GA_ROOT) : NULL;
    if (above && above != top && above != GetDesktopWindow()) {
        hit = (Hit){.window = above};
        return;
    }
    bool takes_click = false;
    HWND deepest = deepest_in(top, 0, &takes_click);
    hit = (Hit){.window = deepest, .parent = GetAncestor(deepest, GA_PARENT)};
}
