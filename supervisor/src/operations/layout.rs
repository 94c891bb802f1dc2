//! `layout`.

use std::path::PathBuf;

use diorama_compositor::{Arrangement, Rearrangement, Window, WindowId};
use diorama_error::{Code, Result};
use diorama_process::off_thread;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::call::{Call, Operation, Plan};
use crate::layouts::{LayoutChange, Name, Saved, SavedWindow, Store, changes};
use crate::properties::{Effect, Group, Properties, Replay};

/// Save and restore the places, states, order and workspaces of windows, or undo the last window operation.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Layout {
    /// diff tells what restore would change.
    action: Action,
    /// For all but list and undo.
    name: Option<Name>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Save,
    Restore,
    Diff,
    List,
    Delete,
    Undo,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Outcome {
    #[serde(skip_serializing_if = "Option::is_none")]
    layouts: Option<Vec<SavedLayout>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<LayoutChange>>,
    /// Saved windows that are not open.
    #[serde(skip_serializing_if = "Option::is_none")]
    missing: Option<Vec<MissingWindow>>,
}

#[derive(Serialize, JsonSchema)]
struct SavedLayout {
    name: Name,
    path: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    windows: Option<usize>,
    /// Why it cannot be restored.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct MissingWindow {
    id: WindowId,
    title: String,
    app_id: String,
}

impl Operation for Layout {
    const PROPERTIES: Properties = Properties {
        replay: |arguments| match arguments.get("action").and_then(|action| action.as_str()) {
            Some("list" | "diff") => Replay::Read,
            _ => Replay::Step,
        },
        ..Properties::new("layout", Group::Window, Effect::Ends, Some("action"))
    };

    type Reply = Outcome;

    fn check(&self) -> Result<()> {
        let problem = match (self.action, &self.name) {
            (Action::List | Action::Undo, Some(_)) => "takes no `name`",
            (Action::Save | Action::Restore | Action::Diff | Action::Delete, None) => "needs the layout's `name`",
            _ => return Ok(()),
        };
        Err(Code::InvalidArgument.because(format!("`{:?}` {problem}.", self.action).to_lowercase()))
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        if matches!(self.action, Action::Save | Action::Delete) {
            call.policy.allow_writing()?;
        }
        match (self.action, self.name) {
            (Action::Save, Some(name)) => save(call, name).await,
            (Action::Restore, Some(name)) => restore(call, name).await,
            (Action::Diff, Some(name)) => {
                let description = format!("compare the windows with the {name}");
                let (_, outcome) = preview(call, name).await?;
                Ok(Plan::new(description, async { Ok(outcome) }))
            }
            (Action::Delete, Some(name)) => {
                Store::of_user()?.find(&name)?;
                Ok(Plan::new(format!("delete the {name}"), list_after(move |store| store.delete(&name))))
            }
            (Action::Undo, _) => undo(call).await,
            _ => Ok(Plan::new("list the layouts", list_after(|_| Ok(())))),
        }
    }
}

async fn save(call: &Call, name: Name) -> Result<Plan<'_, Outcome>> {
    let (arrangement, windows) = current_arrangement(call).await?;
    let saved = Saved::of(&arrangement, &windows);
    let replacing = if Store::of_user()?.path(&name).exists() { ", replacing the one that is there" } else { "" };
    let description = format!("save the windows as the {name}{replacing}");
    Ok(Plan::new(description, list_after(move |store| store.write(&name, &saved))))
}

async fn restore(call: &Call, name: Name) -> Result<Plan<'_, Outcome>> {
    let description = format!("restore the {name}");
    let (operation, Outcome { missing, .. }) = preview(call, name).await?;
    Ok(Plan::new(description, async move { Ok(Outcome { missing, ..apply(call, operation).await? }) }))
}

async fn undo(call: &Call) -> Result<Plan<'_, Outcome>> {
    let display = call.display()?;
    let transition = display.request(display.compositor.preview(Rearrangement::Undo)).await?;
    if transition.before == transition.after {
        return Err(Code::NotFound.because("There is no window operation left to undo."));
    }
    Ok(Plan::new("undo the last window operation", apply(call, Rearrangement::Undo)))
}

/// The operation that restores a layout, and what it would do.
async fn preview(call: &Call, name: Name) -> Result<(Rearrangement, Outcome)> {
    let display = call.display()?;
    let saved = off_thread(move || Store::of_user()?.read(&name)).await??;
    let (_, windows) = current_arrangement(call).await?;
    let (arrangement, missing) = saved.applied_to(&windows);
    let missing = missing.into_iter().map(|SavedWindow { id, title, app_id, .. }| MissingWindow { id, title, app_id });
    let operation = Rearrangement::Restore(arrangement);
    let transition = display.request(display.compositor.preview(operation.clone())).await?;
    let changes = Some(changes(&transition, &windows));
    Ok((operation, Outcome { layouts: None, changes, missing: Some(missing.collect()) }))
}

async fn apply(call: &Call, operation: Rearrangement) -> Result<Outcome> {
    let transition = call.rearrange(operation).await?;
    let (_, windows) = current_arrangement(call).await?;
    Ok(Outcome { changes: Some(changes(&transition, &windows)), ..Outcome::default() })
}

/// The windows of blocked apps are no part of any layout.
async fn current_arrangement(call: &Call) -> Result<(Arrangement, Vec<Window>)> {
    let display = call.display()?;
    let (arrangement, mut windows) = display.request(display.compositor.arrangement()).await?;
    let (scene, view) = (display.scene().await?, call.view()?);
    windows.retain(|window| !view.blocks(&scene, window));
    Ok((arrangement, windows))
}

async fn list_after(work: impl FnOnce(&Store) -> Result<()> + Send + 'static) -> Result<Outcome> {
    let list = move || {
        let store = Store::of_user()?;
        work(&store)?;
        let listed = |name: Name| {
            let count = store.read(&name).map(|saved| saved.windows.len());
            let (windows, error) = (count.as_ref().ok().copied(), count.err().map(|error| error.message));
            SavedLayout { path: store.path(&name), name, windows, error }
        };
        Ok(Outcome { layouts: Some(store.names()?.into_iter().map(listed).collect()), ..Outcome::default() })
    };
    off_thread(list).await?
}
