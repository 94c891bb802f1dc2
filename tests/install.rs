//! `diorama install`, in a throwaway home with mock clients.

use std::fs::{self, Permissions};
use std::ops::Deref;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::harness::{Output, Workspace};

const PROGRAM: &str = env!("CARGO_BIN_EXE_diorama");
const SKILL: &str = include_str!("../SKILL.md");
const SHARED_SKILL: &str = ".agents/skills/diorama/SKILL.md";
const CURSOR: &str = ".cursor/mcp.json";

/// A workspace that is the home itself, and has the only programs on `PATH`.
struct Home(Workspace);

impl Deref for Home {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.0
    }
}

impl Home {
    fn new() -> Self {
        Self(Workspace::new())
    }

    /// A client's command that adds a line to `calls` each time, and then runs `script`.
    fn mock(&self, name: &str, script: &str) {
        self.script(&format!("bin/{name}"), &format!("echo \"$*\" >> \"$HOME/calls\"\n{script}"));
    }

    fn attempt(&self, args: &[&str]) -> Output {
        Output::of(self.command(&["install"]).args(args).env("HOME", self.root()).env("PATH", self.path("bin")))
    }

    #[track_caller]
    fn install(&self, args: &[&str]) -> String {
        self.attempt(args).success().to_owned()
    }

    #[track_caller]
    fn refusal(&self, args: &[&str]) -> String {
        let out = self.attempt(args);
        assert_eq!(out.code, Some(1), "{out:?}");
        out.stderr
    }
}

#[test]
fn without_a_client_only_the_skill_is_copied() {
    let home = Home::new();
    assert!(home.install(&[]).contains("--client"));
    assert_eq!(home.read(SHARED_SKILL), SKILL);
    assert_eq!(home.read(".claude/skills/diorama/SKILL.md"), SKILL);

    home.write(".claude/skills/diorama/notes.md", "mine");
    home.install(&["--remove"]);
    assert!(!home.path(".agents/skills/diorama").exists());
    assert!(!home.path(".claude/skills/diorama/SKILL.md").exists());
    assert_eq!(home.read(".claude/skills/diorama/notes.md"), "mine");
}

#[test]
fn clients_without_a_command_get_an_entry_in_their_file() {
    let stdio = json!({"diorama": {"type": "stdio", "command": PROGRAM, "args": ["mcp"]}});
    let local = json!({"diorama": {"type": "local", "command": [PROGRAM, "mcp"], "enabled": true}});
    for (client, file, expected) in [
        ("cursor", CURSOR, json!({"mcpServers": stdio})),
        ("vscode", ".config/Code/User/mcp.json", json!({"servers": stdio})),
        ("opencode", ".config/opencode/opencode.json", json!({"mcp": local})),
    ] {
        let home = Home::new();
        home.install(&["--client", client]);
        let once = home.read(file);
        assert_eq!(serde_json::from_str::<Value>(&once).unwrap(), expected);
        assert_eq!(home.read(SHARED_SKILL), SKILL);
        assert!(!home.install(&["--client", client]).contains("Wrote"));
        assert_eq!(home.read(file), once);
    }
}

#[test]
fn clients_with_a_command_are_asked_once_to_add_and_once_to_remove() {
    let json = r#"{"mcpServers": {"diorama": {"command": "diorama"}}}"#;
    let toml = "[mcp_servers.diorama]\ncommand = \"diorama\"";
    for (client, file, entry, add, remove, skills) in [
        ("claude", ".claude.json", json, "--scope user diorama -- {} mcp", "--scope user diorama", ".claude"),
        ("codex", ".codex/config.toml", toml, "diorama -- {} mcp", "diorama", ".agents"),
        ("gemini", ".gemini/settings.json", json, "--scope user diorama {} mcp", "--scope user diorama", ".agents"),
    ] {
        let home = Home::new();
        home.mock(client, "");
        home.install(&["--client", client]);
        assert_eq!(home.read(&format!("{skills}/skills/diorama/SKILL.md")), SKILL);
        home.write(file, entry);
        assert!(home.install(&["--client", client]).contains("already has"));
        home.install(&["--client", client, "--remove"]);
        assert_eq!(home.read("calls"), format!("mcp add {}\nmcp remove {remove}\n", add.replace("{}", PROGRAM)));
    }
}

