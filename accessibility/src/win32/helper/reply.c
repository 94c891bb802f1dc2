/* Each request is answered with one line of JSON: {"nodes": [...], "outcome": "...", "in_virtual_desktop": false}, and
 * for a point also "hit": [...]. */

#include "helper.h"

#include <stdio.h>
#include <string.h>

enum { MAX_NODES = 5000, MAX_UTF8_PER_UNIT = 3 };

/* In the order of the enums. */
static const char *const STATES[] = {"disabled", "checked",  "mixed",    "focused",
                                     "selected", "expanded", "editable", NULL};
static const char *const ACTIONS[] = {"click", "select", "toggle", "expand", "collapse", NULL};
static const char *const OUTCOMES[] = {"done", "hung", "truncated", "missing", "refused"};

Outcome outcome;
bool in_virtual_desktop, has_omissions;
static int reported;

unsigned action_named(const char *name) {
    for (int bit = 0; ACTIONS[bit]; bit++) {
        if (strcmp(ACTIONS[bit], name) == 0) return 1u << bit;
    }
    return 0;
}

static void print_text(const char *key, const WCHAR *text) {
    static char utf8[MAX_TEXT * MAX_UTF8_PER_UNIT];
    if (!text || !WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, sizeof utf8, NULL, NULL)) return;
    printf(",\"%s\":\"", key);
    for (const unsigned char *byte = (const unsigned char *)utf8; *byte; byte++) {
        if (*byte < ' ' || *byte == '"' || *byte == '\\') {
            printf("\\u%04x", *byte);
        } else {
            putchar(*byte);
        }
    }
    putchar('"');
}

static void print_flags(const char *key, unsigned flags, const char *const *names) {
    const char *separator = "";
    printf(",\"%s\":[", key);
    for (int bit = 0; names[bit]; bit++) {
        if (!(flags & 1u << bit)) continue;
        printf("%s\"%s\"", separator, names[bit]);
        separator = ",";
    }
    putchar(']');
}

static void print_edges(const char *key, const RECT *rect) {
    printf(",\"%s\":[%ld,%ld,%ld,%ld]", key, to_screen_pixels(rect->left), to_screen_pixels(rect->top),
           to_screen_pixels(rect->right), to_screen_pixels(rect->bottom));
}

static void print_handle(HWND window, uint64_t item) {
    printf("{\"window\":%lu,\"item\":%llu", HandleToULong(window), (unsigned long long)item);
}

static void print_hit(void) {
    printf(",\"hit\":[");
    if (hit.item) {
        print_handle(hit.window, hit.item);
        printf("},");
    }
    print_handle(hit.window, 0);
    for (HWND above = hit.parent; above && above != GetDesktopWindow(); above = GetAncestor(above, GA_PARENT)) {
        printf("},");
        print_handle(above, 0);
    }
    printf("}]");
}

void begin_reply(void) {
    outcome = DONE;
    has_omissions = false;
    hit = (Hit){0};
    reported = 0;
    printf("{\"nodes\":[");
}

void report(const Node *node) {
    if (reported == MAX_NODES) {
        outcome = TRUNCATED;
        return;
    }
    if (node->window == hit.window && node->item && !hit.item) hit.item = node->item;
    if (reported++) putchar(',');
    print_handle(node->window, node->item);
    printf(",\"depth\":%d,\"role\":\"%s\"", node->depth, node->role);
    print_edges("edges", &node->rect);
    if (!IsRectEmpty(&node->pane)) print_edges("pane", &node->pane);
    if (node->is_modal) printf(",\"is_modal\":true");
    if (node->is_named_by_tooltip) printf(",\"is_named_by_tooltip\":true");
    if (node->is_drawn_button) printf(",\"is_drawn_button\":true");
    print_text("name", node->name);
    print_text("value", node->value);
    print_text("control_id", node->control_id);
    print_text("description", node->description);
    print_text("label", node->label);
    print_flags("states", node->states, STATES);
    if (node->unknown_states) print_flags("unknown_states", node->unknown_states, STATES);
    print_flags("actions", node->actions, ACTIONS);
    putchar('}');
}

void end_reply(void) {
    putchar(']');
    if (hit.window && outcome == DONE) print_hit();
    if (has_omissions && outcome == DONE) outcome = TRUNCATED;
    printf(",\"outcome\":\"%s\",\"in_virtual_desktop\":%s}\n", OUTCOMES[outcome],
           in_virtual_desktop ? "true" : "false");
    fflush(stdout);
}
