/* A Win32 program that runs beside a Wine app, and reads and operates its controls for the supervisor. */

#ifndef HELPER_H
#define HELPER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <windows.h>

#include <commctrl.h>

enum {
    MAX_TEXT = 4096, /* characters in a name or a value, with the terminator */
    MAX_LABEL = 512, /* the same for an item */
    MAX_ITEMS = 500, /* in view, in one control */
    MAX_SIBLINGS = 5000,
    MAX_DEPTH = 40,
    TIMEOUT_MS = 1000, /* for an answer, except in an action */
};

typedef enum { DISABLED = 1, CHECKED = 2, MIXED = 4, FOCUSED = 8, SELECTED = 16, EXPANDED = 32, EDITABLE = 64 } State;
typedef enum { CLICK = 1, SELECT = 2, TOGGLE = 4, EXPAND = 8, COLLAPSE = 16 } Action;
typedef enum { DONE, HUNG, TRUNCATED, MISSING, REFUSED } Outcome;

/* A control, or one of its items. Rectangles are in the screen's coordinates, as the app sees them. */
typedef struct Node {
    HWND window;
    uint64_t item; /* 0 for the control itself; else a number that the control's kind gives to the item */
    int depth;
    const char *role;
    const WCHAR *name, *value, *control_id, *description, *label; /* any may be NULL */
    unsigned states, unknown_states, actions;
    bool is_modal, is_named_by_tooltip;
    bool is_drawn_button; /* a button whose pixels alone tell whether it is a check box or a radio button */
    RECT rect; /* the part that shows, or all of it if it is scrolled away */
    RECT pane; /* empty, or the part that shows of the pane that has scrolled it away */

    const struct Node *parent; /* what clips it, or NULL */
    RECT client;               /* where its children and items are drawn */
    bool scrolls;
} Node;

/* What a class of window is, and how to deal with it. Any function may be NULL. */
typedef struct {
    const WCHAR *class_part;
    const char *role;
    /* Adds what is particular to the class. `text` starts as the window's text, and is its name. */
    void (*describe)(Node *node, WCHAR *text);
    void (*list_items)(const Node *parent);
    bool (*act)(HWND window, uint64_t item, Action action);
    bool (*set)(HWND window, const WCHAR *value);
    /* Scrolls the control to an item, and gives the item's rectangle within it. */
    bool (*scroll_to)(HWND window, uint64_t item, RECT *rect);
} Kind;

/* reply.c */
extern Outcome outcome;
extern bool in_virtual_desktop;
extern bool has_omissions; /* makes the outcome TRUNCATED at the end, without stopping the walk */
unsigned action_named(const char *name);
void begin_reply(void);
void report(const Node *node);
void end_reply(void);

/* app.c: access to the app's process */
typedef struct {
    BYTE bytes[96];
    size_t size;
} Record; /* a structure laid out for the app, whose pointers may be 32 bits wide */
void begin_action(void);
void end_action(void);
DWORD action_time_left(void);
LRESULT send_msg(HWND window, UINT message, WPARAM first, LPARAM second);
bool attach_app(HWND window);
void detach_app(void);
HANDLE app_process(void);
size_t app_pointer_size(void);
uint64_t app_memory(void);
bool write_app(uint64_t address, const void *bytes, size_t size);
bool read_app(uint64_t address, void *bytes, size_t size);
size_t add_number(Record *record, uint32_t number);
size_t add_pointer(Record *record, uint64_t pointer);
LRESULT exchange(HWND window, UINT message, WPARAM first, void *bytes, size_t size);
WCHAR *get_label(HWND window, UINT message, WPARAM first, Record request);
enum { APP_MEMORY_BYTES = 1 << 17 };

/* calls.c: calling user32 inside the app */
typedef struct {
    uint64_t function, arguments[4];
} Call;
uint64_t user32_function(const char *name);
bool call_in_app(const Call *calls, size_t count, uint64_t scratch);

