/* A window's menu bar, and the menus that are open. */

#include "helper.h"

#include <string.h>

enum { MAX_ENTRIES = 100, MAX_ENTRY_TEXT = 128, CALLS_PER_ITEM = 2 };

static const WCHAR MENU_CLASS[] = L"#32768";

/* What the app fills in for one item. */
typedef struct {
    Record info; /* a MENUITEMINFOW */
    RECT rect;
    WCHAR label[MAX_ENTRY_TEXT];
} Item;

/* Lays out a MENUITEMINFOW, and returns where in it the submenu's handle is. */
static size_t lay_out(Record *info, uint64_t label) {
    add_number(info, 0);
    add_number(info, MIIM_FTYPE | MIIM_STATE | MIIM_SUBMENU | MIIM_STRING);
    for (int field = 0; field < 3; field++) add_number(info, 0); /* fType, fState, wID */
    size_t submenu = add_pointer(info, 0);
    for (int field = 0; field < 3; field++) add_pointer(info, 0); /* two bitmaps, dwItemData */
    add_pointer(info, label);
    add_number(info, MAX_ENTRY_TEXT - 1);
    add_pointer(info, 0);
    memcpy(info->bytes, &info->size, sizeof(UINT));
    return submenu;
}

static void report_item(Node node, Item *item, size_t submenu_offset) {
    MENUITEMINFOW head; /* the fields that we read come before its first pointer */
    uint32_t submenu;
    memcpy(&head, item->info.bytes, sizeof head);
    memcpy(&submenu, item->info.bytes + submenu_offset, sizeof submenu);
    if (head.fType & MFT_SEPARATOR) return;
    item->label[MAX_ENTRY_TEXT - 1] = 0;
    item->label[wcscspn(item->label, L"\t\b")] = 0; /* its shortcut follows */
    strip_mnemonic(item->label);
    node.role = submenu ? "menu" : "menu_item";
    node.name = item->label;
    node.actions = CLICK; /* we refuse it, so the caller clicks with the pointer */
    node.rect = item->rect;
    if (head.fState & MFS_DISABLED) node.states |= DISABLED;
    if (head.fState & MFS_CHECKED) node.states |= CHECKED;
    if (head.fState & MFS_HILITE) node.states |= SELECTED;
    if (is_in_scope(&node)) report(&node);
}

/* Reports the items of a menu that `window` draws. */
static void report_menu(HWND window, HMENU menu, const Node *top) {
    static Item items[MAX_ENTRIES];
    static Call calls[MAX_ENTRIES * CALLS_PER_ITEM];
    if (!menu || !attach_app(window)) return;
    uint64_t get_info = user32_function("GetMenuItemInfoW"), get_rect = user32_function("GetMenuItemRect");
    uint64_t remote = app_memory(), handle = (uintptr_t)menu;
    size_t submenu_offset = 0;
    memset(items, 0, sizeof items);
    for (size_t index = 0; index < MAX_ENTRIES; index++) {
        uint64_t item = remote + index * sizeof(Item);
        Call *pair = &calls[index * CALLS_PER_ITEM];
        submenu_offset = lay_out(&items[index].info, item + offsetof(Item, label));
        pair[0] = (Call){get_info, {handle, index, TRUE, item + offsetof(Item, info)}};
        pair[1] = (Call){get_rect, {(uintptr_t)window, handle, index, item + offsetof(Item, rect)}};
    }
    if (!get_info || !get_rect || !write_app(remote, items, sizeof items) ||
        !call_in_app(calls, ARRAYSIZE(calls), remote + sizeof items) || !read_app(remote, items, sizeof items)) {
        return;
    }
    for (size_t index = 0; index < MAX_ENTRIES && !IsRectEmpty(&items[index].rect); index++) {
        /* Wine shows different menus in one popup window, so an item is known by its menu too. */
        Node node = {.window = window, .item = handle << 32 | (index + 1), .depth = top->depth + 1};
        node.states = top->states & DISABLED;
        report_item(node, &items[index], submenu_offset);
    }
}

/* From the topmost down. */
HWND next_open_menu(HWND top, HWND previous) {
    DWORD thread = GetWindowThreadProcessId(top, NULL);
    const WCHAR *class = is_winforms(top) ? NULL : MENU_CLASS;
    if (!IsWindowEnabled(top)) return NULL;
    for (HWND popup = previous; (popup = FindWindowExW(NULL, popup, class, NULL));) {
        if (popup == top || !IsWindowVisible(popup) || GetWindowThreadProcessId(popup, NULL) != thread) continue;
        if (class_has(popup, MENU_CLASS) || is_drop_down_strip(popup)) return popup;
    }
    return NULL;
}

void report_menus(const Node *top) {
    /* Reading a menu takes a thread in the app, so it is left alone if the point is not in it. */
    if (scope.extent != AT_POINT || !PtInRect(&top->client, scope.point)) {
        report_menu(top->window, GetMenu(top->window), top);
    }
    for (HWND popup = NULL; (popup = next_open_menu(top->window, popup));) {
        Node menu = {.window = popup, .depth = top->depth, .client = client_area(popup)};
        if (!GetWindowRect(popup, &menu.rect) || !is_in_scope(&menu)) continue;
        if (class_has(popup, MENU_CLASS)) {
            report_menu(popup, (HMENU)send_msg(popup, MN_GETHMENU, 0, 0), top);
        } else {
            list_strip(&menu);
        }
    }
}
