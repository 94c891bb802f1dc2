/* Identifies controls by their class, and handles those that have no items. */

#include "helper.h"

#include <shlwapi.h>
#include <stdlib.h>

static LONG style_of(HWND window) { return GetWindowLongW(window, GWL_STYLE); }

/* Notifies the app of a change, as the control does for a user's. Posted, since the app may open a dialog. */
void notify_parent(HWND window, WORD code) {
    PostMessageW(GetParent(window), WM_COMMAND, MAKEWPARAM(GetDlgCtrlID(window), code), (LPARAM)window);
}

void describe_button(Node *node, WCHAR *text) {
    strip_mnemonic(text);
    switch (style_of(node->window) & BS_TYPEMASK) {
    case BS_GROUPBOX:
        node->role = "group";
        return;
    case BS_CHECKBOX:
    case BS_AUTOCHECKBOX:
    case BS_3STATE:
    case BS_AUTO3STATE:
        node->role = "checkbox";
        break;
    case BS_RADIOBUTTON:
    case BS_AUTORADIOBUTTON:
        node->role = "radio";
        break;
    }
    node->actions = CLICK;
    if (send_msg(node->window, BM_GETCHECK, 0, 0) == BST_CHECKED) node->states |= CHECKED;
}

static bool press_button(HWND window, uint64_t item, Action action) {
    return !item && action == CLICK && PostMessageW(window, BM_CLICK, 0, 0);
}

static void describe_static(Node *node, WCHAR *text) {
    LONG style = style_of(node->window), type = style & SS_TYPEMASK;
    if (type == SS_ICON || type == SS_BITMAP || type == SS_ENHMETAFILE) {
        node->role = "image";
        text[0] = 0; /* the name of a resource */
    } else if (!(style & SS_NOPREFIX)) {
        strip_mnemonic(text);
    }
}

/* Takes the <a> tags out. */
static void describe_link(Node *node, WCHAR *text) {
    node->name = text;
    WCHAR *kept = text;
    for (bool in_tag = false; *text; text++) {
        in_tag = in_tag || StrCmpNIW(text, L"<a", 2) == 0 || StrCmpNIW(text, L"</a", 3) == 0;
        if (!in_tag) *kept++ = *text;
        in_tag = in_tag && *text != L'>';
    }
    *kept = 0;
}

static void take_text_as_value(Node *node, HWND holder, WCHAR *text) {
    text[0] = 0;
    send_msg(holder, WM_GETTEXT, MAX_TEXT, (LPARAM)text);
    text[MAX_TEXT - 1] = 0;
    node->name = NULL;
    node->value = outcome == HUNG ? NULL : text;
}

static void describe_edit(Node *node, WCHAR *text) {
    LONG style = style_of(node->window);
    if (!(style & ES_READONLY)) node->states |= EDITABLE;
    if (style & ES_PASSWORD || send_msg(node->window, EM_GETPASSWORDCHAR, 0, 0)) {
        node->role = "password";
        node->name = NULL;
    } else {
        take_text_as_value(node, node->window, text);
    }
}

/* Unlike WM_SETTEXT, this respects the field's limit, can be undone, and always notifies the app. */
static bool set_edit(HWND window, const WCHAR *value) {
    if (style_of(window) & ES_READONLY) return false;
    send_msg(window, EM_SETSEL, 0, -1);
    send_msg(window, EM_REPLACESEL, TRUE, (LPARAM)value);
    return true;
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
    if (field || takes_any_text(node->window)) node->states |= EDITABLE;
}

/* The open list is a top-level window, and only one is ever open. */
static void list_combo(const Node *combo) {
    if (!(combo->states & EXPANDED)) return;
    for (HWND list = NULL; (list = FindWindowExW(NULL, list, L"ComboLBox", NULL));) {
        Node node = {.window = list, .depth = combo->depth};
        if (IsWindowVisible(list) && GetWindowRect(list, &node.rect)) LIST_BOX.list_items(&node);
    }
}

static bool drop_combo(HWND window, uint64_t item, Action action) {
    return !item && (action & (EXPAND | COLLAPSE)) && PostMessageW(window, CB_SHOWDROPDOWN, action == EXPAND, 0);
}

