//! Makes the template ahead of the first launch, with no display.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, io};

use diorama_error::{Code, OrFail, Result};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::loader;
use super::maker::Maker;
use crate::keeper::cleanup;
use crate::processes::Wake;
use crate::processes::apps::Apps;
use crate::processes::folders::{disk_folder, locked_folder};
use crate::processes::keeper_handle::{Keeper, Terminal};
use crate::{off_thread, packages};

/// For Wine, and for another process that is making a template. An image may be built under emulation, which is slow.
const TIMEOUT: Duration = Duration::from_secs(900);
/// How many of Wine's last lines an error quotes.
const QUOTED_LINES: usize = 10;
const FAILED: &str = "Cannot make Wine's template prefix";

/// Makes this user's template unless it exists, and keeps it across reboots. Returns its folder.
pub async fn prepare_template() -> Result<PathBuf> {
    let missing = || Code::Unavailable.because(format!("Wine is not installed. {}", packages::WINE.fix()));
    let (loader, disk) = (loader().ok_or_else(missing)?, disk_folder()?);
    let (scratch, _in_use) = locked_folder(&disk).or_fail(Code::Limit, FAILED)?;
    let maker = Maker::new(loader.clone(), env::var_os("USER").as_deref(), &disk, scratch.path()).ok_or_else(|| {
        Code::Unavailable.because(format!(
            "The libraries of {} were not found beside it, so it can have no template. Wine will make each prefix itself.",
            loader.display()
        ))
    })?;
    let folder = maker.template.path().to_owned();
    if maker.template.is_kept() {
        return Ok(folder);
    }

    let (scratch, wake): (_, Wake) = (scratch.keep(), Arc::new(|| ()));
    let keeper = Keeper::start(vec![scratch.clone()], Terminal::Left, Apps::new(wake.clone()), wake)
        .or_fail(Code::Limit, "Cannot start the keeper")?;
    let outcome = make_and_keep(maker, &keeper, &scratch.join("output")).await;
    keeper.close().await;
    // The keeper may still be removing it, and an image would keep what is there when this command ends.
    off_thread(|| cleanup::remove(&[scratch])).await?;
    outcome.map(|()| folder)
}

async fn make_and_keep(maker: Maker, keeper: &Keeper, log: &Path) -> Result<()> {
    let make = async {
        let (lock, is_missing) = (maker.lock().await?, !maker.template.exists());
        if is_missing {
            maker.run(&keeper.ipc, File::create(log)?.into()).await?;
        }
        io::Result::Ok((lock, is_missing))
    };
    let late = |_| Code::Timeout.because(format!("{FAILED}: it took over {} s.", TIMEOUT.as_secs()));
    let made = timeout(TIMEOUT, make).await.map_err(late).and_then(|made| made.or_fail(Code::LaunchFailed, FAILED));
    let (_lock, is_new) = made.map_err(|error| match last_lines(log) {
        lines if lines.is_empty() => error,
        lines => error.and(format_args!("It printed:\n{lines}")),
    })?;
    let keep = move || {
        if is_new {
            maker.template.publish(maker.home(), &CancellationToken::new())?;
        }
        maker.template.keep()
    };
    off_thread(keep).await?.or_fail(Code::Failed, FAILED)
}

fn last_lines(log: &Path) -> String {
    let bytes = fs::read(log).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<_> = text.lines().collect();
    lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n")
}
