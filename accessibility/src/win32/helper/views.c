/* List views and tree views. */

#include "helper.h"

#include <string.h>

enum { MAX_COLUMNS = 16, STATE_IMAGE_SHIFT = 12, NSIS_COMPONENTS_ID = 1032 };

/* A row's check box is an image. These say what each one shows, from image 1. */
static const unsigned STANDARD_BOXES[] = {0, CHECKED};
static const unsigned NSIS_BOXES[] = {0, CHECKED, MIXED, DISABLED, DISABLED | CHECKED};

typedef struct {
    const unsigned *states;
    size_t count; /* 0 if the images are the app's own, and could show anything */
} Boxes;

static void add_check_box(Node *item, UINT state, Boxes boxes) {
    UINT image = (state & LVIS_STATEIMAGEMASK) >> STATE_IMAGE_SHIFT;
    if (!image) return;
    item->actions |= TOGGLE;
    if (image <= boxes.count) {
        item->states |= boxes.states[image - 1];
    } else {
        /* The state image comes before the text, with at most an icon between them. */
        RECT before = item->rect;
        before.right = before.left;
        before.left = max(item->parent->client.left, before.right - 3 * (before.bottom - before.top));
        read_drawn_box(item, before);
    }
}

static Boxes standard_boxes_if(bool has_them) {
    return (Boxes){STANDARD_BOXES, has_them ? ARRAYSIZE(STANDARD_BOXES) : 0};
}

