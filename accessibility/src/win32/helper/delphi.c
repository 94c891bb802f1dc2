/* What a Delphi program has no message for, read from its objects: a control's name, and the rows of Inno Setup's check
 * list. That list exposes its states through MSAA, but only on top of the system's own, and Wine 8 and 10 have none
 * for rows. Whatever does not look as expected is left unknown. */

#include "helper.h"

#include <string.h>

enum {
    MAX_OBJECT_BYTES = 4096,
    /* A class's table starts with a pointer to its end, which is what an object points to. These count pointers. */
    MAX_CLASS_TABLE = 32,
    CLASS_NAME_SLOT = 8,
    OBJECT_SIZE_SLOT = 9,
    COMPONENT_NAME_SLOT = 2,
    UTF_16 = 1200,
    CM_WANTSPECIALKEY = 0xB01E,
};

static uint64_t pointer_in(const BYTE *bytes, size_t slot) {
    uint64_t pointer = 0;
    memcpy(&pointer, bytes + slot * app_pointer_size(), app_pointer_size());
    return pointer;
}

/* 0 if it cannot be read. */
static uint64_t pointer_at(uint64_t address, size_t slot) {
    uint64_t pointer = 0;
    return address && read_app(address + slot * app_pointer_size(), &pointer, app_pointer_size()) ? pointer : 0;
}

/* The VCL keeps each window's object in a property that is named after the process. */
static uint64_t object_of(HWND window) {
    WCHAR property[sizeof "Delphi12345678"];
    DWORD process = 0;
    GetWindowThreadProcessId(window, &process);
    wsprintfW(property, L"Delphi%08lX", process);
    uint64_t object = (uintptr_t)GetPropW(window, property);
    if (!object || !attach_app(window)) return 0;
    return app_pointer_size() < sizeof object ? (uint32_t)object : object;
}

/* NULL if it is empty, or older than Delphi 2009's Unicode strings. */
static const WCHAR *read_string(uint64_t address, WCHAR *text) {
    uint32_t head[3]; /* its code page with the size of a unit, its count of references, and its length */
    if (address < sizeof head || !read_app(address - sizeof head, head, sizeof head)) return NULL;
    uint32_t length = head[2];
    if (LOWORD(head[0]) != UTF_16 || HIWORD(head[0]) != sizeof *text || !length || length >= MAX_LABEL) return NULL;
    text[length] = 0;
    return read_app(address, text, length * sizeof *text) ? text : NULL;
}

/* The control's Name property, or NULL. */
const WCHAR *delphi_name(HWND window) {
    static WCHAR name[MAX_LABEL];
    return read_string(pointer_at(object_of(window), COMPONENT_NAME_SLOT), name);
}

/* The Name property of a toolbar's button, whose object is in its dwData. That follows 10 bytes, aligned. */
const WCHAR *delphi_tool_name(const TBBUTTON *button) {
    static WCHAR name[MAX_LABEL];
    uint64_t object = pointer_in((const BYTE *)button, (10 + app_pointer_size() - 1) / app_pointer_size());
    return read_string(pointer_at(object, COMPONENT_NAME_SLOT), name);
}

/* 0 unless this is an object of that class. */
static size_t size_if_of_class(uint64_t object, const char *wanted) {
    BYTE table[MAX_CLASS_TABLE * sizeof(uint64_t)];
    size_t size = MAX_CLASS_TABLE * app_pointer_size(), length = strlen(wanted);
    uint64_t end = pointer_at(object, 0);
    if (end < size || !read_app(end - size, table, size)) return 0;
    for (size_t start = 0; start + OBJECT_SIZE_SLOT < MAX_CLASS_TABLE; start++) {
        if (pointer_in(table, start) != end) continue;
        char name[1 + UINT8_MAX]; /* its length, then its letters */
        bool is_wanted = read_app(pointer_in(table, start + CLASS_NAME_SLOT), name, 1 + length) &&
                         (BYTE)name[0] == length && memcmp(name + 1, wanted, length) == 0;
        if (is_wanted) return (uint32_t)pointer_in(table, start + OBJECT_SIZE_SLOT);
    }
    return 0;
}

/* The array of a TList that holds `count` rows, or 0. */
static uint64_t rows_in(uint64_t list, int count) {
    BYTE fields[3 * sizeof(uint64_t)]; /* its class, its array and its count */
    if (list <= UINT16_MAX || list % app_pointer_size() || !read_app(list, fields, 3 * app_pointer_size())) return 0;
    uint64_t rows = pointer_in(fields, 1);
    return (int)pointer_in(fields, 2) == count && size_if_of_class(pointer_at(rows, 0), "TItemState") ? rows : 0;
}

/* Which of the control's fields holds the rows depends on the versions of Delphi and Inno Setup, so it is searched for,
 * from the last, since the control's own fields follow those that it inherits. */
InnoList inno_list(HWND window, int count) {
    BYTE fields[MAX_OBJECT_BYTES];
    uint64_t object = count > 0 && class_has(window, L"TNewCheckListBox") ? object_of(window) : 0, rows = 0;
    size_t size = object ? size_if_of_class(object, "TNewCheckListBox") : 0;
    if (!size || size > sizeof fields || !read_app(object, fields, size)) return (InnoList){0};
    for (size_t slot = size / app_pointer_size(); !rows && slot-- > 1;) rows = rows_in(pointer_in(fields, slot), count);
    if (!rows) return (InnoList){0};
    /* It draws mnemonics only where Tab moves among its rows, as on the page of tasks. */
    return (InnoList){rows, send_msg(window, CM_WANTSPECIALKEY, VK_TAB, 0) != 0};
}

/* False if the row's object is not laid out as in Inno Setup 6. */
bool describe_inno_row(Node *item, InnoList list, int index, int row_height, WCHAR *text) {
    static WCHAR beside[MAX_LABEL];
    enum { HEADING, CHECK_BOX, RADIO_BUTTON, FLAGS = 4, LEVELS_BYTES = 32 };
    static const unsigned CHECKS[] = {0, CHECKED, MIXED};
    /* After its class come four flags, of which the first says that it is enabled, then its type and its level. */
    size_t pointer = app_pointer_size(), flags = pointer, type = flags + FLAGS, level = type + 1;
    /* Then, aligned, a pointer for the app, its state, the text on its right, a set of levels and its text's height. */
    size_t state = (level / pointer + 2) * pointer, right = state + pointer, height = right + pointer + LEVELS_BYTES;
    BYTE row[96];
    int32_t text_height;
    if (!list.rows || !read_app(pointer_at(list.rows, index), row, height + sizeof text_height)) return false;
    memcpy(&text_height, row + height, sizeof text_height);
    for (size_t flag = flags; flag < type; flag++) {
        if (row[flag] > TRUE) return false;
    }
    if (row[type] > RADIO_BUTTON || row[state] >= ARRAYSIZE(CHECKS) || row[level] > index) return false;
    if (text_height <= 0 || text_height > row_height) return false;

    item->depth += row[level];
    item->value = read_string(pointer_in(row + right, 0), beside);
    if (row[type] == HEADING) return true;
    if (list.has_mnemonics) strip_mnemonic(text);
    item->states |= CHECKS[row[state]] | (row[flags] ? 0 : DISABLED);
    item->actions |= TOGGLE;
    return true;
}
