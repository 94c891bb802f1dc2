//! The run of Wine that makes the prefix for a template.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::{io, thread};

use nix::unistd::{Uid, User};
use tokio::sync::oneshot;

use super::template::Template;
use super::{disable_prompts, has_fixed_loader};
use crate::keeper::protocol::{ProgramKind, Report, Spec};
use crate::processes::environment::Environment;
use crate::processes::invocation::Invocation;
use crate::processes::program::{IpcSocket, Program, StopOnDrop, Streams, dev_null};
use crate::search_path::DEFAULT_PATH;

pub(super) struct Maker {
    pub template: Template,
    /// Makes a prefix in the folder that is its `cwd`, and ends.
    spec: Spec,
}

impl Maker {
    /// `user` is the apps' `USER`. The template goes below `disk_folder`, and the prefix is made below `scratch`.
    /// `None` if this Wine can have no template.
    pub fn new(loader: PathBuf, user: Option<&OsStr>, disk_folder: &Path, scratch: &Path) -> Option<Self> {
        // Without the variable Wine takes the account's name, so one template serves with it and without.
        let account = || Some(User::from_uid(Uid::current()).ok()??.name.into());
        let mut env = environment(user.map(OsStr::to_owned).or_else(account));
        let template = Template::locate(&disk_folder.join("wine"), &loader, &env.clone().into_pairs())?;
        let home = scratch.join("wine");
        env.set("HOME", &home);
        let args = ["cmd", "/c", "exit"].map(OsString::from).into();
        let spec = Invocation { program: loader.into(), args, env, cwd: home }.into_spec();
        Some(Self { template, spec: Spec { has_fixed_addresses: has_fixed_loader(), ..spec } })
    }

    /// The home in which the prefix is made.
    pub fn home(&self) -> &Path {
        self.spec.cwd.as_ref()
    }

    /// Waits until no other process is making a template.
    pub async fn lock(&self) -> io::Result<File> {
        // The runtime would wait for a blocking task of its own when it shuts down.
        let (template, (sender, locked)) = (self.template.clone(), oneshot::channel());
        thread::Builder::new().spawn(move || sender.send(template.lock()).is_ok())?;
        locked.await.map_err(io::Error::other)?
    }

    /// Has Wine make the prefix. `output` gets all that Wine prints.
    pub async fn run(&self, keeper: &IpcSocket, output: OwnedFd) -> io::Result<()> {
        fs::create_dir(self.home())?;
        let streams = Streams([dev_null()?, output.try_clone()?, output]);
        let wine = Program::start(keeper, ProgramKind::App, &self.spec, streams).await.map_err(io::Error::other)?;
        let _stop = StopOnDrop(Some(wine.ipc.clone()));
        // The socket closes when wineserver has written the registry and exited.
        let mut succeeded = false;
        while let Some(packet) = wine.ipc.receive().await {
            succeeded |= matches!(packet.message, Report::Exited(0));
        }
        if succeeded { Ok(()) } else { Err(io::Error::other("Wine failed")) }
    }
}

/// Of the caller's variables only the user's name gets here: the maker runs outside any sandbox.
pub(super) fn environment(user: Option<OsString>) -> Environment {
    let mut env = Environment::default();
    // Debian's `wine` is a shell script.
    env.set("PATH", DEFAULT_PATH);
    // The user's name, which becomes a folder in `C:\users`, may go beyond ASCII.
    env.set("LANG", "C.UTF-8");
    user.into_iter().for_each(|user| env.set("USER", user));
    disable_prompts(&mut env);
    env
}
