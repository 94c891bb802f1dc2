/* Microsoft Active Accessibility, through which WinForms and Inno Setup expose the states of the controls that they
 * draw themselves. Wine's own objects for the standard controls are mostly stubs, so only an app's own are asked.
 *
 * A COM call has no timeout. So a second thread makes the calls, and is abandoned if the app does not answer. */

#define COBJMACROS
#include "helper.h"

/* Defines IID_IAccessible here. MinGW's import library offers it as if it were a function. */
#include <initguid.h>

#include <oleacc.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OBJECTS = 1024,
    MAX_THREADS = 8,
    /* Longer than for a message, since .NET compiles the code that answers when it is first asked. */
    CALL_TIMEOUT_MS = 2500,
    DO_DEFAULT_ACTION = 1 << 16, /* among the questions */
};

/* Getting and releasing an object costs as much as four questions, so they are kept. */
typedef struct {
    HWND window;
    IAccessible *accessible;
    LONG role; /* its own, or 0 until it has been asked */
} Object;

/* The thread owns all of this from `start` until `finish`, and for good once it is abandoned. */
typedef struct {
    HANDLE start, finish;
    bool is_abandoned;
    HWND window;
    LONG child;
    unsigned questions;
    bool is_answered;
    Accessible answer;
    Object objects[MAX_OBJECTS];
    size_t next_object;
} Worker;

static Worker *current;
static LONG threads;

static void release(Object *object) {
    if (object->accessible) IAccessible_Release(object->accessible);
    *object = (Object){0};
}

static Object *kept_object(Worker *worker) {
    for (size_t index = 0; index < MAX_OBJECTS; index++) {
        if (worker->objects[index].window == worker->window) return &worker->objects[index];
    }
    return NULL;
}

static Object *new_object(Worker *worker) {
    LRESULT reference = SendMessageW(worker->window, WM_GETOBJECT, 0, OBJID_CLIENT);
    IAccessible *accessible = NULL;
    if ((LONG)reference <= 0 || FAILED(ObjectFromLresult(reference, &IID_IAccessible, 0, (void **)&accessible))) {
        return NULL;
    }
    Object *object = &worker->objects[worker->next_object++ % MAX_OBJECTS];
    release(object);
    *object = (Object){worker->window, accessible, 0};
    return object;
}

static bool take_number(HRESULT result, VARIANT *variant, LONG *number) {
    bool is_number = result == S_OK && V_VT(variant) == VT_I4;
    if (is_number) *number = V_I4(variant);
    VariantClear(variant);
    return is_number;
}

/* `copy` is empty. A control with no such text may say so with an error. */
static void take_text(HRESULT result, BSTR *text, WCHAR *copy) {
    if (result == S_OK && *text) wcsncat(copy, *text, MAX_LABEL - 1);
    SysFreeString(*text);
    *text = NULL;
}

static bool ask(IAccessible *object, LONG id, unsigned questions, Accessible *answer) {
    VARIANT child = {0}, number = {0};
    BSTR text = NULL;
    V_VT(&child) = VT_I4;
    V_I4(&child) = id;
    *answer = (Accessible){0};
    if (questions & DO_DEFAULT_ACTION) return IAccessible_accDoDefaultAction(object, child) == S_OK;
    if (questions & ASK_ROLE && !take_number(IAccessible_get_accRole(object, child, &number), &number, &answer->role)) {
        return false;
    }
    if (questions & ASK_STATE &&
        !take_number(IAccessible_get_accState(object, child, &number), &number, &answer->state)) {
        return false;
    }
    if (questions & ASK_NAME) take_text(IAccessible_get_accName(object, child, &text), &text, answer->name);
    if (questions & ASK_DESCRIPTION) {
        take_text(IAccessible_get_accDescription(object, child, &text), &text, answer->description);
    }
    if (questions & ASK_RECT) {
        LONG left = 0, top = 0, width = 0, height = 0;
        if (IAccessible_accLocation(object, &left, &top, &width, &height, child) != S_OK) return false;
        answer->rect = (RECT){left, top, left + width, top + height};
    }
    return !(questions & ASK_COUNT) || IAccessible_get_accChildCount(object, &answer->count) == S_OK;
}

