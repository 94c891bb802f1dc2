//! The components and tasks of an Inno Setup wizard, whose rows it draws itself.

use serde_json::json;

use crate::harness::Server;
use crate::{compile, states_of, tool};

#[test]
fn components_and_tasks_have_their_true_states_and_are_ticked() {
    let server = Server::start();
    compile(&server, "components.iss", &[tool("inno/ISCC.exe").to_str().unwrap()]);
    server.call("display_open", json!({"app": "wine", "args": ["setup.exe"]}));
    let states = |name: &str| states_of(&server, "item", name);
    let set = |name: &str, value: bool| server.call("ui_action", json!({"role": "item", "name": name, "value": value}));

    assert_eq!(states("English"), ["checked"]);
    assert_eq!(states("German"), [""; 0]);
    let selected = server.call("ui_action", json!({"role": "item", "name": "German", "action": "select"}));
    assert_eq!(selected["node"]["states"], json!(["selected"]), "it is not ticked");
    assert_eq!(states("Help files"), ["mixed"]);
    assert_eq!(states("Program files"), ["disabled", "checked"]);
    server.call("expect", json!({"role": "item", "name": "R&D tools", "value": "3.0 MB"}));

    let chosen = server.call("ui_action", json!({"role": "combobox", "value": "Full installation"}));
    assert_eq!(chosen["node"]["control_id"], "FTypesCombo");
    assert_eq!(states("Help files"), ["checked"]);
    set("English", false);
    set("German", true);
    assert_eq!(states("Help files"), ["mixed"]);
    // It is scrolled away.
    set("Plugin 29", true);
    server.call("click", json!({"role": "button", "name": "Next"}));

    let desktop = set("Create a desktop shortcut", true);
    assert_eq!(desktop["node"]["name"], "Create a desktop shortcut");
    assert_eq!(states("For everyone"), ["checked"]);
    set("For me & my guests", true);
    assert_eq!(states("For everyone"), [""; 0]);
    server.call("expect", json!({"role": "item", "name": "Icons & links:"}));
    server.call("click", json!({"role": "button", "name": "Next"}));
    server.call("expect", json!({"exit_code": 0}));
    assert_eq!(server.workspace.read("receipt.txt"), r"components=core,help,help\de,tools,plugin29; tasks=desktop,me");
}
