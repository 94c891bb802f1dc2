/* List boxes, among them check lists and the list that drops down from a combo box. */

#include "helper.h"

#include <oleacc.h>
#include <string.h>

/* A list box has no ids for its rows. So that a row keeps its number when others come and go, that is made from its
 * text, and from how many rows above have the same. Counting those takes a search, so a longer list's rows have their
 * index plus 1, as do rows without text. */
enum { MAX_ROWS_KNOWN_BY_TEXT = 1000, HASH_SHIFT = 16 };

static bool is_owner_drawn(LONG style) { return style & (LBS_OWNERDRAWFIXED | LBS_OWNERDRAWVARIABLE); }

static bool has_text(LONG style) { return style & LBS_HASSTRINGS || !is_owner_drawn(style); }

/* `text` has room for MAX_TEXT. */
static WCHAR *row_text(HWND window, int index, WCHAR *text) {
    text[0] = 0;
    if ((UINT)send_msg(window, LB_GETTEXTLEN, index, 0) < MAX_TEXT) send_msg(window, LB_GETTEXT, index, (LPARAM)text);
    return text;
}

/* FNV-1a, cut to the bits above HASH_SHIFT, and never 0. */
static uint64_t hash_of(const WCHAR *text) {
    uint64_t hash = 0xCBF29CE484222325;
    for (; *text; text++) hash = (hash ^ *text) * 0x100000001B3;
    return hash << HASH_SHIFT | 1ULL << 63;
}

static uint64_t row_id(HWND window, int index, const WCHAR *text) {
    static WCHAR other[MAX_TEXT];
    uint64_t id = hash_of(text);
    /* The search starts after the given row, wraps around, and ignores letter case. */
    for (int after = -1;;) {
        int found = (int)send_msg(window, LB_FINDSTRINGEXACT, after, (LPARAM)text);
        if (found <= after || found >= index) return id;
        if (wcscmp(row_text(window, found, other), text) == 0) id++;
        after = found;
    }
}

/* The same without a message, given the hashes of all the rows above. Adds this row's to them. */
static uint64_t next_row_id(uint64_t *hashes, int index, const WCHAR *text) {
    uint64_t id = hashes[index] = hash_of(text);
    for (int above = 0; above < index; above++) id += hashes[above] == hashes[index];
    return id;
}

/* -1 if the row has gone. */
static int row_index(HWND window, uint64_t id) {
    static WCHAR text[MAX_TEXT];
    int count = (int)send_msg(window, LB_GETCOUNT, 0, 0);
    if (!(id >> 63)) return id <= (uint64_t)max(count, 0) ? (int)id - 1 : -1;
    /* The row is most often in view. */
    int top = max((int)send_msg(window, LB_GETTOPINDEX, 0, 0), 0);
    for (int seen = 0; seen < min(count, MAX_ROWS_KNOWN_BY_TEXT) && outcome == DONE; seen++) {
        int index = (top + seen) % count;
        row_text(window, index, text);
        if (hash_of(text) >> HASH_SHIFT == id >> HASH_SHIFT && row_id(window, index, text) == id) return index;
    }
    return -1;
}

/* A row that the app draws may have a check box, and a mnemonic. False if the app does not expose that. */
static bool describe_drawn_row(Node *item, int index, WCHAR *text) {
    bool needs_name = !*text || wcschr(text, L'&');
    const Accessible *msaa = ask_msaa(item->window, index + 1, ASK_ROLE | ASK_STATE | (needs_name ? ASK_NAME : 0));
    if (!msaa || !msaa->role) return false;
    if (*msaa->name) wcscpy(text, msaa->name);
    if (msaa->state & STATE_SYSTEM_UNAVAILABLE) item->states |= DISABLED;
    if (msaa->role == ROLE_SYSTEM_CHECKBUTTON || msaa->role == ROLE_SYSTEM_RADIOBUTTON) {
        item->states |= check_states(msaa);
        item->actions |= TOGGLE;
    }
    return true;
}

static RECT row_rect(HWND window, int index) {
    RECT rect = {0};
    send_msg(window, LB_GETITEMRECT, index, (LPARAM)&rect);
    return rect;
}

