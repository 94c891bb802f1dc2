/* Walking from a top-level window down through its visible children. */

#include "helper.h"

typedef struct {
    HWND focus;
    HWND open_combo; /* only for a point, which may be in its list and so outside the combo box and its ancestors */
} Walk;

static bool has_scroll_bar_control(HWND window) {
    HWND child = window ? GetWindow(window, GW_CHILD) : NULL;
    for (int seen = 0; child && seen < MAX_SIBLINGS; child = GetWindow(child, GW_HWNDNEXT), seen++) {
        if (!class_has(child, WC_SCROLLBARW)) continue;
        if ((style_of(child) & (WS_VISIBLE | SBS_SIZEBOX | SBS_SIZEGRIP)) == WS_VISIBLE) return true;
    }
    return false;
}

/* Programs also hide controls by moving them out of a panel that does not scroll. */
static bool scrolls_children(const Node *pane) {
    return scope.extent == WITH_SCROLLED_AWAY && GetWindow(pane->window, GW_CHILD) &&
           (style_of(pane->window) & (WS_VSCROLL | WS_HSCROLL) || has_scroll_bar_control(pane->window) ||
            (pane->parent && has_scroll_bar_control(pane->parent->window)));
}

static void report_control(Node *node) {
    static WCHAR text[MAX_TEXT];
    const Kind *kind = kind_of(node->window);
    /* This asks Wine's server and not the app, so a hung app's controls still have their names. */
    text[0] = 0;
    InternalGetWindowText(node->window, text, MAX_TEXT);
    node->role = kind->role;
    node->name = text;
    if (kind->describe) kind->describe(node, text);
    if (!node->name || (kind->list_items && !*text)) name_field(node);
    add_details(node);
    report(node);
    if (kind->list_items) kind->list_items(node);
    if (class_has(node->window, L"WindowsForms10.Window.")) list_strip(node);
}

static void report_children(const Walk *walk, const Node *parent) {
    HWND child = GetWindow(parent->window, GW_CHILD);
    for (int seen = 0; child && seen < MAX_SIBLINGS; child = GetWindow(child, GW_HWNDNEXT), seen++) {
        if (outcome == TRUNCATED) break;
        LONG style = style_of(child);
        Node node = {.window = child, .depth = parent->depth + 1, .parent = parent};
        RECT whole;
        if (!(style & WS_VISIBLE) || !GetWindowRect(child, &whole) || !clip(&node, whole)) continue;
        bool holds_open_list = walk->open_combo && (child == walk->open_combo || IsChild(child, walk->open_combo));
        if (!holds_open_list && !is_in_scope(&node)) continue;
        if (style & WS_DISABLED || parent->states & DISABLED) node.states |= DISABLED;
        if (child == walk->focus) node.states |= FOCUSED;
        node.client = client_area(child);
        report_control(&node);
        node.scrolls = scrolls_children(&node);
        if (node.depth < MAX_DEPTH) report_children(walk, &node);
    }
}

static BOOL CALLBACK note_disabled(HWND window, LPARAM found) {
    if (IsWindowVisible(window) && !IsWindowEnabled(window)) *(bool *)found = true;
    return TRUE;
}

/* A modal dialog disables its owner or, if it has none, the other windows of its thread. */
static bool is_modal(HWND top) {
    if (!IsWindowEnabled(top)) return false;
    HWND owner = GetWindow(top, GW_OWNER);
    if (owner) return !IsWindowEnabled(owner);
    bool found = false;
    if (GetWindowLongW(top, GWL_EXSTYLE) & WS_EX_DLGMODALFRAME) {
        EnumThreadWindows(GetWindowThreadProcessId(top, NULL), note_disabled, (LPARAM)&found);
    }
    return found;
}

void report_window(HWND top) {
    static WCHAR title[MAX_TEXT];
    /* The app handles this only between its own messages, so any page that it is building is complete. */
    if (scope.extent != WINDOW_ONLY) send_msg(top, WM_NULL, 0, 0);
    Node node = {.window = top, .role = "window", .name = title, .states = IsWindowEnabled(top) ? 0 : DISABLED};
    title[0] = 0;
    InternalGetWindowText(top, title, MAX_TEXT);
    GetWindowRect(top, &node.rect);
    node.is_modal = is_modal(top);
    report(&node);
    if (scope.extent == WINDOW_ONLY) return;

    Walk walk = {focus_in_thread_of(top), scope.extent == AT_POINT ? open_combo(top) : NULL};
    node.client = client_area(top);
    node.scrolls = scrolls_children(&node);
    if (scope.extent == AT_POINT) hit_test(top, walk.open_combo);
    forget_tooltips();
    report_menus(&node);
    report_children(&walk, &node);
}
