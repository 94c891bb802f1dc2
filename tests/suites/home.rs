//! `home_from`.

use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::harness::Server;

#[test]
fn a_home_starts_as_a_copy_and_the_folder_stays_as_it_was() {
    let server = Server::start();
    let workspace = &server.workspace;
    let settings = workspace.write("seed/.config/app/settings", "old\n");
    std::fs::set_permissions(&settings, PermissionsExt::from_mode(0o444)).unwrap();
    workspace.script("seed/bin/tool", "echo tool");
    workspace.write("shared/data", "shared\n");
    symlink(&settings, workspace.path("seed/absolute")).unwrap();
    symlink("../seed/.config/app/new", workspace.path("seed/round-about")).unwrap();
    symlink(".config/app", workspace.path("seed/relative")).unwrap();
    symlink("../shared", workspace.path("seed/outside")).unwrap();
    symlink("outside/../seed/.config/app/settings", workspace.path("seed/chained")).unwrap();
    nix::unistd::mkfifo(&workspace.path("seed/pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();

    for (sandbox, outside) in [(false, "shared\n"), (true, "")] {
        let display = server.call("display_open", json!({"home_from": "seed", "shell": "wayland", "sandbox": sandbox}));
        let script =
            "cd; bin/tool; echo a >> absolute; printf b >> relative/settings; echo >> chained; echo c > round-about
            cat .config/app/settings .config/app/new; test ! -e outside/data || cat outside/data";
        assert_eq!(server.shell(&display, script).trim(), format!("tool\nold\na\nb\nc\n{outside}").trim());
        let changes = server.call("files", json!({"id": display["id"]})).to_string();
        assert!(changes.contains("app/settings") && !changes.contains("bin/tool"), "{changes}");
    }
    assert_eq!(workspace.read("seed/.config/app/settings"), "old\n");
    assert!(!workspace.path("seed/.config/app/new").exists());

    for wrong in [json!({"home_from": "none"}), json!({"home_from": "seed", "home": "kept"})] {
        server.fail("display_open", wrong, "invalid_argument");
    }
    let run = workspace.run(&["run", "--shell", "wayland", "--home-from", "seed", "--", "sh", "-c", "cat ~/absolute"]);
    assert_eq!(run.success(), "old\n");
}
