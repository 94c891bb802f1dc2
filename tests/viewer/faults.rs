//! A viewer that stops or dies in the middle of an agent's call.

use nix::sys::signal::Signal;
use serde_json::json;

use super::theatre::Theatre;
use crate::harness::PATIENCE_MS;

#[test]
fn typing_goes_on_while_the_viewer_is_stopped_and_then_killed() {
    let theatre = Theatre::open("wayland", &[]);
    let viewer = theatre.view(&[]);
    let typing =
        theatre.agent.begin("type", json!({"text": "abcdefghijkl", "delay_ms": 60, "timeout_ms": PATIENCE_MS}));
    assert_eq!(theatre.keys_until("a"), "a");
    viewer.signal(Signal::SIGSTOP);
    assert_eq!(theatre.keys_until("f"), "b c d e f");
    viewer.signal(Signal::SIGKILL);
    assert_eq!(theatre.keys_until("l"), "g h i j k l");
    assert_eq!(theatre.agent.finish(typing).json["typed"], 12);
    theatre.view(&[]).await_mirror();
}
