/* A form in Win32 whose controls are scrolled away, covered, partly ticked or drawn by itself. It prints what happens. */

#include <stdio.h>
#include <wchar.h>
#include <windows.h>

#include <commctrl.h>
#include <uxtheme.h>
#include <vssym32.h>

enum { PLAIN = 100, INSERT, ASK, UNIT, NAMES, FILES, TREE, CHECKS, WRAP };
enum { LEFT = 10, MIDDLE = 200, RIGHT = 390, WIDTH = 180, ROW = 24, ROWS = 40, PANE = 4 * ROW, FIRST_ROW = 20 };

static HWND form;
static WNDPROC edit_procedure;
static BOOL wraps;
static const WCHAR *const CHECK_NAMES[] = {L"Classic off", L"Classic on", L"Themed mixed", L"Themed on"};
static int checks[] = {BST_UNCHECKED, BST_CHECKED, BST_INDETERMINATE, BST_CHECKED};

static HWND add_to(HWND parent, const WCHAR *class, const WCHAR *text, DWORD style, int id, int x, int y, int height) {
    return CreateWindowW(class, text, WS_CHILD | WS_VISIBLE | style, x, y, WIDTH, height, parent,
                         (HMENU)(INT_PTR)id, NULL, NULL);
}

static HWND add(const WCHAR *class, const WCHAR *text, DWORD style, int id, int x, int y, int height) {
    return add_to(form, class, text, style, id, x, y, height);
}

static WCHAR *numbered(const WCHAR *word, int number) {
    static WCHAR text[32];
    wsprintfW(text, L"%s %d", word, number);
    return text;
}

static void scroll(HWND pane, int request) {
    int before = GetScrollPos(pane, SB_VERT), step = request == SB_LINEUP || request == SB_LINEDOWN ? ROW / 2 : PANE;
    if (request > SB_PAGEDOWN) return;
    SetScrollPos(pane, SB_VERT, before + (request == SB_LINEUP || request == SB_PAGEUP ? -step : step), TRUE);
    ScrollWindow(pane, 0, before - GetScrollPos(pane, SB_VERT), NULL, NULL);
}

static void add_panes(void) {
    HWND pane = add(L"Form", L"", WS_VSCROLL, 0, LEFT, 10, PANE), fixed = add(L"Form", L"", 0, 0, MIDDLE, 10, ROW);
    SCROLLINFO range = {.cbSize = sizeof range, .fMask = SIF_RANGE | SIF_PAGE, .nMax = ROWS * ROW - 1, .nPage = PANE};
    SetScrollInfo(pane, SB_VERT, &range, TRUE);
    for (int row = 0; row < ROWS; row++) add_to(pane, WC_BUTTONW, numbered(L"Button", row), 0, PLAIN, 0, row * ROW, ROW);
    add_to(fixed, WC_BUTTONW, L"Parked", 0, PLAIN, 0, 2 * ROW, ROW);
}

static void add_lists(void) {
    HWND names = add(WC_LISTBOXW, L"", WS_BORDER | WS_VSCROLL | LBS_NOTIFY, NAMES, LEFT, 120, PANE);
    HWND files = add(WC_LISTVIEWW, L"", WS_BORDER | LVS_REPORT, FILES, MIDDLE, 120, PANE);
    HWND tree = add(WC_TREEVIEWW, L"", WS_BORDER, TREE, RIGHT, 120, PANE);
    SendMessageW(files, LVM_SETEXTENDEDLISTVIEWSTYLE, 0, LVS_EX_CHECKBOXES);
    SendMessageW(files, LVM_INSERTCOLUMNW, 0, (LPARAM)&(LVCOLUMNW){.mask = LVCF_WIDTH, .cx = WIDTH - 2 * ROW});
    for (int row = 0; row < ROWS; row++) {
        SendMessageW(names, LB_ADDSTRING, 0, (LPARAM)numbered(L"Name", row));
        LVITEMW file = {.mask = LVIF_TEXT, .iItem = row, .pszText = numbered(L"File", row)};
        SendMessageW(files, LVM_INSERTITEMW, 0, (LPARAM)&file);
        /* Its state image is the app's own, and no check box. */
        TVINSERTSTRUCTW branch = {.hInsertAfter = TVI_LAST};
        branch.item = (TVITEMW){.mask = TVIF_TEXT | TVIF_STATE, .pszText = numbered(L"Branch", row)};
        branch.item.state = INDEXTOSTATEIMAGEMASK(2);
        branch.item.stateMask = TVIS_STATEIMAGEMASK;
        SendMessageW(tree, TVM_INSERTITEMW, 0, (LPARAM)&branch);
    }
    SendMessageW(names, LB_SETTOPINDEX, FIRST_ROW, 0);
    SendMessageW(files, LVM_ENSUREVISIBLE, ROWS - 1, FALSE);
    SendMessageW(files, LVM_ENSUREVISIBLE, FIRST_ROW, FALSE);
}

