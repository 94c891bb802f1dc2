/* A form in Win32 that prints what happens to it. */

#include <stdio.h>
#include <windows.h>

#include <commctrl.h>

enum { NAME = 100, SLOW, PATH, COLOUR, VOLUME, ACCEPT, NEXT, REFRESH, LARGE, ROWS, FILES, PAGES, TREE, IMPORT, EXPORT, OTHER };
enum { LEFT = 10, MIDDLE = 90, RIGHT = 290, WIDTH = 180, ROW = 24, SLOW_KEY_MS = 150, LOADING_MS = 1500 };

static HWND form;

static HWND add(const WCHAR *class, const WCHAR *text, DWORD style, int id, int x, int y, int width, int height) {
    return CreateWindowW(class, text, WS_CHILD | WS_VISIBLE | style, x, y, width, height, form, (HMENU)(INT_PTR)id, NULL,
                         NULL);
}

static HWND labelled(const WCHAR *label, const WCHAR *class, const WCHAR *text, DWORD style, int id, int y, int height) {
    add(WC_STATICW, label, 0, OTHER, LEFT, y, MIDDLE - LEFT, ROW);
    return add(class, text, style, id, MIDDLE, y, WIDTH, height);
}

static void add_fields(void) {
    labelled(L"&Name", WC_EDITW, L"", WS_BORDER | ES_AUTOHSCROLL, NAME, 10, ROW);
    labelled(L"&Secret", WC_EDITW, L"hunter2", WS_BORDER | ES_PASSWORD, OTHER, 40, ROW);
    HWND colour = labelled(L"&Colour", WC_COMBOBOXW, L"", CBS_DROPDOWNLIST, COLOUR, 70, 5 * ROW);
    const WCHAR *colours[] = {L"Red", L"Green", L"Blue"};
    for (size_t index = 0; index < ARRAYSIZE(colours); index++) SendMessageW(colour, CB_ADDSTRING, 0, (LPARAM)colours[index]);
    SendMessageW(colour, CB_SETCURSEL, 0, 0);
    labelled(L"&Volume", TRACKBAR_CLASSW, L"", 0, VOLUME, 100, ROW);
    SendMessageW(labelled(L"Copied", PROGRESS_CLASSW, L"", 0, OTHER, 130, ROW), PBM_SETPOS, 40, 0);
    add(WC_BUTTONW, L"&Accept", BS_AUTOCHECKBOX, ACCEPT, LEFT, 160, WIDTH, ROW);
    add(WC_BUTTONW, L"&Large", BS_AUTORADIOBUTTON, LARGE, LEFT, 190, WIDTH, ROW);
    add(WC_BUTTONW, L"Ne&xt", WS_DISABLED, NEXT, LEFT, 220, WIDTH, ROW);
    add(WC_BUTTONW, L"Refresh", BS_OWNERDRAW, REFRESH, LEFT, 250, WIDTH, ROW);
    labelled(L"Slow", WC_EDITW, L"", WS_BORDER, SLOW, 280, ROW);
    labelled(L"Path", WC_COMBOBOXEXW, L"", CBS_DROPDOWN, PATH, 310, 5 * ROW);
}

static void add_lists(void) {
    HWND rows = add(WC_LISTBOXW, L"", WS_BORDER | LBS_NOTIFY, ROWS, RIGHT, 10, WIDTH, 3 * ROW);
    for (int number = 8900; number < 9100; number++) {
        WCHAR text[16];
        wsprintfW(text, L"Row %d", number);
        SendMessageW(rows, LB_ADDSTRING, 0, (LPARAM)text);
    }
    SendMessageW(rows, LB_SETTOPINDEX, 100, 0);

    HWND files = add(WC_LISTVIEWW, L"", WS_BORDER | LVS_REPORT, FILES, RIGHT, 90, WIDTH, 3 * ROW);
    for (int column = 0; column < 2; column++) {
        SendMessageW(files, LVM_INSERTCOLUMNW, column, (LPARAM)&(LVCOLUMNW){.mask = LVCF_WIDTH, .cx = WIDTH / 2});
    }
    SendMessageW(files, LVM_INSERTITEMW, 0, (LPARAM)&(LVITEMW){.mask = LVIF_TEXT, .pszText = L"notes.txt"});
    SendMessageW(files, LVM_SETITEMTEXTW, 0, (LPARAM)&(LVITEMW){.iSubItem = 1, .pszText = L"3 kB"});

    HWND tree = add(WC_TREEVIEWW, L"", WS_BORDER | TVS_HASBUTTONS | TVS_LINESATROOT, TREE, RIGHT, 170, WIDTH, 3 * ROW);
    TVINSERTSTRUCTW branch = {.hInsertAfter = TVI_LAST, .item = {.mask = TVIF_TEXT, .pszText = L"Fruit"}};
    branch.hParent = (HTREEITEM)SendMessageW(tree, TVM_INSERTITEMW, 0, (LPARAM)&branch);
    branch.item.pszText = L"Pear";
    SendMessageW(tree, TVM_INSERTITEMW, 0, (LPARAM)&branch);

    HWND pages = add(WC_TABCONTROLW, L"", 0, PAGES, RIGHT, 250, WIDTH, ROW);
    SendMessageW(pages, TCM_INSERTITEMW, 0, (LPARAM)&(TCITEMW){.mask = TCIF_TEXT, .pszText = L"General"});
    SendMessageW(pages, TCM_INSERTITEMW, 1, (LPARAM)&(TCITEMW){.mask = TCIF_TEXT, .pszText = L"A&dvanced"});
}

