/* The name of a field or a list, which has no text of its own to be named by. */

#include "helper.h"

#include <string.h>

/* "&Next" becomes "Next", and "&&" a single ampersand. */
void strip_mnemonic(WCHAR *text) {
    WCHAR *kept = text;
    for (; *text; text++) {
        if (*text == L'&' && !*++text) break;
        *kept++ = *text;
    }
    *kept = 0;
}

/* False unless the window is a label that has a text. */
static bool read_label(HWND window, WCHAR *text) {
    if (!window || !IsWindowVisible(window) || kind_of(window)->describe != describe_static) return false;
    Node node = {.window = window};
    text[0] = 0;
    InternalGetWindowText(window, text, MAX_TEXT);
    describe_static(&node, text);
    return *text;
}

/* The order of windows can be the reverse of the layout's, which puts the next row's label before a field. */
static bool is_below(HWND label, const RECT *field) {
    RECT rect;
    return GetWindowRect(label, &rect) && rect.top >= field->bottom;
}

/* A row such as "Size: [ ] x [ ]" may have all of its labels before its first field, whose own is the one on its left. */
static HWND label_before(HWND field, const RECT *rect, WCHAR *text) {
    HWND before = GetWindow(field, GW_HWNDPREV), earlier = before;
    RECT label;
    for (int seen = 0; seen < MAX_SIBLINGS && read_label(earlier, text) && GetWindowRect(earlier, &label); seen++) {
        if (label.top >= rect->bottom || label.bottom <= rect->top) break;
        if (label.left < rect->left) return earlier;
        earlier = GetWindow(earlier, GW_HWNDPREV);
    }
    if (read_label(before, text) && GetWindowRect(before, &label) &&
        (label.bottom > rect->top || (label.left < rect->right && label.right > rect->left)) && !is_below(before, rect)) {
        return before;
    }
    /* Where each field is made before its label, the label before it is that of the row above. */
    HWND after = GetWindow(field, GW_HWNDNEXT);
    bool is_own = read_label(after, text) && GetWindowRect(after, &label) && label.right <= rect->left &&
                  (label.top + label.bottom) / 2 > rect->top && (label.top + label.bottom) / 2 < rect->bottom;
    return is_own ? after : before;
}

static HWND label_with_text(HWND field, const WCHAR *wanted) {
    static WCHAR text[MAX_TEXT];
    RECT rect = {0};
    HWND found = NULL, sibling = GetWindow(field, GW_HWNDFIRST);
    GetWindowRect(field, &rect);
    for (int seen = 0; sibling && seen < MAX_SIBLINGS; sibling = GetWindow(sibling, GW_HWNDNEXT), seen++) {
        if (!read_label(sibling, text) || wcscmp(text, wanted) != 0) continue;
        found = sibling;
        if (!is_below(found, &rect)) break;
    }
    return found;
}

static bool read_group_around(HWND field, const RECT *inner, WCHAR *text) {
    HWND group = GetWindow(field, GW_HWNDFIRST);
    for (int seen = 0; group && seen < MAX_SIBLINGS; group = GetWindow(group, GW_HWNDNEXT), seen++) {
        RECT outer, both;
        if (!IsWindowVisible(group) || !is_group_box(group) || !GetWindowRect(group, &outer)) continue;
        if (!UnionRect(&both, &outer, inner) || !EqualRect(&both, &outer)) continue;
        if (!InternalGetWindowText(group, text, MAX_TEXT)) return false;
        strip_mnemonic(text);
        return true;
    }
    return false;
}

/* WinForms gives the name that the program set, or else the label that comes before the field in the tab order. */
static bool take_accessible_name(Node *field, const RECT *rect, WCHAR *text) {
    const Accessible *msaa = is_winforms(field->window) ? ask_msaa(field->window, CHILDID_SELF, ASK_NAME) : NULL;
    if (!msaa || !*msaa->name) return false;
    HWND label = label_with_text(field->window, msaa->name);
    if (label && is_below(label, rect)) return false;
    field->name = wcscpy(text, msaa->name);
    if (label) field->label = text;
    return true;
}

/* As on Windows, a field is named by the text that comes before it. Without one, it is named by its group box. */
void name_field(Node *field) {
    static WCHAR text[MAX_TEXT];
    HWND parent = GetParent(field->window), outer = kind_of(parent) == &COMBO_HOLDER ? parent : field->window;
    RECT rect = {0};
    GetWindowRect(field->window, &rect);
    if (take_accessible_name(field, &rect, text)) return;
    HWND before = label_before(outer, &rect, text);
    if (read_label(before, text) && !is_below(before, &rect)) {
        field->name = field->label = text;
    } else {
        field->name = read_group_around(outer, &rect, text) ? text : NULL;
    }
}
