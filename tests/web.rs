//! The guards of the browser view. web/tests has the page itself, in a browser.

use image::{ImageFormat, Rgb};
use serde_json::{Value, json};
use tungstenite::Message;

use crate::harness::{Page, Server, WebServer, Workspace, require};

const UPGRADE: [&str; 4] = [
    "Connection: Upgrade",
    "Upgrade: websocket",
    "Sec-WebSocket-Version: 13",
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==",
];

fn with_terminal(profile: &str) -> Server {
    require("foot", "foot");
    let server = Server::under(profile);
    let args = ["-T", "vault", "-o", "colors.background=ffffff", "sh", "-c", "echo Walrus; cat"];
    server.call("display_open", json!({"app": "foot", "args": args, "shell": "wayland"}));
    server.call("wait_for_window", json!({}));
    server
}

fn status(response: &str) -> &str {
    response.split(' ').nth(1).unwrap()
}

#[test]
fn everything_needs_the_token_a_local_host_and_its_own_origin() {
    let server = Server::start();
    server.call("display_open", json!({"shell": "wayland"}));
    let web = WebServer::start(&server.workspace, &["--allow-host", "proxy.test"]);
    assert!(web.host.starts_with("127.0.0.1:") && web.token.len() == 32);
    let other = WebServer::start(&server.workspace, &[]);
    for (path, granted) in [("/", "200"), ("/view/main.js", "200"), ("/displays", "101"), ("/displays/d1", "101")] {
        let get = |token: &str, headers: &[&str]| web.get(&format!("{token}{path}"), &[headers, &UPGRADE].concat());
        let token = format!("/{}", web.token);
        for host in ["localhost:9999", "127.0.0.1", "[::1]:1", "PROXY.test"] {
            let response = get(&token, &[&format!("Host: {host}"), &format!("Origin: http://{host}")]);
            assert_eq!(status(&response), granted, "{path} {host}");
            let confines = ["default-src 'none'", "frame-ancestors 'none'", "no-referrer", "no-store"];
            assert!(confines.iter().all(|words| response.contains(words)), "{response}");
        }
        for wrong in
            ["", "/", &token[..32], &format!("{token}0"), &format!("/{}", other.token), &format!("/x/..{token}")]
        {
            assert_eq!(status(&get(wrong, &["Host: localhost"])), "403", "{wrong}{path}");
        }
        for headers in [
            &["Host: rebound.test"][..],
            &["Host: localhost.rebound.test"],
            &["Host: localhost@rebound.test"],
            &["Host: 192.0.2.1"],
            &[],
            &["Host: localhost:1", "Origin: http://localhost:2"],
            &["Host: localhost", "Origin: null"],
        ] {
            assert_eq!(status(&get(&token, headers)), "403", "{path} {headers:?}");
        }
    }
    assert_eq!(web.stop(), "");
}

#[test]
fn one_display_can_be_served_alone_and_bad_flags_are_named() {
    let server = Server::start();
    (0..2).for_each(|_| _ = server.call("display_open", json!({"shell": "wayland"})));
    let web = WebServer::start(&server.workspace, &["d2"]);
    let connect =
        |id| web.get(&format!("/{}/displays/{id}", web.token), &[&["Host: localhost"], &UPGRADE[..]].concat());
    assert_eq!([status(&connect("d1")), status(&connect("d2"))], ["404", "101"]);

    let port = web.host.rsplit(':').next().unwrap();
    for (arguments, code, says) in [
        (&["view", "--web", "d9"][..], 1, "These are open: d1, d2"),
        (&["view", "--web", "--port", port], 1, "Address already in use"),
        (&["view", "--port", "1"], 2, "--web"),
        (&["record", "home", "--", "true"], 2, "it is a folder"),
        (&["record", "/proc/new.yaml", "--", "true"], 2, "Cannot write /proc/new.yaml"),
        (&["record", "a.yaml", "--size", "big", "--", "true"], 2, "--size must be"),
        (&["record", "a.yaml", "--", "no-such-program"], 1, "no-such-program"),
        (&["record", "a.yaml", "--", "sh", "-c", "echo no config; exit 3"], 1, "exit code 3.\nno config"),
    ] {
        let out = server.workspace.run(arguments);
        assert!(out.code == Some(code) && out.stderr.contains(says), "{arguments:?}: {out:?}");
    }
    assert!(!server.workspace.path("a.yaml").exists());
}

#[test]
fn listening_beyond_loopback_warns() {
    // In a network of its own, which nothing can reach.
    let workspace = Workspace::new();
    let serve = format!(
        "'{}' view --web --listen 0.0.0.0 | {{ read -r line; echo $line; kill 0; }}",
        env!("CARGO_BIN_EXE_diorama")
    );
    let wrapper = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--new-session", "sh", "-c", &serve];
    let out = crate::harness::Output::of(&mut workspace.wrapped(&wrapper, &workspace.command(&[])));
    assert!(out.stdout.starts_with("http://127.0.0.1:") && out.stderr.contains("without encryption"), "{out:?}");
}

