//! The desktop's clipboard, which is read or written only when a button of the bar is clicked.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

use diorama_supervisor::{Code, OrFail, Result};
use winit::event_loop::EventLoopProxy;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::Window;

use super::Message;
use super::window::BoxError;

const X11_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_WAITING_JOBS: usize = 4;

/// It has a thread, since the program that owns the clipboard may be slow to answer.
pub struct Clipboard(SyncSender<Job>);

enum Job {
    Read,
    Write(String),
}

enum Backend {
    Wayland(smithay_clipboard::Clipboard),
    X11(Box<x11_clipboard::Clipboard>),
}

impl Clipboard {
    pub fn open(window: &Window, answers: EventLoopProxy<Message>) -> Result<Self, BoxError> {
        let backend = match window.display_handle()?.as_raw() {
            RawDisplayHandle::Wayland(handle) => {
                // SAFETY: the connection is winit's, and `Application` never drops the window that keeps it open.
                Backend::Wayland(unsafe { smithay_clipboard::Clipboard::new(handle.display.as_ptr()) })
            }
            _ => Backend::X11(Box::new(x11_clipboard::Clipboard::new()?)),
        };
        let (jobs, waiting) = sync_channel(MAX_WAITING_JOBS);
        std::thread::Builder::new().name("clipboard".to_owned()).spawn(move || {
            for job in waiting {
                let answer = match job {
                    Job::Read => Message::HostClipboard(backend.read()),
                    Job::Write(text) => Message::Update(super::Update::Notice(match backend.write(text) {
                        Ok(()) => "The display's text is on your clipboard.".to_owned(),
                        Err(error) => error.message,
                    })),
                };
                let _ = answers.send_event(answer);
            }
        })?;
        Ok(Self(jobs))
    }

    /// The text comes as a [`Message::HostClipboard`].
    pub fn read(&self) {
        let _ = self.0.try_send(Job::Read);
    }

    pub fn write(&self, text: String) {
        let _ = self.0.try_send(Job::Write(text));
    }
}

impl Backend {
    fn read(&self) -> Result<String> {
        const FAILED: &str = "Your clipboard gave no text";
        match self {
            Self::Wayland(clipboard) => clipboard.load().or_fail(Code::NotFound, FAILED),
            Self::X11(clipboard) => {
                let atoms = &clipboard.getter.atoms;
                let bytes = clipboard.load(atoms.clipboard, atoms.utf8_string, atoms.property, X11_TIMEOUT);
                Ok(String::from_utf8_lossy(&bytes.or_fail(Code::NotFound, FAILED)?).into_owned())
            }
        }
    }

    fn write(&self, text: String) -> Result<()> {
        match self {
            Self::Wayland(clipboard) => clipboard.store(text),
            Self::X11(clipboard) => {
                let atoms = &clipboard.setter.atoms;
                let stored = clipboard.store(atoms.clipboard, atoms.utf8_string, text);
                stored.or_fail(Code::Unavailable, "Your clipboard did not take the text")?;
            }
        }
        Ok(())
    }
}
