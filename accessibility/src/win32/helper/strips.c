/* The menus, toolbars and status bars of WinForms, whose items are no windows and answer no messages. */

#include "helper.h"

#include <oleacc.h>

enum { MAX_STRIP_ITEMS = 100 };

static LONG role_of(HWND window) {
    const Accessible *told = ask_msaa(window, CHILDID_SELF, ASK_ROLE);
    return told ? told->role : 0;
}

bool is_drop_down_strip(HWND window) {
    return (style_of(window) & WS_CAPTION) != WS_CAPTION && role_of(window) == ROLE_SYSTEM_MENUPOPUP;
}

/* NULL for a separator, and for a control that has a window of its own. */
static const char *item_role(const Accessible *told, LONG strip_role) {
    switch (told->role) {
    case ROLE_SYSTEM_MENUITEM:
        /* WinForms 8 does not tell which items open a menu. */
        return (strip_role == ROLE_SYSTEM_MENUBAR || told->state & STATE_SYSTEM_HASPOPUP) ? "menu" : "menu_item";
    case ROLE_SYSTEM_PUSHBUTTON:
    case ROLE_SYSTEM_CHECKBUTTON:
    case ROLE_SYSTEM_SPLITBUTTON:
    case ROLE_SYSTEM_BUTTONDROPDOWN:
        return "button";
    case ROLE_SYSTEM_STATICTEXT:
        return "label";
    default:
        return NULL;
    }
}

static void describe_pressable(Node *item, const Accessible *told) {
    item->actions = CLICK; /* which is refused, and so falls to the real pointer */
    item->states |= check_states(told);
    /* WinForms 8 gives a disabled item no state at all, and an enabled one at least this. */
    if (told->state & STATE_SYSTEM_FOCUSABLE && !(told->state & STATE_SYSTEM_UNAVAILABLE)) return;
    item->states |= DISABLED;
    if (!check_states(told)) item->unknown_states = CHECKED | MIXED;
}

/* Does nothing for a window that is no strip. */
void list_strip(const Node *strip) {
    LONG role = role_of(strip->window);
    bool is_menu = role == ROLE_SYSTEM_MENUBAR || role == ROLE_SYSTEM_MENUPOPUP;
    if (!is_menu && role != ROLE_SYSTEM_TOOLBAR && role != ROLE_SYSTEM_STATUSBAR) return;
    const Accessible *told = ask_msaa(strip->window, CHILDID_SELF, ASK_COUNT);
    if (!told) return;
    for (LONG child = 1, count = min(told->count, MAX_STRIP_ITEMS); child <= count; child++) {
        Node item;
        told = ask_msaa(strip->window, child, ASK_RECT);
        if (!told) continue;
        RECT rect = told->rect;
        MapWindowPoints(NULL, strip->window, (POINT *)&rect, 2);
        if (!place_item(&item, strip, NULL, child, rect)) continue;
        told = ask_msaa(strip->window, child, ASK_ROLE | ASK_STATE | ASK_NAME);
        if (!told || told->state & STATE_SYSTEM_INVISIBLE || !(item.role = item_role(told, role))) continue;
        item.name = told->name;
        if (told->role != ROLE_SYSTEM_STATICTEXT) describe_pressable(&item, told);
        report(&item);
    }
}
