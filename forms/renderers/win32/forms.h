// Draws forms with Win32's standard controls. main.c obeys the commands of ../../link.py, and widgets.c draws.
#pragma once

#define UNICODE
#include <winsock2.h>
#include <windows.h>

enum { MAX_WIDGETS = 256, MAX_TEXT = 64 };

typedef struct {
    wchar_t kind[16];
    int parent;
    // In pixels of the screen, from the corner of the window that holds it.
    int x, y, width, height;
    wchar_t text[MAX_TEXT];
    HWND window;
    HMENU menu;
    // If not 0, a button is drawn in this colour.
    COLORREF tint;
} Widget;

// By id, which is also the control id.
extern Widget widgets[MAX_WIDGETS];

// main.c
void report(const wchar_t *event, int id, const wchar_t *text);
void pointer_entered(int id);

// widgets.c
void init_widgets(void);
int scaled(int length);
void add_widget(int id);
void show_window(int id);
void clear_widgets(void);
