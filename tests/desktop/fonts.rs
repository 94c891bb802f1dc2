//! Two Japanese words of one length look the same only if their letters are drawn as boxes.

use serde_json::json;

use crate::harness::{Output, Server, require};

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

#[test]
fn wine_draws_japanese() {
    require("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32");
    let server = Server::start();
    let source =
        "#include <windows.h>\nint main(void) { MessageBoxW(NULL, L\"設定を保存しました\", L\"Note\", MB_OK); }";
    let mut compiler = std::process::Command::new("x86_64-w64-mingw32-gcc");
    compiler.arg(server.workspace.write("note.c", source)).arg("-o").arg(server.workspace.path("note.exe"));
    Output::of(&mut compiler).success();
    server
        .call("display_open", json!({"app": "note.exe", "env": {"LANG": "ja_JP.UTF-8"}, "scale": 2, "opengl": false}));
    server.call("wait", json!({"text": "OK"}));
    // This reads only pixels, where a wait for the text would find it among the controls.
    let read = server.call("read_text", json!({"lang": "jpn"})).to_string().replace(' ', "");
    assert!(read.contains("保存"), "{read}");
}
