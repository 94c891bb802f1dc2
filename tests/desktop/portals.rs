use serde_json::json;

use super::{open, request, run, start};
use crate::harness::{Server, require};

const STORE_AND_LOOK_UP: &str =
    "printf hunter2 | secret-tool store --label Test user ada && test \"$(secret-tool lookup user ada)\" = hunter2";

#[test]
fn the_portals_and_the_keyring_work() {
    require("secret-tool", "libsecret-tools");
    for sandbox in [false, true] {
        let server = open(sandbox, json!({"portals": true}));
        run(&server, STORE_AND_LOOK_UP);
        run(&server, "echo words > ~/letter.txt");
        start(&server, &request("portal-file", "Pick one"));
        server.call("wait_for_window", json!({"pattern": "Pick one"}));
        for label in ["Home", "letter.txt", "Select"] {
            server.call("click", json!({"text": label}));
        }
        server.call("wait", json!({"output": "response 0 file:///.*/letter.txt"}));

        start(&server, &request("portal-notification", "Sent by the portal"));
        server.call("expect", json!({"notification": "Sent by the portal"}));
        // The browser is the portal's child, so it may report after the app has ended.
        let mut reply = run(&server, &request("portal-url", "https://example.invalid/"));
        let urls = crate::harness::eventually("the URL", || {
            std::mem::replace(&mut reply, server.call("windows", json!({}))).get("urls").cloned()
        });
        assert_eq!(urls, json!(["https://example.invalid/"]));
    }
}

#[test]
fn the_keyring_is_thrown_away_even_with_the_real_home() {
    let server = Server::start();
    let opening = json!({"portals": true, "home": "user", "shell": "wayland"});
    server.call("display_open", opening.clone());
    run(&server, STORE_AND_LOOK_UP);
    server.call("display_close", json!({}));
    assert_eq!(std::fs::read_dir(server.workspace.path("home")).unwrap().count(), 0);
    server.call("display_open", opening);
    run(&server, "test -z \"$(secret-tool lookup user ada 2>&1)\"");
}

#[test]
fn no_service_runs_until_it_is_used_and_none_starts_without_portals() {
    let list = "gdbus call --session -d org.freedesktop.DBus -o / -m org.freedesktop.DBus";
    let lacks_them = "grep -v -e portal.Desktop -e secrets";
    run(&open(false, json!({"portals": true, "shell": "wayland"})), &format!("{list}.ListNames | {lacks_them}"));
    run(&open(false, json!({"shell": "wayland"})), &format!("{list}.ListActivatableNames | {lacks_them}"));
}
