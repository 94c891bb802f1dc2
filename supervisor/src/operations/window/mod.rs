//! Listing, arranging, closing and waiting for windows.

pub mod close;
pub mod focus;
pub mod list;
pub mod set;
pub mod wait_for;

use diorama_compositor::{Rearrangement, Window, WindowId};
use diorama_error::Result;
use schemars::JsonSchema;
use serde::Serialize;

use crate::call::Call;
use crate::trace::Mark;

#[derive(Serialize, JsonSchema)]
pub(crate) struct OneWindow {
    window: Window,
}

/// Performs an operation on one window, and returns the window's new state.
async fn rearrange(call: &Call, id: WindowId, operation: Rearrangement) -> Result<OneWindow> {
    let display = call.display()?;
    call.rearrange(operation).await?;
    Ok(OneWindow { window: display.request(display.compositor.window(id)).await? })
}

fn mark(window: &Window) -> Mark {
    Mark { window: Some(window.clone()), ..Mark::default() }
}
