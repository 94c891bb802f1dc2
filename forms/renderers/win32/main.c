// The connection to the driver, and the changes that its commands start.
#include "forms.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { TICK_MS = 40, SLIDE_TICKS = 31, SLIDE_STEP = 6, MAX_FIELDS = 9, WM_READABLE = WM_APP };

typedef struct {
    int ids[2];
    wchar_t texts[2][MAX_TEXT];
} Labels;

static SOCKET driver;
static int hover_id, pulsing, sliding, ticks;
static Labels hover_labels;

static void send_line(const wchar_t *line) {
    char bytes[1024];
    int length = WideCharToMultiByte(CP_UTF8, 0, line, -1, bytes, sizeof bytes, NULL, NULL);
    if (length > 0) send(driver, bytes, length - 1, 0);
}

void report(const wchar_t *event, int id, const wchar_t *text) {
    wchar_t line[256];
    wsprintfW(line, L"%s\t%d\t%s\n", event, id, text);
    send_line(line);
}

static int id_in(const wchar_t *field) { return abs(_wtoi(field)) % MAX_WIDGETS; }

static Labels labels_in(wchar_t *const *fields) {
    Labels labels = {0};
    for (int i = 0; i < 2; i++) {
        labels.ids[i] = id_in(fields[2 * i]);
        wcsncpy(labels.texts[i], fields[2 * i + 1], MAX_TEXT - 1);
    }
    return labels;
}

static void relabel(const Labels *labels) {
    for (int i = 0; i < 2; i++) {
        Widget *button = &widgets[labels->ids[i]];
        wcscpy(button->text, labels->texts[i]);
        SetWindowTextW(button->window, button->text);
    }
}

void pointer_entered(int id) {
    if (id != hover_id) return;
    hover_id = 0;
    relabel(&hover_labels);
}

static void add(wchar_t *const *fields) {
    int id = id_in(fields[2]);
    widgets[id] = (Widget){
        .parent = id_in(fields[3]),
        .x = scaled(_wtoi(fields[4])),
        .y = scaled(_wtoi(fields[5])),
        .width = scaled(_wtoi(fields[6])),
        .height = scaled(_wtoi(fields[7])),
    };
    wcsncpy(widgets[id].kind, fields[1], ARRAYSIZE(widgets[id].kind) - 1);
    wcsncpy(widgets[id].text, fields[8], MAX_TEXT - 1);
    add_widget(id);
}

static void obey(wchar_t *line) {
    wchar_t *fields[MAX_FIELDS];
    for (int i = 0; i < MAX_FIELDS; i++) {
        fields[i] = line;
        line += wcscspn(line, L"\t");
        if (*line) *line++ = 0;
    }
    const wchar_t *command = fields[0];
    if (!wcscmp(command, L"clear")) {
        hover_id = pulsing = sliding = 0;
        clear_widgets();
        return;
    }
    if (!wcscmp(command, L"add")) {
        add(fields);
        return;
    }
    if (!wcscmp(command, L"show")) {
        show_window(id_in(fields[1]));
    } else if (!wcscmp(command, L"hover")) {
        hover_id = id_in(fields[1]);
        hover_labels = labels_in(fields + 2);
    } else if (wcscmp(command, L"block")) {
        pulsing = wcscmp(command, L"pulse") ? 0 : id_in(fields[1]);
        sliding = wcscmp(command, L"slide") ? 0 : id_in(fields[1]);
        ticks = 0;
    }
    send_line(L"ready\n");
    if (!wcscmp(command, L"block")) {
        Labels labels = labels_in(fields + 2);
        Sleep(_wtoi(fields[1]));
        relabel(&labels);
    }
}

static void receive(void) {
    static char unread[1 << 16];
    static int length;
    int received = recv(driver, unread + length, (int)sizeof unread - length, 0);
    if (received == 0) ExitProcess(0);
    if (received < 0) return;
    length += received;
    const char *end;
    while ((end = memchr(unread, '\n', length))) {
        wchar_t line[256] = {0};
        int used = (int)(end - unread) + 1;
        MultiByteToWideChar(CP_UTF8, 0, unread, used - 1, line, ARRAYSIZE(line) - 1);
        length -= used;
        memmove(unread, unread + used, length);
        obey(line);
    }
}

static void tick(void) {
    ticks++;
    if (pulsing) {
        int level = 150 + 10 * abs(ticks % 20 - 10);
        widgets[pulsing].tint = RGB(level, level, 255);
        InvalidateRect(widgets[pulsing].window, NULL, FALSE);
    }
    if (sliding && ticks <= SLIDE_TICKS) {
        Widget *button = &widgets[sliding];
        button->x += scaled(SLIDE_STEP);
        MoveWindow(button->window, button->x, button->y, button->width, button->height, TRUE);
    }
}

static LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM w, LPARAM l) {
    if (message == WM_READABLE) receive();
    if (message == WM_TIMER) tick();
    return DefWindowProcW(window, message, w, l);
}

// A hook, since an open menu has a message loop of its own.
static LRESULT CALLBACK on_key(int code, WPARAM key, LPARAM flags) {
    if (code != HC_ACTION || (key != VK_F2 && key != VK_F4 && key != VK_F9)) {
        return CallNextHookEx(NULL, code, key, flags);
    }
    if (!(HIWORD(flags) & KF_UP)) {
        wchar_t line[16];
        wsprintfW(line, L"key\tF%d\n", (int)(key - VK_F1) + 1);
        send_line(line);
    }
    return 1;
}

int main(int count, char **arguments) {
    WSADATA sockets;
    if (count != 2 || WSAStartup(MAKEWORD(2, 2), &sockets)) return 2;
    init_widgets();
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((u_short)atoi(arguments[1]))};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    driver = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(driver, (struct sockaddr *)&address, sizeof address)) return 1;
    const BOOL on = TRUE;
    setsockopt(driver, IPPROTO_TCP, TCP_NODELAY, (const char *)&on, sizeof on);

    RegisterClassW(&(WNDCLASSW){.lpfnWndProc = on_message, .lpszClassName = L"Link"});
    HWND link = CreateWindowW(L"Link", L"", 0, 0, 0, 0, 0, HWND_MESSAGE, NULL, NULL, NULL);
    WSAAsyncSelect(driver, link, WM_READABLE, FD_READ | FD_CLOSE);
    SetTimer(link, 1, TICK_MS, NULL);
    SetWindowsHookExW(WH_KEYBOARD, on_key, NULL, GetCurrentThreadId());
    MSG message;
    while (GetMessageW(&message, NULL, 0, 0) > 0) {
        TranslateMessage(&message);
        DispatchMessageW(&message);
    }
    return 0;
}
