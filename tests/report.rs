//! The files of `run --report`. web/tests/ has what a browser shows of a report.

use crate::harness::{Workspace, require};

#[test]
fn a_failing_command_leaves_its_output_and_each_window_as_it_was() {
    require("xterm", "xterm");
    let workspace = Workspace::new();
    let script = r#"
        show() {
            xterm -T "$1" -fa 'DejaVu Sans Mono' -fs 12 -e "echo '$1'; read line" &
            "$0" wait --text "$1" --timeout-ms 120000 && "$0" key Return --timeout-ms 120000 &&
                wait && "$0" wait-for-window --gone
        } >/dev/null 2>&1
        show 'Disk is full'; show 'Giving up'; echo to output; echo to error >&2; exit 3"#;
    let out = workspace.run(&["run", "--report", "out", "--", "sh", "-c", script, env!("CARGO_BIN_EXE_diorama")]);
    assert_eq!((out.code, out.stdout.as_str(), out.stderr.as_str()), (Some(3), "to output\n", "to error\n"));
    for (file, words) in [("out/window-w1.png", "Disk is full"), ("out/window-w2.png", "Giving up")] {
        let found = workspace.run(&["find-text", words, "--path", file, "--timeout-ms", "120000", "--json"]).json();
        assert_eq!(found["matches"].as_array().unwrap().len(), 1, "{file}");
    }
    assert!(workspace.path("out/screen.png").exists());
    for text in ["out/output.log", "out/index.html"].map(|file| workspace.read(file)) {
        assert!(text.contains("to output\nto error\n") && text.contains("exit code 3"));
    }

    workspace.run(&["run", "--report", "unused", "true"]).success();
    assert!(!workspace.path("unused").exists());
}