static bool set_combo(HWND window, const WCHAR *value) {
    HWND field = overlaid_field(window);
    if (field) return set_edit(field, value);
    int index = (int)send_msg(window, CB_FINDSTRINGEXACT, (WPARAM)-1, (LPARAM)value);
    if (index == CB_ERR) {
        if (!takes_any_text(window)) return false;
        send_msg(window, WM_SETTEXT, 0, (LPARAM)value);
        notify_parent(window, CBN_EDITCHANGE);
        return true;
    }
    send_msg(window, CB_SETCURSEL, index, 0);
    notify_parent(window, CBN_SELENDOK);
    notify_parent(window, CBN_SELCHANGE);
    return true;
}

static void take_number_as_value(Node *node, WCHAR *text, int number) {
    node->name = NULL;
    node->value = outcome == HUNG ? NULL : _itow(number, text, 10);
}

static void describe_progress(Node *node, WCHAR *text) {
    int low = (int)send_msg(node->window, PBM_GETRANGE, TRUE, 0);
    int high = (int)send_msg(node->window, PBM_GETRANGE, FALSE, 0);
    int position = (int)send_msg(node->window, PBM_GETPOS, 0, 0);
    take_number_as_value(node, text, high > low ? MulDiv(position - low, 100, high - low) : 0);
}

static void describe_slider(Node *node, WCHAR *text) {
    take_number_as_value(node, text, (int)send_msg(node->window, TBM_GETPOS, 0, 0));
}

static bool set_slider(HWND window, const WCHAR *value) {
    WCHAR *end;
    long position = wcstol(value, &end, 10);
    UINT message = (style_of(window) & TBS_VERT) ? WM_VSCROLL : WM_HSCROLL;
    if (end == value || *end) return false;
    send_msg(window, TBM_SETPOS, TRUE, position);
    PostMessageW(GetParent(window), message, MAKEWPARAM(TB_THUMBPOSITION, position), (LPARAM)window);
    return PostMessageW(GetParent(window), message, TB_ENDTRACK, (LPARAM)window);
}

const Kind COMBO_HOLDER = {L"ComboBoxEx", "group", NULL, NULL, NULL, NULL};

/* Frameworks derive their classes from the system's and keep a part of the name, as in TNewButton and
 * WindowsForms10.EDIT.app. The first that matches counts. */
static const Kind *const KINDS[] = {
    &LIST_BOX,
    &LIST_VIEW,
    &TREE_VIEW,
    &TABS,
    &STATUS_BAR,
    &TOOL_BAR,
    &COMBO_HOLDER,
    &(Kind){L"ComboBox", "combobox", describe_combo, list_combo, drop_combo, set_combo},
    &(Kind){L"Button", "button", describe_button, NULL, press_button, NULL},
    &(Kind){L"CheckBox", "checkbox", describe_button, NULL, press_button, NULL},
    &(Kind){L"Edit", "textbox", describe_edit, NULL, NULL, set_edit},
    &(Kind){L"RichEdit", "textbox", describe_edit, NULL, NULL, set_edit},
    &(Kind){L"Memo", "textbox", describe_edit, NULL, NULL, set_edit},
    &(Kind){L"Static", "label", describe_static, NULL, NULL, NULL},
    &(Kind){L"SysLink", "link", describe_link, NULL, NULL, NULL},
    &(Kind){L"Progress", "progress", describe_progress, NULL, NULL, NULL},
    &(Kind){L"TrackBar", "slider", describe_slider, NULL, NULL, set_slider},
};

/* True of the "Edit" in TEdit, and false of that in REGEDIT. */
static bool starts_word(const WCHAR *name, const WCHAR *part) {
    return part == name || !IsCharAlphaW(part[-1]) || (IsCharUpperW(part[0]) && IsCharLowerW(part[1]));
}

const Kind *kind_of(HWND window) {
    static const Kind other = {.role = "group"};
    WCHAR name[MAX_PATH] = {0};
    GetClassNameW(window, name, MAX_PATH);
    for (size_t index = 0; index < ARRAYSIZE(KINDS); index++) {
        const WCHAR *part = StrStrIW(name, KINDS[index]->class_part);
        if (part && starts_word(name, part)) return KINDS[index];
    }
    return &other;
}