/* As Delphi's and MFC's check lists are, which only their pixels tell of. */
static void add_check_list(void) {
    HWND list = add(WC_LISTBOXW, L"", LBS_OWNERDRAWFIXED | LBS_HASSTRINGS | LBS_WANTKEYBOARDINPUT, CHECKS, RIGHT, 10, PANE);
    SendMessageW(list, LB_SETITEMHEIGHT, 0, ROW);
    for (size_t row = 0; row < ARRAYSIZE(checks); row++) SendMessageW(list, LB_ADDSTRING, 0, (LPARAM)CHECK_NAMES[row]);
}

static void draw_check(const DRAWITEMSTRUCT *row) {
    static const int CLASSIC[] = {DFCS_BUTTONCHECK, DFCS_BUTTONCHECK | DFCS_CHECKED, DFCS_BUTTON3STATE | DFCS_CHECKED};
    static const int THEMED[] = {CBS_UNCHECKEDNORMAL, CBS_CHECKEDNORMAL, CBS_MIXEDNORMAL};
    if (row->itemID >= ARRAYSIZE(checks)) return;
    RECT box = {4, row->rcItem.top + 4, 17, row->rcItem.top + 17};
    HTHEME theme = row->itemID >= 2 ? OpenThemeData(form, L"Button") : NULL;
    FillRect(row->hDC, &row->rcItem, GetSysColorBrush(COLOR_WINDOW));
    if (theme) {
        DrawThemeBackground(theme, row->hDC, BP_CHECKBOX, THEMED[checks[row->itemID]], &box, NULL);
        CloseThemeData(theme);
    } else {
        DrawFrameControl(row->hDC, &box, DFC_BUTTON, CLASSIC[checks[row->itemID]]);
    }
    TextOutW(row->hDC, ROW, box.top, CHECK_NAMES[row->itemID], wcslen(CHECK_NAMES[row->itemID]));
}

static void toggle_check(HWND list) {
    size_t row = SendMessageW(list, LB_GETCURSEL, 0, 0);
    if (row >= ARRAYSIZE(checks)) return;
    checks[row] = checks[row] != BST_CHECKED;
    InvalidateRect(list, NULL, FALSE);
    printf("check %d is %d\n", (int)row, checks[row]);
    fflush(stdout);
}

static void draw_wrap(const DRAWITEMSTRUCT *button) {
    FillRect(button->hDC, &button->rcItem, GetSysColorBrush(COLOR_BTNFACE));
    RECT box = {0, 4, 13, 17};
    DrawFrameControl(button->hDC, &box, DFC_BUTTON, DFCS_BUTTONCHECK | (wraps ? DFCS_CHECKED : 0));
    TextOutW(button->hDC, ROW, 4, L"Wrap", 4);
}

static LRESULT CALLBACK watch_keys(HWND field, UINT message, WPARAM first, LPARAM second) {
    if (message == WM_CHAR) printf("key %c\n", (char)first);
    return CallWindowProcW(edit_procedure, field, message, first, second);
}

static void add_fields(void) {
    add(WC_BUTTONW, L"Wrap", BS_OWNERDRAW, WRAP, MIDDLE, 320, ROW);
    SendMessageW(add(WC_BUTTONW, L"Some", BS_AUTO3STATE, PLAIN, LEFT, 230, ROW), BM_SETCHECK, BST_INDETERMINATE, 0);
    add(WC_BUTTONW, L"Drawn", BS_OWNERDRAW, PLAIN, LEFT, 260, ROW);
    add(WC_BUTTONW, L"Ask", 0, ASK, LEFT, 290, ROW);
    TOOLINFOW tool = {.cbSize = TTTOOLINFOW_V2_SIZE, .uFlags = TTF_IDISHWND, .hwnd = form, .lpszText = L"Adds a row"};
    tool.uId = (UINT_PTR)add(WC_BUTTONW, L"Insert", 0, INSERT, LEFT, 320, ROW);
    HWND tooltip = CreateWindowW(TOOLTIPS_CLASSW, NULL, WS_POPUP, 0, 0, 0, 0, form, NULL, NULL, NULL);
    SendMessageW(tooltip, TTM_ADDTOOLW, 0, (LPARAM)&tool);

    /* A window lies above those that are made after it. */
    add(WC_BUTTONW, L"Frame", BS_GROUPBOX, PLAIN, MIDDLE, 230, 3 * ROW);
    add(WC_BUTTONW, L"Above", 0, PLAIN, MIDDLE, 260, ROW);
    add(WC_BUTTONW, L"Beneath", WS_CLIPSIBLINGS, PLAIN, MIDDLE, 260, ROW);

    add(WC_STATICW, L"Of the row below", 0, -1, RIGHT, 290, ROW);
    HWND unit = add(WC_COMBOBOXW, L"", CBS_DROPDOWNLIST, UNIT, RIGHT, 230, PANE);
    SendMessageW(unit, CB_ADDSTRING, 0, (LPARAM)L"mW");
    SendMessageW(unit, CB_ADDSTRING, 0, (LPARAM)L"MW");
    SendMessageW(unit, CB_ADDSTRING, 0, (LPARAM)L"kWh (per day)");
    SendMessageW(unit, CB_ADDSTRING, 0, (LPARAM)L"kWh (per year)");
    SendMessageW(unit, CB_ADDSTRING, 0, (LPARAM)L"Joule (SI)");

    add(WC_STATICW, L"Notes", 0, -1, LEFT, 380, ROW);
    add(WC_EDITW, L"600", WS_BORDER, -1, MIDDLE, 410, ROW);
    add(WC_STATICW, L"Height:", 0, -1, LEFT, 410, ROW);

    add(WC_STATICW, L"Width:", 0, -1, LEFT, 350, ROW);
    add(WC_STATICW, L"pixels", 0, -1, RIGHT, 350, ROW);
    HWND width = add(WC_EDITW, L"800", WS_BORDER, -1, MIDDLE, 350, ROW);
    edit_procedure = (WNDPROC)SetWindowLongPtrW(width, GWLP_WNDPROC, (LONG_PTR)watch_keys);
}