#[test]
fn a_malformed_or_oversized_message_ends_its_socket_and_hands_control_back() {
    let server = with_terminal("");
    let web = WebServer::start(&server.workspace, &[]);
    let text = |value: Value| Message::text(value.to_string());
    for (message, says) in [
        (Message::text("{"), "malformed"),
        (Message::text("[".repeat(100_000)), "malformed"),
        (text(json!({"launch": {"app": "xterm"}})), "malformed"),
        (text(json!({"Input": {"Move": {"x": 1e30, "y": 0}}})), "malformed"),
        (text(json!({"Input": {"Scroll": {"dx": 0, "dy": i32::MIN}}})), "over 100 notches"),
        (text(json!({"Input": {"Text": "x".repeat(5000)}})), "over 4096 bytes"),
        (text(json!({"Input": {"SetClipboard": "x".repeat(5 << 20)}})), ""),
        (Message::binary(vec![0; 9]), ""),
    ] {
        let mut page = web.page("d1");
        page.input(json!({"KeyDown": {"key": "a", "modifiers": ["ctrl"]}}));
        page.await_input();
        // The server may close the socket before all of a large message is sent.
        let _ = page.socket.send(message);
        while page.next().is_some() {}
        assert!(page.received.contains(says), "{}", page.received);
        assert_eq!(server.call("key", json!({"combo": "b"}))["held"], json!([]));
    }
    assert_eq!(server.call("clipboard_get", json!({}))["text"], "");
}

#[test]
fn a_slow_page_skips_frames_and_then_gets_the_present_screen() {
    let server = with_terminal("");
    let web = WebServer::start(&server.workspace, &[]);
    let mut page = web.page("d1");
    page.until("Welcome", |_| true);
    for width in (700..720).chain([640]) {
        server.call("display_set", json!({"width": width}));
        // A browser answers the server's pings even while its page is stuck.
        page.socket.send(Message::Pong(Default::default())).unwrap();
    }
    server.call("key", json!({"combo": "a"}));
    page.until("Calls", |calls| calls.to_string().contains("press a"));
    assert!(page.frames.len() <= 2, "{} frames", page.frames.len());
    page.send(json!("Shown"));
    while page.frames.last().is_none_or(|frame| frame[1..5] != 640_u32.to_le_bytes()) {
        page.next().unwrap();
    }
    assert!(page.frames.len() <= 3, "{} frames", page.frames.len());
}

fn ask(page: &mut Page, question: Value, answer: &str) -> String {
    page.send(json!({"Inspect": question}));
    page.until(answer, |_| true).to_string()
}

#[test]
fn a_blocked_window_is_black_and_cannot_be_inspected_or_recorded() {
    let server = with_terminal("block_apps = ['^vault$']");
    let web = WebServer::start(&server.workspace, &[]);
    let (mut page, middle) = (web.page("d1"), json!({"x": 640, "y": 400}));
    assert!(ask(&mut page, json!({"Point": {"serial": 1, "at": middle}}), "Inspected").contains("blocks the app"));
    assert!(!ask(&mut page, json!("Tree"), "Tree").contains("vault"));
    assert!(ask(&mut page, json!({"Search": {"serial": 2, "locator": "Walrus"}}), "Matches").contains(r#""rects":[]"#));
    page.send(json!({"Recording": "Start"}));
    for press in ["Down", "Up"] {
        page.input(json!({"Button": {"button": "Left", "press": press, "at": middle, "modifiers": []}}));
    }
    page.input(json!({"Text": "ä"}));
    page.send(json!({"Recording": {"Save": "Yaml"}}));
    page.until("Notice", |notice| notice == "No step has been recorded.");
    while page.frames.is_empty() {
        page.next().unwrap();
    }
    let screen = image::load_from_memory_with_format(&page.frames[0][21..], ImageFormat::Png).unwrap().into_rgb8();
    assert_eq!(*screen.get_pixel(600, 380), Rgb([0; 3]));
}

#[test]
fn what_a_profile_denies_the_page_lacks_too() {
    let refusal = |denied: &str, message: Value, kind: &str| {
        let server = with_terminal(&format!("deny_tools = ['{denied}']"));
        let web = WebServer::start(&server.workspace, &[]);
        let mut page = web.page("d1");
        let _ = page.socket.send(Message::text(message.to_string()));
        page.until(kind, |content| content.to_string().contains(&format!("does not allow {denied}")));
    };
    refusal("screenshot", json!("Shown"), "Refused");
    refusal("ui_tree", json!({"Inspect": "Tree"}), "Tree");
    refusal("read_text", json!({"Recording": "Start"}), "Notice");
    refusal("clipboard_get", json!({"Input": "GetClipboard"}), "Notice");
    refusal("trace_export", json!({"Recording": {"Save": "Yaml"}}), "Notice");
}

#[test]
fn an_assertion_has_to_hold_and_reaches_no_file() {
    let server = with_terminal("");
    let web = WebServer::start(&server.workspace, &[]);
    let mut page = web.page("d1");
    let baseline = server.workspace.path("new.png");
    for (assertion, says) in [
        (json!({"screenshot": baseline, "update": true}), "`screenshot` cannot be used here"),
        (json!({"window": "Elsewhere"}), "The assertion was not added"),
    ] {
        page.send(json!({"Recording": {"Assert": assertion}}));
        page.until("Notice", |notice| notice.as_str().unwrap().contains(says));
    }
    page.send(json!({"Recording": {"Assert": {"window": "vault"}}}));
    let steps = page.until("Steps", |list| list["steps"] != json!([]))["steps"].take();
    assert!(steps[0]["yaml"] == "expect: {window: vault}" && steps[1].is_null() && !baseline.exists(), "{steps}");
}