/* Each message waits for the app, so none is sent for what follows from the others. */
static void list_rows(const Node *parent, bool may_have_boxes) {
    static WCHAR text[MAX_TEXT];
    static uint64_t hashes[MAX_ROWS_KNOWN_BY_TEXT];
    int hashed = 0;
    Node list = *parent;
    HWND window = list.window;
    LONG style = style_of(window);
    int top = (int)send_msg(window, LB_GETTOPINDEX, 0, 0), count = (int)send_msg(window, LB_GETCOUNT, 0, 0);
    bool is_regular = !(style & (LBS_OWNERDRAWVARIABLE | LBS_MULTICOLUMN));
    bool selects_many = style & (LBS_MULTIPLESEL | LBS_EXTENDEDSEL);
    int selected = (int)send_msg(window, LB_GETCURSEL, 0, 0);
    RECT view = {0}, top_rect = row_rect(window, top);
    GetClientRect(window, &view);
    list.scrolls = true;
    InnoList inno = may_have_boxes ? inno_list(window, count) : (InnoList){0};
    for (int index = first_row_wanted(top); index < count && outcome == DONE; index++) {
        Node item;
        RECT rect = is_regular ? top_rect : row_rect(window, index);
        if (is_regular) OffsetRect(&rect, 0, (index - top) * (rect.bottom - rect.top));
        bool is_past_view = rect.top >= view.bottom || rect.left >= view.right || index - top >= MAX_ITEMS;
        if (is_past_view && !wants_scrolled_away()) break;
        if (!place_item(&item, &list, "item", index + 1, rect)) continue;
        text[0] = 0;
        if (has_text(style)) row_text(window, index, text);
        if (*text && count <= MAX_ROWS_KNOWN_BY_TEXT) {
            item.item = hashed == index ? next_row_id(hashes, hashed++, text) : row_id(window, index, text);
        }
        item.name = text;
        item.actions = SELECT;
        if (selects_many ? (int)send_msg(window, LB_GETSEL, index, 0) > 0 : index == selected) item.states |= SELECTED;
        if (may_have_boxes && !describe_inno_row(&item, inno, index, rect.bottom - rect.top, text) &&
            !describe_drawn_row(&item, index, text) && read_drawn_box(&item, item.rect)) {
            item.actions |= TOGGLE;
        }
        if (outcome != HUNG) report(&item);
    }
}

static void list_list_box(const Node *list) { list_rows(list, is_owner_drawn(style_of(list->window))); }

static void list_choices(const Node *list) { list_rows(list, false); }

static bool scroll_to_index(HWND window, int index, RECT *rect) {
    RECT view, both;
    if (index < 0 || !GetClientRect(window, &view)) return false;
    *rect = row_rect(window, index);
    if (IntersectRect(&both, rect, &view) && both.top == rect->top && both.bottom == rect->bottom) return true;
    send_msg(window, LB_SETTOPINDEX, index, 0);
    *rect = row_rect(window, index);
    return IntersectRect(rect, rect, &view);
}

static bool scroll_to_row(HWND window, uint64_t item, RECT *rect) {
    return scroll_to_index(window, row_index(window, item), rect);
}

/* Inno Setup has no default action. WinForms takes a space only for a row that was clicked before. */
static bool toggle_row(HWND window, int index) {
    if (do_default_action(window, index + 1)) return true;
    send_msg(window, LB_SETCURSEL, index, 0);
    return (int)send_msg(window, LB_GETCURSEL, 0, 0) == index && outcome == DONE && press_space(window);
}

/* A click on a row of Inno Setup's check list would tick it too. */
static bool select_row(HWND window, int index, RECT rect) {
    if (!class_has(window, L"TNewCheckListBox")) return post_click(window, rect);
    send_msg(window, LB_SETCURSEL, index, 0);
    notify_parent(window, LBN_SELCHANGE);
    return (int)send_msg(window, LB_GETCURSEL, 0, 0) == index;
}

static bool act_on_list_box(HWND window, uint64_t item, Action action) {
    RECT rect = {0};
    int index = item ? row_index(window, item) : -1;
    if (item && index < 0 && outcome == DONE) outcome = MISSING;
    if (!scroll_to_index(window, index, &rect)) return false;
    return action == TOGGLE ? toggle_row(window, index) : action == SELECT && select_row(window, index, rect);
}

const Kind LIST_BOX = {L"ListBox", "list", NULL, list_list_box, act_on_list_box, NULL, scroll_to_row};
const Kind DROP_DOWN_LIST = {L"ComboLBox", "list", NULL, list_choices, NULL, NULL, scroll_to_row};
