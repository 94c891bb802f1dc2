/* Access to the app's process. Wine marshals the text of standard controls' messages between processes. The
 * common controls take pointers into the app's own memory, so we allocate some there for each request. */

#include "helper.h"

#include <string.h>

/* As long as the supervisor waits for the reply: ACTION_TIMEOUT in ../mod.rs. */
enum { ACTION_TIMEOUT_MS = 5000 };

static ULONGLONG action_deadline;
static struct {
    DWORD id;
    HANDLE process;
    BOOL is_wow64;
    void *memory;
} app;

/* An action runs the app's handlers, which may be slow, and giving up between its messages would leave it half done.
 * So they share a longer timeout. */
void begin_action(void) { action_deadline = GetTickCount64() + ACTION_TIMEOUT_MS; }

void end_action(void) { action_deadline = 0; }

/* In milliseconds. 0 outside an action. */
DWORD action_time_left(void) {
    ULONGLONG now = GetTickCount64();
    return action_deadline > now ? (DWORD)(action_deadline - now) : 0;
}

/* Sends a message. After a timeout, no more are sent for this request, and all return 0. */
LRESULT send_msg(HWND window, UINT message, WPARAM first, LPARAM second) {
    DWORD_PTR answer = 0;
    if (outcome == HUNG) return 0;
    DWORD left = action_time_left(), timeout = max(left, TIMEOUT_MS);
    if (SendMessageTimeoutW(window, message, first, second, SMTO_NORMAL, timeout, &answer)) return answer;
    if (GetLastError() == ERROR_TIMEOUT) outcome = HUNG;
    return 0;
}

bool attach_app(HWND window) {
    DWORD id = 0;
    GetWindowThreadProcessId(window, &id);
    if (outcome == HUNG) return false;
    if (id == app.id) return app.process;
    detach_app();
    app.id = id;
    app.process = OpenProcess(PROCESS_ALL_ACCESS, FALSE, id);
    return app.process && IsWow64Process(app.process, &app.is_wow64);
}

void detach_app(void) {
    /* An app that did not answer in time may yet write to the memory, so it is not freed. */
    if (app.memory && outcome != HUNG) VirtualFreeEx(app.process, app.memory, 0, MEM_RELEASE);
    if (app.process) CloseHandle(app.process);
    memset(&app, 0, sizeof app);
}

HANDLE app_process(void) { return app.process; }

size_t app_pointer_size(void) { return app.is_wow64 ? sizeof(uint32_t) : sizeof(uint64_t); }

/* Allocated when it is first needed, since that interrupts the app. 0 on failure, where nothing can be written. */
uint64_t app_memory(void) {
    const DWORD type = MEM_COMMIT | MEM_RESERVE;
    if (!app.memory) app.memory = VirtualAllocEx(app.process, NULL, APP_MEMORY_BYTES, type, PAGE_EXECUTE_READWRITE);
    return (uintptr_t)app.memory;
}

bool write_app(uint64_t address, const void *bytes, size_t size) {
    return WriteProcessMemory(app.process, (void *)(uintptr_t)address, bytes, size, NULL);
}

bool read_app(uint64_t address, void *bytes, size_t size) {
    return ReadProcessMemory(app.process, (void *)(uintptr_t)address, bytes, size, NULL);
}

/* Appends a field at its natural alignment, and returns its offset. */
static size_t add_field(Record *record, uint64_t value, size_t size) {
    size_t offset = (record->size + size - 1) / size * size;
    memcpy(record->bytes + offset, &value, size);
    record->size = offset + size;
    return offset;
}

size_t add_number(Record *record, uint32_t number) { return add_field(record, number, sizeof number); }

size_t add_pointer(Record *record, uint64_t pointer) { return add_field(record, pointer, app_pointer_size()); }

/* Where the app writes text: in our allocation, after the request structure. */
static uint64_t label_address(void) { return app_memory() + sizeof(Record); }

/* Sends a message whose last argument points to a copy of `bytes`, and copies the result back. */
LRESULT exchange(HWND window, UINT message, WPARAM first, void *bytes, size_t size) {
    if (!write_app(app_memory(), bytes, size)) return 0;
    LRESULT answer = send_msg(window, message, first, app_memory());
    return read_app(app_memory(), bytes, size) ? answer : 0;
}

/* Sends a message that returns text. `request` ends where its pointer to the text belongs. */
WCHAR *get_label(HWND window, UINT message, WPARAM first, Record request) {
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
