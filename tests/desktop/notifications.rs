use serde_json::json;

use super::{open, request, run, start};
use crate::harness::{Server, require};

#[test]
fn a_notification_is_reported_once_and_can_be_expected() {
    require("notify-send", "libnotify-bin");
    for sandbox in [false, true] {
        let server = open(sandbox, json!({}));
        server.fail_saying("expect", json!({"notification": "Backup", "timeout_ms": 0}), "failed", "none has come");
        // With an action, notify-send ends only once it is told that its notification has closed.
        let reply = run(&server, "notify-send -a Vault -A show=Show -t 1 'Backup finished' '13 files'");
        let expected = json!([{"app": "Vault", "title": "Backup finished", "body": "13 files", "actions": ["Show"]}]);
        assert_eq!(reply["notifications"], expected);
        assert!(server.call("expect", json!({"notification": "backup finished"})).get("notifications").is_none());
        server.call("expect", json!({"notification": "13 files"}));
        server.fail_saying("expect", json!({"notification": "3 files", "timeout_ms": 0}), "failed", "13 files");
        server.fail("expect", json!({"notification": " "}), "invalid_argument");

        start(&server, &request("glib-notification", "Sent by GLib"));
        server.call("expect", json!({"notification": "Sent by GLib"}));
    }
}

#[test]
fn many_and_long_notifications_are_bounded() {
    let server = open(false, json!({"shell": "wayland"}));
    let reply = run(&server, "for n in $(seq 25); do notify-send \"Job $n\" \"$(printf %5000s end)\"; done");
    let notifications = reply["notifications"].as_array().unwrap();
    assert_eq!((notifications.len(), &reply["left_out"]), (20, &json!(5)));
    assert_eq!(notifications[19]["title"], "Job 25");
    assert_eq!(notifications[0]["body"].as_str().unwrap().chars().count(), 1001);
    server.call("expect", json!({"notification": "Job 1"}));
}

#[test]
fn a_blocked_apps_notification_and_url_are_withheld() {
    for sandbox in [false, true] {
        let server = Server::under("block_apps = ['^vault$']");
        server.call("display_open", json!({"shell": "wayland", "sandbox": sandbox}));
        let terminal = "notify-send Code 4711; xdg-open https://example.invalid/4711; echo sent >&3; cat";
        // Only the title of its window shows that the app is blocked.
        start(&server, &format!("exec 3>&1; mkfifo ~/go; exec foot -T vault sh -c 'cat ~/go; {terminal}'"));
        server.call("wait_for_window", json!({}));
        let replies = [run(&server, "echo > ~/go"), server.call("wait", json!({"output": "sent"}))];
        let blocked = json!([{"app": "notify-send", "title": "", "body": "", "actions": [], "blocked": true}]);
        assert!(replies.iter().any(|reply| reply["notifications"] == blocked), "{replies:?}");
        assert!(replies.iter().any(|reply| reply["urls"] == json!(["[blocked]"])), "{replies:?}");
        let error = server.fail("expect", json!({"notification": "Code", "timeout_ms": 0}), "failed");
        assert!(!error.to_string().contains("4711"), "{error}");
        assert_eq!(run(&server, "notify-send Other")["notifications"][0]["title"], "Other");
    }
}

#[test]
fn a_secret_in_a_notification_stays_out_of_errors_and_reports() {
    let server = open(false, json!({"shell": "wayland"}));
    start(&server, "exec foot sh -c 'read -r line; notify-send Password \"$line\"; cat'");
    server.call("wait_for_window", json!({}));
    server.call("type", json!({"text": "Zebra99-Hunter2\n", "secret": true}));
    server.call("expect", json!({"notification": "Password"}));
    let error = server.fail("expect", json!({"notification": "Done", "timeout_ms": 0}), "failed");
    server.call("trace_export", json!({"path": "report.html"}));
    for text in [error.to_string(), server.workspace.read("report.html")] {
        assert!(text.contains("Password: [secret]") && !text.contains("Zebra99"));
    }
}