static POINT point_within(HWND window) {
    POINT point = scope.point;
    ScreenToClient(window, &point);
    return point;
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

/* A row's id stays as others come and go. A list whose rows the app keeps has only indexes. */
static uint64_t row_id(HWND window, int index) {
    return 1ULL + (UINT)((style_of(window) & LVS_OWNERDATA) ? index : send_msg(window, LVM_MAPINDEXTOID, index, 0));
}

/* -1 if the row has gone. */
static int row_index(HWND window, uint64_t id) {
    return (style_of(window) & LVS_OWNERDATA) ? (int)(id - 1) : (int)send_msg(window, LVM_MAPIDTOINDEX, id - 1, 0);
}

static RECT row_rect(HWND window, int index) {
    RECT rect = {.left = LVIR_LABEL};
    return exchange(window, LVM_GETITEMRECT, index, &rect, sizeof rect) ? rect : (RECT){0};
}

static void report_row(const Node *list, int index, int columns, Boxes boxes) {
    HWND window = list->window;
    Node item;
    if (!place_item(&item, list, "item", 0, row_rect(window, index))) return;
    UINT state = send_msg(window, LVM_GETITEMSTATE, index, LVIS_SELECTED | LVIS_STATEIMAGEMASK);
    item.item = row_id(window, index);
    item.value = other_columns(window, index, columns);
    item.name = get_label(window, LVM_GETITEMTEXTW, index, list_view_item(0, 0, 0));
    item.actions = SELECT;
    if (state & LVIS_SELECTED) item.states |= SELECTED;
    add_check_box(&item, state, boxes);
    if (outcome != HUNG) report(&item);
}

static void list_list_view(const Node *parent) {
    Node list = *parent;
    HWND window = list.window;
    if (!attach_app(window)) return;
    bool in_rows = (style_of(window) & LVS_TYPEMASK) == LVS_REPORT;
    HWND header = in_rows ? ULongToHandle((ULONG)send_msg(window, LVM_GETHEADER, 0, 0)) : NULL;
    int columns = header ? (int)send_msg(header, HDM_GETITEMCOUNT, 0, 0) : 1;
    Boxes boxes = standard_boxes_if(send_msg(window, LVM_GETEXTENDEDLISTVIEWSTYLE, 0, 0) & LVS_EX_CHECKBOXES);
    RECT titles;
    /* The rows just above the first in view lie under the header. */
    if (header && IsWindowVisible(header) && GetWindowRect(header, &titles)) list.client.top = titles.bottom;
    list.scrolls = true;
    if (scope.extent == AT_POINT) {
        LVHITTESTINFO test = {.pt = point_within(window)};
        int index = (int)exchange(window, LVM_HITTEST, 0, &test, sizeof test);
        if (index >= 0) report_row(&list, index, columns, boxes);
        return;
    }
    int top = (int)send_msg(window, LVM_GETTOPINDEX, 0, 0), count = (int)send_msg(window, LVM_GETITEMCOUNT, 0, 0);
    int in_view = in_rows ? (int)send_msg(window, LVM_GETCOUNTPERPAGE, 0, 0) + 1 : MAX_ITEMS;
    for (int index = first_row_wanted(top); index < count && outcome == DONE; index++) {
        if (index - top >= min(in_view, MAX_ITEMS) && !wants_scrolled_away()) break;
        report_row(&list, index, columns, boxes);
    }
}

static bool act_on_list_view(HWND window, uint64_t item, Action action) {
    const UINT chosen = LVIS_SELECTED | LVIS_FOCUSED;
    if (!item || !attach_app(window)) return false;
    int index = row_index(window, item);
    if (index < 0) outcome = MISSING;
    Record none = list_view_item(0, 0, chosen), one = list_view_item(0, chosen, chosen);
    return outcome == DONE && exchange(window, LVM_SETITEMSTATE, (WPARAM)-1, &none, sizeof none) &&
           exchange(window, LVM_SETITEMSTATE, index, &one, sizeof one) && (action == SELECT || press_space(window));
}

static bool scroll_to_row(HWND window, uint64_t item, RECT *rect) {
    int index = attach_app(window) ? row_index(window, item) : -1;
    if (index < 0 || !send_msg(window, LVM_ENSUREVISIBLE, index, FALSE)) return false;
    *rect = row_rect(window, index);
    return true;
}

static uint64_t as_tree_handle(LRESULT answer) {
    return app_pointer_size() < sizeof answer ? (uint32_t)answer : (uint64_t)answer;
}

static uint64_t tree_relative(HWND window, WPARAM relation, uint64_t item) {
    return as_tree_handle(send_msg(window, TVM_GETNEXTITEM, relation, item));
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

/* Wine fills this in for a row that is scrolled away too. */
static RECT branch_rect(HWND window, uint64_t handle) {
    RECT rect = {0};
    memcpy(&rect, &handle, sizeof handle); /* the message takes the item where it leaves the answer */
    return exchange(window, TVM_GETITEMRECT, TRUE, &rect, sizeof rect) ? rect : (RECT){0};
}

static void report_branch(const Node *tree, uint64_t handle, RECT rect, Boxes boxes) {
    HWND window = tree->window;
    Node item;
    if (!place_item(&item, tree, "item", handle, rect)) return;
    item.name = get_label(window, TVM_GETITEMW, 0, tree_item(TVIF_TEXT, handle));
    UINT state = send_msg(window, TVM_GETITEMSTATE, handle, TVIS_SELECTED | TVIS_EXPANDED | TVIS_STATEIMAGEMASK);
    bool is_branch = has_children(window, handle) || tree_relative(window, TVGN_CHILD, handle);
    item.actions = SELECT;
    if (is_branch) item.actions |= (state & TVIS_EXPANDED) ? COLLAPSE : EXPAND;
    if (is_branch && state & TVIS_EXPANDED) item.states |= EXPANDED;
    if (state & TVIS_SELECTED) item.states |= SELECTED;
    add_check_box(&item, state, boxes);
    for (uint64_t above = handle; item.depth < MAX_ITEMS && (above = tree_relative(window, TVGN_PARENT, above));) {
        item.depth++;
    }
    if (outcome != HUNG) report(&item);
}

static Boxes tree_boxes(HWND window) {
    if (style_of(window) & TVS_CHECKBOXES) return standard_boxes_if(true);
    bool is_nsis = GetDlgCtrlID(window) == NSIS_COMPONENTS_ID && class_has(GetAncestor(window, GA_ROOT), L"#32770");
    return (Boxes){NSIS_BOXES, is_nsis ? ARRAYSIZE(NSIS_BOXES) : 0};
}

static uint64_t first_branch_wanted(HWND window) {
    uint64_t first = tree_relative(window, TVGN_FIRSTVISIBLE, 0);
    if (scope.extent != WITH_SCROLLED_AWAY) return first;
    for (int wanted = rows_wanted_above(); first; wanted--) {
        uint64_t above = tree_relative(window, TVGN_PREVIOUSVISIBLE, first);
        if (above && !wanted) has_omissions = true;
        if (!above || !wanted) break;
        first = above;
    }
    return first;
}

static void list_tree_view(const Node *parent) {
    Node tree = *parent;
    HWND window = tree.window;
    if (!attach_app(window)) return;
    Boxes boxes = tree_boxes(window);
    tree.scrolls = true;
    if (scope.extent == AT_POINT) {
        TVHITTESTINFO test = {.pt = point_within(window)};
        uint64_t handle = as_tree_handle(exchange(window, TVM_HITTEST, 0, &test, sizeof test));
        if (handle) report_branch(&tree, handle, branch_rect(window, handle), boxes);
        return;
    }
    uint64_t handle = first_branch_wanted(window);
    for (int seen = 0; handle && seen < MAX_SIBLINGS && outcome == DONE; seen++) {
        RECT rect = branch_rect(window, handle);
        if (rect.top >= tree.client.bottom - tree.client.top && !wants_scrolled_away()) break;
        report_branch(&tree, handle, rect, boxes);
        handle = tree_relative(window, TVGN_NEXTVISIBLE, handle);
    }
}

static bool act_on_tree_view(HWND window, uint64_t item, Action action) {
    if (action & (EXPAND | COLLAPSE))
        return send_msg(window, TVM_EXPAND, action == EXPAND ? TVE_EXPAND : TVE_COLLAPSE, item);
    return send_msg(window, TVM_SELECTITEM, TVGN_CARET, item) && (action == SELECT || press_space(window));
}

static bool scroll_to_branch(HWND window, uint64_t item, RECT *rect) {
    if (!attach_app(window)) return false;
    send_msg(window, TVM_ENSUREVISIBLE, 0, item);
    *rect = branch_rect(window, item);
    return true;
}

const Kind LIST_VIEW = {L"ListView", "list", NULL, list_list_view, act_on_list_view, NULL, scroll_to_row};
const Kind TREE_VIEW = {L"TreeView", "tree", NULL, list_tree_view, act_on_tree_view, NULL, scroll_to_branch};
