/* The controls that hold items. Only the items that are in view are listed. */

#include "helper.h"

#include <string.h>

enum {
    MAX_ITEMS = 500,
    MAX_COLUMNS = 16,
    MAX_LABEL = 512,
    STATE_IMAGE_SHIFT = 12,
    /* Check boxes in lists and trees are images. NSIS has a second ticked one, for what must be installed. */
    TICKED_IMAGE = 2,
    NSIS_LOCKED_TICKED_IMAGE = 5,
};

/* Where the app writes text: in our allocation, after the request structure. */
static uint64_t label_address(void) { return app_memory() + sizeof(Record); }

/* Sends a message whose last argument points to a copy of `bytes`, and copies the result back. */
static LRESULT exchange(HWND window, UINT message, WPARAM first, void *bytes, size_t size) {
    if (!write_app(app_memory(), bytes, size)) return 0;
    LRESULT answer = send_msg(window, message, first, app_memory());
    return read_app(app_memory(), bytes, size) ? answer : 0;
}

/* Sends a message that returns text. `request` ends where its pointer to the text belongs. */
static WCHAR *get_label(HWND window, UINT message, WPARAM first, Record request) {
    static struct {
        Record request;
        WCHAR label[MAX_LABEL];
    } shared;
    add_pointer(&request, label_address());
    add_number(&request, MAX_LABEL - 1);
    memset(&shared, 0, sizeof shared);
    shared.request = request;
    exchange(window, message, first, &shared, sizeof shared);
    shared.label[MAX_LABEL - 1] = 0;
    return shared.label;
}

/* For the messages that take no buffer's size, and so are asked for the length first. */
static WCHAR *get_unbounded_label(HWND window, UINT message, WPARAM first, size_t length) {
    static WCHAR label[MAX_TEXT];
    label[0] = 0;
    if (length < MAX_TEXT) exchange(window, message, first, label, (length + 1) * sizeof *label);
    label[MAX_TEXT - 1] = 0;
    return label;
}

/* Starts an item from its rectangle within the control. False if it is out of view. */
static bool place_item(Node *item, const Node *parent, const char *role, uint64_t id, RECT rect) {
    *item = (Node){.window = parent->window, .item = id, .depth = parent->depth + 1, .role = role};
    item->states = parent->states & DISABLED;
    MapWindowPoints(parent->window, NULL, (POINT *)&rect, 2);
    return outcome == DONE && IntersectRect(&item->rect, &rect, &parent->rect);
}

static void add_check_box(Node *item, UINT state) {
    UINT image = (state & LVIS_STATEIMAGEMASK) >> STATE_IMAGE_SHIFT;
    if (image) item->actions |= TOGGLE;
    if (image == TICKED_IMAGE || image == NSIS_LOCKED_TICKED_IMAGE) item->states |= CHECKED;
}

static bool press_space(HWND window) {
    return PostMessageW(window, WM_KEYDOWN, VK_SPACE, 1) && PostMessageW(window, WM_KEYUP, VK_SPACE, 0xC0000001);
}

