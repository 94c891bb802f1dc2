/* A Windows program that crashes or exits as its arguments say. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <tlhelp32.h>

static void fault(void) { *(volatile int *)NULL = 1; }

static int recurse(int depth) {
    volatile char frame[900] = {0};
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

static LONG WINAPI handle_silently(EXCEPTION_POINTERS *exception) {
    (void)exception;
    return EXCEPTION_EXECUTE_HANDLER;
}

static LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM word, LPARAM number) {
    /* Wine swallows some exceptions inside a window procedure, so the message loop does the crashing. */
    if (message == WM_COMMAND) PostMessageA(window, WM_APP, 0, 0);
    return DefWindowProcA(window, message, word, number);
}

static void show_window(void) {
    WNDCLASSA kind = {.lpfnWndProc = on_message, .lpszClassName = "Ledger", .hbrBackground = (HBRUSH)(COLOR_WINDOW + 1)};
    RegisterClassA(&kind);
    HWND window = CreateWindowA("Ledger", "Ledger", WS_OVERLAPPEDWINDOW | WS_VISIBLE, 50, 50, 300, 200, NULL, NULL, NULL, NULL);
    CreateWindowA("BUTTON", "Save", WS_CHILD | WS_VISIBLE, 20, 20, 100, 30, window, (HMENU)1, NULL, NULL);
    MSG message;
    while (GetMessageA(&message, NULL, 0, 0) && message.message != WM_APP) DispatchMessageA(&message);
}

/* As an installer that ignores how its child has ended. */
static int run_child(const char *program) {
    char command[MAX_PATH + 16];
    snprintf(command, sizeof command, "\"%s\" fault", program);
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    if (!CreateProcessA(NULL, command, NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL, &startup, &child)) return 1;
    WaitForSingleObject(child.hProcess, INFINITE);
    return 0;
}

/* Starts a copy under the name of one of Wine's services, which keeps the output and outlives this program. */
static int start_service(const char *program) {
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    char command[] = "svchost.exe late";
    CopyFileA(program, "svchost.exe", FALSE);
    return !CreateProcessA("svchost.exe", command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child);
}

/* Has Wine's host for drivers pass NULL to its kernel, and waits until that process has ended. */
static int crash_driver_host(void) {
    HMODULE kernel = LoadLibraryExA("ntoskrnl.exe", NULL, DONT_RESOLVE_DLL_REFERENCES);
    void *function = (void *)GetProcAddress(kernel, "IoGetAttachedDevice");
    FreeLibrary(kernel);
    HANDLE processes = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32 entry = {.dwSize = sizeof entry};
    for (BOOL more = Process32First(processes, &entry); more; more = Process32Next(processes, &entry)) {
        if (strcmp(entry.szExeFile, "winedevice.exe")) continue;
        HANDLE host = OpenProcess(PROCESS_ALL_ACCESS, FALSE, entry.th32ProcessID);
        if (!CreateRemoteThread(host, NULL, 0, (LPTHREAD_START_ROUTINE)function, NULL, 0, NULL)) return 1;
        return WaitForSingleObject(host, INFINITE) != WAIT_OBJECT_0;
    }
    return 1;
}

static void wait_for_file(const char *name) {
    while (GetFileAttributesA(name) == INVALID_FILE_ATTRIBUTES) Sleep(10);
}

int main(int count, char **arguments) {
    const char *mode = count > 1 ? arguments[1] : "";
    if (!strcmp(mode, "exit")) ExitProcess(strtoul(arguments[2], NULL, 0));
    if (!strcmp(mode, "child")) return run_child(arguments[0]);
    if (!strcmp(mode, "service")) return start_service(arguments[0]);
    if (!strcmp(mode, "driver")) return crash_driver_host();
    if (!strcmp(mode, "late")) wait_for_file("crash-now");
    if (!strcmp(mode, "recurse")) return recurse(0);
    if (!strcmp(mode, "silent")) SetUnhandledExceptionFilter(handle_silently);
    if (!strcmp(mode, "window")) show_window();
    fault();
}
