//! Windows installers under Wine, driven by their labels alone.

use std::process::Command;

use serde_json::json;

use crate::harness::{Output, Server, repository, require};

#[test]
fn a_wizard_and_a_package_install_files_and_registry_values() {
    let server = Server::start();
    let workspace = &server.workspace;
    workspace.build_wizard(&["WORK_MS=300"]);
    require("wixl", "wixl");
    let mut wixl = Command::new("wixl");
    wixl.current_dir(repository("")).args(["--arch", "x64", "tests/apps/package.wxs", "--output"]);
    Output::of(wixl.arg(workspace.path("package.msi"))).success();

    server.call("display_open", json!({"app": "wine", "args": ["setup.exe"], "home": "kept"}));
    server.complete_wizard();

    // The uninstaller copies itself, starts the copy and exits. The app must last as long as the copy does.
    let uninstall = "~/.wine/drive_c/Program Files/Demo App/uninstall.exe";
    server.call("launch", json!({"app": "wine", "args": [uninstall], "wait_for": "window"}));
    assert_eq!(server.call("apps", json!({"app": "a2"}))["apps"][0]["running"], true);
    server.call("click", json!({"text": "No"}));
    server.call("click", json!({"text": "Close"}));
    server.call("wait", json!({"exit": "a2"}));

    let package =
        server.call("launch", json!({"app": "wine", "args": ["msiexec", "/i", "package.msi"], "wait_for": "exit"}));
    assert_eq!(package["app"]["exit_code"], 0);

    // Beside what they wrote, nothing is listed: neither Wine's own changes, nor those of reading the registry.
    let listed = server.call("files", json!({}));
    let of_installers = |name: &str| name.contains("Demo ") || name.contains("Installer") || name.contains("Uninstall");
    let paths = listed["changes"].as_array().unwrap().iter().map(|change| change["path"].as_str().unwrap());
    let keys = listed["registry"].as_array().unwrap().iter().map(|change| change["key"].as_str().unwrap());
    let (names, others): (Vec<_>, Vec<_>) = paths.chain(keys).partition(|name| of_installers(name));
    // The uninstaller's copy of itself stays in Temp until the next boot.
    let is_leftover = |name: &&str| name.contains("/Temp/~nsu") || name.ends_with("Session Manager");
    assert!(others.iter().all(is_leftover) && others.iter().any(|name| name.ends_with(".exe")), "{others:?}");
    for part in ["Demo App/samples.txt", "Demo Package/readme.txt", r"HKCU\Software\Demo App", r"\Uninstall\{"] {
        assert!(names.iter().any(|name| name.contains(part)), "{part}: {names:?}");
    }
    server.call("display_close", json!({}));

    let licence = std::fs::read_to_string(repository("LICENSE")).unwrap();
    for file in ["Demo App/readme.txt", "Demo App/samples.txt", "Demo Package/readme.txt"] {
        assert_eq!(workspace.read(&format!("kept/.wine/drive_c/Program Files/{file}")), licence, "{file}");
    }
    assert!(!workspace.path("kept/.wine/drive_c/Program Files/Demo App/extras.txt").exists());
    let registry = workspace.read("kept/.wine/user.reg");
    assert!(registry.contains(r#""Edition"="standard""#) && registry.contains(r#""Edition"="packaged""#));
}
