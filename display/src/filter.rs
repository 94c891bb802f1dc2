//! The windows and apps that a caller must neither see nor operate.

use diorama_compositor::Window;
use diorama_process::App;

pub trait WindowFilter: Send + Sync {
    /// Whether a window is blocked, and with it its dialogs. `app` is the one that it belongs to, if that is known.
    fn blocks(&self, window: &Window, app: Option<&App>) -> bool;

    /// Whether a window with this title, or of a program with this name, would be blocked.
    fn blocks_name(&self, name: &str) -> bool;

    /// The message of the error for a call that would reach a blocked window.
    fn refusal(&self, window: &Window) -> String;

    fn hides_output(&self, app: &App) -> bool;

    /// Whether an app that is not blocked might open a blocked dialog, which makes typing go one key at a time.
    fn may_block_dialogs(&self) -> bool;
}
