//! Chromium, which reads keys in a way of its own.

use serde_json::{Value, json};

use super::display::Platform;
use crate::harness::{Server, require};

/// It is ready once a frame with the focused field has been drawn.
const PAGE: &str = r#"<input autofocus onchange="document.title = `[${value}]`"
    onfocus="requestAnimationFrame(() => requestAnimationFrame(() => document.title = 'ready'))">"#;
const TEXT: &str = "abcdefghijklm?XYZ é # 👈𠮷.";

/// Returns the window once the page has set its title to "ready".
pub fn open_page(server: &Server, html: &str, shell: &str) -> Value {
    require("chromium", "chromium");
    let page = server.workspace.write("page.html", html);
    // Its own sandbox refuses root. Ours keeps it from the network.
    let args = json!(["--no-sandbox", "--no-first-run", format!("--app=file://{}", page.display())]);
    let opening = json!({"app": "chromium", "args": args, "shell": shell, "sandbox": true, "share_ro": [page]});
    server.call("display_open", opening);
    server.call("wait_for_window", json!({"pattern": "ready"}))["window"].take()
}

fn any_text_reaches_chromium(platform: Platform) {
    let server = Server::start();
    assert_eq!(open_page(&server, PAGE, platform.shell())["shell"], platform.shell());

    server.call("type", json!({"text": TEXT}));
    server.call("clipboard_set", json!({"text": "earlier"}));
    server.call("type", json!({"text": TEXT, "method": "paste", "settle_ms": 0}));
    server.call("key", json!({"combo": "Return"}));
    assert_eq!(server.call("wait_for_window", json!({"pattern": r"\["}))["window"]["title"], format!("[{TEXT}{TEXT}]"));
}
cases!(any_text_reaches_chromium: wayland(Platform::Wayland), x11(Platform::X11));
