//! `diorama prepare-wine`, and which templates serve after a reboot.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use nix::unistd::{Uid, User};

use super::doctor::run_without_installed_wine;
use crate::harness::{Output, Workspace, require};

/// Makes a prefix if there is none, and counts that. Then prints the number of the prefix that it runs in.
const COUNTING_WINE: &str = r#"
if ! [ -d "$HOME/.wine" ]; then
    echo >> "${0%/*}/made"
    mkdir "$HOME/.wine"
    wc -l < "${0%/*}/made" > "$HOME/.wine/number"
    echo WINE REGISTRY > "$HOME/.wine/system.reg"
fi
cat "$HOME/.wine/number""#;

/// A machine with a `/var/tmp` and a boot id of its own.
struct Machine(Workspace);

impl Machine {
    fn new() -> Self {
        require("bwrap", "bubblewrap");
        let machine = Self(Workspace::new());
        fs::create_dir(machine.0.path("var-tmp")).unwrap();
        machine.boot("first");
        machine
    }

    fn with_wine(script: &str) -> Self {
        let machine = Self::new();
        machine.0.script("bin/wine", script);
        machine.0.write("lib/wine/x86_64-windows/ntdll.dll", "1");
        machine
    }

    fn boot(&self, id: &str) {
        self.0.write("boot_id", id);
    }

    fn command(&self, args: &[&str]) -> Command {
        let [disk, boot_id] = ["var-tmp", "boot_id"].map(|name| self.0.path(name).to_str().unwrap().to_owned());
        let mounts = ["--bind", &disk, "/var/tmp", "--ro-bind", &boot_id, "/proc/sys/kernel/random/boot_id"];
        let mut command = self.0.contained(&mounts, &self.0.command(args));
        command.env("PATH", format!("{}:{}", self.0.path("bin").display(), std::env::var("PATH").unwrap()));
        command
    }

    /// The template's folder, as seen from outside.
    fn prepare(&self) -> PathBuf {
        let out = Output::of(&mut self.command(&["prepare-wine"]));
        self.0.path("var-tmp").join(out.success().trim_end().strip_prefix("/var/tmp/").unwrap())
    }

    fn wine(&self, args: &[&str]) -> Command {
        self.command(&[&["run", "--home", "temp", "--shell", "wayland", "--", "wine"], args].concat())
    }

    fn prefix_number(&self) -> String {
        Output::of(&mut self.wine(&[])).success().trim().to_owned()
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = self.0.path(&format!("var-tmp/diorama-{}/{folder}", Uid::effective())).read_dir().unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }
}

#[test]
fn a_prepared_template_gives_wine_its_prefix_after_a_reboot() {
    require("wine", "wine");
    let machine = Machine::new();
    let template = machine.prepare();
    assert_eq!(machine.names_in(""), ["wine"], "nothing else is left for an image to hold");
    fs::write(template.join("drive_c/mark.txt"), "from the template").unwrap();

    machine.boot("second");
    let out = Output::of(&mut machine.wine(&["cmd", "/c", "type", r"C:\mark.txt"]));
    assert_eq!(out.success().trim(), "from the template");
}

#[test]
fn a_prepared_template_is_made_once_and_serves_until_wine_changes() {
    let machine = Machine::with_wine(COUNTING_WINE);
    assert_eq!(machine.prefix_number(), "1");
    machine.boot("second");
    assert_eq!(machine.prefix_number(), "2", "a template that a launch has made serves for one boot");
    let template = machine.prepare();

    // Each container of an image has its own inode numbers, and may or may not set USER.
    machine.boot("third");
    let copy = "cp --archive lib copy && rm -r lib && mv copy lib";
    Output::of(Command::new("sh").args(["-c", copy]).current_dir(machine.0.root())).success();
    let account = User::from_uid(Uid::current()).unwrap().unwrap().name;
    assert_eq!(Output::of(machine.wine(&[]).env("USER", account)).success().trim(), "2");
    assert_eq!(Output::of(machine.wine(&[]).env("USER", "another")).success().trim(), "3");
    assert_eq!((machine.prepare(), machine.prefix_number()), (template.clone(), "2".to_owned()));

    machine.0.write("lib/wine/x86_64-windows/ntdll.dll", "upgraded");
    assert_eq!(machine.prefix_number(), "4");
    let upgraded = machine.prepare();
    assert!(upgraded.exists() && !template.exists());

    fs::remove_dir_all(&upgraded).unwrap();
    assert_eq!(machine.prefix_number(), "5");
    machine.boot("fourth");
    assert_eq!(machine.prefix_number(), "6", "the template that replaced a deleted one was never flushed");
}

#[test]
fn preparing_says_why_there_is_no_template() {
    let failure = |out: Output| {
        assert!(out.code == Some(1) && out.stdout.is_empty(), "{out:?}");
        out.stderr
    };
    let machine = Machine::with_wine("echo 'wine: no such loader' >&2; exit 1");
    let broken = failure(Output::of(&mut machine.command(&["prepare-wine"])));
    assert!(broken.contains("wine: no such loader"), "{broken}");
    assert!(machine.names_in("") == ["wine"] && machine.names_in("wine").is_empty());

    fs::remove_dir_all(machine.0.path("lib")).unwrap();
    let unknown = failure(Output::of(&mut machine.command(&["prepare-wine"])));
    assert!(unknown.contains("can have no template"), "{unknown}");

    let missing = failure(run_without_installed_wine(&Workspace::new(), &["prepare-wine"]));
    assert!(missing.contains("Wine is not installed"), "{missing}");
}
