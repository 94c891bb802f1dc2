/* Each request is answered with one line of JSON: {"nodes": [...], "outcome": "...", "in_virtual_desktop": false}. */

#include "helper.h"

#include <stdio.h>
#include <string.h>

enum { MAX_NODES = 5000, MAX_UTF8_PER_UNIT = 3 };

/* In the order of the enums. */
static const char *const STATES[] = {"disabled", "checked", "focused", "selected", "expanded", "editable", NULL};
static const char *const ACTIONS[] = {"click", "select", "toggle", "expand", "collapse", NULL};
static const char *const OUTCOMES[] = {"done", "hung", "cut", "missing", "refused"};

Outcome outcome;
bool in_virtual_desktop;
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

void begin_reply(void) {
    outcome = DONE;
    reported = 0;
    printf("{\"nodes\":[");
}

void report(const Node *node) {
    const RECT *rect = &node->rect;
    if (reported == MAX_NODES) {
        outcome = CUT;
        return;
    }
    printf("%s{\"window\":%lu,\"item\":%llu,\"depth\":%d,\"role\":\"%s\",\"edges\":[%ld,%ld,%ld,%ld]",
           reported++ ? "," : "", HandleToULong(node->window), (unsigned long long)node->item, node->depth, node->role,
           rect->left, rect->top, rect->right, rect->bottom);
    print_text("name", node->name);
    print_text("value", node->value);
    print_flags("states", node->states, STATES);
    print_flags("actions", node->actions, ACTIONS);
    putchar('}');
}

void end_reply(void) {
    printf("],\"outcome\":\"%s\",\"in_virtual_desktop\":%s}\n", OUTCOMES[outcome],
           in_virtual_desktop ? "true" : "false");
    fflush(stdout);
}
