//! The links named `Xvfb` and `xvfb-run`, under the programs that people start Xvfb with.

use std::process::Command;

use crate::harness::{Output, PYTHON, Workspace, require};

/// Runs a shell script with the links first on `PATH`, and with display numbers of its own.
fn with_links(script: &str) -> Output {
    let workspace = Workspace::new();
    for folder in ["links", "tmp"] {
        std::fs::create_dir(workspace.path(folder)).unwrap();
    }
    for name in ["Xvfb", "xvfb-run", "diorama"] {
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_diorama"), workspace.path("links").join(name)).unwrap();
    }
    let mut shell = Command::new("/usr/bin/env");
    shell.args(["sh", "-c", script]).current_dir(workspace.root());
    shell.env("PATH", format!("{}:/usr/bin:/bin", workspace.path("links").display()));
    shell.env("HOME", workspace.path("home")).env("DIORAMA_CONTROL_DIR", workspace.path("control"));
    let binary = env!("CARGO_BIN_EXE_diorama");
    let options = ["--bind", "tmp", "/tmp", "--unshare-net", "--bind", binary, binary];
    Output::of(&mut workspace.contained(&options, &shell))
}

/// Prints the display's size as an X client sees it, provided that Diorama can operate that display.
const SIZE: &str = r#"diorama windows > /dev/null && xdpyinfo | grep -o "[0-9x]* pixels (""#;

#[test]
fn debians_xvfb_run_starts_us_again_and_again_on_one_number() {
    require("/usr/bin/xvfb-run", "xvfb");
    let out = with_links(&format!(
        r#"for size in 640x480 800x600 320x200; do
            /usr/bin/xvfb-run -s "-screen 0 ${{size}}x24" sh -c '{SIZE} && ! XAUTHORITY=/dev/null xdpyinfo' || exit
        done
        /usr/bin/xvfb-run -s -nonsense true; echo $?"#
    ));
    assert_eq!(out.success(), "640x480 pixels (\n800x600 pixels (\n320x200 pixels (\n1\n");
}

#[test]
fn pyvirtualdisplay_and_xvfbwrapper_work_unchanged() {
    let program = r#"
import os, subprocess, sys, pyvirtualdisplay, xvfbwrapper
for display in (
    pyvirtualdisplay.Display(size=(640, 480)),
    pyvirtualdisplay.Display(size=(800, 600), color_depth=16, use_xauth=True),
    xvfbwrapper.Xvfb(width=320, height=200),
):
    with display:
        # This xvfbwrapper waits a tenth of a second, and not for the server to be ready.
        if isinstance(display, xvfbwrapper.Xvfb):
            subprocess.run(["timeout", "100", "sh", "-c", "until diorama windows; do :; done"], capture_output=True)
        subprocess.run(sys.argv[1], shell=True, check=True)
"#;
    let out = with_links(&format!("{PYTHON} -c '{program}' '{SIZE}'"));
    assert_eq!(out.success(), "640x480 pixels (\n800x600 pixels (\n320x200 pixels (\n");
}

#[test]
fn the_xvfb_run_link_has_that_scripts_defaults_and_exit_status() {
    let out = with_links(&format!(
        r#"xvfb-run --server-a=-noreset sh -c 'echo $DISPLAY; {SIZE}; xvfb-run true; echo in use $?; exit 7'; echo $?
        xvfb-run; echo no command $?; xvfb-run -q true; echo flag $?; xvfb-run -s -q true; echo server flag $?"#
    ));
    assert_eq!(out.success(), ":99\n1280x1024 pixels (\nin use 1\n7\nno command 2\nflag 1\nserver flag 1\n");
}
