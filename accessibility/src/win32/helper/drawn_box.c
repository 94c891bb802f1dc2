/* The state of a check box or a radio button that the app draws itself and does not expose. Most such apps have the
 * system draw the box, so we draw every kind that the system has, and look for one of them, pixel for pixel. */

#include "helper.h"

#include <string.h>
#include <uxtheme.h>
#include <vssym32.h>

enum { MIN_SIDE = 11, MAX_SIDE = 32, MAX_BOXES = 512, MAX_WIDTH = 256, MAX_HEIGHT = 64, STATES_PER_CHECK = 4 };
/* How much of the background, of 255, may show through the middle of a box. */
enum { MAX_TRANSPARENCY = 64 };

/* A theme's box is partly transparent. On any background, each pixel lies between these two. */
typedef struct {
    int side;
    const char *role;
    unsigned states;
    RGBQUAD on_black[MAX_SIDE * MAX_SIDE], on_white[MAX_SIDE * MAX_SIDE];
} Box;

/* How to draw a box: from the theme if there is one, else in the classic style. */
typedef struct {
    HTHEME theme;
    int part, state;
} Style;

static Box boxes[MAX_BOXES];
static size_t box_count;
static HDC canvas;
static RGBQUAD *canvas_pixels;

static RGBQUAD pixel_at(int x, int y) { return canvas_pixels[y * MAX_WIDTH + x]; }

static void draw(Style style, int side, DWORD background, RGBQUAD *pixels) {
    RECT rect = {0, 0, side, side};
    PatBlt(canvas, 0, 0, side, side, background);
    if (style.theme) {
        DrawThemeBackground(style.theme, canvas, style.part, style.state, &rect, NULL);
    } else {
        DrawFrameControl(canvas, &rect, DFC_BUTTON, style.part | style.state);
    }
    GdiFlush();
    for (int at = 0; at < side * side; at++) pixels[at] = pixel_at(at % side, at / side);
}

/* False if it would also fit a blank area or, through a transparent middle, a box with another mark. */
static bool is_distinct(const Box *box) {
    int side = box->side, lightest = 0, darkest = UINT8_MAX;
    for (int at = 0; at < side * side; at++) {
        int x = at % side, y = at / side, low = box->on_black[at].rgbGreen, high = box->on_white[at].rgbGreen;
        if (min(x, y) >= side / 3 && max(x, y) < side - side / 3 && high - low > MAX_TRANSPARENCY) return false;
        lightest = max(lightest, low);
        darkest = min(darkest, high);
    }
    return lightest > darkest;
}

static void add_box(Style style, int side, unsigned states) {
    if (box_count == MAX_BOXES || side < MIN_SIDE || side > MAX_SIDE) return;
    Box *box = &boxes[box_count];
    draw(style, side, BLACKNESS, box->on_black);
    draw(style, side, WHITENESS, box->on_white);
    box->side = side;
    box->role = style.part == (style.theme ? BP_RADIOBUTTON : DFCS_BUTTONRADIO) ? "radio" : "checkbox";
    box->states = states;
    if (is_distinct(box)) box_count++;
}

static void add_classic_boxes(int side) {
    static const int LOOKS[] = {0, DFCS_FLAT, DFCS_INACTIVE, DFCS_FLAT | DFCS_INACTIVE};
    for (size_t index = 0; index < ARRAYSIZE(LOOKS); index++) {
        int look = LOOKS[index];
        add_box((Style){NULL, DFCS_BUTTONCHECK, look}, side, 0);
        add_box((Style){NULL, DFCS_BUTTONCHECK, look | DFCS_CHECKED}, side, CHECKED);
        add_box((Style){NULL, DFCS_BUTTON3STATE, look | DFCS_CHECKED}, side, MIXED);
        add_box((Style){NULL, DFCS_BUTTONRADIO, look}, side, 0);
        add_box((Style){NULL, DFCS_BUTTONRADIO, look | DFCS_CHECKED}, side, CHECKED);
    }
}

