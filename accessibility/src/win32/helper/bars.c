/* Tabs, status bars and toolbars. */

#include "helper.h"

/* For the messages that take no buffer's size, and so are asked for the length first. */
static WCHAR *get_unbounded_label(HWND window, UINT message, WPARAM first, size_t length) {
    static WCHAR label[MAX_TEXT];
    label[0] = 0;
    if (length < MAX_TEXT) exchange(window, message, first, label, (length + 1) * sizeof *label);
    label[MAX_TEXT - 1] = 0;
    return label;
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
    HWND window = bar->window, tooltip = ULongToHandle((ULONG)send_msg(window, TB_GETTOOLTIPS, 0, 0));
    for (int index = 0, count = count_items(window, TB_BUTTONCOUNT); index < count; index++) {
        Node item;
        TBBUTTON button = {0}; /* the fields that we read come before those whose size depends on the app's bitness */
        if (!exchange(window, TB_GETBUTTON, index, &button, sizeof button) || button.fsStyle & BTNS_SEP) continue;
        if (!place_item(&item, bar, "button", index + 1, item_rect(window, TB_GETITEMRECT, index))) continue;
        UINT length = send_msg(window, TB_GETBUTTONTEXTW, button.idCommand, 0);
        WCHAR *label = get_unbounded_label(window, TB_GETBUTTONTEXTW, button.idCommand, length);
        strip_mnemonic(label);
        item.name = *label ? label : tooltip_text(tooltip, window, button.idCommand);
        item.control_id = numeric_id(GetDlgCtrlID(window)) ? numeric_id(button.idCommand) : NULL;
        if (!item.control_id && class_has(window, L"TToolBar")) item.control_id = delphi_tool_name(&button);
        item.actions = CLICK;
        if (!(button.fsState & TBSTATE_ENABLED)) item.states |= DISABLED;
        if (button.fsState & TBSTATE_CHECKED) item.states |= CHECKED;
        if (button.fsState & TBSTATE_INDETERMINATE) item.states = (item.states & ~CHECKED) | MIXED;
        report(&item);
    }
}

static bool act_on_tool_bar(HWND window, uint64_t item, Action action) {
    return action == CLICK && attach_app(window) && post_click(window, item_rect(window, TB_GETITEMRECT, item - 1));
}

const Kind TABS = {L"TabControl", "tabs", NULL, list_tabs, act_on_tabs, NULL, NULL};
const Kind STATUS_BAR = {L"StatusBar", "group", NULL, list_status_bar, NULL, NULL, NULL};
const Kind TOOL_BAR = {L"ToolbarWindow32", "toolbar", NULL, list_tool_bar, act_on_tool_bar, NULL, NULL};
const Kind DELPHI_TOOL_BAR = {L"TToolBar", "toolbar", NULL, list_tool_bar, act_on_tool_bar, NULL, NULL};
