//! `clipboard_get` and `clipboard_set`.

use diorama_compositor::Selection;
use diorama_error::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::input::{check_length, quoted};
use crate::call::{Call, Operation, Plan};
use crate::properties::{Capability, Effect, Group, Properties};

/// The selection that a call means, and its name in a description.
fn named(selection: Option<Selection>) -> (Selection, &'static str) {
    match selection {
        Some(Selection::Clipboard) | None => (Selection::Clipboard, "clipboard"),
        Some(Selection::Primary) => (Selection::Primary, "primary selection"),
    }
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Content {
    text: String,
}

/// Read the text on the display's own clipboard; empty if it holds none. The user's clipboard is never touched.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ClipboardGet {
    /// primary is the text last selected.
    selection: Option<Selection>,
}

impl Operation for ClipboardGet {
    const PROPERTIES: Properties = Properties {
        provides: Some(Capability::ReadClipboard),
        ..Properties::new("clipboard_get", Group::Clipboard, Effect::Reads, Some("selection"))
    };

    type Reply = Content;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let display = call.display()?;
        let (selection, name) = named(self.selection);
        Ok(Plan::new(format!("read the {name}"), async move {
            Ok(Content { text: display.request(display.compositor.selection(selection)).await?.unwrap_or_default() })
        }))
    }
}

/// Put text on the display's own clipboard, for Wayland and X11 apps alike.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ClipboardSet {
    text: String,
    /// primary is what a middle click pastes.
    selection: Option<Selection>,
}

impl Operation for ClipboardSet {
    const PROPERTIES: Properties = Properties {
        provides: Some(Capability::WriteClipboard),
        ..Properties::new("clipboard_set", Group::Clipboard, Effect::Adjusts, Some("text"))
    };

    type Reply = Content;

    fn check(&self) -> Result<()> {
        check_length(&self.text)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let display = call.display()?;
        let (selection, name) = named(self.selection);
        Ok(Plan::new(format!("put {} on the {name}", quoted(&self.text)), async move {
            display.request(display.compositor.set_selection(selection, self.text.clone())).await?;
            Ok(Content { text: self.text })
        }))
    }
}
