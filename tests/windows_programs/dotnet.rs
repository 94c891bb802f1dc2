//! WinForms programs on .NET 8.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::harness::Server;
use crate::{compile, states_of, tool};

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The folder of the one version that is installed in `folder`.
fn versioned(folder: &str) -> PathBuf {
    entries(&tool(folder)).next().unwrap()
}

/// Builds `NAME.dll`. The C# compiler is a .NET 8 program too, and runs in a prefix from the template.
fn build_form(server: &Server, name: &str) {
    let packs = ["NETCore", "WindowsDesktop"].map(|name| versioned(&format!("dotnet/packs/Microsoft.{name}.App.Ref")));
    let files = packs.iter().flat_map(|pack| entries(&pack.join("ref/net8.0")));
    let assemblies = files.filter(|file| file.extension().is_some_and(|extension| extension == "dll"));
    let references: String = assemblies.map(|file| format!("-reference:\"Z:{}\"\n", file.display())).collect();
    server.workspace.write("references.rsp", references);
    let framework = json!({"name": "Microsoft.WindowsDesktop.App", "version": "8.0.0"});
    let options = json!({"runtimeOptions": {"framework": framework}});
    server.workspace.write(&format!("{name}.runtimeconfig.json"), options.to_string());

    let (dotnet, compiler) = (tool("dotnet/dotnet.exe"), versioned("dotnet/sdk").join("Roslyn/bincore/csc.dll"));
    let compiler = format!("Z:{}", compiler.display());
    let output = format!("-out:{name}.dll");
    let command = [dotnet.to_str().unwrap(), &compiler, "-target:winexe", &output, "@references.rsp"];
    compile(server, &format!("{name}.cs"), &command);
}

/// A script starts it, so Wine makes the prefix itself, and must ask nothing.
#[test]
fn a_winforms_program_is_clicked_and_typed_into() {
    let server = Server::start();
    build_form(&server, "order");
    let args = json!(["-c", r#"wine "$0" order.dll"#, tool("dotnet/dotnet.exe")]);
    server.call("display_open", json!({"app": "sh", "args": args}));
    server.call("wait_for_window", json!({"pattern": "New order"}));

    server.call("click", json!({"text": "Gift wrap"}));
    server.call("click", json!({"role": "textbox"}));
    server.call("type", json!({"text": "Zoë & Łukasz, 12 €"}));
    server.call("click", json!({"text": "Send order"}));
    server.call("expect", json!({"exit_code": 0}));
    assert_eq!(server.workspace.read("order.txt"), "customer=Zoë & Łukasz, 12 €; wrap=True; runtime=8");
}

#[test]
fn winforms_controls_have_their_true_roles_and_states_and_are_set() {
    let server = Server::start();
    build_form(&server, "settings");
    server.call("display_open", json!({"app": "wine", "args": [tool("dotnet/dotnet.exe"), "settings.dll"]}));
    let states = |role: &str, name: &str| states_of(&server, role, name);
    let set = |role: &str, name: &str, value: &str| {
        server.call("ui_action", json!({"role": role, "name": name, "value": value}))["node"].take()
    };

    assert_eq!(states("checkbox", "Send statistics"), ["checked"]);
    assert_eq!(states("checkbox", "All folders"), ["mixed"]);
    assert_eq!(states("radio", "Everyone"), ["checked"]);
    assert_eq!(states("item", "Core"), ["checked"]);
    assert_eq!(states("item", "R&D"), [""; 0]);
    assert_eq!(states("item", "Samples"), ["mixed"]);

    assert_eq!(states("button", "Bold"), ["checked"]);
    server.call("expect", json!({"role": "button", "name": "Undo", "state": "disabled"}));

    let serial = set("textbox", "Serial", "A-1");
    assert_eq!(serial["control_id"], "serialBox");
    assert_eq!(serial["description"], "On the back of the box");
    server.call("ui_action", json!({"label": "Channel", "value": "Beta"}));
    set("checkbox", "Option 17", "true");
    set("checkbox", "Send statistics", "false");
    set("radio", "Just me", "true");
    set("item", "Core", "false");
    set("item", "R&D", "true");
    assert_eq!(states("radio", "Everyone"), [""; 0]);

    server.call("click", json!({"role": "menu", "name": "View"}));
    server.call("expect", json!({"role": "menu_item", "name": "Import", "state": "disabled"}));
    server.call("click", json!({"role": "menu_item", "name": "Word wrap"}));
    server.call("click", json!({"control_id": "saveButton"}));
    server.call("expect", json!({"exit_code": 0}));
    let expected = "serial=A-1; channel=Beta; statistics=False; me=True; wrap=True; ticked=R&D,Samples,Option 17";
    assert_eq!(server.workspace.read("settings.txt"), expected);
}
