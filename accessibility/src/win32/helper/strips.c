/* The menus, toolbars and status bars of WinForms, whose items are no windows and answer no messages. */

#include "helper.h"

#include <oleacc.h>

enum { MAX_STRIP_ITEMS = 100 };

static LONG role_of(HWND window) {
    const Accessible *msaa = ask_msaa(window, CHILDID_SELF, ASK_ROLE);
    return msaa ? msaa->role : 0;
}

bool is_drop_down_strip(HWND window) {
    return (style_of(window) & WS_CAPTION) != WS_CAPTION && role_of(window) == ROLE_SYSTEM_MENUPOPUP;
}

/* NULL for a separator, and for a control that has a window of its own. */
static const char *item_role(const Accessible *msaa, LONG strip_role) {
    switch (msaa->role) {
    case ROLE_SYSTEM_MENUITEM:
        /* WinForms 8 does not expose which items open a menu. */
        return (strip_role == ROLE_SYSTEM_MENUBAR || msaa->state & STATE_SYSTEM_HASPOPUP) ? "menu" : "menu_item";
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

static void describe_pressable(Node *item, const Accessible *msaa) {
    item->actions = CLICK; /* we refuse it, so the caller clicks with the pointer */
    item->states |= check_states(msaa);
    /* WinForms 8 gives a disabled item no state at all, and an enabled one at least this. */
    if (msaa->state & STATE_SYSTEM_FOCUSABLE && !(msaa->state & STATE_SYSTEM_UNAVAILABLE)) return;
    item->states |= DISABLED;
    if (!check_states(msaa)) item->unknown_states = CHECKED | MIXED;
}

/* Does nothing for a window that is no strip. */
void list_strip(const Node *strip) {
    LONG role = role_of(strip->window);
    bool is_menu = role == ROLE_SYSTEM_MENUBAR || role == ROLE_SYSTEM_MENUPOPUP;
    if (!is_menu && role != ROLE_SYSTEM_TOOLBAR && role != ROLE_SYSTEM_STATUSBAR) return;
    const Accessible *msaa = ask_msaa(strip->window, CHILDID_SELF, ASK_COUNT);
    if (!msaa) return;
    for (LONG child = 1, count = min(msaa->count, MAX_STRIP_ITEMS); child <= count; child++) {
        Node item;
        msaa = ask_msaa(strip->window, child, ASK_RECT);
        if (!msaa) continue;
        RECT rect = msaa->rect;
        MapWindowPoints(NULL, strip->window, (POINT *)&rect, 2);
        if (!place_item(&item, strip, NULL, child, rect)) continue;
        msaa = ask_msaa(strip->window, child, ASK_ROLE | ASK_STATE | ASK_NAME);
        if (!msaa || msaa->state & STATE_SYSTEM_INVISIBLE || !(item.role = item_role(msaa, role))) continue;
        item.name = msaa->name;
        if (msaa->role != ROLE_SYSTEM_STATICTEXT) describe_pressable(&item, msaa);
        report(&item);
    }
}
