//! `expect` on files: globs, absence, text and Windows paths.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::harness::{Server, TIMEOUT_MS};

/// A display whose home, `kept`, has these files.
fn open_with(server: &Server, files: &[(&str, &[u8])]) {
    files.iter().for_each(|(name, content)| drop(server.workspace.write(&format!("kept/{name}"), content)));
    server.call("display_open", json!({"shell": "wayland", "home": "kept"}));
}

#[test]
fn a_glob_applies_where_no_file_has_that_very_name() {
    let server = Server::start();
    let files: [(_, &[u8]); 4] =
        [("logs/a.log", b"first"), ("logs/old/.b.log", b"second"), ("r[1].txt", b"named"), ("r1.txt", b"matched")];
    open_with(&server, &files);
    server.workspace.write("out/c.csv", "x");
    for file in ["~/logs/*.log", "~/**/?b.{log,tmp}", "~/l[a-z]gs", "out/*.csv", "**/c.csv"] {
        server.call("expect", json!({"file": file}));
        server.fail_expect(json!({"no_file": file}), "failed", "there");
    }
    for file in ["~/logs/*.LOG", "~/missing/a.log", "~/logs/a.log/below", "out/*.txt", "missing/*"] {
        server.call("expect", json!({"no_file": file}));
        server.fail_expect(json!({"file": file}), "failed", "Expected the file");
    }
    server.call("expect", json!({"file": "~/logs/**", "contains": "second"}));
    server.fail_expect(json!({"file": "~/r[1].txt", "contains": "matched"}), "failed", "named");
    server.fail_expect(json!({"file": "~/logs/*.txt"}), "failed", "logs holds a.log, old");
    server.fail_expect(json!({"no_file": "~/logs"}), "failed", "holds a.log, old");
    server.fail_expect(json!({"no_file": "~/**/*.log"}), "failed", "logs/a.log, logs/old/.b.log");

    let waiting = server.begin("expect", json!({"no_file": "~/logs/*.log", "timeout_ms": TIMEOUT_MS}));
    std::fs::remove_file(server.workspace.path("kept/logs/a.log")).unwrap();
    assert!(!server.finish(waiting).is_error);
    std::fs::remove_dir_all(server.workspace.path("kept")).unwrap();
    server.fail_expect(json!({"no_file": "~/logs"}), "unavailable", "cannot be read");
}

#[test]
fn a_text_is_matched_by_line_and_an_unread_encoding_is_named() {
    let server = Server::start();
    let wide = b"\xff\xfeZ\0o\0\xeb\0";
    open_with(
        &server,
        &[("a.ini", b"[a]\r\nsize=12\r\n"), ("ansi", b"to Zo\xeb."), ("bom", wide), ("raw", &wide[2..6])],
    );
    server.call("expect", json!({"file": "~/a.ini", "matches": r"^size=\d+$"}));
    server.fail_expect(json!({"file": "~/a.ini", "matches": "^size=1$"}), "failed", "size=12");
    server.fail_expect(json!({"file": "~/a.ini", "matches": "("}), "invalid_argument", "not a regex");
    server.call("expect", json!({"file": "~/bom", "contains": "Zoë"}));
    server.call("expect", json!({"file": "~/ansi", "contains": "to Zo"}));
    for (file, text) in [("~/ansi", "Zoë"), ("~/raw", "Zo")] {
        server.fail_expect(json!({"file": file, "contains": text}), "failed", "in an encoding that is not read");
    }
}

#[test]
fn a_compressed_document_is_named_as_the_cause() {
    let server = Server::start();
    open_with(&server, &[("a.gnumeric", b"\x1f\x8b\x08\0\xb3\xc9"), ("a.odt", b"PK\x03\x04\x14\0mimetype")]);
    for (file, cause) in [("~/a.gnumeric", "is a gzip file"), ("~/a.odt", "is a ZIP file")] {
        server.fail_expect(json!({"file": file, "contains": "Ada"}), "failed", cause);
    }
    server.call("expect", json!({"file": "~/a.odt", "contains": "mimetype"}));
}

#[test]
fn a_windows_file_is_found_however_it_is_written_or_the_form_is_refused() {
    let server = Server::start();
    open_with(&server, &[("Link.lnk", b"")]);
    server.fail_expect(json!({"no_file": r"C:\Acme"}), "unavailable", "no Wine prefix");
    let workspace = &server.workspace;
    workspace.write("kept/.wine/drive_c/Program Files/Äcme/App.exe", "");
    workspace.write("kept/.wine/drive_c/users/ada/marker", "");
    symlink(workspace.path("kept").canonicalize().unwrap(), workspace.path("kept/.wine/drive_c/users/ada/Desktop"))
        .unwrap();
    let spellings = [
        r"C:\Program Files\Äcme\App.exe",
        r"c:/PROGRAM FILES/äcme/app.EXE",
        r"C:\\Program Files\\Äcme\\",
        r"C:\Program Files\Äcme.\*.*",
        r"~/.wine/Drive_C\program files\ÄCME",
        "~/**/APP.exe",
        "kept/.wine/drive_c/program files",
        r"C:\users\*\desktop\link.lnk",
        r"C:\users\**\*.lnk",
        r"C:\**\link*",
    ];
    for file in spellings {
        server.call("expect", json!({"file": file}));
        server.fail_expect(json!({"no_file": file}), "failed", "there");
    }
    // The home, which Desktop leads to, holds the prefix.
    workspace.write("kept/.wine/system.reg", "");
    for file in [r"C:\Program Files\Other\App.exe", r"C:\users\**\App.exe", r"C:\**\*.reg", "~/**/other"] {
        server.call("expect", json!({"no_file": file}));
    }
    symlink(workspace.path("."), workspace.path("kept/.wine/drive_c/users/ada/Music")).unwrap();
    server.fail_expect(json!({"no_file": r"C:\**\other"}), "denied", "Music is a link");
    let unclear =
        [r"D:\Äcme", r"%ProgramFiles%\Äcme", r"C:\users\%USERNAME%", r"C:\PROGRA~1", r"Program Files\Äcme", "C:\temp"];
    for file in unclear.into_iter().chain(["$HOME/Link.lnk", "C:Äcme", r"\\server\share"]) {
        server.fail_expect(json!({"no_file": file}), "invalid_argument", "Cannot tell");
    }
    server.fail_expect(json!({"no_file": ".wine/drive_c/Program Files"}), "unavailable", "no Wine prefix");
}

