//! Wine's registry in `expect` and `files`, while Wine runs and after it has ended.

use serde_json::{Value, json};

use crate::harness::{Server, require};

/// Debian 12's `wine` starts the 32-bit `reg`, which writes to the other view.
const LOADER_64: &str = "/usr/lib/wine/wine64";
const VALUES: &str = r#"Windows Registry Editor Version 5.00

[HKEY_LOCAL_MACHINE\Software\Acme]
@="the default"
"Dir"="C:\\Apps\\Acme"
"Count"=dword:0000002a
"Big"=hex(b):00,00,00,00,01,00,00,00
"List"=hex(7):61,00,00,00,62,00,00,00,00,00
"C:\\a.dll"=hex:de,ad

[HKEY_LOCAL_MACHINE\Software\Wow6432Node\Old]
"Bits"="32"

[HKEY_LOCAL_MACHINE\System\CurrentControlSet\Control\Acme]
"Start"=dword:00000002

[HKEY_CLASSES_ROOT\.acme]
@="Acme.File"

[HKEY_CURRENT_USER\Software\Zoë 日本]
"Größe"="groß"
"#;

#[track_caller]
fn run(server: &Server, loader: &str, args: &[&str]) {
    let ended = server.call("launch", json!({"app": loader, "args": args, "wait_for": "exit"}));
    assert_eq!(ended["app"]["exit_code"], 0, "{ended}");
}

