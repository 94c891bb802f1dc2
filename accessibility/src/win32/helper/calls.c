/* Calling user32 inside the app. Wine keeps a menu in the process that owns it, and no message reads one out, so a
 * thread of that process has to ask. It runs the loop below, over a list of calls that ends with a null function. */

#include "helper.h"

#include <dbghelp.h>
#include <psapi.h>
#include <string.h>

enum { MAX_MODULES = 1024, LOOP_BYTES = 128 };

/* A Call is 40 bytes. The loop is written twice because the app may be a 32-bit or a 64-bit program. */
extern const BYTE loop_64[], loop_32[];
__asm__(".text\n"
        "loop_64:\n"
        "    push %rbx\n"
        "    sub $32, %rsp\n"
        "    mov %rcx, %rbx\n"
        "1:  mov 8(%rbx), %rcx\n"
        "    mov 16(%rbx), %rdx\n"
        "    mov 24(%rbx), %r8\n"
        "    mov 32(%rbx), %r9\n"
        "    call *(%rbx)\n"
        "    add $40, %rbx\n"
        "    cmpq $0, (%rbx)\n"
        "    jne 1b\n"
        "    add $32, %rsp\n"
        "    pop %rbx\n"
        "    ret\n"
        ".code32\n"
        "loop_32:\n"
        "    push %ebx\n"
        "    mov 8(%esp), %ebx\n"
        "1:  push 32(%ebx)\n"
        "    push 24(%ebx)\n"
        "    push 16(%ebx)\n"
        "    push 8(%ebx)\n"
        "    call *(%ebx)\n"
        "    add $40, %ebx\n"
        "    cmpl $0, (%ebx)\n"
        "    jne 1b\n"
        "    pop %ebx\n"
        "    ret $4\n"
        "    .skip 128\n" /* so that LOOP_BYTES can be copied from either */
        ".code64\n");

static bool is_32_bit(void) { return app_pointer_size() == sizeof(uint32_t); }

static uint64_t find_user32(void) {
    static HMODULE modules[MAX_MODULES];
    WCHAR name[MAX_PATH];
    DWORD size = 0, filter = is_32_bit() ? LIST_MODULES_32BIT : LIST_MODULES_64BIT;
    if (!EnumProcessModulesEx(app_process(), modules, sizeof modules, &size, filter)) return 0;
    for (size_t index = 0; index < min(size / sizeof *modules, MAX_MODULES); index++) {
        if (GetModuleBaseNameW(app_process(), modules[index], name, MAX_PATH) && !lstrcmpiW(name, L"user32.dll")) {
            return (uintptr_t)modules[index];
        }
    }
    return 0;
}

/* Looks a name up in the export table of the user32 of the app's bitness, and returns its offset in there. */
static DWORD export_offset(const char *name) {
    const WCHAR *path = is_32_bit() ? L"C:\\windows\\syswow64\\user32.dll" : L"user32.dll";
    HMODULE module = LoadLibraryExW(path, NULL, LOAD_LIBRARY_AS_IMAGE_RESOURCE);
    /* The low bits of such a handle are flags. */
    BYTE *base = (BYTE *)((uintptr_t)module & ~(uintptr_t)3);
    ULONG size = 0;
    DWORD offset = 0;
    const IMAGE_EXPORT_DIRECTORY *exports =
        base ? ImageDirectoryEntryToData(base, TRUE, IMAGE_DIRECTORY_ENTRY_EXPORT, &size) : NULL;
    for (DWORD index = 0; exports && index < exports->NumberOfNames; index++) {
        if (strcmp((char *)base + ((DWORD *)(base + exports->AddressOfNames))[index], name) != 0) continue;
        offset = ((DWORD *)(base + exports->AddressOfFunctions))[
            ((WORD *)(base + exports->AddressOfNameOrdinals))[index]];
    }
    FreeLibrary(module);
    return offset;
}

/* The address of a function in the app, or 0. */
uint64_t user32_function(const char *name) {
    static DWORD known_app;
    static uint64_t base;
    DWORD offset = export_offset(name), id = GetProcessId(app_process());
    if (id != known_app || !base) base = find_user32();
    known_app = id;
    return base && offset ? base + offset : 0;
}

/* Makes the calls, of which there is at least one. `scratch` is app memory with room for the loop and the list. */
bool call_in_app(const Call *calls, size_t count, uint64_t scratch) {
    static const Call end;
    uint64_t list = scratch + LOOP_BYTES;
    if (!write_app(scratch, is_32_bit() ? loop_32 : loop_64, LOOP_BYTES) ||
        !write_app(list, calls, count * sizeof *calls) ||
        !write_app(list + count * sizeof *calls, &end, sizeof end)) {
        return false;
    }
    HANDLE thread = CreateRemoteThread(app_process(), NULL, 0, (LPTHREAD_START_ROUTINE)(uintptr_t)scratch,
                                       (void *)(uintptr_t)list, 0, NULL);
    if (!thread) return false;
    if (WaitForSingleObject(thread, TIMEOUT_MS) != WAIT_OBJECT_0) outcome = HUNG;
    CloseHandle(thread);
    return outcome != HUNG;
}
