// The windows, controls and menus of a form.
#include "forms.h"

#include <commctrl.h>
#include <string.h>
#include <wchar.h>

Widget widgets[MAX_WIDGETS];
static HFONT font;
static int dpi;

int scaled(int length) { return MulDiv(length, dpi, 96); }

static BOOL is(const Widget *widget, const wchar_t *kind) { return !wcscmp(widget->kind, kind); }

static void pressed(int id) {
    report(L"press", id, widgets[id].text);
    if (is(&widgets[widgets[id].parent], L"popover")) ShowWindow(widgets[widgets[id].parent].window, SW_HIDE);
    for (int other = 0; other < MAX_WIDGETS; other++) {
        if (!is(&widgets[other], L"popover") || widgets[other].parent != id) continue;
        RECT opener;
        GetWindowRect(widgets[id].window, &opener);
        SetWindowPos(widgets[other].window, HWND_TOPMOST, opener.left, opener.bottom, 0, 0,
                     SWP_NOSIZE | SWP_NOACTIVATE | SWP_SHOWWINDOW);
    }
}

static void scroll_by(HWND pane, int distance) {
    int before = GetScrollPos(pane, SB_VERT);
    SetScrollPos(pane, SB_VERT, before + distance, TRUE);
    ScrollWindowEx(pane, 0, before - GetScrollPos(pane, SB_VERT), NULL, NULL, NULL, NULL,
                   SW_SCROLLCHILDREN | SW_INVALIDATE | SW_ERASE);
    RedrawWindow(pane, NULL, NULL, RDW_INVALIDATE | RDW_ERASE | RDW_ALLCHILDREN);
}

static void on_scroll_bar(HWND pane, int request, int thumb) {
    switch (request) {
    case SB_LINEUP: scroll_by(pane, -scaled(30)); break;
    case SB_LINEDOWN: scroll_by(pane, scaled(30)); break;
    case SB_PAGEUP: scroll_by(pane, -scaled(180)); break;
    case SB_PAGEDOWN: scroll_by(pane, scaled(180)); break;
    case SB_TOP: scroll_by(pane, -MAXSHORT); break;
    case SB_BOTTOM: scroll_by(pane, MAXSHORT); break;
    case SB_THUMBTRACK:
    case SB_THUMBPOSITION: scroll_by(pane, thumb - GetScrollPos(pane, SB_VERT)); break;
    }
}

static LRESULT CALLBACK on_container(HWND window, UINT message, WPARAM w, LPARAM l) {
    if (message == WM_COMMAND && LOWORD(w) < MAX_WIDGETS) {
        const Widget *widget = &widgets[LOWORD(w)];
        if (is(widget, L"field") && HIWORD(w) == EN_CHANGE) {
            wchar_t value[MAX_TEXT];
            GetWindowTextW(widget->window, value, MAX_TEXT);
            report(L"edit", LOWORD(w), value);
        } else if (HIWORD(w) == BN_CLICKED) {
            pressed(LOWORD(w));
        }
    } else if (message == WM_VSCROLL) {
        on_scroll_bar(window, LOWORD(w), HIWORD(w));
    } else if (message == WM_MOUSEWHEEL && GetWindowLongW(window, GWL_STYLE) & WS_VSCROLL) {
        scroll_by(window, -scaled(60) * GET_WHEEL_DELTA_WPARAM(w) / WHEEL_DELTA);
        return 0;
    }
    return DefWindowProcW(window, message, w, l);
}

// A standard button has no colour to set.
static void paint_tinted(const Widget *button) {
    PAINTSTRUCT paint;
    RECT rect;
    HDC dc = BeginPaint(button->window, &paint);
    GetClientRect(button->window, &rect);
    SetDCBrushColor(dc, button->tint);
    FillRect(dc, &rect, GetStockObject(DC_BRUSH));
    DrawEdge(dc, &rect, EDGE_RAISED, BF_RECT);
    SelectObject(dc, font);
    SetBkMode(dc, TRANSPARENT);
    DrawTextW(dc, button->text, -1, &rect, DT_CENTER | DT_VCENTER | DT_SINGLELINE);
    EndPaint(button->window, &paint);
}

static LRESULT CALLBACK on_control(HWND window, UINT message, WPARAM w, LPARAM l, UINT_PTR id, DWORD_PTR unused) {
    (void)unused;
    if (message == WM_MOUSEMOVE) pointer_entered((int)id);
    if (message == WM_LBUTTONDOWN && is(&widgets[id], L"field")) report(L"press", (int)id, L"");
    if (message == WM_PAINT && widgets[id].tint) {
        paint_tinted(&widgets[id]);
        return 0;
    }
    return DefSubclassProc(window, message, w, l);
}

