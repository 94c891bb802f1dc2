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
    TIMEOUT_MS = 1000,
};

typedef enum { DISABLED = 1, CHECKED = 2, FOCUSED = 4, SELECTED = 8, EXPANDED = 16, EDITABLE = 32 } State;
typedef enum { CLICK = 1, SELECT = 2, TOGGLE = 4, EXPAND = 8, COLLAPSE = 16 } Action;
typedef enum { DONE, HUNG, CUT, MISSING, REFUSED } Outcome;

/* A control, or one of its items. */
typedef struct {
    HWND window;
    uint64_t item; /* 0 for the control itself; else a tree's handle for the item, or its index plus 1 */
    int depth;
    const char *role;
    const WCHAR *name, *value; /* either may be NULL */
    unsigned states, actions;
    RECT rect; /* on the screen */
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
} Kind;

/* reply.c */
extern Outcome outcome;
extern bool in_virtual_desktop;
unsigned action_named(const char *name);
void begin_reply(void);
void report(const Node *node);
void end_reply(void);

/* app.c: access to the app's process */
typedef struct {
    BYTE bytes[96];
    size_t size;
} Record; /* a structure laid out for the app, whose pointers may be 32 bits wide */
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
enum { APP_MEMORY_BYTES = 1 << 17 };

/* calls.c: calling user32 inside the app */
typedef struct {
    uint64_t function, arguments[4];
} Call;
uint64_t user32_function(const char *name);
bool call_in_app(const Call *calls, size_t count, uint64_t scratch);

/* walk.c */
typedef enum { EVERYTHING, BUTTONS } Scope;
void report_window(HWND top, Scope scope);
void strip_mnemonic(WCHAR *text);

/* controls.c, items.c, menus.c */
const Kind *kind_of(HWND window);
void describe_button(Node *node, WCHAR *text);
void notify_parent(HWND window, WORD code);
extern const Kind LIST_BOX, LIST_VIEW, TREE_VIEW, TABS, STATUS_BAR, TOOL_BAR, COMBO_HOLDER;
void report_menus(const Node *top);

#endif
