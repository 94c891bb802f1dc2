/* Identifies controls by their class, and handles those that have no items. */

#include "helper.h"

#include <oleacc.h>
#include <shlwapi.h>
#include <stdlib.h>
#include <string.h>

LONG style_of(HWND window) { return GetWindowLongW(window, GWL_STYLE); }

/* A class's name is needed many times in a request, and each look-up is a call to Wine's server. */
static struct {
    HWND window;
    WCHAR name[MAX_PATH];
} classes[61];

void forget_classes(void) {
    for (size_t index = 0; index < ARRAYSIZE(classes); index++) classes[index].window = INVALID_HANDLE_VALUE;
}

static const WCHAR *class_of(HWND window) {
    size_t index = HandleToULong(window) % ARRAYSIZE(classes);
    if (classes[index].window != window && !GetClassNameW(window, classes[index].name, MAX_PATH)) {
        classes[index].name[0] = 0;
    }
    classes[index].window = window;
    return classes[index].name;
}

bool class_has(HWND window, const WCHAR *part) { return StrStrIW(class_of(window), part); }

bool is_winforms(HWND window) { return class_has(window, L"WindowsForms"); }

/* NULL if no window of that thread has the focus. */
HWND focus_in_thread_of(HWND window) {
    GUITHREADINFO thread = {.cbSize = sizeof thread};
    return GetGUIThreadInfo(GetWindowThreadProcessId(window, NULL), &thread) ? thread.hwndFocus : NULL;
}

bool press_space(HWND window) {
    return PostMessageW(window, WM_KEYDOWN, VK_SPACE, 1) && PostMessageW(window, WM_KEYUP, VK_SPACE, 0xC0000001);
}