/* msaa.c: Microsoft Active Accessibility */
typedef enum { ASK_ROLE = 1, ASK_STATE = 2, ASK_NAME = 4, ASK_DESCRIPTION = 8, ASK_RECT = 16, ASK_COUNT = 32 } Question;
typedef struct {
    LONG role, state, count;
    RECT rect;
    WCHAR name[MAX_LABEL], description[MAX_LABEL];
} Accessible;
const Accessible *ask_msaa(HWND window, LONG child, unsigned questions);
bool do_default_action(HWND window, LONG child);
unsigned check_states(const Accessible *accessible);

/* delphi.c */
typedef struct {
    uint64_t rows; /* the app's array of them, or 0 if this is no check list of Inno Setup's */
    bool has_mnemonics;
} InnoList;
const WCHAR *delphi_name(HWND window);
const WCHAR *delphi_tool_name(const TBBUTTON *button);
InnoList inno_list(HWND window, int count);
bool describe_inno_row(Node *item, InnoList list, int index, int row_height, WCHAR *text);

/* dpi.c */
void adopt_dpi_of(HWND window);
bool is_stretched(void);
LONG to_app_pixels(LONG coordinate);
LONG to_screen_pixels(LONG coordinate);

/* drawn_box.c */
const char *read_drawn_box(Node *node, RECT area);

/* placement.c: where a node shows, and whether the request asks for it */
typedef enum { WINDOW_ONLY, AT_POINT, IN_VIEW, WITH_SCROLLED_AWAY } Extent;
typedef struct {
    Extent extent;
    POINT point;
} Scope;
extern Scope scope;
void begin_scope(Scope wanted);
RECT client_area(HWND window);
bool clip(Node *node, RECT whole);
bool is_in_scope(const Node *node);
bool place_item(Node *item, const Node *parent, const char *role, uint64_t id, RECT rect);
bool wants_scrolled_away(void);
int rows_wanted_above(void);
int first_row_wanted(int top);

/* hit.c */
typedef struct {
    HWND window; /* what a click at the point would reach, or NULL if that is not known */
    uint64_t item;
    HWND parent; /* the next ancestor, which for a menu or a drop-down list is not the window's parent */
} Hit;
extern Hit hit;
void hit_test(HWND top, HWND open_combo);

/* walk.c, labels.c, details.c, scroll.c */
void report_window(HWND top);
void strip_mnemonic(WCHAR *text);
void name_field(Node *field);
void forget_tooltips(void);
const WCHAR *tooltip_text(HWND tooltip, HWND owner, uint64_t id);
const WCHAR *tooltip_of(HWND control);
const WCHAR *numeric_id(int id);
void add_details(Node *node);
bool scroll_into_view(HWND window, uint64_t item);

/* controls.c */
LONG style_of(HWND window);
void forget_classes(void);
bool class_has(HWND window, const WCHAR *part);
bool is_winforms(HWND window);
bool is_group_box(HWND window);
HWND focus_in_thread_of(HWND window);
const Kind *kind_of(HWND window);
void describe_static(Node *node, WCHAR *text);
void take_text_as_value(Node *node, HWND holder, WCHAR *text);
void focus_by_click(HWND window);
bool set_edit(HWND window, const WCHAR *value);
bool press_space(HWND window);
bool post_click(HWND window, RECT rect);

/* combo.c, list_box.c, views.c, bars.c, menus.c */
extern const Kind COMBO_BOX, COMBO_HOLDER, LIST_BOX, DROP_DOWN_LIST, LIST_VIEW, TREE_VIEW, TABS, STATUS_BAR;
extern const Kind TOOL_BAR, DELPHI_TOOL_BAR;
void notify_parent(HWND window, WORD code);
HWND open_list(HWND beside);
HWND open_combo(HWND top);
HWND next_open_menu(HWND top, HWND previous);
void report_menus(const Node *top);

/* strips.c */
bool is_drop_down_strip(HWND window);
void list_strip(const Node *strip);

#endif