static bool ask_object(Object *object, LONG child, unsigned questions, Accessible *answer) {
    if (child != CHILDID_SELF || !(questions & ASK_ROLE)) return ask(object->accessible, child, questions, answer);
    if (!ask(object->accessible, child, object->role ? questions & ~ASK_ROLE : questions, answer)) return false;
    if (!object->role) object->role = answer->role;
    answer->role = object->role;
    return true;
}

static DWORD WINAPI work(void *argument) {
    Worker *worker = argument;
    CoInitializeEx(NULL, COINIT_MULTITHREADED);
    while (WaitForSingleObject(worker->start, INFINITE) == WAIT_OBJECT_0 && !worker->is_abandoned) {
        Object *object = kept_object(worker);
        if (!object) object = new_object(worker);
        worker->is_answered = object && ask_object(object, worker->child, worker->questions, &worker->answer);
        /* The app may have replaced its object. */
        if (object && !worker->is_answered) release(object);
        SetEvent(worker->finish);
    }
    for (size_t index = 0; index < MAX_OBJECTS; index++) release(&worker->objects[index]);
    CoUninitialize();
    CloseHandle(worker->start);
    CloseHandle(worker->finish);
    free(worker);
    InterlockedDecrement(&threads);
    return 0;
}

static Worker *start_worker(void) {
    Worker *worker = threads < MAX_THREADS ? calloc(1, sizeof *worker) : NULL;
    if (!worker) return NULL;
    worker->start = CreateEventW(NULL, FALSE, FALSE, NULL);
    worker->finish = CreateEventW(NULL, FALSE, FALSE, NULL);
    HANDLE thread = worker->start && worker->finish ? CreateThread(NULL, 0, work, worker, 0, NULL) : NULL;
    /* Without events or threads nothing else would work either. The supervisor starts another helper. */
    if (!thread) exit(EXIT_FAILURE);
    InterlockedIncrement(&threads);
    CloseHandle(thread);
    return worker;
}

/* A call does not return while a dialog that it has opened is up. */
static bool is_behind_dialog(HWND window) { return !IsWindowEnabled(GetAncestor(window, GA_ROOT)); }

/* False on a timeout. */
static bool run(HWND window, LONG child, unsigned questions) {
    if (!current) current = start_worker();
    if (!current) return false;
    current->window = window;
    current->child = child;
    current->questions = questions;
    if (SignalObjectAndWait(current->start, current->finish, CALL_TIMEOUT_MS, FALSE) == WAIT_OBJECT_0) return true;
    if (!is_behind_dialog(window) && WaitForSingleObject(current->finish, action_time_left()) == WAIT_OBJECT_0) {
        return true;
    }
    HANDLE start = current->start;
    current->is_abandoned = true;
    current = NULL;
    SetEvent(start);
    return false;
}

/* NULL if the app does not expose that. `child` counts from 1. The answer lasts until the next question. */
const Accessible *ask_msaa(HWND window, LONG child, unsigned questions) {
    if (outcome == HUNG) return NULL;
    if (run(window, child, questions)) return current->is_answered ? &current->answer : NULL;
    outcome = HUNG;
    return NULL;
}

bool do_default_action(HWND window, LONG child) {
    if (outcome == HUNG) return false;
    if (run(window, child, DO_DEFAULT_ACTION)) return current->is_answered;
    if (!is_behind_dialog(window)) outcome = HUNG;
    return outcome != HUNG;
}

unsigned check_states(const Accessible *accessible) {
    if (accessible->state & STATE_SYSTEM_MIXED) return MIXED;
    return (accessible->state & STATE_SYSTEM_CHECKED) ? CHECKED : 0;
}
