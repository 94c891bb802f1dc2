/* Walking from a top-level window down through its visible children. */

#include "helper.h"

enum { MAX_DEPTH = 40, MAX_SIBLINGS = 5000 };

typedef struct {
    Scope scope;
    HWND focus;
} Walk;

/* "&Next" becomes "Next", and "&&" a single ampersand. */
void strip_mnemonic(WCHAR *text) {
    WCHAR *kept = text;
    for (; *text; text++) {
        if (*text == L'&' && !*++text) break;
        *kept++ = *text;
    }
    *kept = 0;
}

static bool is_group_around(HWND window, const RECT *inner) {
    RECT outer, both;
    return kind_of(window)->describe == describe_button &&
           (GetWindowLongW(window, GWL_STYLE) & BS_TYPEMASK) == BS_GROUPBOX &&
           GetWindowRect(window, &outer) && UnionRect(&both, &outer, inner) && EqualRect(&both, &outer);
}

/* As on Windows, a field is named by the text that comes before it. Without one, it is named by its group box. */
static const WCHAR *label_of(const Node *field) {
    static WCHAR text[MAX_TEXT];
    HWND parent = GetParent(field->window), outer = kind_of(parent) == &COMBO_HOLDER ? parent : field->window;
    HWND label = GetWindow(outer, GW_HWNDPREV);
    if (!label || !IsWindowVisible(label) || lstrcmpA(kind_of(label)->role, "label") != 0) {
        label = GetWindow(outer, GW_HWNDFIRST);
        for (int seen = 0; label && !(IsWindowVisible(label) && is_group_around(label, &field->rect)); seen++) {
            label = seen < MAX_SIBLINGS ? GetWindow(label, GW_HWNDNEXT) : NULL;
        }
    }
    if (!label || !InternalGetWindowText(label, text, MAX_TEXT)) return NULL;
    strip_mnemonic(text);
    return text;
}

static void report_control(Node *node, const Kind *kind) {
    static WCHAR text[MAX_TEXT];
    /* This asks Wine's server and not the app, so a hung app's controls still have their names. */
    text[0] = 0;
    InternalGetWindowText(node->window, text, MAX_TEXT);
    node->name = text;
    if (kind->describe) kind->describe(node, text);
    if (!node->name || (kind->list_items && !*text)) node->name = label_of(node);
    report(node);
    if (kind->list_items) kind->list_items(node);
}

static void report_children(const Walk *walk, const Node *parent) {
    HWND child = GetWindow(parent->window, GW_CHILD);
    for (int seen = 0; child && seen < MAX_SIBLINGS && outcome != CUT; child = GetWindow(child, GW_HWNDNEXT), seen++) {
        LONG style = GetWindowLongW(child, GWL_STYLE);
        Node node = {.window = child, .depth = parent->depth + 1, .states = parent->states & DISABLED};
        if (!(style & WS_VISIBLE) || !GetWindowRect(child, &node.rect)) continue;
        if (!IntersectRect(&node.rect, &node.rect, &parent->rect)) continue;
        const Kind *kind = kind_of(child);
        node.role = kind->role;
        if (style & WS_DISABLED) node.states |= DISABLED;
        if (child == walk->focus) node.states |= FOCUSED;
        if (walk->scope == EVERYTHING || kind->describe == describe_button) report_control(&node, kind);
        if (node.depth < MAX_DEPTH) report_children(walk, &node);
    }
}

void report_window(HWND top, Scope scope) {
    static WCHAR title[MAX_TEXT];
    GUITHREADINFO thread = {.cbSize = sizeof thread};
    GetGUIThreadInfo(GetWindowThreadProcessId(top, NULL), &thread);
    Walk walk = {scope, thread.hwndFocus};
    Node node = {.window = top, .role = "window", .name = title, .states = IsWindowEnabled(top) ? 0 : DISABLED};
    title[0] = 0;
    InternalGetWindowText(top, title, MAX_TEXT);
    GetWindowRect(top, &node.rect);
    /* The app handles this only between its own messages, so any page that it is building is complete. */
    send_msg(top, WM_NULL, 0, 0);
    report(&node);
    if (scope == EVERYTHING) report_menus(&node);
    report_children(&walk, &node);
}