/* Posts mouse messages, so that the control notifies the app as for a real click. */
static bool post_click(HWND window, RECT rect) {
    LPARAM point = MAKELPARAM((rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2);
    return PostMessageW(window, WM_LBUTTONDOWN, MK_LBUTTON, point) && PostMessageW(window, WM_LBUTTONUP, 0, point);
}

static void list_list_box(const Node *list) {
    static WCHAR label[MAX_TEXT];
    HWND window = list->window;
    LONG style = GetWindowLongW(window, GWL_STYLE);
    bool has_text = style & LBS_HASSTRINGS || !(style & (LBS_OWNERDRAWFIXED | LBS_OWNERDRAWVARIABLE));
    int first = (int)send_msg(window, LB_GETTOPINDEX, 0, 0), count = (int)send_msg(window, LB_GETCOUNT, 0, 0);
    for (int index = first; index < count && index - first < MAX_ITEMS; index++) {
        Node item;
        RECT rect = {0};
        send_msg(window, LB_GETITEMRECT, index, (LPARAM)&rect);
        if (!place_item(&item, list, "item", index + 1, rect)) break;
        label[0] = 0;
        if (has_text && (UINT)send_msg(window, LB_GETTEXTLEN, index, 0) < MAX_TEXT)
            send_msg(window, LB_GETTEXT, index, (LPARAM)label);
        item.name = label;
        item.actions = SELECT;
        if ((int)send_msg(window, LB_GETSEL, index, 0) > 0) item.states |= SELECTED;
        report(&item);
    }
}

static bool act_on_list_box(HWND window, uint64_t item, Action action) {
    RECT rect = {0};
    return action == SELECT && (int)send_msg(window, LB_GETITEMRECT, item - 1, (LPARAM)&rect) > 0 &&
           post_click(window, rect);
}

/* An LVITEMW, up to its text. */
static Record list_view_item(int column, UINT state, UINT state_mask) {
    Record item = {0};
    add_number(&item, 0);
    add_number(&item, 0);
    add_number(&item, column);
    add_number(&item, state);
    add_number(&item, state_mask);
    return item;
}

/* The columns after the first, with tabs between them. */
static const WCHAR *other_columns(HWND window, int index, int columns) {
    static WCHAR row[MAX_COLUMNS * MAX_LABEL];
    row[0] = 0;
    for (int column = 1; column < min(columns, MAX_COLUMNS); column++) {
        if (column > 1) wcscat(row, L"\t");
        wcscat(row, get_label(window, LVM_GETITEMTEXTW, index, list_view_item(column, 0, 0)));
    }
    row[MAX_TEXT - 1] = 0;
    return columns > 1 ? row : NULL;
}

static void list_list_view(const Node *list) {
    HWND window = list->window;
    if (!attach_app(window)) return;
    int first = (int)send_msg(window, LVM_GETTOPINDEX, 0, 0), count = (int)send_msg(window, LVM_GETITEMCOUNT, 0, 0);
    bool in_rows = (GetWindowLongW(window, GWL_STYLE) & LVS_TYPEMASK) == LVS_REPORT;
    int columns = in_rows ? (int)send_msg((HWND)send_msg(window, LVM_GETHEADER, 0, 0), HDM_GETITEMCOUNT, 0, 0) : 1;
    int max_rows = in_rows ? (int)send_msg(window, LVM_GETCOUNTPERPAGE, 0, 0) + 1 : MAX_ITEMS;
    for (int index = first; index < count && index - first < min(max_rows, MAX_ITEMS); index++) {
        Node item;
        RECT rect = {.left = LVIR_LABEL};
        exchange(window, LVM_GETITEMRECT, index, &rect, sizeof rect);
        if (!place_item(&item, list, "item", index + 1, rect)) continue;
        UINT state = send_msg(window, LVM_GETITEMSTATE, index, LVIS_SELECTED | LVIS_STATEIMAGEMASK);
        item.value = other_columns(window, index, columns);
        item.name = get_label(window, LVM_GETITEMTEXTW, index, list_view_item(0, 0, 0));
        item.actions = SELECT;
        if (state & LVIS_SELECTED) item.states |= SELECTED;
        add_check_box(&item, state);
        report(&item);
    }
}

static bool act_on_list_view(HWND window, uint64_t item, Action action) {
    const UINT chosen = LVIS_SELECTED | LVIS_FOCUSED;
    Record none = list_view_item(0, 0, chosen), one = list_view_item(0, chosen, chosen);
    return attach_app(window) && exchange(window, LVM_SETITEMSTATE, (WPARAM)-1, &none, sizeof none) &&
           exchange(window, LVM_SETITEMSTATE, item - 1, &one, sizeof one) && (action == SELECT || press_space(window));
}

static uint64_t tree_relative(HWND window, WPARAM relation, uint64_t item) {
    uint64_t relative = send_msg(window, TVM_GETNEXTITEM, relation, item);
    return app_pointer_size() < sizeof relative ? (uint32_t)relative : relative;
}

/* A TVITEMW, up to its text. */
static Record tree_item(UINT mask, uint64_t handle) {
    Record item = {0};
    add_number(&item, mask);
    add_pointer(&item, handle);
    add_number(&item, 0);
    add_number(&item, 0);
    return item;
}

/* Many trees make an item's children only when it is expanded, so they cannot just be counted. */
static bool has_children(HWND window, uint64_t handle) {
    Record item = tree_item(TVIF_CHILDREN, handle);
    add_pointer(&item, 0);
    for (int field = 0; field < 3; field++) add_number(&item, 0); /* cchTextMax, two images */
    size_t children = add_number(&item, 0);
    return exchange(window, TVM_GETITEMW, 0, &item, sizeof item) && item.bytes[children];
}

static void report_tree_item(Node *item) {
    HWND window = item->window;
    item->name = get_label(window, TVM_GETITEMW, 0, tree_item(TVIF_TEXT, item->item));
    UINT state = send_msg(window, TVM_GETITEMSTATE, item->item, TVIS_SELECTED | TVIS_EXPANDED | TVIS_STATEIMAGEMASK);
    bool is_branch = has_children(window, item->item) || tree_relative(window, TVGN_CHILD, item->item);
    item->actions = SELECT;
    if (is_branch) item->actions |= (state & TVIS_EXPANDED) ? COLLAPSE : EXPAND;
    if (is_branch && state & TVIS_EXPANDED) item->states |= EXPANDED;
    if (state & TVIS_SELECTED) item->states |= SELECTED;
    add_check_box(item, state);
    for (uint64_t above = item->item; item->depth < MAX_ITEMS && (above = tree_relative(window, TVGN_PARENT, above));) {
        item->depth++;
    }
    report(item);
}

static void list_tree_view(const Node *tree) {
    HWND window = tree->window;
    if (!attach_app(window)) return;
    uint64_t handle = tree_relative(window, TVGN_FIRSTVISIBLE, 0);
    for (int seen = 0; handle && seen < MAX_ITEMS; handle = tree_relative(window, TVGN_NEXTVISIBLE, handle), seen++) {
        Node item;
        RECT rect = {0};
        memcpy(&rect, &handle, sizeof handle); /* the message takes the item where it leaves the answer */
        if (!exchange(window, TVM_GETITEMRECT, TRUE, &rect, sizeof rect)) break;
        if (!place_item(&item, tree, "item", handle, rect)) break;
        report_tree_item(&item);
    }
}

static bool act_on_tree_view(HWND window, uint64_t item, Action action) {
    if (action & (EXPAND | COLLAPSE))
        return send_msg(window, TVM_EXPAND, action == EXPAND ? TVE_EXPAND : TVE_COLLAPSE, item);
    return send_msg(window, TVM_SELECTITEM, TVGN_CARET, item) && (action == SELECT || press_space(window));
}

/* How many items a control has, or 0 if we cannot read them. */
static int count_items(HWND window, UINT message) {
    int count = attach_app(window) ? (int)send_msg(window, message, 0, 0) : 0;
    return min(count, MAX_ITEMS);
}

static RECT item_rect(HWND window, UINT message, WPARAM index) {
    RECT rect = {0};
    exchange(window, message, index, &rect, sizeof rect);
    return rect;
}

static void list_tabs(const Node *tabs) {
    HWND window = tabs->window;
    int count = count_items(window, TCM_GETITEMCOUNT), current = (int)send_msg(window, TCM_GETCURSEL, 0, 0);
    for (int index = 0; index < count; index++) {
        Node item;
        if (!place_item(&item, tabs, "tab", index + 1, item_rect(window, TCM_GETITEMRECT, index))) continue;
        Record request = {0}; /* a TCITEMW */
        add_number(&request, TCIF_TEXT);
        add_number(&request, 0);
        add_number(&request, 0);
        WCHAR *label = get_label(window, TCM_GETITEMW, index, request);
        strip_mnemonic(label);
        item.name = label;
        item.actions = SELECT;
        if (index == current) item.states |= SELECTED;
        report(&item);
    }
}

static bool act_on_tabs(HWND window, uint64_t item, Action action) {
    return action == SELECT && attach_app(window) && post_click(window, item_rect(window, TCM_GETITEMRECT, item - 1));
}

static void list_status_bar(const Node *bar) {
    HWND window = bar->window;
    for (int index = 0, count = count_items(window, SB_GETPARTS); index < count; index++) {
        Node item;
        if (!place_item(&item, bar, "label", index + 1, item_rect(window, SB_GETRECT, index))) continue;
        item.name =
            get_unbounded_label(window, SB_GETTEXTW, index, LOWORD(send_msg(window, SB_GETTEXTLENGTHW, index, 0)));
        report(&item);
    }
}

static void list_tool_bar(const Node *bar) {
    HWND window = bar->window;
    for (int index = 0, count = count_items(window, TB_BUTTONCOUNT); index < count; index++) {
        Node item;
        TBBUTTON button = {0}; /* the fields that we read come before those whose size depends on the app's bitness */
        if (!exchange(window, TB_GETBUTTON, index, &button, sizeof button) || button.fsStyle & BTNS_SEP) continue;
        if (!place_item(&item, bar, "button", index + 1, item_rect(window, TB_GETITEMRECT, index))) continue;
        UINT length = send_msg(window, TB_GETBUTTONTEXTW, button.idCommand, 0);
        WCHAR *label = get_unbounded_label(window, TB_GETBUTTONTEXTW, button.idCommand, length);
        strip_mnemonic(label);
        item.name = label;
        item.actions = CLICK;
        if (!(button.fsState & TBSTATE_ENABLED)) item.states |= DISABLED;
        if (button.fsState & TBSTATE_CHECKED) item.states |= CHECKED;
        report(&item);
    }
}

static bool act_on_tool_bar(HWND window, uint64_t item, Action action) {
    return action == CLICK && attach_app(window) && post_click(window, item_rect(window, TB_GETITEMRECT, item - 1));
}

const Kind LIST_BOX = {L"ListBox", "list", NULL, list_list_box, act_on_list_box, NULL};
const Kind LIST_VIEW = {L"ListView", "list", NULL, list_list_view, act_on_list_view, NULL};
const Kind TREE_VIEW = {L"TreeView", "tree", NULL, list_tree_view, act_on_tree_view, NULL};
const Kind TABS = {L"TabControl", "tabs", NULL, list_tabs, act_on_tabs, NULL};
const Kind STATUS_BAR = {L"StatusBar", "group", NULL, list_status_bar, NULL, NULL};
const Kind TOOL_BAR = {L"ToolbarWindow32", "toolbar", NULL, list_tool_bar, act_on_tool_bar, NULL};
