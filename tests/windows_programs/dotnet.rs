//! A WinForms program on .NET 8.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::harness::Server;
use crate::{compile, tool};

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The folder of the one version that is installed in `folder`.
fn versioned(folder: &str) -> PathBuf {
    entries(&tool(folder)).next().unwrap()
}

/// Builds `order.dll`. The C# compiler is a .NET 8 program too, and runs in a prefix from the template.
fn build_form(server: &Server) {
    let packs = ["NETCore", "WindowsDesktop"].map(|name| versioned(&format!("dotnet/packs/Microsoft.{name}.App.Ref")));
    let files = packs.iter().flat_map(|pack| entries(&pack.join("ref/net8.0")));
    let assemblies = files.filter(|file| file.extension().is_some_and(|extension| extension == "dll"));
    let references: String = assemblies.map(|file| format!("-reference:\"Z:{}\"\n", file.display())).collect();
    server.workspace.write("references.rsp", references);
    let framework = json!({"name": "Microsoft.WindowsDesktop.App", "version": "8.0.0"});
    server.workspace.write("order.runtimeconfig.json", json!({"runtimeOptions": {"framework": framework}}).to_string());

    let (dotnet, compiler) = (tool("dotnet/dotnet.exe"), versioned("dotnet/sdk").join("Roslyn/bincore/csc.dll"));
    let compiler = format!("Z:{}", compiler.display());
    let command = [dotnet.to_str().unwrap(), &compiler, "-target:winexe", "-out:order.dll", "@references.rsp"];
    compile(server, "order.cs", &command);
}

/// A script starts it, so Wine makes the prefix itself, and must ask nothing.
#[test]
fn a_winforms_program_is_clicked_and_typed_into() {
    let server = Server::start();
    build_form(&server);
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
