//! Gives a private home its Wine prefix from the template, while the first Wine program waits.

use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fs, io, thread};

use tokio::sync::oneshot;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::fonts::{FontFinder, FontLinks};
use super::template::{Additions, Template};
use super::{PREFIX_NAME, disable_prompts, loader, prefix};
use crate::home::Home;
use crate::keeper::cleanup;
use crate::keeper::protocol::{ProgramKind, Report, Spec};
use crate::processes::environment::Environment;
use crate::processes::folders::Folders;
use crate::processes::invocation::Invocation;
use crate::processes::program::{IpcSocket, Program, StopOnDrop, Streams, dev_null};
use crate::search_path::DEFAULT_PATH;

/// How long making the template may take, here or in another process. After that, Wine makes the prefix as usual.
const TIMEOUT: Duration = Duration::from_secs(180);
/// Variables that leave a new prefix as it is. Setting any other of Wine's turns the template off.
const HARMLESS: [&str; 3] = ["WINEDEBUG", "WINEDLLOVERRIDES", "WINEPREFIX"];

#[derive(Default)]
pub(in crate::processes) struct Seeding {
    /// Set when the work is over, whether or not it has led to a prefix.
    finished: OnceLock<CancellationToken>,
    cancel: CancellationToken,
}

struct Job {
    template: Template,
    /// Makes a prefix in the folder that is its `cwd`, and ends.
    maker: Spec,
    keeper: IpcSocket,
    home: Arc<Home>,
    additions: Additions,
    cancel: CancellationToken,
}

impl Seeding {
    /// Starts creating the prefix if this command is the first to need it. Returns what the command has to wait for.
    pub fn begin(
        &self,
        command: &Invocation,
        folders: &Folders,
        home: Arc<Home>,
        dpi: Option<u32>,
        find_font: FontFinder,
        keeper: &IpcSocket,
    ) -> Option<CancellationToken> {
        let prefix = prefix(&command.env).filter(|prefix| *prefix == folders.home.join(PREFIX_NAME))?;
        if let Some(finished) = self.finished.get() {
            return Some(finished.clone()).filter(|finished| !finished.is_cancelled());
        }
        let loader =
            loader().filter(|loader| prefix.symlink_metadata().is_err() && is_plain_run_of(command, loader))?;
        let mut env = maker_environment(command);
        let template = Template::locate(&folders.places[1].join("wine"), &loader, &env.clone().into_pairs())?;
        let build_home = folders.private.join("wine");
        env.set("HOME", &build_home);
        let args = ["cmd", "/c", "exit"].map(OsString::from).into();
        let maker = Invocation { program: loader.into(), args, env, cwd: build_home }.into_spec();
        let maker = Spec { has_fixed_addresses: super::has_fixed_loader(), ..maker };
        let additions = Additions { dpi, fonts: FontLinks::new(find_font, &command.env) };
        let job = Job { template, maker, keeper: keeper.clone(), home, additions, cancel: self.cancel.clone() };
        Some(self.finished.get_or_init(|| job.start()).clone())
    }

    /// Returns once nothing more is written to the home.
    pub async fn abandon(&self) {
        self.cancel.cancel();
        if let Some(finished) = self.finished.get() {
            finished.cancelled().await;
        }
    }
}

/// Whether the command would create a prefix identical to the template.
fn is_plain_run_of(command: &Invocation, loader: &PathBuf) -> bool {
    let is_wine = super::is_tool(command) || command.program_file().as_ref() == Some(loader);
    let is_special = |name: &str| name.starts_with("WINE") && !HARMLESS.contains(&name);
    let pairs = command.env.clone().into_pairs();
    is_wine
        && !pairs.iter().any(|(name, _)| is_special(&name.to_string_lossy()))
        && command.env.get("WINEDLLOVERRIDES") == maker_environment(command).get("WINEDLLOVERRIDES")
}

/// Of the caller's variables only the user's name gets here: the maker runs outside any sandbox.
fn maker_environment(command: &Invocation) -> Environment {
    let mut env = Environment::default();
    // Debian's `wine` is a shell script.
    env.set("PATH", DEFAULT_PATH);
    // The user's name, which becomes a folder in `C:\users`, may go beyond ASCII.
    env.set("LANG", "C.UTF-8");
    command.env.get("USER").into_iter().for_each(|user| env.set("USER", user));
    disable_prompts(&mut env);
    env
}

impl Job {
    fn start(self) -> CancellationToken {
        let finished = CancellationToken::new();
        let guard = finished.clone().drop_guard();
        tokio::spawn(async move {
            if let Err(error) = self.run().await {
                tracing::debug!("Wine makes its prefix without the template: {error}");
            }
            drop(guard);
        });
        finished
    }

    async fn run(self) -> io::Result<()> {
        let mut lock = None;
        if !self.template.exists() {
            let making = self.cancel.run_until_cancelled(timeout(TIMEOUT, self.make_prefix()));
            lock = making.await.ok_or(io::ErrorKind::Interrupted)???;
        }
        spawn_blocking(move || self.copy(lock)).await?
    }

    /// Has Wine make a prefix, unless another process makes the template meanwhile. Returns the lock if it did.
    async fn make_prefix(&self) -> io::Result<Option<File>> {
        // The runtime would wait for a blocking task of its own when it shuts down.
        let (template, (sender, locked)) = (self.template.clone(), oneshot::channel());
        thread::Builder::new().spawn(move || sender.send(template.lock()).is_ok())?;
        let lock = locked.await.map_err(io::Error::other)??;
        if self.template.exists() {
            return Ok(None);
        }
        fs::create_dir(&self.maker.cwd)?;
        let streams = Streams([dev_null()?, dev_null()?, dev_null()?]);
        let maker =
            Program::start(&self.keeper, ProgramKind::App, &self.maker, streams).await.map_err(io::Error::other)?;
        let _stop = StopOnDrop(Some(maker.ipc.clone()));
        // The socket closes when wineserver has written the registry and exited.
        let mut succeeded = false;
        while let Some(packet) = maker.ipc.receive().await {
            succeeded |= matches!(packet.message, Report::Exited(0));
        }
        if succeeded { Ok(Some(lock)) } else { Err(io::Error::other("Wine failed")) }
    }

    fn copy(self, lock: Option<File>) -> io::Result<()> {
        if let Some(_lock) = lock {
            let build_home = PathBuf::from(&self.maker.cwd);
            self.template.publish(&build_home, &self.cancel)?;
            // A gigabyte can take seconds to remove, which neither the app nor the display's close should wait for.
            thread::Builder::new().spawn(|| cleanup::remove(&[build_home]))?;
        }
        self.template.copy_to(self.home.folder(), self.home.path(), &self.additions, &self.cancel)?;
        self.home.note_new_prefix(PREFIX_NAME.as_ref());
        Ok(())
    }
}

/// Makes a command wait for `seeded` in its own process, so that the launch can return its pid at once.
pub(in crate::processes) fn delay_start(
    command: &mut Invocation,
    streams: &mut Streams,
    seeded: CancellationToken,
) -> io::Result<()> {
    let (reader, writer) = io::pipe()?;
    streams.0[0] = reader.into();
    let program = std::mem::replace(&mut command.program, "/bin/sh".into());
    let script = ["-c", r#"read -r _; exec "$@" </dev/null"#, "sh"].map(OsString::from);
    command.args.splice(..0, script.into_iter().chain([program]));
    tokio::spawn(async move {
        seeded.cancelled().await;
        drop(writer);
    });
    Ok(())
}