fn check_values(server: &Server) {
    let holding = [
        json!({"registry": r"hkey_local_machine\SOFTWARE\acme\", "value": "the default"}),
        json!({"registry": r"HKLM\Software\Acme\Dir", "contains": "Apps", "matches": "Acme$"}),
        json!({"registry": r"HKLM\Software\Acme\Count", "value": 42, "no_registry": r"HKLM\Software\Acme\Other"}),
        json!({"registry": r"HKLM\Software\Acme\Big", "value": "0x100000000"}),
        json!({"registry": r"HKLM\Software\Acme\List", "matches": "^b$"}),
        json!({"registry": r"HKLM\Software\Acme\C:\a.dll", "value": "DE AD"}),
        json!({"registry": r"HKLM\Software\Old\Bits", "no_registry": r"HKLM64\Software\Old"}),
        json!({"registry": r"HKLM\System\CurrentControlSet\Control\Acme\Start", "value": 2}),
        json!({"registry": r"HKCR\.acme\(Default)", "value": "Acme.File"}),
        json!({"registry": r"HKCU\Software\ZOË 日本\größe", "value": "groß"}),
    ];
    for mut check in holding {
        check["timeout_ms"] = 0.into();
        server.call("expect", check);
    }
    server.fail_expect(
        json!({"registry": r"HKLM\Software\Acme\Count", "value": 43}),
        "failed",
        r#"is "42" (REG_DWORD)"#,
    );
    server.fail_expect(json!({"registry": r"HKLM\Software\Acme\Dir", "value": r"D:\x"}), "failed", r#"to hold "D:\x""#);
    server.fail_expect(json!({"registry": r"HKLM\Software\Acme\Folder"}), "failed", "Count, Dir, List");
    server.fail_expect(json!({"no_registry": r"HKLM\Software\Old"}), "failed", r"Wow6432Node\Old is a key");
    server.fail_expect(json!({"no_registry": r"HKLM\Software/Acme"}), "failed", "is a key");
    server.fail_expect(json!({"no_registry": r"HKLM\Software\Ac*"}), "invalid_argument", "wildcards");
    server.fail_expect(json!({"no_registry": r"Software\Acme"}), "invalid_argument", "not a registry path");
}

/// Each changed file and key, with the names of its values.
fn lines(listed: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let line = |entry: &Value| {
        let name = text(entry.get("path").unwrap_or(&entry["key"])).replace(".wine/drive_c/", "");
        let values = entry["values"].as_array().into_iter().flatten().map(|value| format!(" {}", text(&value["name"])));
        format!("{} {name}{}", text(&entry["change"]), values.collect::<String>())
    };
    ["changes", "registry"].iter().flat_map(|list| listed[list].as_array().unwrap()).map(line).collect()
}

#[test]
fn the_registry_is_read_from_a_running_wine_in_a_sandbox_and_from_its_files() {
    require("wine", "wine");
    let server = Server::start();
    let wide: Vec<u8> = "\u{feff}".encode_utf16().chain(VALUES.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    server.workspace.write("kept/values.reg", wide);
    server.call("display_open", json!({"sandbox": true, "home": "kept"}));
    server.fail_expect(json!({"no_registry": r"HKLM\Software\Acme"}), "unavailable", "no Wine prefix");

    // Notepad keeps Wine running, and so from saving. Booting Wine again would run RunOnce, and remove the value.
    server.call("launch", json!({"app": "wine", "args": ["notepad"]}));
    server.call("expect", json!({"registry": r"HKLM\Software\Microsoft", "window": "Notepad"}));
    server.call("files", json!({"mark": "before"}));
    run(&server, LOADER_64, &["reg", "import", "~/values.reg"]);
    let run_once = r"HKLM\Software\Microsoft\Windows\CurrentVersion\RunOnce";
    run(&server, LOADER_64, &["reg", "add", run_once, "/v", "Acme", "/d", "cmd /c exit"]);
    check_values(&server);
    let expected = [
        r"added HKCU\Software\Zoë 日本 Größe".to_owned(),
        r"added HKLM\Software\Acme  Big C:\a.dll Count Dir List".into(),
        format!("changed {run_once} Acme"),
        r"added HKLM\Software\Wow6432Node\Old Bits".into(),
        r"added HKLM\System\CurrentControlSet\Control\Acme Start".into(),
        r"added HKLM\Software\Classes\.acme ".into(),
    ];
    server.call("display_set", json!({"frozen": true}));
    let listed = server.call("files", json!({}));
    server.call("expect", json!({"registry": r"HKLM\Software\Acme\Count", "value": 42, "timeout_ms": 0}));
    server.call("display_set", json!({"frozen": false}));
    assert_eq!(lines(&listed), expected);
    assert!(listed["routine"].as_u64() > Some(1000) && listed["registry_routine"].as_u64() > Some(0), "{listed}");
    assert_eq!(
        lines(&server.call("files", json!({"since": "before", "registry": r"HKLM\Software\Old"}))),
        expected[3..4]
    );
    server.fail_saying("files", json!({"since": "never"}), "not_found", "before");
    server.call("display_close", json!({}));

    server.call("display_open", json!({"shell": "wayland", "home": "kept"}));
    check_values(&server);
    server.call("expect", json!({"registry": format!(r"{run_once}\Acme")}));
    assert_eq!(server.call("files", json!({"all": true})), json!({"changes": [], "registry": []}));
}

#[test]
fn what_an_installer_puts_among_wines_files_is_listed_and_compared_with_a_mark() {
    require("wine", "wine");
    let server = Server::start();
    let install = r"cd /d C:\windows
        copy syswow64\version.dll syswow64\acme.dll
        echo x > inf\acme.inf
        echo x > Fonts\acme.ttf
        echo x > temp\acme.tmp
        echo x >> win.ini
        del syswow64\winemine.exe
        mkdir C:\Acme\empty
        reg add HKCU\Software\Acme /v Old /d 1
        reg add HKCU\Software\Acme /v Version /d 1";
    let uninstall = r"del C:\windows\Fonts\acme.ttf
        reg delete HKCU\Software\Acme /v Old /f
        reg add HKCU\Software\Acme /v Version /d 2 /f";
    server.workspace.write("install.bat", install.replace('\n', "\r\n"));
    server.workspace.write("uninstall.bat", uninstall.replace('\n', "\r\n"));
    server.call("display_open", json!({}));
    run(&server, "wine", &["cmd", "/c", "install.bat"]);
    let listed = server.call("files", json!({"mark": "installed"}));
    let expected = [
        "added windows/Fonts/acme.ttf",
        "added windows/inf/acme.inf",
        "added windows/syswow64/acme.dll",
        "added windows/temp/acme.tmp",
        "changed windows/win.ini",
        "removed windows/syswow64/winemine.exe",
        r"added HKCU\Software\Acme Old Version",
    ];
    assert_eq!(lines(&listed), expected);
    assert_eq!(listed["empty_folders"], json!([".wine/drive_c/Acme/empty"]));
    let everything = server.call("files", json!({"all": true}));
    assert!(everything["more"].as_u64() > Some(1000) && everything["routine"].is_null(), "{everything}");

    run(&server, "wine", &["cmd", "/c", "uninstall.bat"]);
    let since = server.call("files", json!({"since": "installed", "path": r"C:\windows", "registry": "HKCU"}));
    assert_eq!(lines(&since), ["removed windows/Fonts/acme.ttf", r"changed HKCU\Software\Acme Version Old"]);
    let version = json!({"name": "Version", "change": "changed", "type": "REG_SZ", "value": "2", "was": "1"});
    assert_eq!(since["registry"][0]["values"][0], version);
}

#[test]
fn a_long_list_of_values_is_cut_and_counted() {
    let server = Server::start();
    let save = |name: &str, keys: &str| {
        server.workspace.write(&format!("kept/.wine/{name}"), format!("WINE REGISTRY Version 2\n{keys}"))
    };
    ["system.reg", "user.reg"].iter().for_each(|name| drop(save(name, "")));
    server.call("display_open", json!({"shell": "wayland", "home": "kept"}));
    let values: String = (0..200).map(|number| format!("\"{number}\"=\"{}\"\n", "x".repeat(5000))).collect();
    save("user.reg", &format!("[A]\n{values}[B]\n{values}[C]\n"));
    let listed = server.call("files", json!({}));
    let sizes: Vec<_> =
        listed["registry"].as_array().unwrap().iter().map(|key| key["values"].as_array().unwrap().len()).collect();
    assert_eq!((sizes, &listed["registry_more"]), (vec![200, 100], &json!(101)));
    assert!(listed.to_string().len() < 150_000);
    assert_eq!(server.call("files", json!({"registry": r"HKCU\B\7"}))["registry"][0]["values"][0]["name"], "7");
    let unknown = server.call("files", json!({"registry": r"HKCU\D"}));
    assert!(unknown["warning"].as_str().unwrap().contains("No key or value"), "{unknown}");

    server.workspace.write("kept/.wine/user.reg", "damaged");
    server.fail_expect(json!({"no_registry": r"HKCU\A"}), "unavailable", "not in Wine's format");
    assert!(server.call("files", json!({}))["warning"].as_str().unwrap().contains("not in Wine's format"));
}
