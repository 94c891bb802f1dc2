//! What policy, rules, scenarios and the export know of an operation. None of them goes by its name.

use std::time::Duration;

use diorama_display::DEFAULT_TIMEOUT;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A JSON object: arguments, a reply or a schema.
pub type Object = Map<String, Value>;

/// The default timeout of an operation whose whole job is waiting.
pub(crate) const WAIT_TIMEOUT: Duration = Duration::from_secs(30);

/// The sets of operations that a profile allows or denies together.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Group {
    Read,
    Display,
    Process,
    Input,
    Window,
    Clipboard,
    Files,
}

impl Group {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// What an operation changes. It decides the MCP annotations, and whether `dry_run` applies.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Effect {
    Reads,
    /// A change that loses nothing, and is the same when made twice.
    Adjusts,
    /// Ends something, with whatever was not saved in it.
    Ends,
    /// Starts or operates programs, which can do anything.
    Operates,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum WorksOn {
    /// The open display that `id` names.
    Display,
    /// The display that it opens, whose id is in its reply.
    NewDisplay,
    AllDisplays,
    Machine,
}

/// Something that exactly one operation provides, and that other code needs too. A viewer, for example, shows the screen
/// only if the profile allows the operation that provides `Screenshot`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Capability {
    OpenDisplay,
    Screenshot,
    Click,
    PressKey,
    ReadClipboard,
    WriteClipboard,
    Wait,
    WaitForWindow,
    Expect,
    TypeText,
    Drag,
    Scroll,
    CloseWindow,
    OperateControl,
    ReadControls,
    ReadText,
    ExportTrace,
}

/// What becomes of a call in an exported scenario.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Replay {
    Step,
    /// A step that waits for the app, so that the export need add no wait after it.
    Wait,
    /// It only read something. It is left out, and the trace keeps no frames for it.
    Read,
    /// It is left out, since it concerns only this run.
    Nothing,
}

#[derive(Clone, Copy)]
pub struct Properties {
    pub name: &'static str,
    /// `None` for an operation that only runs others.
    pub group: Option<Group>,
    pub effect: Effect,
    pub works_on: WorksOn,
    pub provides: Option<Capability>,
    /// The argument that a bare value stands for, in a scenario or on the command line.
    pub main: Option<&'static str>,
    /// Advice for a scenario whose bare value is wrong.
    pub(crate) main_hint: Option<&'static str>,
    /// A second, shorter name for its command.
    pub command_alias: Option<&'static str>,
    /// The arguments that `diorama mcp --tools core` lists. With none, it does not list the operation.
    pub everyday: &'static [&'static str],
    pub(crate) timeout: Duration,
    /// Whether the apps of a frozen display run meanwhile.
    pub(crate) needs_apps: bool,
    /// Whether it takes `screenshot: true`.
    pub(crate) offers_screenshot: bool,
    /// Whether its input goes to the window that has the focus.
    pub(crate) sends_keys: bool,
    /// Whether it starts one app, which may be running even if the call fails.
    pub(crate) starts_app: bool,
    /// Whether a call with these arguments ends apps from outside, after which no crash of theirs counts.
    pub(crate) stops_apps: fn(&Object) -> bool,
    /// An argument that is a secret if the target is a password field. Reports omit it until the target is found.
    pub(crate) possible_secret: Option<&'static str>,
    /// The argument that names a baseline, which `diorama test --update` has it rewrite.
    pub(crate) baseline: Option<&'static str>,
    /// How a call with these arguments is exported.
    pub(crate) replay: fn(&Object) -> Replay,
}

impl Properties {
    pub(crate) const fn new(name: &'static str, group: Group, effect: Effect, main: Option<&'static str>) -> Self {
        Self {
            name,
            group: Some(group),
            effect,
            works_on: WorksOn::Display,
            provides: None,
            main,
            main_hint: None,
            command_alias: None,
            everyday: &[],
            timeout: DEFAULT_TIMEOUT,
            needs_apps: true,
            offers_screenshot: matches!(group, Group::Input),
            sends_keys: false,
            starts_app: false,
            stops_apps: |_| false,
            possible_secret: None,
            baseline: None,
            replay: if matches!(effect, Effect::Reads) { |_| Replay::Read } else { |_| Replay::Step },
        }
    }

    /// Whether it changes anything by itself, which a batch does only through its steps.
    pub(crate) fn has_effect(&self) -> bool {
        self.effect != Effect::Reads && self.group.is_some()
    }

    /// Whether it starts or stops programs, or gives them input, including through the clipboard.
    pub(crate) fn operates_apps(&self) -> bool {
        self.effect != Effect::Reads && matches!(self.group, Some(Group::Input | Group::Process | Group::Clipboard))
    }
}