#[test]
fn hermes_is_given_the_default_answer_to_its_question() {
    let home = Home::new();
    home.mock("hermes", r#"read -r answer && [ -z "$answer" ]"#);
    home.install(&["--client", "hermes"]);
    assert_eq!(home.read(".hermes/skills/diorama/SKILL.md"), SKILL);
    home.install(&["--client", "hermes", "--remove"]);
    assert_eq!(home.read("calls"), format!("mcp add diorama --command {PROGRAM} --args mcp\nmcp remove diorama\n"));
}

#[test]
fn a_missing_or_failing_client_is_reported() {
    let home = Home::new();
    assert!(home.refusal(&["--client", "codex"]).contains("run: codex mcp add diorama --"));
    home.mock("codex", "echo 'no such table' >&2; exit 3");
    let message = home.refusal(&["--client", "codex"]);
    assert!(message.contains("no such table") && message.contains("exit status: 3"), "{message}");
    assert!(!home.path(SHARED_SKILL).exists());
    home.install(&["--client", "codex", "--remove"]);
}

#[test]
fn a_hand_edited_file_comes_back_byte_for_byte() {
    let lines = [
        "\u{feff}// mine, für später",
        "{",
        "\t\"zeta\": 1.50,",
        "\t\"mcp\": {",
        "\t\t/* first */ \"b\": {\"url\": \"http://localhost/a//b\"}, // keep",
        "\t},",
        "\t\"alpha\": [],",
        "}",
        "",
    ];
    let (home, original) = (Home::new(), lines.join("\r\n"));
    let (link, file) = (home.path(".config/opencode/opencode.jsonc"), "dotfiles/opencode.jsonc");
    home.write(file, &original);
    fs::set_permissions(home.path(file), Permissions::from_mode(0o640)).unwrap();
    fs::create_dir_all(link.parent().unwrap()).unwrap();
    symlink("../../dotfiles/opencode.jsonc", &link).unwrap();

    home.install(&["--client", "opencode"]);
    let edited = home.read(file);
    assert!(edited.contains("// keep\r\n\t\t\"diorama\": {\r\n\t\t\t\"type\": \"local\",\r\n"), "{edited:?}");
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&link).unwrap().permissions().mode() & 0o777, 0o640);

    home.install(&["--client", "opencode", "--remove"]);
    assert_eq!(home.read(file), original);
    assert_eq!(fs::read_dir(home.path("dotfiles")).unwrap().count(), 1);
}

#[test]
fn a_broken_file_is_refused_with_the_cause() {
    for (text, cause) in [
        ("{\n  \"a\": 1\n  \"b\": 2\n}", "on line 2"),
        ("{\"mcpServers\": {", "Unterminated object on line 1"),
        ("[]", "does not hold a JSON object"),
        ("{\"mcpServers\": []}", "is not an object"),
        ("{\"mcpServers\": {}, \"mcpServers\": {}}", "twice"),
    ] {
        let home = Home::new();
        home.write(CURSOR, text);
        let message = home.refusal(&["--client", "cursor"]);
        assert!(message.contains(cause) && message.contains(CURSOR), "{message}");
        assert_eq!(home.read(CURSOR), text);
        assert!(!home.path(SHARED_SKILL).exists());
    }
}

