/* Where a control shows once its ancestors have clipped it, and whether the request asks for it there. */

#include "helper.h"

/* Each costs several messages, and a list may have a million rows. What is in view is read whatever these say. */
enum { MAX_SCROLLED_AWAY = 2000, SCROLLED_AWAY_MS = 1500 };

Scope scope;
static int scrolled_away;
static ULONGLONG deadline;

void begin_scope(Scope wanted) {
    scope = wanted;
    scrolled_away = 0;
    deadline = GetTickCount64() + SCROLLED_AWAY_MS;
}

RECT client_area(HWND window) {
    RECT rect = {0};
    GetClientRect(window, &rect);
    MapWindowPoints(window, NULL, (POINT *)&rect, 2);
    return rect;
}

/* Sets the node's `rect` and `pane`. False if nothing of it shows, and scrolling would not change that. */
bool clip(Node *node, RECT whole) {
    RECT part = whole;
    bool is_away = false;
    if (IsRectEmpty(&whole)) return false;
    for (const Node *ancestor = node->parent; ancestor; ancestor = ancestor->parent) {
        if (IntersectRect(&part, &part, &ancestor->client)) continue;
        if (!ancestor->scrolls || IsRectEmpty(&ancestor->client)) return false;
        /* It could be anywhere in this pane, so from here on the pane is what is clipped. */
        part = ancestor->client;
        is_away = true;
    }
    node->rect = is_away ? whole : part;
    node->pane = is_away ? part : (RECT){0};
    return true;
}

/* Call this only when there is something more to read, since a refusal marks the reply as incomplete. */
bool wants_scrolled_away(void) {
    if (scope.extent != WITH_SCROLLED_AWAY) return false;
    if (scrolled_away < MAX_SCROLLED_AWAY && GetTickCount64() < deadline) return true;
    has_omissions = true;
    return false;
}

bool is_in_scope(const Node *node) {
    if (IsRectEmpty(&node->pane)) return scope.extent != AT_POINT || PtInRect(&node->rect, scope.point);
    if (!wants_scrolled_away()) return false;
    scrolled_away++;
    return true;
}

/* Starts an item from its rectangle within the control. False if it is not to be reported. */
bool place_item(Node *item, const Node *parent, const char *role, uint64_t id, RECT rect) {
    *item = (Node){.window = parent->window, .item = id, .depth = parent->depth + 1, .role = role, .parent = parent};
    item->states = parent->states & DISABLED;
    MapWindowPoints(parent->window, NULL, (POINT *)&rect, 2);
    return outcome == DONE && clip(item, rect) && is_in_scope(item);
}

/* Half of what may still be read, so that the rows below the view get their share. */
int rows_wanted_above(void) { return scope.extent == WITH_SCROLLED_AWAY ? (MAX_SCROLLED_AWAY - scrolled_away) / 2 : 0; }

/* Where to start in a list whose first row in view is `top`. */
int first_row_wanted(int top) {
    int first = top - rows_wanted_above();
    if (first > 0 && scope.extent == WITH_SCROLLED_AWAY) has_omissions = true;
    return max(first, 0);
}
