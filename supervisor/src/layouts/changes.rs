//! The differences between two arrangements of the same windows, for a reply.

use diorama_compositor::{
    Arrangement, Assignment, Transition, Window, WindowId, WindowPlacement, WindowState, Workspace,
};
use diorama_geometry::Rect;
use schemars::JsonSchema;
use serde::Serialize;

/// A difference between two arrangements.
#[derive(JsonSchema, Serialize)]
pub(crate) struct LayoutChange {
    /// Absent for a change of the display's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    window: Option<WindowId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    /// `rect`, `state`, `workspace`, `stacking` (from 1 at the top) or `focus`.
    change: &'static str,
    from: LayoutValue,
    to: LayoutValue,
}

#[derive(JsonSchema, PartialEq, Serialize)]
#[serde(untagged)]
enum LayoutValue {
    Rect(Rect),
    State(WindowState),
    Workspace(Workspace),
    Pinned(&'static str),
    Stacking(u32),
    Focus(Option<WindowId>),
}

type Values = Vec<(&'static str, LayoutValue)>;

pub(crate) fn changes(Transition { before, after }: &Transition, windows: &[Window]) -> Vec<LayoutChange> {
    let mut changes: Vec<_> = differences(None, of_display(before), of_display(after)).collect();
    for window in windows {
        if let (Some(was), Some(is)) = (of_window(before, window.id), of_window(after, window.id)) {
            changes.extend(differences(Some(window), was, is));
        }
    }
    changes
}

fn differences(window: Option<&Window>, was: Values, is: Values) -> impl Iterator<Item = LayoutChange> {
    let differing = was.into_iter().zip(is).filter(|(was, is)| was != is);
    differing.map(move |((change, from), (_, to))| {
        let (window, title) = window.map(|window| (window.id, window.title.clone())).unzip();
        LayoutChange { window, title, change, from, to }
    })
}

fn of_display(arrangement: &Arrangement) -> Values {
    vec![("workspace", LayoutValue::Workspace(arrangement.workspace)), ("focus", LayoutValue::Focus(arrangement.focus))]
}

fn of_window(arrangement: &Arrangement, id: WindowId) -> Option<Values> {
    let (placement, depth) = arrangement.windows.iter().zip(1u32..).find(|(placement, _)| placement.id == id)?;
    let WindowPlacement { rect, states, assignment, .. } = *placement;
    let workspace = if let Assignment::On(number) = assignment {
        LayoutValue::Workspace(number)
    } else {
        LayoutValue::Pinned("pinned")
    };
    let (rect, state) = (LayoutValue::Rect(rect), LayoutValue::State(states.effective()));
    Some(vec![("rect", rect), ("state", state), ("workspace", workspace), ("stacking", LayoutValue::Stacking(depth))])
}
