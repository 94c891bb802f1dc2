//! Typing while something inside the window takes the keys: a popover, a menu or a dialog that is drawn there.

use serde_json::{Value, json};

use super::chromium::open_page;
use super::display::{Platform, TEXT, Toolkit};
use super::field::{Field, Kind, LETTERS};
use crate::harness::{Server, TIMEOUT_MS};

fn what_opens_inside_the_window_fails_the_call(kind: Kind, platform: Platform, action: &str) {
    check_what_opens(Field::open(kind, platform), action);
}

#[test]
fn qt_is_awaited_once_typing_into_another_app_has_begun_a_watch() {
    let field = Field::open(Kind::Qt, Platform::X11);
    let other = field.display.testbed(Toolkit::Gtk3);
    other.at("click", TEXT, json!({}));
    field.display.call("type", json!({"text": "watched"}));
    field.display.call("window_close", json!({"window": other.id()}));
    check_what_opens(field, "popover");
}

fn check_what_opens(mut field: Field, action: &str) {
    // Qt has a tree only once somebody has asked for one.
    field.display.call("expect", json!({"role": "textbox"}));
    // In the middle of a batch, at the end of one, in a text too long to listen to GTK 3, and before the last key.
    for (at, text) in [(3, LETTERS), (32, &LETTERS.repeat(3)), (40, &LETTERS.repeat(11)), (3, "abcd")] {
        field.tell(&format!("arm {action} 0 {at}"));
        field.assert_fails_honestly(field.arguments(text));
        field.reset();
    }
    field.tell(&format!("arm {action} 0 3"));
    assert_eq!(field.assert_fails_honestly(field.arguments("abc\n"))["error"]["typed"], 3);
    field.reset();

    field.tell(&format!("arm {action} 0 4"));
    field.assert_exact("1234");
    field.reset();
    field.tell(&format!("arm {action} 0 3"));
    field.assert_exact("ok\n");
}
cases!(what_opens_inside_the_window_fails_the_call:
    gtk3_popover(Kind::Gtk, Platform::X11, "popover"),
    gtk4_popover(Kind::Gtk4, Platform::Wayland, "popover"),
    gtk4_dialog(Kind::Gtk4, Platform::X11, "inner"),
    gtk4_dialog_below_title_bar(Kind::Gtk4, Platform::Wayland, "inner"),
    qt_menu(Kind::Qt, Platform::X11, "popover"),
);

#[test]
fn a_menu_of_qt_on_x11_fails_the_call_without_a_tree() {
    let mut field = Field::open(Kind::QtWithoutTree, Platform::X11);
    field.tell("arm popover 0 3");
    field.assert_fails_honestly(field.arguments(LETTERS));
    field.reset();
    field.tell("do completions 0");
    field.assert_exact("abc\n");
}

fn a_list_of_completions_in_qt_lets_the_return_through(platform: Platform) {
    let mut field = Field::open(Kind::Qt, platform);
    field.display.call("expect", json!({"role": "textbox"}));
    field.tell("do completions 0");
    field.assert_exact("abc\n");
}
cases!(a_list_of_completions_in_qt_lets_the_return_through: wayland(Platform::Wayland), x11(Platform::X11));

/// The note opens the dialog at a `!`. Each box of the code passes the focus on.
const PAGE: &str = r#"<label>Note <input autofocus oninput="if (value.endsWith('!')) question.showModal()"
    onfocus="requestAnimationFrame(() => requestAnimationFrame(() => document.title = 'ready'))"></label>
<input aria-label="Code" maxlength=1 oninput="nextElementSibling.focus()"><input aria-label="Rest">
<input aria-label="Email" value="bob@example.com">
<input aria-label="Repeat" oninput="if (value.length == 4) nextElementSibling.focus()"><button>Dismiss</button>
<input aria-label="Pin" type=password oninput="if (value.length == 4) nextElementSibling.focus()"><button
    onclick="document.title = 'sent ' + previousElementSibling.value">Verify</button>
<dialog id="question"><input aria-label="Answer"></dialog>"#;

#[test]
fn a_dialog_in_a_web_page_fails_the_call_and_a_chain_of_boxes_does_not() {
    let server = Server::start();
    open_page(&server, PAGE, "both");
    let loses_focus = |tool: &str, mut arguments: Value| {
        arguments["timeout_ms"] = TIMEOUT_MS.into();
        server.fail_saying(tool, arguments, "not_found", "took the focus")
    };

    let text = "stop here! and no further";
    let error = loses_focus("type", json!({"text": text}));
    assert!(error["typed"].as_u64().unwrap() <= 10, "{error}");
    server.call("key", json!({"combo": "Escape"}));
    let set = json!({"role": "textbox", "name": "Note", "value": text});
    loses_focus("ui_action", set);
    server.call("key", json!({"combo": "Escape"}));

    server.call("click", json!({"role": "textbox", "name": "Note"}));
    assert_eq!(server.call("type", json!({"text": " on\t1234"}))["confirmed"], false);
    server.call("expect", json!({"role": "textbox", "name": "Rest", "value": "234"}));

    server.call("click", json!({"label": "Repeat"}));
    loses_focus("type", json!({"text": "bob@example.com"}));
    server.call("click", json!({"label": "Pin"}));
    server.call("type", json!({"text": "1234\n"}));
    server.call("wait_for_window", json!({"pattern": "sent 1234"}));
}
