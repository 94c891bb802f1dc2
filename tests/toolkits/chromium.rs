//! Chromium, which reads keys in a way of its own.

use serde_json::json;

use super::display::Platform;
use crate::harness::{Server, require};

/// It is ready once a frame with the focused field has been drawn.
const PAGE: &str = r#"<input autofocus onchange="document.title = `[${value}]`"
    onfocus="requestAnimationFrame(() => requestAnimationFrame(() => document.title = 'ready'))">"#;
const TEXT: &str = "abcdefghijklm?XYZ é # 👈𠮷.";

fn any_text_reaches_chromium(platform: Platform) {
    require("chromium", "chromium");
    let server = Server::start();
    let page = server.workspace.write("page.html", PAGE);
    // Its own sandbox refuses root. Ours keeps it from the network.
    let args = json!(["--no-sandbox", "--no-first-run", format!("--app=file://{}", page.display())]);
    let shell = platform.shell();
    server.call(
        "display_open",
        json!({"app": "chromium", "args": args, "shell": shell, "sandbox": true, "share_ro": [page]}),
    );
    assert_eq!(server.call("wait_for_window", json!({"pattern": "ready"}))["window"]["shell"], shell);

    server.call("type", json!({"text": TEXT}));
    server.call("clipboard_set", json!({"text": "earlier"}));
    server.call("type", json!({"text": TEXT, "method": "paste", "settle_ms": 0}));
    server.call("key", json!({"combo": "Return"}));
    assert_eq!(server.call("wait_for_window", json!({"pattern": r"\["}))["window"]["title"], format!("[{TEXT}{TEXT}]"));
}
cases!(any_text_reaches_chromium: wayland(Platform::Wayland), x11(Platform::X11));
