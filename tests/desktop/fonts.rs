//! Two Japanese words of one length look the same only if their letters are drawn as boxes.

use serde_json::json;

use crate::harness::{Server, eventually};

const WORDS: [&str; 2] = ["日本語", "設定中"];

#[test]
fn a_title_bar_draws_japanese() {
    let pictures = WORDS.map(|word| {
        let server = Server::start();
        let title = format!("import tkinter; root = tkinter.Tk(); root.title('{word}'); root.mainloop()");
        server.call("display_open", json!({"app": crate::harness::PYTHON, "args": ["-c", title], "opengl": false}));
        server.call("wait_for_window", json!({"pattern": word}));
        server.answer("screenshot", json!({})).image()
    });
    assert!(pictures[0] != pictures[1], "install fonts-ipafont-gothic, or run scripts/setup");
}

/// Shows a label and a text box in the dialog font, in Latin letters if it has an argument. Wine draws the two differently.
const NOTE: &str = r#"#include <windows.h>
int main(int count, char **args) {
    const WCHAR *classes[] = {L"static", L"edit"};
    const WCHAR *texts[] = {L"設定を保存しました", L"名前を入力します", L"Settings saved", L"Enter a name"};
    HFONT font = CreateFontW(-28, 0, 0, 0, FW_NORMAL, 0, 0, 0, DEFAULT_CHARSET, 0, 0, 0, 0, L"MS Shell Dlg");
    HWND window = CreateWindowW(L"static", L"Note", WS_OVERLAPPEDWINDOW, 0, 0, 500, 240, NULL, NULL, NULL, NULL);
    SetWindowLongPtrW(window, GWLP_WNDPROC, (LONG_PTR)DefWindowProcW);
    for (int row = 0; row < 2; row++) {
        const WCHAR *text = texts[count > 1 ? row + 2 : row];
        HWND child = CreateWindowW(classes[row], text, WS_CHILD | WS_VISIBLE, 0, row * 120, 500, 120, window, NULL, NULL, NULL);
        SendMessageW(child, WM_SETFONT, (WPARAM)font, 0);
    }
    ShowWindow(window, SW_SHOW);
    for (MSG message; IsWindow(window) && GetMessageW(&message, NULL, 0, 0);) DispatchMessageW(&message);
}"#;
const FONT_LINKS: &str = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion\FontLink";

/// Leaves the display open, with no window.
fn assert_wine_draws_japanese(locale: &str) -> Server {
    let server = Server::start();
    server.workspace.build_windows_program("note", NOTE, &["-lgdi32"]);
    server.call("display_open", json!({"app": "note.exe", "env": {"LC_ALL": locale}, "opengl": false}));
    server.call("wait_for_window", json!({"pattern": "Note"}));
    eventually("Japanese in the label and in the text box", || {
        // This reads only pixels, where a wait for the text would find it among the controls.
        let read = server.call("read_text", json!({"lang": "jpn"})).to_string().replace(' ', "");
        (read.contains("保存") && read.contains("名前")).then_some(())
    });
    dismiss(&server);
    server
}

fn dismiss(server: &Server) {
    server.call("window_close", json!({"window": "Note"}));
    server.call("expect", json!({"no_window": "Note"}));
}

#[test]
fn wine_draws_japanese_in_a_japanese_locale() {
    assert_wine_draws_japanese("ja_JP.UTF-8");
}

#[test]
fn wine_draws_japanese_in_another_locale_and_latin_as_without_that() {
    let server = assert_wine_draws_japanese("C.UTF-8");
    let expect_latin = |update: bool| {
        server.call("launch", json!({"app": "note.exe", "args": ["latin"], "wait_for": "window"}));
        server.call("wait", json!({"text": "Settings saved"}));
        server.call("expect", json!({"screenshot": "latin.png", "window": "Note", "update": update}));
        dismiss(&server);
    };
    expect_latin(true);
    let unlink = json!({"app": "wine", "args": ["reg", "delete", FONT_LINKS, "/f"], "wait_for": "exit"});
    assert_eq!(server.call("launch", unlink)["app"]["exit_code"], 0);
    expect_latin(false);
}
