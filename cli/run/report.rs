//! `run --report`: the output, screenshots and report of a failing command.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::thread::JoinHandle;

use diorama_supervisor::{Code, Failure, Report, Result, write_file};

use crate::print::Blocking;

const KEPT_BYTES: usize = 1 << 20;
const READ_BYTES: usize = 64 << 10;

/// Forwards the command's output, and keeps its tail.
#[derive(Default)]
pub struct Tap(Vec<JoinHandle<VecDeque<u8>>>);

pub fn own_streams() -> io::Result<[OwnedFd; 3]> {
    let (input, output, error) = (io::stdin(), io::stdout(), io::stderr());
    Ok([input.as_fd().try_clone_to_owned()?, output.as_fd().try_clone_to_owned()?, error.as_fd().try_clone_to_owned()?])
}

impl Tap {
    /// The streams for the command. A terminal is left as it is, since programs act differently without one.
    pub fn insert(&mut self, [input, output, error]: [OwnedFd; 3]) -> io::Result<[OwnedFd; 3]> {
        let (output, error) = (File::from(output), File::from(error));
        let identity = |file: &File| file.metadata().map(|it| (it.dev(), it.ino()));
        // Two streams into one place keep their order only through one pipe.
        let is_same_file = identity(&output)? == identity(&error)?;
        let output = self.tapped(output)?;
        let error = if is_same_file { output.try_clone()? } else { self.tapped(error)? };
        Ok([input, output, error])
    }

    fn tapped(&mut self, destination: File) -> io::Result<OwnedFd> {
        if destination.is_terminal() {
            return Ok(destination.into());
        }
        let (reader, writer) = io::pipe()?;
        self.0.push(
            std::thread::Builder::new().name("output".into()).spawn(move || copy(reader, Blocking(destination)))?,
        );
        Ok(writer.into())
    }

    /// Waits until all output is forwarded, which is once the display's processes have exited.
    pub fn finish(self) -> String {
        let kept: Vec<u8> = self.0.into_iter().filter_map(|thread| thread.join().ok()).flatten().collect();
        String::from_utf8_lossy(&kept).into_owned()
    }
}

/// Stops when the reader has gone, so that the command gets the broken pipe that it would have got.
fn copy(mut source: impl Read, mut destination: impl Write) -> VecDeque<u8> {
    let (mut kept, mut buffer) = (VecDeque::new(), vec![0; READ_BYTES]);
    while let Ok(count @ 1..) = source.read(&mut buffer) {
        kept.extend(&buffer[..count]);
        kept.drain(..kept.len().saturating_sub(KEPT_BYTES));
        if destination.write_all(&buffer[..count]).is_err() {
            break;
        }
    }
    kept
}

pub async fn write(folder: &Path, report: Report, exit: &Result<u8>, output: String) -> Result<()> {
    let error = exit
        .as_ref()
        .map_or_else(Clone::clone, |code| Code::Failed.because(format!("It ended with exit code {code}.")));
    let mut report = report.with_verdict(Some(Failure { place: "The command failed".to_owned(), error })).await;
    report.set_command_output(output);
    write_file(&folder.join("index.html"), report.html()).await?;
    write_file(&folder.join("output.log"), report.log()).await?;
    for (name, png) in report.pictures() {
        write_file(&folder.join(name), png).await?;
    }
    Ok(())
}
