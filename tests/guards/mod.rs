//! Every guard, crossed with every entry point by which a call can reach a display.

mod blocked;
mod entry_points;
mod files;
mod sandbox;
mod tray;

use regex::Regex;
use serde_json::{Value, json};

use crate::harness::eventually;
use entry_points::{EntryPoint, Session};

const SECRET: &str = "Zebra99-Hunter2";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Guard {
    /// Shows that each entry point does get input and launches through.
    None,
    SandboxRequired,
    BlockedApp,
    DeniedTool,
    Approval,
    DryRun,
    Pause,
    Secrets,
}

struct Case {
    profile: &'static str,
    steps: Vec<(&'static str, Value)>,
    /// A regex on all of Diorama's replies and errors.
    says: &'static str,
    /// What the terminal gets.
    typed: &'static str,
}

fn case(guard: Guard, entry: EntryPoint) -> Case {
    let typing = |more: Value| {
        let mut arguments = json!({"text": "agent\n"});
        arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        ("type", arguments)
    };
    let escape = ("launch", json!({"app": "touch", "args": ["escaped"], "wait_for": "exit"}));
    let refused = |profile, says| Case { profile, steps: vec![typing(json!({}))], says, typed: "" };
    match guard {
        Guard::None => Case { profile: "", steps: vec![typing(json!({})), escape], says: "", typed: "agent\n" },
        Guard::SandboxRequired => {
            let says = if entry.uses_the_users_display() { "demands a sandbox" } else { "" };
            Case { profile: "sandbox = true", steps: vec![typing(json!({})), escape], says, typed: "" }
        }
        Guard::BlockedApp => refused("block_apps = ['^vault$']", "blocks the app of w1"),
        // A person types by keys, and is the one who would be asked for approval.
        Guard::DeniedTool if entry == EntryPoint::Browser => refused("deny_tools = ['key']", r#""access":"Watch""#),
        Guard::Approval if entry == EntryPoint::Browser => Case { typed: "agent\n", ..refused("ask = ['input']", "") },
        Guard::DeniedTool => refused("deny_tools = ['type']", "does not allow type"),
        Guard::Approval => refused("ask = ['input']", "did not allow this|cannot ask"),
        Guard::DryRun if entry.uses_the_users_display() => refused("dry_run = true", "would"),
        // A profile of dry runs opens no display.
        Guard::DryRun => Case { steps: vec![typing(json!({"dry_run": true}))], ..refused("", "would|dry-run|Watch") },
        // A rule has no caller to fail, so it waits for the person to hand back.
        Guard::Pause if entry == EntryPoint::Rule => Case { typed: "person\nperson\nagent\n", ..refused("", "") },
        Guard::Pause => {
            let steps = vec![typing(json!({"timeout_ms": 100}))];
            Case { profile: "", steps, says: "A person has control", typed: "person\n" }
        }
        Guard::Secrets => {
            let secret = ("type", json!({"text": format!("{SECRET}\n"), "secret": true}));
            let echoed = ("wait", json!({"output": "Hunt"}));
            let failing = ("ui_action", json!({"name": "Password", "value": "Walrus77", "timeout_ms": 0}));
            let says = r"output of a1 ends: \W*\[secret\]";
            Case { profile: "", steps: vec![secret, echoed, failing], says, typed: "Zebra99-Hunter2\n" }
        }
    }
}

fn check(guard: Guard) {
    for entry in EntryPoint::ALL {
        let Case { profile, steps, says, typed } = case(guard, entry);
        let session = Session::open(entry, profile, &steps);
        let mut person = (guard == Guard::Pause).then(|| session.take_control());
        let said = session.attempt();
        if let Some(person) = person.as_mut().filter(|_| entry == EntryPoint::Rule) {
            person.type_and_hand_back();
        }
        let context = format!("{guard:?} by {entry:?}");
        let outcome = if guard == Guard::Secrets { said + &session.report() } else { said };
        assert!(Regex::new(says).unwrap().is_match(&outcome), "{context} should say {says:?}: {outcome}");
        assert!(!outcome.contains("Zebra99") && !outcome.contains("Walrus77"), "{context}: {outcome}");
        let workspace = &session.workspace;
        eventually(&context, || (workspace.read("typed").len() >= typed.len()).then_some(()));
        assert_eq!(workspace.read("typed"), typed, "{context}");
        assert_eq!(workspace.path("escaped").exists(), guard == Guard::None, "{context}");
    }
}

macro_rules! table {
    ($($name:ident: $guard:ident,)*) => {$(
        #[test]
        fn $name() {
            check(Guard::$guard);
        }
    )*};
}

table! {
    with_no_guard_every_entry_point_works: None,
    a_required_sandbox_holds_at_every_entry_point: SandboxRequired,
    a_blocked_app_holds_at_every_entry_point: BlockedApp,
    a_denied_tool_holds_at_every_entry_point: DeniedTool,
    approval_holds_at_every_entry_point: Approval,
    a_dry_run_holds_at_every_entry_point: DryRun,
    a_pause_holds_at_every_entry_point: Pause,
    a_secret_holds_at_every_entry_point: Secrets,
}