static void on_command(int id, int code, HWND control) {
    char text[64] = "";
    GetWindowTextA(control, text, sizeof text);
    if (id == PLAIN && code == BN_CLICKED) printf("clicked %s\n", text);
    if (id == UNIT && code == CBN_SELCHANGE) printf("unit %s\n", text);
    if (id == WRAP) {
        printf("wraps %d\n", wraps = !wraps);
        InvalidateRect(control, NULL, FALSE);
    }
    if (id == ASK) MessageBoxW(form, L"Sure?", L"Question", MB_YESNO);
    if (id == INSERT) {
        SendDlgItemMessageW(form, NAMES, LB_INSERTSTRING, 0, (LPARAM)L"New");
        SendDlgItemMessageW(form, FILES, LVM_INSERTITEMW, 0, (LPARAM)&(LVITEMW){.mask = LVIF_TEXT, .pszText = L"New"});
        puts("inserted");
    }
    if (id == NAMES && code == LBN_SELCHANGE) {
        SendMessageA(control, LB_GETTEXT, SendMessageW(control, LB_GETCURSEL, 0, 0), (LPARAM)text);
        printf("chose %s\n", text);
    }
}

static void on_notify(NMHDR *notice) {
    char text[64] = "";
    const NMLISTVIEW *row = (NMLISTVIEW *)notice;
    if (notice->code == LVN_ITEMCHANGED && row->uNewState & LVIS_SELECTED) {
        LVITEMA item = {.pszText = text, .cchTextMax = sizeof text};
        SendMessageA(notice->hwndFrom, LVM_GETITEMTEXTA, row->iItem, (LPARAM)&item);
        printf("chose %s\n", text);
    }
    if (notice->code == TVN_SELCHANGEDW) {
        TVITEMA item = {.mask = TVIF_TEXT, .pszText = text, .cchTextMax = sizeof text};
        item.hItem = ((NMTREEVIEWW *)notice)->itemNew.hItem;
        SendMessageA(notice->hwndFrom, TVM_GETITEMA, 0, (LPARAM)&item);
        printf("chose %s\n", text);
    }
}

static LRESULT CALLBACK handle(HWND window, UINT message, WPARAM first, LPARAM second) {
    if (message == WM_COMMAND) on_command(LOWORD(first), HIWORD(first), (HWND)second);
    if (message == WM_NOTIFY) on_notify((NMHDR *)second);
    if (message == WM_VSCROLL) scroll(window, LOWORD(first));
    if (message == WM_DRAWITEM && first == CHECKS) draw_check((const DRAWITEMSTRUCT *)second);
    if (message == WM_DRAWITEM && first == WRAP) draw_wrap((const DRAWITEMSTRUCT *)second);
    if (message == WM_VKEYTOITEM && LOWORD(first) == VK_SPACE) toggle_check((HWND)second);
    if (message == WM_DESTROY) PostQuitMessage(0);
    fflush(stdout);
    return DefWindowProcW(window, message, first, second);
}

int main(void) {
    InitCommonControls();
    RegisterClassW(&(WNDCLASSW){.lpfnWndProc = handle, .hbrBackground = (HBRUSH)(COLOR_BTNFACE + 1), .lpszClassName = L"Form"});
    form = CreateWindowW(L"Form", L"Panes", WS_OVERLAPPEDWINDOW, 100, 100, 600, 490, NULL, NULL, NULL, NULL);
    add_panes();
    add_lists();
    add_check_list();
    add_fields();
    ShowWindow(form, SW_SHOW);
    for (MSG message; GetMessageW(&message, NULL, 0, 0);) {
        TranslateMessage(&message);
        DispatchMessageW(&message);
    }
    return 0;
}
