//! One tree of controls for every toolkit: Linux apps' through AT-SPI, Wine programs' through a helper of our own.
//!
//! Independent of OCR and policy.

mod atspi;
mod handle;
mod node;
mod refs;
mod request;
mod shortcuts;
mod tree;
mod vocabulary;
mod win32;

use std::time::Duration;

pub use self::atspi::bus::connect_to_bus;
pub use self::atspi::{CellEditor, FocusMoves, FocusWatch, LineField};
use diorama_compositor::{Window, XembedIcon};
use diorama_error::Result;
use diorama_process::Processes;
pub use handle::{Handle, Win32Item};
pub use node::{MAX_TEXT_CHARACTERS, Node};
pub use refs::{Control, Ref, Refs};
pub use request::{Extent, Interaction, Scope, WindowContext};
pub use shortcuts::{is_shortcut, split_remark};
use tokio::time::Instant;
pub use tree::{Incomplete, Tree};
pub use vocabulary::{Action, Role, State};
pub use win32::{WineQueue, missing_helper};

/// How often a wait reads a tree again while the screen stays as it is.
pub const TREE_POLL_INTERVAL: Duration = Duration::from_millis(300);

/// One display's connections to its apps' trees. Nothing is started until it is needed.
#[derive(Default)]
pub struct Accessibility {
    bus: atspi::Client,
    helpers: win32::Helpers,
}

impl Accessibility {
    /// The window's controls, as many as the deadline allows. An empty tree is not an error.
    pub async fn read(&self, context: WindowContext<'_>, scope: Scope, deadline: Instant) -> Result<Tree> {
        let tree = match win32::Prefix::of(context.window) {
            Some(prefix) => self.helpers.read(&prefix, context, scope, deadline).await?,
            None => self.bus.read(context, scope, deadline).await?,
        };
        Ok(tree.normalised())
    }

    /// Starts whatever reading the window will need, so that it can get ready during other work.
    pub async fn prepare(&self, processes: &Processes, window: &Window) {
        if let Some(prefix) = win32::Prefix::of(window) {
            // The read that follows reports the same error.
            self.helpers.helper(&prefix, processes).await.ok();
        }
    }

    /// Watches for moves of the focus among a window's controls. `None` if its app does not report them, or if listening
    /// would defer its keys. If listening would slow a text that `is_long`, the watch [polls](FocusWatch::polls).
    pub async fn watch_focus(&self, processes: &Processes, window: &Window, is_long: bool) -> Option<FocusWatch> {
        let quirks = window.app_kind().quirks();
        let pid = window.pid.filter(|_| quirks.reports_focus)?;
        self.bus.watch_focus(processes, pid, quirks, is_long).await
    }

    /// Starts or stops listening for events. [`Self::watch_focus`] does not start that for an app which then defers keys.
    pub async fn set_listening(&self, processes: &Processes, window: &Window, listens: bool) {
        if let Some(pid) = window.pid {
            self.bus.set_listening(processes, pid, listens).await;
        }
    }

    /// Waits until a Wine program has handled all its input, since Wine answers the compositor's pings while
    /// input is still queued. `None` for any other app.
    pub async fn await_wine(&self, processes: &Processes, window: &Window, timeout: Duration) -> Option<WineQueue> {
        self.helpers.drain_input(&win32::Prefix::of(window)?, processes, window, timeout).await
    }

    /// Whether a Wine program would get question marks for some of these characters, if they were typed.
    pub async fn wine_garbles(&self, processes: &Processes, window: &Window, characters: &str) -> bool {
        self.helpers.takes_text(processes, window, characters).await == Some(false)
    }

    /// `None` for an icon that is not Wine's, or has no tooltip.
    pub async fn wine_tray_tooltip(&self, processes: &Processes, icon: &XembedIcon) -> Option<String> {
        self.helpers.tray_tooltip(processes, icon).await
    }

    /// Whether a closed combo box of a Linux app is known to have this very choice.
    pub async fn lists_choice(&self, processes: &Processes, combo: &Node, choice: &str) -> bool {
        let Handle::Atspi(object) = &combo.handle else { return false };
        // A separator has no name.
        !choice.is_empty()
            && self.bus.choices(processes, object).await.is_some_and(|names| names.iter().any(|name| name == choice))
    }

    /// False if the toolkit offers no way to do it.
    pub async fn perform(&self, context: WindowContext<'_>, node: &Node, interaction: &Interaction) -> Result<bool> {
        match &node.handle {
            Handle::Atspi(object) | Handle::Cell(handle::Cell { object, .. }) => {
                self.bus.perform(context, object, node, interaction).await
            }
            Handle::Win32(item) => self.helpers.perform(context, *item, interaction).await,
        }
    }
}
