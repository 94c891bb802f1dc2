//! A viewer that stops or dies in the middle of an agent's call.

use nix::sys::signal::Signal;
use serde_json::json;

use super::fixture::Fixture;
use crate::harness::TIMEOUT_MS;

#[test]
fn typing_goes_on_while_the_viewer_is_stopped_and_then_killed() {
    let fixture = Fixture::open("wayland", &[]);
    let viewer = fixture.view(&[]);
    let typing = fixture.agent.begin("type", json!({"text": "abcdefghijkl", "delay_ms": 60, "timeout_ms": TIMEOUT_MS}));
    assert_eq!(fixture.keys_until("a"), "a");
    viewer.signal(Signal::SIGSTOP);
    assert_eq!(fixture.keys_until("f"), "b c d e f");
    viewer.signal(Signal::SIGKILL);
    assert_eq!(fixture.keys_until("l"), "g h i j k l");
    assert_eq!(fixture.agent.finish(typing).json["typed"], 12);
    fixture.view(&[]).await_mirror();
}
