//! `diorama install`: the skill, and the server's registration with an MCP client.

mod client;
mod command;
mod jsonc;
mod registration;
mod skill;
mod step;

use std::env;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use diorama_supervisor::{Code, OrFail, Result};

use crate::print;
use client::Client;
use step::Step;

/// The name of both the server and the skill.
const NAME: &str = "diorama";

#[derive(clap::Args)]
pub struct Args {
    /// The client to register the server with. Without it, only the skill is copied
    #[arg(long, value_name = "NAME", ignore_case = true)]
    client: Option<Client>,
    /// Say what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Take the registration and the skill away again
    #[arg(long)]
    remove: bool,
}

pub fn run(args: Args) -> Result<()> {
    let home = env::home_dir().ok_or_else(|| Code::InvalidArgument.because("No home folder is known. Set HOME."))?;
    // Everything is planned first, so that a file that is refused leaves all the others as they were.
    let steps = if args.remove { removal(args.client, &home)? } else { installation(args.client, &home)? };
    for step in steps {
        let message = if args.dry_run { step.preview() } else { step.apply()? };
        print::out(format_args!("{message}\n"));
    }
    Ok(())
}

fn installation(client: Option<Client>, home: &Path) -> Result<Vec<Step>> {
    let registration = match client {
        Some(client) => registration::add(client, home, &own_path()?)?,
        None => {
            let names: Vec<_> = Client::value_variants().iter().map(Client::flag).collect();
            vec![Step::Note(format!("To register the server too, add --client with one of: {}.", names.join(", ")))]
        }
    };
    let copies = skill_folders(client, home).into_iter().map(|folder| skill::copy_to(&folder));
    Ok(registration.into_iter().chain(copies).collect())
}

fn removal(client: Option<Client>, home: &Path) -> Result<Vec<Step>> {
    let mut steps = client.map(|client| registration::remove(client, home)).transpose()?.unwrap_or_default();
    for folder in skill_folders(client, home) {
        steps.push(match client.and_then(|client| other_skill_user(client, home)) {
            Some(other) => Step::Note(format!("Kept {}, which {other} still uses.", folder.display())),
            None => skill::remove_from(&folder),
        });
    }
    Ok(steps)
}

/// The client's folder for our skill, or the two that between them reach most clients.
fn skill_folders(client: Option<Client>, home: &Path) -> Vec<PathBuf> {
    let clients = client.map_or_else(|| vec![Client::Codex, Client::ClaudeCode], |client| vec![client]);
    clients.into_iter().map(|client| client.skill_folder(home)).collect()
}

/// Another client that has the server registered and reads the skill from the same folder.
fn other_skill_user(client: Client, home: &Path) -> Option<Client> {
    Client::value_variants().iter().copied().find(|&other| {
        other != client
            && other.skill_folder(home) == client.skill_folder(home)
            && registration::is_registered(other, home).unwrap_or(false)
    })
}

/// Clients start servers with a short `PATH`, so they are given the whole path.
fn own_path() -> Result<String> {
    let path = env::current_exe().or_fail(Code::Internal, "Cannot find this program's path")?;
    path.into_os_string().into_string().map_err(|path| {
        Code::InvalidArgument.because(format!("A client cannot store the path {path:?}, which is not UTF-8."))
    })
}
