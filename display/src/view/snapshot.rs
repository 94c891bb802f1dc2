//! The controls that a caller may see.

use std::time::Duration;

use diorama_compositor::{Scene, Window, WindowState};
use futures::future::join_all;
use tokio::time::Instant;

use super::name_of;
use crate::Result;
use crate::call::Call;
use crate::controls::{Gap, Node, Scope, Subject, Tree};

/// What a reading gets however near the call's deadline is. Half a tree would say that a control is not there.
const LEAST_TIME: Duration = Duration::from_secs(3);

/// The controls of some windows, topmost first.
#[derive(Default)]
pub(crate) struct Survey {
    pub nodes: Vec<Node>,
    /// Whether some controls could not be read.
    pub incomplete: bool,
    /// What is missing and why, in sentences.
    pub notes: Vec<String>,
}

impl Survey {
    /// A control as an action has left it or, if it has gone, as it was.
    pub async fn afterwards(call: &Call, node: Node) -> Result<Node> {
        let scene = call.display()?.scene().await?;
        let Some(window) = scene.window(node.window) else { return Ok(node) };
        let survey = Self::take(call, &scene, Some(window)).await.unwrap_or_default();
        Ok(survey.nodes.into_iter().find(|other| other.handle == node.handle).unwrap_or(node))
    }

    /// Of one window, or of all that are shown and not blocked.
    pub async fn take(call: &Call, scene: &Scene, only: Option<&Window>) -> Result<Self> {
        let display = call.display()?;
        let is_included = |window: &&Window| {
            only.map_or(window.state != WindowState::Minimized && window.workspace == scene.workspace, |only| {
                only.id == window.id
            }) && !call.policy.blocks(display, scene, window)
        };
        let windows: Vec<_> = scene.windows.iter().filter(is_included).collect();
        // Even a dry run needs the apps to answer.
        let _thaw = display.thaw();
        let deadline = call.reading_deadline().max(Instant::now() + LEAST_TIME);
        let trees = join_all(windows.iter().map(|window| read(call, scene, window, Scope::Everything, deadline))).await;
        let mut survey = Self::default();
        for (window, tree) in windows.iter().zip(trees) {
            match tree {
                Ok(tree) => survey.add(window, tree),
                Err(error) if windows.len() == 1 => return Err(error),
                Err(error) => {
                    survey.incomplete = true;
                    survey.notes.push(format!("Of {}: {error}", name_of(window)));
                }
            }
        }
        Ok(survey)
    }

    fn add(&mut self, window: &Window, Tree { mut nodes, gap }: Tree) {
        let name = name_of(window);
        // The window's own node tells nothing that `windows` does not.
        if nodes.len() == 1 {
            nodes.clear();
        }
        self.notes.extend(match gap {
            Some(Gap::Hung) => Some(format!("The app of {name} does not answer, so controls or values are missing.")),
            Some(Gap::TooLarge) => Some(format!("Not all controls of {name} could be read in the time and room.")),
            None if nodes.is_empty() && window.state == WindowState::Minimized => {
                Some(format!("{name} tells no controls while it is minimized: `focus` it first."))
            }
            None if nodes.is_empty() => Some(format!("{name} tells no controls: use read_text, and click by `text`.")),
            None => None,
        });
        self.incomplete |= gap.is_some();
        self.nodes.append(&mut nodes);
    }
}

/// One window's tree. A blocked window has none.
pub(super) async fn read(call: &Call, scene: &Scene, window: &Window, scope: Scope, deadline: Instant) -> Result<Tree> {
    let display = call.display()?;
    if call.policy.blocks(display, scene, window) {
        return Ok(Tree::default());
    }
    let stretch = display.ask(display.compositor.stretch(window.id)).await?;
    display.controls.read(Subject { processes: &display.processes, scene, window, stretch }, scope, deadline).await
}