void init_widgets(void) {
    SetProcessDPIAware();
    HDC screen = GetDC(NULL);
    dpi = GetDeviceCaps(screen, LOGPIXELSY);
    ReleaseDC(NULL, screen);
    LOGFONTW face = {.lfHeight = -scaled(12), .lfFaceName = L"MS Shell Dlg"};
    font = CreateFontIndirectW(&face);
    RegisterClassW(&(WNDCLASSW){
        .lpfnWndProc = on_container,
        .hCursor = LoadCursorW(NULL, IDC_ARROW),
        .hbrBackground = GetSysColorBrush(COLOR_BTNFACE),
        .lpszClassName = L"Form",
    });
}

static void add_window(Widget *widget, DWORD style, DWORD extended, HWND owner) {
    RECT rect = {0, 0, widget->width, widget->height};
    AdjustWindowRectEx(&rect, style, FALSE, extended);
    int width = rect.right - rect.left, height = rect.bottom - rect.top;
    int x = (GetSystemMetrics(SM_CXSCREEN) - width) / 2, y = (GetSystemMetrics(SM_CYSCREEN) - height) / 2;
    widget->window =
        CreateWindowExW(extended, L"Form", widget->text, style, x, y, width, height, owner, NULL, NULL, NULL);
}

static void add_control(int id, const wchar_t *class_name, DWORD style) {
    Widget *widget = &widgets[id];
    const Widget *parent = &widgets[widget->parent];
    // As in a dialog template, the controls in a group box are its siblings.
    if (is(parent, L"group")) {
        widget->x += parent->x;
        widget->y += parent->y;
        parent = &widgets[parent->parent];
    }
    // A field needs no relation: Win32 takes the static control before it for its label.
    BOOL field = is(widget, L"field");
    widget->window = CreateWindowExW(field ? WS_EX_CLIENTEDGE : 0, class_name, field ? L"" : widget->text,
                                     WS_CHILD | WS_VISIBLE | style, widget->x, widget->y, widget->width,
                                     widget->height, parent->window, (HMENU)(INT_PTR)id, NULL, NULL);
    SendMessageW(widget->window, WM_SETFONT, (WPARAM)font, FALSE);
    SetWindowSubclass(widget->window, on_control, id, 0);
    if (is(parent, L"pane")) {
        SCROLLINFO range = {.cbSize = sizeof range, .fMask = SIF_RANGE | SIF_PAGE, .nPage = parent->height};
        range.nMax = widget->y + widget->height + scaled(8);
        SetScrollInfo(parent->window, SB_VERT, &range, FALSE);
    }
}

void add_widget(int id) {
    Widget *widget = &widgets[id];
    const Widget *parent = &widgets[widget->parent];
    const DWORD framed = WS_CAPTION | WS_SYSMENU;
    if (is(widget, L"window")) add_window(widget, framed, 0, NULL);
    if (is(widget, L"dialog")) add_window(widget, WS_POPUP | framed, WS_EX_DLGMODALFRAME, parent->window);
    if (is(widget, L"popover")) {
        add_window(widget, WS_POPUP | WS_BORDER, WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE, GetParent(parent->window));
    }
    if (is(widget, L"label")) add_control(id, L"Static", SS_LEFT | SS_CENTERIMAGE);
    if (is(widget, L"caption")) add_control(id, L"Static", SS_CENTER | SS_CENTERIMAGE);
    if (is(widget, L"button")) add_control(id, L"Button", WS_TABSTOP | BS_PUSHBUTTON);
    if (is(widget, L"checkbox")) add_control(id, L"Button", WS_TABSTOP | BS_AUTOCHECKBOX);
    if (is(widget, L"group")) add_control(id, L"Button", BS_GROUPBOX);
    if (is(widget, L"field")) add_control(id, L"Edit", WS_TABSTOP | ES_AUTOHSCROLL);
    if (is(widget, L"pane")) add_control(id, L"Form", WS_BORDER | WS_VSCROLL);
    if (is(widget, L"bar")) widget->menu = CreateMenu();
    if (is(widget, L"menu")) {
        widget->menu = CreatePopupMenu();
        AppendMenuW(parent->menu, MF_POPUP, (UINT_PTR)widget->menu, widget->text);
    }
    if (is(widget, L"item")) AppendMenuW(parent->menu, MF_STRING, id, widget->text);
}

void show_window(int id) {
    const Widget *widget = &widgets[id];
    for (const Widget *bar = widgets; bar < widgets + MAX_WIDGETS; bar++) {
        if (is(bar, L"bar") && bar->parent == id) SetMenu(widget->window, bar->menu);
    }
    if (is(widget, L"dialog")) EnableWindow(widgets[widget->parent].window, FALSE);
    ShowWindow(widget->window, SW_SHOW);
}

void clear_widgets(void) {
    EndMenu();
    for (int id = MAX_WIDGETS - 1; id >= 0; id--) {
        if (is(&widgets[id], L"window") || is(&widgets[id], L"dialog")) DestroyWindow(widgets[id].window);
    }
    memset(widgets, 0, sizeof widgets);
}
