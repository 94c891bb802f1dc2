// The field that field.py describes, in Win32. With the argument `ansi` it is an ANSI control.
#include <winsock2.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { MAX_TEXT = 2048, NAP_MS = 5, PILCROW = 0xB6, EXIT_ABORTED = 3, WM_READABLE = WM_APP };

static SOCKET driver;
static HWND window, edit, dialog;
static char armed[16];
static int armed_ms, armed_at;

static void open_dialog(BOOL is_modal) {
    const DWORD style = WS_POPUP | WS_CAPTION | WS_VISIBLE;
    dialog = CreateWindowW(L"Plain", L"Dialog", style, 300, 200, 200, 80, window, NULL, NULL, NULL);
    EnableWindow(window, !is_modal);
    SetFocus(CreateWindowW(L"Edit", L"", WS_CHILD | WS_VISIBLE, 5, 5, 150, 24, dialog, NULL, NULL, NULL));
}

static void act(const char *action, int ms) {
    ULONGLONG end = GetTickCount64() + ms;
    BOOL is_modal = !strcmp(action, "modal");
    if (!strcmp(action, "abort")) {
        TerminateProcess(GetCurrentProcess(), EXIT_ABORTED);
    } else if (!strcmp(action, "close")) {
        ShowWindow(window, SW_HIDE);
    } else if (is_modal && ms % 2) {
        // A space or a Return that is still queued dismisses this one.
        MessageBoxW(window, L"Something happened.", L"Dialog", MB_OK);
    } else if (is_modal || !strcmp(action, "dialog")) {
        open_dialog(is_modal);
    } else if (!strcmp(action, "sleep")) {
        Sleep(ms);
    } else {
        while (GetTickCount64() < end) {
            if (!strcmp(action, "naps")) Sleep(NAP_MS);
        }
    }
}

static void changed(void) {
    wchar_t text[MAX_TEXT];
    char line[4 * MAX_TEXT] = "text\t";
    int length = GetWindowTextW(edit, text, MAX_TEXT), start = (int)strlen(line);
    int end = start + WideCharToMultiByte(CP_UTF8, 0, text, length, line + start, 3 * MAX_TEXT, NULL, NULL);
    line[end] = '\n';
    send(driver, line, end + 1, 0);
    if (armed_at && length >= armed_at) {
        armed_at = 0;
        act(armed, armed_ms);
    }
}

static void reset(void) {
    HWND box = FindWindowW(L"#32770", L"Dialog");
    armed_at = 0;
    EnableWindow(window, TRUE);
    if (box) EndDialog(box, IDOK);
    if (dialog) DestroyWindow(dialog);
    dialog = NULL;
    ShowWindow(window, SW_SHOW);
    SetWindowTextW(edit, L"");
}

// The driver waits for each answer, so one read gives one command.
static void receive(void) {
    char line[128] = "", command[16] = "", action[16] = "";
    int ms = 0, at = 0, received = recv(driver, line, sizeof line - 1, 0);
    if (received == 0) ExitProcess(0);
    if (received < 0 || sscanf(line, "%15s %15s %d %d", command, action, &ms, &at) < 1) return;
    if (!strcmp(command, "reset")) reset();
    if (!strcmp(command, "arm")) {
        strcpy(armed, action);
        armed_ms = ms;
        armed_at = at;
    }
    send(driver, "ready\n", 6, 0);
    if (!strcmp(command, "do")) act(action, ms);
}

static LRESULT CALLBACK on_message(HWND receiver, UINT message, WPARAM w, LPARAM l) {
    if (message == WM_READABLE) receive();
    if (message == WM_SETFOCUS) SetFocus(GetWindow(receiver, GW_CHILD));
    if (message == WM_COMMAND && HIWORD(w) == EN_CHANGE && (HWND)l == edit) changed();
    return DefWindowProcW(receiver, message, w, l);
}

int main(int count, char **arguments) {
    WSADATA sockets;
    if (count < 2 || WSAStartup(MAKEWORD(2, 2), &sockets)) return 2;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((u_short)atoi(arguments[count - 1]))};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    driver = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(driver, (struct sockaddr *)&address, sizeof address)) return 1;
    const BOOL on = TRUE;
    setsockopt(driver, IPPROTO_TCP, TCP_NODELAY, (const char *)&on, sizeof on);

    RegisterClassW(&(WNDCLASSW){.lpfnWndProc = on_message, .lpszClassName = L"Plain"});
    window = CreateWindowW(L"Plain", L"Field", WS_OVERLAPPEDWINDOW, 50, 50, 520, 80, NULL, NULL, NULL, NULL);
    const DWORD style = WS_CHILD | WS_VISIBLE | ES_AUTOHSCROLL;
    edit = strcmp(arguments[1], "ansi") ? CreateWindowW(L"Edit", L"", style, 5, 5, 500, 24, window, NULL, NULL, NULL)
                                        : CreateWindowA("Edit", "", style, 5, 5, 500, 24, window, NULL, NULL, NULL);
    ShowWindow(window, SW_SHOW);
    WSAAsyncSelect(driver, window, WM_READABLE, FD_READ | FD_CLOSE);
    MSG message;
    while (GetMessageW(&message, NULL, 0, 0) > 0) {
        if (message.message == WM_CHAR && message.wParam == '\r') message.wParam = PILCROW;
        TranslateMessage(&message);
        DispatchMessageW(&message);
    }
    return 0;
}
