//! A blocked window that opens in the middle of a call.

use serde_json::json;

use crate::harness::{PYTHON, Server, TIMEOUT_MS, repository};

#[test]
fn a_blocked_window_that_opens_while_typing_gets_nothing() {
    for (shell, kind) in [("wayland", "plain"), ("wayland", "modal"), ("x11", "plain"), ("x11", "modal")] {
        let server = Server::under("block_apps = ['^vault$']");
        let args = json!([repository("tests/apps/interrupting.py"), kind]);
        server.call("display_open", json!({"app": PYTHON, "args": args, "shell": shell, "opengl": false}));
        let form = server.call("wait_for_window", json!({"pattern": "Form"}))["window"]["rect"].take();
        let error = server.fail("type", json!({"text": "x".repeat(600), "timeout_ms": TIMEOUT_MS}), "denied");
        assert_eq!(error["typed"], 20, "{shell} {kind}: {error}");

        // The new window lies in the middle of the form, so this movement crosses it.
        let vault = server.call("wait_for_window", json!({"pattern": "Vault"}))["window"]["rect"].take();
        let (left, y) = (form["x"].as_i64().unwrap() + 20, vault["y"].as_i64().unwrap() + 120);
        server.call("pointer_move", json!({"x": left, "y": y}));
        server.call("pointer_move", json!({"x": left + 450, "y": y, "duration_ms": 200}));
        server.fail("pointer_move", json!({"dx": -225}), "denied");

        let output = server.call("apps", json!({"tail": 1000}))["apps"][0]["output"].take();
        let output = output.as_str().unwrap();
        assert_eq!(output.matches("Form key-press").count(), 20, "{shell} {kind}");
        assert!(!output.contains("Vault key") && !output.contains("Vault button"), "{shell} {kind}: {output}");
        // GTK itself passes the form's motions on to a modal dialog.
        assert!(kind == "modal" || !output.contains("Vault"), "{shell}: {output}");
    }
}