static void report_text(const char *what, HWND control) {
    WCHAR text[256];
    char utf8[3 * ARRAYSIZE(text)];
    GetWindowTextW(control, text, ARRAYSIZE(text));
    WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, sizeof utf8, NULL, NULL);
    printf("%s %s\n", what, utf8);
}

/* The text "load" takes long the first time, as when a program loads or compiles code. */
static void load_once(HWND control) {
    static BOOL is_loaded;
    WCHAR text[8];
    GetWindowTextW(control, text, ARRAYSIZE(text));
    if (is_loaded || lstrcmpW(text, L"load")) return;
    is_loaded = TRUE;
    Sleep(LOADING_MS);
}

static void on_command(int id, int code, HWND control) {
    if (id == NAME && code == EN_CHANGE) report_text("name", control);
    if (id == NAME && code == EN_KILLFOCUS) report_text("left", control);
    if (id == SLOW && code == EN_CHANGE) {
        /* Work that shows neither on the screen nor as a busy process. */
        Sleep(SLOW_KEY_MS);
        load_once(control);
        report_text("slow", control);
    }
    if (id == PATH && code == CBN_EDITCHANGE) report_text("path", control);
    if (id == COLOUR && code == CBN_SELCHANGE) report_text("colour", control);
    if (id == ROWS && code == LBN_SELCHANGE) printf("row %d\n", 8900 + (int)SendMessageW(control, LB_GETCURSEL, 0, 0));
    if (id == ACCEPT) EnableWindow(GetDlgItem(form, NEXT), IsDlgButtonChecked(form, ACCEPT));
    if (id == NEXT) puts("clicked Next");
    if (id == REFRESH) puts("clicked Refresh");
    if (id == LARGE) puts("clicked Large");
    if (id == EXPORT) puts("clicked Export");
}

static void on_notify(const NMHDR *notice) {
    if (notice->code == TCN_SELCHANGE) printf("page %d\n", TabCtrl_GetCurSel(notice->hwndFrom));
    if (notice->code == TVN_SELCHANGEDW) puts("chose a branch");
    if (notice->code == LVN_ITEMCHANGED && ListView_GetSelectedCount(notice->hwndFrom)) puts("chose a file");
}

static LRESULT CALLBACK handle(HWND window, UINT message, WPARAM first, LPARAM second) {
    if (message == WM_COMMAND) on_command(LOWORD(first), HIWORD(first), (HWND)second);
    if (message == WM_NOTIFY) on_notify((const NMHDR *)second);
    if (message == WM_HSCROLL) printf("volume %d\n", (int)SendMessageW((HWND)second, TBM_GETPOS, 0, 0));
    if (message == WM_DESTROY) PostQuitMessage(0);
    fflush(stdout);
    return DefWindowProcW(window, message, first, second);
}

int main(void) {
    HMENU bar = CreateMenu(), file = CreatePopupMenu();
    AppendMenuW(file, MF_GRAYED, IMPORT, L"&Import");
    AppendMenuW(file, 0, EXPORT, L"&Export\tCtrl+E");
    AppendMenuW(bar, MF_POPUP, (UINT_PTR)file, L"&File");

    InitCommonControls();
    RegisterClassW(&(WNDCLASSW){.lpfnWndProc = handle, .hbrBackground = (HBRUSH)(COLOR_BTNFACE + 1), .lpszClassName = L"Form"});
    form = CreateWindowW(L"Form", L"Form", WS_OVERLAPPEDWINDOW, 100, 100, 500, 410, NULL, bar, NULL, NULL);
    add_fields();
    add_lists();
    ShowWindow(form, SW_SHOW);
    for (MSG message; GetMessageW(&message, NULL, 0, 0);) {
        TranslateMessage(&message);
        DispatchMessageW(&message);
    }
    return 0;
}