#[test]
fn absence_is_unknown_where_a_sandbox_does_not_see_the_host() {
    let server = Server::start();
    server.workspace.write("shared/other", "");
    server.call("display_open", json!({"shell": "wayland", "sandbox": true, "share": ["shared"]}));
    server.call("launch", json!({"app": "touch", "args": ["/tmp/acme.lock"], "wait_for": "exit"}));
    for file in ["/tmp/acme.lock", "/tmp/acme*.lock", "unshared/acme.lock"] {
        server.fail_expect(json!({"no_file": file}), "unavailable", "the sandbox does not see it");
    }
    for file in ["~/acme.lock", "shared/missing/acme.lock", "shared/*.lock", "/bin/acme.lock"] {
        server.call("expect", json!({"no_file": file}));
    }
}

#[test]
fn no_search_leaves_the_home_or_the_profiles_folders() {
    let server = Server::under("paths = [\"../../../../kept\", \"../../../../open\"]");
    let workspace = &server.workspace;
    open_with(&server, &[("own.txt", b"own")]);
    workspace.write("closed/secret.txt", "secret");
    workspace.write("open/own.txt", "own");
    for folder in ["kept", "open"] {
        symlink("../closed", workspace.path(&format!("{folder}/folder"))).unwrap();
        symlink(workspace.path("closed/secret.txt"), workspace.path(&format!("{folder}/link.txt"))).unwrap();
    }
    for root in ["~", "open"] {
        let path = |rest: &str| format!("{root}/{rest}");
        server.call("expect", json!({"file": path("*.txt"), "contains": "own"}));
        server.fail_expect(json!({"file": path("**/*.txt"), "matches": "secret"}), "failed", r#"own.txt holds "own""#);
        server.fail_expect(json!({"file": path("*/secret.txt")}), "failed", "not followed");
        server.fail_expect(json!({"no_file": path("*/anything")}), "denied", "not followed");
        server.fail_expect(json!({"no_file": path("folder/anything")}), "denied", "");
        server.fail_expect(json!({"file": path("link.txt"), "matches": "secret"}), "denied", "");
        server.fail_expect(json!({"file": path("{..,x}/closed/*")}), "invalid_argument", "cannot lead out");
    }
    for file in ["closed/*", "*/secret.txt", "closed/missing"] {
        server.fail_expect(json!({"no_file": file}), "denied", "outside the folders");
    }
    server.call("display_close", json!({}));
    server.call("display_open", json!({"shell": "wayland", "env": {"WINEPREFIX": workspace.path("closed")}}));
    server.fail_expect(json!({"no_registry": r"HKCU\Software"}), "denied", "outside the folders");
}

#[test]
fn what_tells_names_or_contents_needs_the_files_tool() {
    let server = Server::under("deny_tools = [\"files\"]");
    open_with(&server, &[("folder/private[1].txt", b"private")]);
    server.call("expect", json!({"file": "~/folder/private[1].txt"}));
    let missing = server.fail("expect", json!({"file": "~/folder/other", "timeout_ms": 0}), "failed");
    assert!(!missing.to_string().contains("private"), "{missing}");
    let checks = [
        json!({"file": "~/folder/*"}),
        json!({"file": "~/folder/private[1].txt", "matches": "p"}),
        json!({"no_file": "~/folder"}),
        json!({"registry": r"HKCU\Software"}),
        json!({"no_registry": r"HKCU\Software"}),
    ];
    for check in checks {
        server.fail_expect(check, "denied", "does not allow files");
    }
}

#[test]
fn an_empty_contains_holds_with_a_warning() {
    let server = Server::start();
    open_with(&server, &[("a.txt", b"text")]);
    let warning = |text| server.call("expect", json!({"file": "~/a.txt", "contains": text}))["warning"].take();
    assert_eq!([warning(""), warning("text")], [json!("`contains` is empty, so any text satisfies it."), json!(null)]);

    server
        .workspace
        .write("a.yaml", "display: {shell: wayland}\nsteps:\n- expect: {file: a.yaml, contains: '${TEXT}'}");
    let printed = server.workspace.run(&["test", "a.yaml", "--var", "TEXT="]).success().to_owned();
    assert!(printed.contains("a.yaml:3: `contains` is empty"), "{printed}");
}