/* A theme numbers its states from 1: normal, hot, pressed and disabled, for each of these. */
static void add_themed_boxes(HTHEME theme, int part, int last_state) {
    static const unsigned CHECKS[] = {0, CHECKED, MIXED};
    for (int state = 1; state <= last_state; state++) {
        SIZE size;
        if (GetThemePartSize(theme, canvas, part, state, NULL, TS_DRAW, &size) != S_OK) continue;
        add_box((Style){theme, part, state}, size.cx, CHECKS[(state - 1) / STATES_PER_CHECK]);
    }
}

static bool prepare(void) {
    if (canvas) return canvas_pixels;
    BITMAPINFO format = {.bmiHeader = {sizeof(BITMAPINFOHEADER), MAX_WIDTH, -MAX_HEIGHT, 1, .biBitCount = 32}};
    canvas = CreateCompatibleDC(NULL);
    HBITMAP bitmap = CreateDIBSection(canvas, &format, DIB_RGB_COLORS, (void **)&canvas_pixels, NULL, 0);
    if (!bitmap) return false;
    SelectObject(canvas, bitmap);
    for (int side = MIN_SIDE; side <= MAX_SIDE; side++) add_classic_boxes(side);
    HTHEME theme = OpenThemeData(NULL, L"Button");
    if (!theme) return true;
    add_themed_boxes(theme, BP_CHECKBOX, CBS_MIXEDDISABLED);
    add_themed_boxes(theme, BP_RADIOBUTTON, RBS_CHECKEDDISABLED);
    CloseThemeData(theme);
    return true;
}

static bool is_no_lighter(RGBQUAD first, RGBQUAD second) {
    return first.rgbRed <= second.rgbRed && first.rgbGreen <= second.rgbGreen && first.rgbBlue <= second.rgbBlue;
}

static bool is_at(const Box *box, int left, int top) {
    for (int y = 0, at = 0; y < box->side; y++) {
        for (int x = 0; x < box->side; x++, at++) {
            RGBQUAD shown = pixel_at(left + x, top + y);
            if (!is_no_lighter(box->on_black[at], shown) || !is_no_lighter(shown, box->on_white[at])) return false;
        }
    }
    return true;
}

static bool is_within(const Box *box, int width, int height) {
    for (int top = 0; top + box->side <= height; top++) {
        for (int left = 0; left + box->side <= width; left++) {
            if (is_at(box, left, top)) return true;
        }
    }
    return false;
}

/* Of another process's windows, Wine lets us read only those at the top level. */
static bool copy_to_canvas(HWND control, RECT area, int width, int height) {
    HWND window = GetAncestor(control, GA_ROOT);
    HDC shown = GetDCEx(window, NULL, DCX_CACHE);
    MapWindowPoints(NULL, window, (POINT *)&area, 2);
    /* What cannot be copied must not stay as it was for the last control. */
    PatBlt(canvas, 0, 0, width, height, BLACKNESS);
    bool is_copied = shown && BitBlt(canvas, 0, 0, width, height, shown, area.left, area.top, SRCCOPY);
    if (shown) ReleaseDC(window, shown);
    GdiFlush();
    return is_copied;
}

/* Adds the state of the one box in an area of the screen, and returns its role. Without one, or with several that
 * differ, the state is unknown and the role NULL. */
const char *read_drawn_box(Node *node, RECT area) {
    int width = min(area.right - area.left, MAX_WIDTH), height = min(area.bottom - area.top, MAX_HEIGHT);
    const Box *found = NULL;
    node->unknown_states |= CHECKED | MIXED;
    /* What is scrolled away has no pixels, and those that wait to be repainted may show an earlier state. */
    if (outcome == HUNG || !IsRectEmpty(&node->pane) || GetUpdateRect(node->window, NULL, FALSE)) return NULL;
    if (min(width, height) < MIN_SIDE || is_stretched()) return NULL;
    if (!prepare() || !copy_to_canvas(node->window, area, width, height)) return NULL;
    for (const Box *box = boxes; box < boxes + box_count; box++) {
        if (!is_within(box, width, height)) continue;
        if (found && found->states != box->states) return NULL;
        found = box;
    }
    if (!found) return NULL;
    node->unknown_states &= ~(CHECKED | MIXED);
    node->states |= found->states;
    return found->role;
}
