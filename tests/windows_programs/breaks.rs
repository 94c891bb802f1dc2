//! Each test breaks an example in one way. Its scenario has to fail at the right step, and name the cause.
//!
//! The slow ones run only when asked for:
//!
//! ```sh
//! DIORAMA_WINDOWS_TOOLS=$(scripts/fetch-windows-tools) cargo test --test windows_programs breaks -- --include-ignored
//! ```

use crate::examples::Example::{self, Editor, Inno, Msi};

/// A source file, a text in it, and what replaces that.
type Edit<'a> = (&'a str, &'a str, &'a str);

/// The step that must fail is where the scenario first has the text `step`. That may span two steps, since a crash is
/// noticed either during the click that causes it or in the wait that follows.
#[track_caller]
fn check(example: Example, (file, old, new): Edit, step: &str, causes: &[&str]) {
    let workspace = example.copy();
    let source = workspace.read(file);
    assert_eq!(source.matches(old).count(), 1, "{old} in {file}");
    workspace.write(file, source.replace(old, new));

    let scenario = workspace.read(example.scenario());
    let first = scenario[..=scenario.find(step).unwrap()].lines().count();
    // What an app has stored is final by the time of these steps, so they need not wait out their 30 s.
    let at_once = |text: &str| match text.strip_suffix('}') {
        Some(start) if text.contains("file: ") || text.contains("registry: ") => format!("{start}, timeout_ms: 0}}\n"),
        _ => format!("{text}\n"),
    };
    workspace.write(example.scenario(), scenario.lines().map(at_once).collect::<String>());

    let out = example.run(&workspace);
    let failure_at = |line| Some(out.stdout.split_once(&format!("{}:{line}: ", example.scenario()))?.1);
    let failure = (first..first + step.lines().count()).find_map(failure_at);
    assert!(out.code == Some(1) && failure.is_some(), "line {first} should fail: {out:?}");
    println!("{}", out.stdout);
    for cause in causes {
        assert!(failure.unwrap().contains(cause), "{cause}: {out:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_component_lacks_its_file() {
    let edit = ("notes.iss", r#"Source: sample.txt; DestDir: "{app}\samples"; Components: samples"#, "");
    check(Inno, edit, r"samples\sample.txt", &["there is no such file", "Field Notes holds notes.exe, unins000.dat"]);
}

#[test]
#[ignore = "slow"]
fn a_value_goes_to_the_wrong_key() {
    let edit = (
        "notes.iss",
        r#"Field Notes"; ValueType: string; ValueName: Dir"#,
        r#"FieldNotes"; ValueType: string; ValueName: Dir"#,
    );
    check(Inno, edit, r"Field Notes\Dir", &[r"Wow6432Node\Field Notes has no Dir. It holds Version"]);
}

#[test]
#[ignore = "slow"]
fn setup_stops_at_an_error_box() {
    let run = "[Run]\nFilename: \"{app}\\register.exe\"\n\n[Icons]";
    check(Inno, ("notes.iss", "[Icons]", run), "name: Finish", &["Unable to execute file"]);
}

#[test]
#[ignore = "slow"]
fn the_upgrade_keeps_the_old_program() {
    check(Inno, ("notes.iss", "ignoreversion", "onlyifdoesntexist"), "This is version 2.0", &["This is version 1.0"]);
}

#[test]
#[ignore = "slow"]
fn the_uninstaller_leaves_a_file() {
    let edit = ("notes.iss", "Components: samples", "Components: samples; Flags: uninsneveruninstall");
    check(Inno, edit, r"no_file: 'C:\Apps\Field Notes'", &["Apps/Field Notes is there, and holds samples"]);
}

#[test]
fn a_value_has_the_wrong_number() {
    let edit = ("notes.wxs", r#"Type="integer" Value="10""#, r#"Type="integer" Value="16""#);
    check(Msi, edit, "Backups", &[r#"to hold "10""#, r#"is "16" (REG_DWORD)"#]);
}

#[test]
#[ignore = "slow"]
fn a_component_that_was_turned_off_is_installed() {
    let edit = ("dialogs/ControlEvent.idt", "NOT WITH_MANUAL", "0");
    check(Msi, edit, "manual.txt", &["Field Notes/manual.txt is there"]);
}

#[test]
fn the_installed_program_crashes_on_exit() {
    let edit = ("notes.c", "    return 0;", "    return *(volatile int *)0;");
    check(Msi, edit, "click: Quit\n  - expect: {exit_code: 0}", &["crashed", "page fault"]);
}

#[test]
#[ignore = "slow"]
fn the_uninstaller_leaves_a_key() {
    // Windows Installer never removes a component that has no GUID.
    let edit = ("notes.wxs", "5D8E20F7-B6A1-4C39-A054-71E9C3F8B6D2", "");
    check(Msi, edit, "no_registry", &[r"HKLM\Software\Field Notes is a key", "Backups, Dir, Version"]);
}

#[test]
fn the_app_crashes_after_the_last_step() {
    let edit = ("editor.py", "    root.destroy()", "    root.destroy()\n    __import__('os').abort()");
    check(Editor, edit, "click: Quit", &["crashed", "SIGABRT"]);
}

#[test]
#[ignore = "slow"]
fn the_app_shows_an_error_box() {
    let error =
        "    return __import__('tkinter.messagebox').messagebox.showerror('Error', 'The disk is full')\n    Path(";
    check(Editor, ("editor.py", "    Path(", error), "Your note is stored", &["The disk is full"]);
}

#[test]
fn the_app_saves_in_the_wrong_encoding() {
    check(Editor, ("editor.py", "utf-8", "cp1252"), "note.txt", &["in an encoding that is not read"]);
}
