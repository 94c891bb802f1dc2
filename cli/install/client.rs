//! Each MCP client's configuration files, keys and commands.

use std::path::{Path, PathBuf};
use std::{env, fmt};

use clap::ValueEnum;
use jsonc_parser::cst::CstInputValue;
use jsonc_parser::json;

use super::NAME;
use super::command::Command;

#[derive(Clone, Copy, Debug, Eq, PartialEq, ValueEnum)]
pub enum Client {
    #[value(alias = "claude")]
    ClaudeCode,
    Codex,
    Cursor,
    #[value(alias = "gemini-cli")]
    Gemini,
    Hermes,
    Opencode,
    #[value(alias = "vs-code", alias = "code")]
    Vscode,
}

/// The path of keys from a file's root to an object in it.
pub type Key = &'static [&'static str];

/// opencode 2 reads this key before `mcp`, which both versions read.
const OPENCODE_2: Key = &["mcp", "servers"];

/// A file in which a client lists its servers.
pub struct ServerList {
    pub file: PathBuf,
    pub syntax: Syntax,
    /// Where the servers may be, in order of precedence.
    pub keys: &'static [Key],
}

#[derive(Clone, Copy)]
pub enum Syntax {
    Jsonc,
    Toml,
    Yaml,
}

pub enum Addition {
    Run(Command),
    Insert(CstInputValue),
}

impl Client {
    /// The name that `--client` takes.
    pub fn flag(&self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub fn skill_folder(self, home: &Path) -> PathBuf {
        let root = match self {
            Self::ClaudeCode => folder_from("CLAUDE_CONFIG_DIR", home.join(".claude")),
            Self::Hermes => hermes_home(home),
            Self::Codex | Self::Cursor | Self::Gemini | Self::Opencode | Self::Vscode => home.join(".agents"),
        };
        root.join("skills").join(NAME)
    }

    /// For each edition of the client that needs the server, the files that it reads (one or more), by precedence.
    pub fn editions(self, home: &Path) -> Vec<Vec<ServerList>> {
        let config = folder_from("XDG_CONFIG_HOME", home.join(".config"));
        let json = |file, keys| ServerList { file, syntax: Syntax::Jsonc, keys };
        let common = |file| json(file, &[&["mcpServers"]]);
        let list = match self {
            Self::ClaudeCode => common(folder_from("CLAUDE_CONFIG_DIR", home).join(".claude.json")),
            Self::Codex => {
                let file = folder_from("CODEX_HOME", home.join(".codex")).join("config.toml");
                ServerList { file, syntax: Syntax::Toml, keys: &[&["mcp_servers"]] }
            }
            Self::Cursor => common(home.join(".cursor/mcp.json")),
            Self::Gemini => common(folder_from("GEMINI_CLI_HOME", home).join(".gemini/settings.json")),
            Self::Hermes => ServerList {
                file: hermes_home(home).join("config.yaml"),
                syntax: Syntax::Yaml,
                keys: &[&["mcp_servers"]],
            },
            Self::Opencode => {
                return vec![opencode_files(&config).map(|file| json(file, &[OPENCODE_2, &["mcp"]])).collect()];
            }
            Self::Vscode => return vscode_files(home, &config).map(|file| vec![json(file, &[&["servers"]])]).collect(),
        };
        vec![vec![list]]
    }

    /// How to register `program` as the server, under `key`.
    pub fn addition(self, program: &str, key: Key) -> Addition {
        let run = |client, args: &[&str]| Addition::Run(Command::new(client, &[&["mcp", "add"], args].concat()));
        match self {
            Self::ClaudeCode => run("claude", &["--scope", "user", NAME, "--", program, "mcp"]),
            Self::Codex => run("codex", &[NAME, "--", program, "mcp"]),
            Self::Gemini => run("gemini", &["--scope", "user", NAME, program, "mcp"]),
            Self::Hermes => run("hermes", &[NAME, "--command", program, "--args", "mcp"]),
            Self::Cursor | Self::Vscode => {
                Addition::Insert(json!({"type": "stdio", "command": program, "args": ["mcp"]}))
            }
            Self::Opencode if key == OPENCODE_2 => {
                Addition::Insert(json!({"type": "local", "command": [program, "mcp"]}))
            }
            Self::Opencode => Addition::Insert(json!({"type": "local", "command": [program, "mcp"], "enabled": true})),
        }
    }

    /// The client's own command for removing the server, if it has one.
    pub fn removal(self) -> Option<Command> {
        match self {
            Self::ClaudeCode => Some(Command::new("claude", &["mcp", "remove", "--scope", "user", NAME])),
            Self::Codex => Some(Command::new("codex", &["mcp", "remove", NAME])),
            Self::Gemini => Some(Command::new("gemini", &["mcp", "remove", "--scope", "user", NAME])),
            Self::Hermes => Some(Command::new("hermes", &["mcp", "remove", NAME])),
            Self::Cursor | Self::Opencode | Self::Vscode => None,
        }
    }
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::Gemini => "Gemini CLI",
            Self::Hermes => "Hermes",
            Self::Opencode => "opencode",
            Self::Vscode => "VS Code",
        })
    }
}

fn folder_from(variable: &str, default: impl Into<PathBuf>) -> PathBuf {
    env::var_os(variable).filter(|folder| !folder.is_empty()).map_or_else(|| default.into(), PathBuf::from)
}

fn hermes_home(home: &Path) -> PathBuf {
    folder_from("HERMES_HOME", home.join(".hermes"))
}

/// opencode merges both files.
fn opencode_files(config: &Path) -> impl Iterator<Item = PathBuf> {
    let commented = config.join("opencode/opencode.jsonc");
    let plain = commented.with_extension("json");
    commented.exists().then_some(commented).into_iter().chain([plain])
}

/// The file of each edition that has run here, or else the desktop's. Over SSH, in WSL and in a container, VS Code runs
/// as a server that reads only its own file.
fn vscode_files(home: &Path, config: &Path) -> impl Iterator<Item = PathBuf> {
    let desktops = ["Code", "Code - Insiders"].map(|name| (config.join(name), "User/mcp.json"));
    let servers = [".vscode-server", ".vscode-server-insiders"].map(|name| (home.join(name), "data/User/mcp.json"));
    let mut editions: Vec<_> = desktops.iter().chain(&servers).filter(|(folder, _)| folder.is_dir()).cloned().collect();
    if editions.is_empty() {
        editions.push(desktops[0].clone());
    }
    editions.into_iter().map(|(folder, file)| folder.join(file))
}