/* Posts mouse messages, so that the control notifies the app as for a real click. */
bool post_click(HWND window, RECT rect) {
    LPARAM point = MAKELPARAM((rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2);
    return PostMessageW(window, WM_LBUTTONDOWN, MK_LBUTTON, point) && PostMessageW(window, WM_LBUTTONUP, 0, point);
}

/* A button's box cannot be read while it is repainted or scrolled away, and its role must not change then. */
static void keep_drawn_role(Node *node, const char *role) {
    static struct {
        HWND window;
        const char *role;
    } known[256];
    static size_t count;
    for (size_t index = 0; index < min(count, ARRAYSIZE(known)); index++) {
        if (known[index].window != node->window) continue;
        node->role = known[index].role;
        return;
    }
    if (!role) return;
    known[count % ARRAYSIZE(known)].window = node->window;
    known[count++ % ARRAYSIZE(known)].role = node->role = role;
}

/* A button that draws itself may be a check box or a radio button, as those of WinForms are. */
static void describe_drawn_button(Node *node, WCHAR *text) {
    const Accessible *msaa = ask_msaa(node->window, CHILDID_SELF, ASK_ROLE | ASK_STATE | (*text ? 0 : ASK_NAME));
    if (!msaa) {
        keep_drawn_role(node, read_drawn_box(node, node->rect));
        node->is_drawn_button = true;
        return;
    }
    if (msaa->role == ROLE_SYSTEM_CHECKBUTTON) node->role = "checkbox";
    if (msaa->role == ROLE_SYSTEM_RADIOBUTTON) node->role = "radio";
    if (*msaa->name) wcscpy(text, msaa->name);
    node->states |= check_states(msaa);
}

static void read_check(Node *node, const char *role) {
    LRESULT check = send_msg(node->window, BM_GETCHECK, 0, 0);
    node->role = role;
    if (check == BST_CHECKED) node->states |= CHECKED;
    if (check == BST_INDETERMINATE) node->states |= MIXED;
    if (outcome == HUNG) node->unknown_states = CHECKED | MIXED;
}

static void describe_button(Node *node, WCHAR *text) {
    strip_mnemonic(text);
    switch (style_of(node->window) & BS_TYPEMASK) {
    case BS_GROUPBOX:
        node->role = "group";
        return;
    case BS_CHECKBOX:
    case BS_AUTOCHECKBOX:
    case BS_3STATE:
    case BS_AUTO3STATE:
        read_check(node, "checkbox");
        break;
    case BS_RADIOBUTTON:
    case BS_AUTORADIOBUTTON:
        read_check(node, "radio");
        break;
    case BS_OWNERDRAW:
        describe_drawn_button(node, text);
        break;
    default:
        /* Its class is named like a check box, but is not derived from the system's. */
        if (strcmp(node->role, "button") != 0) describe_drawn_button(node, text);
    }
    node->actions = CLICK;
    const WCHAR *tooltip = *text ? NULL : tooltip_of(node->window);
    if (tooltip) wcscpy(text, tooltip);
    node->is_named_by_tooltip = tooltip && strcmp(node->role, "button") != 0;
}

bool is_group_box(HWND window) {
    return (style_of(window) & BS_TYPEMASK) == BS_GROUPBOX && kind_of(window)->describe == describe_button;
}

static bool press_button(HWND window, uint64_t item, Action action) {
    return !item && action == CLICK && PostMessageW(window, BM_CLICK, 0, 0);
}

void describe_static(Node *node, WCHAR *text) {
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

void take_text_as_value(Node *node, HWND holder, WCHAR *text) {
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

/* Many apps take a field's text only as the focus leaves it. SetFocus would need the app's input queue, and has no timeout. */
void focus_by_click(HWND window) {
    if (focus_in_thread_of(window) == window) return;
    send_msg(window, WM_LBUTTONDOWN, MK_LBUTTON, 0);
    send_msg(window, WM_LBUTTONUP, 0, 0);
}

/* Unlike WM_SETTEXT, this respects the field's limit, can be undone, and always notifies the app. */
bool set_edit(HWND window, const WCHAR *value) {
    if (style_of(window) & ES_READONLY) return false;
    focus_by_click(window);
    send_msg(window, EM_SETSEL, 0, -1);
    send_msg(window, EM_REPLACESEL, TRUE, (LPARAM)value);
    return true;
}

/* Some apps count a field as edited only at a key, so the last character is typed over itself. One that clears its hint
 * at that key gets the text again. */
static bool type_into_edit(HWND window, const WCHAR *value) {
    if (!set_edit(window, value)) return false;
    LRESULT length = (LRESULT)wcslen(value);
    WCHAR last = length ? value[length - 1] : 0;
    if (last < L' ' || IS_LOW_SURROGATE(last) || send_msg(window, WM_GETTEXTLENGTH, 0, 0) != length) return true;
    send_msg(window, EM_SETSEL, length - 1, length);
    send_msg(window, WM_CHAR, last, 0);
    return send_msg(window, WM_GETTEXTLENGTH, 0, 0) == length || set_edit(window, value);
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

/* A window of an unknown class is a panel or a group box if it has children. Otherwise it could be anything. */
static void describe_other(Node *node, WCHAR *text) {
    if (GetWindow(node->window, GW_CHILD)) {
        strip_mnemonic(text);
    } else if (*text) {
        node->unknown_states = CHECKED | MIXED | SELECTED | EXPANDED;
    }
}

/* Frameworks derive their classes from the system's and keep a part of the name, as in TNewButton and
 * WindowsForms10.EDIT.app. The first that matches counts. */
static const Kind *const KINDS[] = {
    &LIST_BOX,
    &LIST_VIEW,
    &TREE_VIEW,
    &TABS,
    &STATUS_BAR,
    &TOOL_BAR,
    &DELPHI_TOOL_BAR,
    &COMBO_HOLDER,
    &COMBO_BOX,
    &DROP_DOWN_LIST,
    &(Kind){L"RadioButton", "radio", describe_button, NULL, press_button, NULL, NULL},
    &(Kind){L"Button", "button", describe_button, NULL, press_button, NULL, NULL},
    &(Kind){L"CheckBox", "checkbox", describe_button, NULL, press_button, NULL, NULL},
    &(Kind){L"Edit", "textbox", describe_edit, NULL, NULL, type_into_edit, NULL},
    &(Kind){L"RichEdit", "textbox", describe_edit, NULL, NULL, set_edit, NULL},
    &(Kind){L"Memo", "textbox", describe_edit, NULL, NULL, set_edit, NULL},
    &(Kind){L"Static", "label", describe_static, NULL, NULL, NULL, NULL},
    &(Kind){L"SysLink", "link", describe_link, NULL, NULL, NULL, NULL},
    &(Kind){L"Progress", "progress", describe_progress, NULL, NULL, NULL, NULL},
    &(Kind){L"TrackBar", "slider", describe_slider, NULL, NULL, set_slider, NULL},
};

/* True of the "Edit" in TEdit, and false of that in REGEDIT. */
static bool starts_word(const WCHAR *name, const WCHAR *part) {
    return part == name || !IsCharAlphaW(part[-1]) || (IsCharUpperW(part[0]) && IsCharLowerW(part[1]));
}

const Kind *kind_of(HWND window) {
    static const Kind other = {.role = "group", .describe = describe_other};
    const WCHAR *name = class_of(window);
    for (size_t index = 0; index < ARRAYSIZE(KINDS); index++) {
        const WCHAR *part = StrStrIW(name, KINDS[index]->class_part);
        if (part && starts_word(name, part)) return KINDS[index];
    }
    return &other;
}
