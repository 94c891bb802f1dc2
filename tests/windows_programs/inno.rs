//! An Inno Setup wizard, recorded and replayed.

use serde_json::json;

use crate::harness::Server;
use crate::{compile, tool};

const INSTALLED: &str = "~/.wine/drive_c/Field Notes";

#[test]
fn a_wizard_is_driven_by_its_labels_exported_and_replayed() {
    let server = Server::start();
    let workspace = &server.workspace;
    workspace.write("license.txt", "Use this program as you like.");
    workspace.write("notes.txt", "The first note");
    compile(&server, "wizard.iss", &[tool("inno/ISCC.exe").to_str().unwrap()]);
    let click = |labels: &[&str]| labels.iter().for_each(|label| drop(server.call("click", json!({"text": label}))));
    let expected = "owner=Zoë Example; tasks=samples; folder=C:\\Field Notes";

    server.call("display_open", json!({"app": "wine", "args": ["setup.exe"]}));
    click(&["I accept the agreement", "Next"]);
    server.call("expect", json!({"text": "Who will use"}));
    server.call("type", json!({"text": "Zoë Example"}));
    click(&["Next", "Add the sample notes", "Next", "Install", "Finish"]);
    server.call("expect", json!({"exit_code": 0}));
    for file in ["notes.txt", "samples/notes.txt"] {
        server.call("expect", json!({"file": format!("{INSTALLED}/{file}"), "contains": "The first note"}));
    }
    assert_eq!(workspace.read("receipt.txt"), expected);
    server.call("trace_export", json!({"path": "scenarios/install.yaml"}));
    server.call("display_close", json!({}));

    std::fs::remove_file(workspace.path("receipt.txt")).unwrap();
    let scenario = workspace.read("scenarios/install.yaml");
    let replay = workspace.run(&["test", "scenarios/install.yaml"]);
    assert_eq!(replay.code, Some(0), "{replay:?}\n{scenario}");
    assert!(scenario.contains("samples/notes.txt"), "{scenario}");
    assert_eq!(workspace.read("receipt.txt"), expected);
}
