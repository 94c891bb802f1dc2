/* A control's id and description. */

#include "helper.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TOOLS = 256, STATIC_ID = 0xFFFF };

/* The controls that have a tooltip. They are looked up once for a request, when the first is needed. */
static struct {
    bool is_read;
    int count;
    struct {
        HWND tooltip, owner, control;
    } all[MAX_TOOLS];
} tools;

void forget_tooltips(void) { tools.is_read = false; }

/* A TTTOOLINFOW, up to its text. */
static Record tool_info(HWND owner, uint64_t id, size_t *owner_offset) {
    Record info = {0};
    add_number(&info, 0);
    add_number(&info, 0);
    *owner_offset = add_pointer(&info, (uintptr_t)owner);
    add_pointer(&info, id);
    for (int edge = 0; edge < 4; edge++) add_number(&info, 0);
    add_pointer(&info, 0);
    UINT size = info.size + 2 * app_pointer_size(); /* with lpszText and lParam */
    memcpy(info.bytes, &size, sizeof size);
    return info;
}

static BOOL CALLBACK read_tools(HWND tooltip, LPARAM unused) {
    (void)unused;
    if (!class_has(tooltip, TOOLTIPS_CLASSW) || !attach_app(tooltip)) return TRUE;
    int count = (int)send_msg(tooltip, TTM_GETTOOLCOUNT, 0, 0);
    for (int index = 0; index < min(count, MAX_TOOLS) && tools.count < MAX_TOOLS; index++) {
        size_t offset;
        Record info = tool_info(NULL, 0, &offset);
        uint32_t flags, owner, control;
        if (!exchange(tooltip, TTM_ENUMTOOLSW, index, &info, sizeof info)) break;
        memcpy(&flags, info.bytes + sizeof(UINT), sizeof flags);
        memcpy(&owner, info.bytes + offset, sizeof owner);
        memcpy(&control, info.bytes + offset + app_pointer_size(), sizeof control);
        if (!(flags & TTF_IDISHWND)) continue;
        tools.all[tools.count].tooltip = tooltip;
        tools.all[tools.count].owner = ULongToHandle(owner);
        tools.all[tools.count++].control = ULongToHandle(control);
    }
    return TRUE;
}

/* NULL if there is none. */
const WCHAR *tooltip_text(HWND tooltip, HWND owner, uint64_t id) {
    static WCHAR text[MAX_LABEL];
    size_t offset;
    if (!tooltip || !attach_app(tooltip)) return NULL;
    wcscpy(text, get_label(tooltip, TTM_GETTEXTW, MAX_LABEL - 1, tool_info(owner, id, &offset)));
    return *text ? text : NULL;
}

const WCHAR *tooltip_of(HWND control) {
    if (!tools.is_read) {
        tools.is_read = true;
        tools.count = 0;
        EnumThreadWindows(GetWindowThreadProcessId(control, NULL), read_tools, 0);
    }
    for (int index = 0; index < tools.count; index++) {
        if (tools.all[index].control != control) continue;
        return tooltip_text(tools.all[index].tooltip, tools.all[index].owner, (uintptr_t)control);
    }
    return NULL;
}

/* NULL for an id that means none or differs between runs: Delphi and WinForms use the window's handle, which is above
 * 16 bits, and wxWidgets counts down from below zero. */
const WCHAR *numeric_id(int id) {
    static WCHAR text[sizeof "65535"];
    return id > 0 && id < STATIC_ID ? _itow(id, text, 10) : NULL;
}

/* The control's Name property, for which WinForms has a message. */
static const WCHAR *winforms_name(HWND window) {
    static WCHAR name[MAX_LABEL];
    static UINT message;
    if (!message) message = RegisterWindowMessageW(L"WM_GETCONTROLNAME");
    memset(name, 0, sizeof name);
    if (!attach_app(window) || (int)exchange(window, message, MAX_LABEL - 1, name, sizeof name) <= 0) return NULL;
    return *name ? name : NULL;
}

static const WCHAR *description_of(HWND window) {
    const Accessible *msaa = is_winforms(window) ? ask_msaa(window, CHILDID_SELF, ASK_DESCRIPTION) : NULL;
    return msaa && *msaa->description ? msaa->description : tooltip_of(window);
}

void add_details(Node *node) {
    bool is_passive = strcmp(node->role, "group") == 0 || strcmp(node->role, "label") == 0;
    /* The parts of a combo box have the same ids in every one. */
    const Kind *holder = kind_of(node->parent->window);
    if (holder == &COMBO_BOX) return;
    HWND outer = holder == &COMBO_HOLDER ? node->parent->window : node->window;
    node->control_id = numeric_id(GetDlgCtrlID(outer));
    if (!node->control_id) node->control_id = is_winforms(outer) ? winforms_name(outer) : delphi_name(outer);
    /* A read at a point comes before every click, and needs only names and states. */
    if (is_passive || scope.extent == AT_POINT) return;
    const WCHAR *description = description_of(node->window);
    if (description && !(node->name && wcscmp(description, node->name) == 0)) node->description = description;
}