#[test]
fn an_entry_follows_the_binary_and_keeps_what_the_user_added() {
    let entry =
        |program| format!(r#"{{"mcpServers": {{"diorama": {{"command": "{program}", "args": ["mcp", "-x"]}}}}}}"#);
    for (before, after) in [("/old/diorama", PROGRAM), ("ssh", "ssh")] {
        let home = Home::new();
        home.write(CURSOR, entry(before));
        home.install(&["--client", "cursor"]);
        assert_eq!(home.read(CURSOR), entry(after));
    }
}

#[test]
fn a_dry_run_changes_nothing() {
    let home = Home::new();
    let entries = || home.root().read_dir().unwrap().count();
    let before = entries();
    assert!(home.install(&["--client", "cursor", "--dry-run"]).contains(CURSOR));
    assert!(home.install(&["--client", "claude-code", "--dry-run"]).contains("Would run: claude mcp add"));
    assert_eq!(entries(), before);
}

#[test]
fn a_clone_is_left_alone() {
    let home = Home::new();
    home.write(".agents/skills/diorama/.git/HEAD", "");
    home.write(SHARED_SKILL, "edited");
    assert!(home.install(&[]).contains("git clone"));
    home.install(&["--remove"]);
    assert_eq!(home.read(SHARED_SKILL), "edited");
}

#[test]
fn a_shared_skill_stays_until_its_last_client_goes() {
    let home = Home::new();
    home.install(&["--client", "cursor"]);
    home.install(&["--client", "vscode"]);
    assert!(home.install(&["--client", "cursor", "--remove"]).contains("VS Code still uses"));
    assert_eq!(home.read(SHARED_SKILL), SKILL);
    home.install(&["--client", "vscode", "--remove"]);
    assert!(!home.path(SHARED_SKILL).exists());
}

#[test]
fn vs_code_gets_the_server_in_each_edition_that_is_there() {
    let home = Home::new();
    let files = [".vscode-server/data", ".vscode-server-insiders/data", ".config/Code - Insiders"]
        .map(|folder| format!("{folder}/User/mcp.json"));
    home.write(".vscode-server/cli/log", "");
    home.write(&files[1], r#"{"servers": {"diorama": {"command": "/old/diorama", "args": ["mcp"]}}}"#);
    home.write(&files[2], r#"{"servers": {}}"#);
    home.install(&["--client", "vscode"]);
    for file in &files {
        assert_eq!(serde_json::from_str::<Value>(&home.read(file)).unwrap()["servers"]["diorama"]["command"], PROGRAM);
    }
    assert!(!home.path(".config/Code").exists());
    home.install(&["--client", "vscode", "--remove"]);
    assert!(files.iter().all(|file| !home.read(file).contains("diorama")));
}

#[test]
fn opencode_keeps_the_form_of_its_file_and_its_entry_is_found() {
    const FILE: &str = ".config/opencode/opencode.json";
    let entry = |program| json!({"type": "local", "command": [program, "mcp"]});
    let first_form = json!({"type": "local", "command": [PROGRAM, "mcp"], "enabled": true});
    let (new, old, other) = (entry(PROGRAM), entry("/old/diorama"), entry("other"));
    for (before, after) in [
        (json!({"servers": {"a": other}}), json!({"servers": {"a": other, "diorama": new}})),
        (json!({"servers": {"diorama": old}}), json!({"servers": {"diorama": new}})),
        (json!({"servers": {}, "diorama": old}), json!({"servers": {}, "diorama": new})),
        (json!({"servers": {"diorama": old}, "diorama": old}), json!({"servers": {"diorama": new}, "diorama": old})),
        (json!({"servers": other}), json!({"servers": other, "diorama": first_form})),
    ] {
        let home = Home::new();
        home.write(FILE, json!({"mcp": before}).to_string());
        home.install(&["--client", "opencode"]);
        assert_eq!(serde_json::from_str::<Value>(&home.read(FILE)).unwrap()["mcp"], after);

        home.write(&format!("{FILE}c"), "{}");
        assert!(home.install(&["--client", "opencode"]).contains("already has"));
        home.install(&["--client", "opencode", "--remove"]);
        assert!(!home.read(FILE).contains("diorama"), "{}", home.read(FILE));
    }
}
