/* Combo boxes. */

#include "helper.h"

#include <string.h>

/* Notifies the app of a change, as the control does for a user's. Posted, since the app may open a dialog. */
void notify_parent(HWND window, WORD code) {
    PostMessageW(GetParent(window), WM_COMMAND, MAKEWPARAM(GetDlgCtrlID(window), code), (LPARAM)window);
}

static bool takes_any_text(HWND combo) { return (style_of(combo) & CBS_DROPDOWNLIST) != CBS_DROPDOWNLIST; }

/* A ComboBoxEx, as in the dialogs for opening and saving, lays a field of its own over a plain list. */
static HWND overlaid_field(HWND combo) {
    HWND field = takes_any_text(combo) ? NULL : FindWindowExW(combo, NULL, WC_EDITW, NULL);
    return field && IsWindowVisible(field) ? field : NULL;
}

static void describe_combo(Node *node, WCHAR *text) {
    HWND field = overlaid_field(node->window);
    take_text_as_value(node, field ? field : node->window, text);
    bool open = send_msg(node->window, CB_GETDROPPEDSTATE, 0, 0);
    node->actions = open ? COLLAPSE : EXPAND;
    if (open) node->states |= EXPANDED;
    if (outcome == HUNG) node->unknown_states |= EXPANDED;
    if (field || takes_any_text(node->window)) node->states |= EDITABLE;
}

/* An open list is a top-level window, and a thread has only one open. */
HWND open_list(HWND beside) {
    DWORD thread = GetWindowThreadProcessId(beside, NULL);
    for (HWND list = NULL; (list = FindWindowExW(NULL, list, DROP_DOWN_LIST.class_part, NULL));) {
        if (IsWindowVisible(list) && GetWindowThreadProcessId(list, NULL) == thread) return list;
    }
    return NULL;
}

static BOOL CALLBACK note_if_open(HWND window, LPARAM found) {
    if (kind_of(window) != &COMBO_BOX || !send_msg(window, CB_GETDROPPEDSTATE, 0, 0)) return TRUE;
    *(HWND *)found = window;
    return FALSE;
}

HWND open_combo(HWND top) {
    HWND found = NULL;
    if (open_list(top)) EnumChildWindows(top, note_if_open, (LPARAM)&found);
    return found;
}

static void list_combo(const Node *combo) {
    HWND list = (combo->states & EXPANDED) ? open_list(combo->window) : NULL;
    if (list) DROP_DOWN_LIST.list_items(&(Node){.window = list, .depth = combo->depth, .client = client_area(list)});
}

static bool drop_combo(HWND window, uint64_t item, Action action) {
    return !item && (action & (EXPAND | COLLAPSE)) && PostMessageW(window, CB_SHOWDROPDOWN, action == EXPAND, 0);
}

/* The combo box's own search ignores letter case, so of "mm" and "Mm" it would always give the first. */
static int find_choice(HWND window, const WCHAR *value) {
    static WCHAR text[MAX_TEXT];
    LONG style = style_of(window);
    /* Without strings, the search would compare our pointer with each row's data. */
    if (style & (CBS_OWNERDRAWFIXED | CBS_OWNERDRAWVARIABLE) && !(style & CBS_HASSTRINGS)) return CB_ERR;
    int first = CB_ERR;
    for (int after = -1, index; (index = (int)send_msg(window, CB_FINDSTRINGEXACT, after, (LPARAM)value)) > after;) {
        text[0] = 0;
        if ((UINT)send_msg(window, CB_GETLBTEXTLEN, index, 0) < MAX_TEXT) {
            send_msg(window, CB_GETLBTEXT, index, (LPARAM)text);
        }
        if (wcscmp(text, value) == 0) return index;
        if (first == CB_ERR) first = index;
        after = index;
    }
    return first;
}

static bool set_combo(HWND window, const WCHAR *value) {
    HWND field = overlaid_field(window);
    if (field) return set_edit(field, value);
    int index = find_choice(window, value);
    if (outcome == HUNG) return false;
    if (index == CB_ERR) {
        if (!takes_any_text(window)) return false;
        HWND own_field = FindWindowExW(window, NULL, WC_EDITW, NULL);
        if (own_field) focus_by_click(own_field);
        send_msg(window, WM_SETTEXT, 0, (LPARAM)value);
        notify_parent(window, CBN_EDITCHANGE);
        return true;
    }
    send_msg(window, CB_SETCURSEL, index, 0);
    notify_parent(window, CBN_SELENDOK);
    notify_parent(window, CBN_SELCHANGE);
    return true;
}

const Kind COMBO_BOX = {L"ComboBox", "combobox", describe_combo, list_combo, drop_combo, set_combo, NULL};
const Kind COMBO_HOLDER = {.class_part = L"ComboBoxEx", .role = "group"};
