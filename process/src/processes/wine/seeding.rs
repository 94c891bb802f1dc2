//! Gives a private home its Wine prefix from the template, while the first Wine program waits.

use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{io, thread};

use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::fonts::{FontFinder, FontLinks};
use super::maker::{self, Maker};
use super::template::Additions;
use super::{PREFIX_NAME, loader, prefix};
use crate::home::Home;
use crate::keeper::cleanup;
use crate::processes::folders::Folders;
use crate::processes::invocation::Invocation;
use crate::processes::program::{IpcSocket, Streams, dev_null};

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
    maker: Maker,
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
        let maker = Maker::new(loader, command.env.get("USER"), &folders.places[1], &folders.private)?;
        let additions = Additions { dpi, fonts: FontLinks::new(find_font, &command.env) };
        let job = Job { maker, keeper: keeper.clone(), home, additions, cancel: self.cancel.clone() };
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
        && command.env.get("WINEDLLOVERRIDES") == maker::environment(None).get("WINEDLLOVERRIDES")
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
        if !self.maker.template.exists() {
            let making = self.cancel.run_until_cancelled(timeout(TIMEOUT, self.make_prefix()));
            lock = making.await.ok_or(io::ErrorKind::Interrupted)???;
        }
        spawn_blocking(move || self.copy(lock)).await?
    }

    /// Has Wine make a prefix, unless another process makes the template meanwhile. Returns the lock if it did.
    async fn make_prefix(&self) -> io::Result<Option<File>> {
        let lock = self.maker.lock().await?;
        if self.maker.template.exists() {
            return Ok(None);
        }
        self.maker.run(&self.keeper, dev_null()?).await.map(|()| Some(lock))
    }

    fn copy(self, lock: Option<File>) -> io::Result<()> {
        if let Some(_lock) = lock {
            let build_home = self.maker.home().to_owned();
            self.maker.template.publish(&build_home, &self.cancel)?;
            // A gigabyte can take seconds to remove, which neither the app nor the display's close should wait for.
            thread::Builder::new().spawn(|| cleanup::remove(&[build_home]))?;
        }
        self.maker.template.copy_to(self.home.folder(), self.home.path(), &self.additions, &self.cancel)?;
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
