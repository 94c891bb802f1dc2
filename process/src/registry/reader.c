/* Prints the registry of a running Wine in the format of its .reg files, which it saves only every 30 s.
 *
 * Standard input has the keys to print, each a digit that picks one of ROOTS and a path, in UTF-16 with a NUL after it.
 * With none, everything that Wine would save is printed. Standard output has to be a file.
 *
 * It uses nothing of user32, which would start Wine's desktop.
 */

#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <winternl.h>

NTSYSAPI NTSTATUS NTAPI NtOpenKey(HKEY *key, ACCESS_MASK access, const OBJECT_ATTRIBUTES *attributes);
NTSYSAPI NTSTATUS NTAPI NtSaveKey(HKEY key, HANDLE file);

enum { MAX_NAME = 16384, MAX_REQUEST = 1 << 17, MAX_KEY_NAME = 255, MAX_SUBKEYS = 50 };

/* In the order of `ROOTS` in root.rs. Wine's one user always has this id. */
static const WCHAR *const ROOTS[] = {L"\\Registry\\Machine", L"\\Registry\\User\\S-1-5-21-0-0-0-1000",
                                     L"\\Registry\\User\\.Default"};

static WCHAR name[MAX_NAME];

static void require(bool condition) {
    if (!condition) exit(EXIT_FAILURE);
}

/* False if there is no such key. */
static bool open_key(HKEY parent, const WCHAR *subkey, HKEY *key) {
    LSTATUS status = RegOpenKeyExW(parent, subkey, 0, KEY_READ, key);
    require(status == ERROR_SUCCESS || status == ERROR_FILE_NOT_FOUND);
    return status == ERROR_SUCCESS;
}

static HKEY begin_root(size_t root) {
    HKEY key;
    UNICODE_STRING path;
    OBJECT_ATTRIBUTES attributes = {sizeof attributes, .ObjectName = &path, .Attributes = OBJ_CASE_INSENSITIVE};
    require(root < ARRAYSIZE(ROOTS));
    RtlInitUnicodeString(&path, ROOTS[root]);
    require(NtOpenKey(&key, KEY_READ, &attributes) == 0);
    printf("\n;; root %u\n", (unsigned)root);
    return key;
}

static void print_escaped(const WCHAR *text, size_t length) {
    for (size_t index = 0; index < length; index++) printf("\\x%04x", text[index]);
}

static void print_key(HKEY key, const WCHAR *path, size_t path_length) {
    putchar('[');
    print_escaped(path, path_length);
    puts("]");
    DWORD capacity = 1;
    BYTE *data = calloc(capacity, 1);
    for (DWORD index = 0;;) {
        DWORD length = MAX_NAME, size = capacity, type;
        require(data);
        LSTATUS status = RegEnumValueW(key, index, name, &length, NULL, &type, data, &size);
        if (status == ERROR_NO_MORE_ITEMS) break;
        if (status == ERROR_MORE_DATA && size > capacity) {
            free(data);
            data = calloc(capacity = size, 1);
            continue;
        }
        require(status == ERROR_SUCCESS);
        putchar('"');
        print_escaped(name, length);
        printf("\"=hex(%lx):", type);
        for (DWORD byte = 0; byte < size; byte++) printf("%02x,", data[byte]);
        putchar('\n');
        index++;
    }
    free(data);
}

static void print_subkey_names(HKEY key, const WCHAR *path, size_t path_length) {
    for (DWORD index = 0; index < MAX_SUBKEYS && RegEnumKeyW(key, index, name, MAX_NAME) == ERROR_SUCCESS; index++) {
        putchar('[');
        print_escaped(path, path_length);
        if (path_length) print_escaped(L"\\", 1);
        print_escaped(name, wcslen(name));
        puts("]");
    }
}

/* Prints each key on the way, since a value's name may have backslashes, and so begin anywhere in the path. */
static void print_path(HKEY key, const WCHAR *path) {
    size_t opened = 0;
    print_key(key, path, opened);
    for (const WCHAR *next = path; *next;) {
        size_t length = wcscspn(next, L"\\");
        HKEY subkey;
        if (length > MAX_KEY_NAME) break;
        wmemcpy(name, next, length)[length] = 0;
        if (!open_key(key, name, &subkey)) break;
        RegCloseKey(key);
        key = subkey;
        opened = (size_t)(next - path) + length;
        print_key(key, path, opened);
        next = path + opened + (path[opened] != 0);
    }
    print_subkey_names(key, path, opened);
    RegCloseKey(key);
}

static void allow_saving(void) {
    HANDLE token;
    TOKEN_PRIVILEGES privileges = {1, {{.Attributes = SE_PRIVILEGE_ENABLED}}};
    require(OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &token) &&
            LookupPrivilegeValueW(NULL, L"SeBackupPrivilege", &privileges.Privileges[0].Luid) &&
            AdjustTokenPrivileges(token, FALSE, &privileges, 0, NULL, NULL));
}

/* wineserver writes each root in one request. Walking the keys would take a hundred thousand. */
static void print_everything(void) {
    allow_saving();
    for (size_t root = 0; root < ARRAYSIZE(ROOTS); root++) {
        HKEY key = begin_root(root);
        require(fflush(stdout) == 0 && NtSaveKey(key, GetStdHandle(STD_OUTPUT_HANDLE)) == 0);
        RegCloseKey(key);
    }
}

int main(void) {
    static WCHAR request[MAX_REQUEST + 1];
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    size_t length = fread(request, sizeof *request, MAX_REQUEST, stdin);
    require(length < MAX_REQUEST);
    if (length == 0) print_everything();
    for (const WCHAR *key = request; *key; key += wcslen(key) + 1) print_path(begin_root(*key - L'0'), key + 1);
    /* Shows that nothing was cut off. */
    printf("\n;; end\n");
    return EXIT_SUCCESS;
}
