//! One rule, as a caller writes it.

use diorama_compositor::{Cursor, Scene, Window, WindowId};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::aim::{Sight, Wanted, WindowRef};
use crate::call::Caller;
use crate::definition::{Group, Object, Request};
use crate::operations::{self, Step};
use crate::{Code, Error, Result, Supervisor};

pub(crate) const MAX_RULES: usize = 32;

#[derive(Clone, Deserialize, JsonSchema)]
pub(crate) struct Rule {
    /// A regex on title and app_id.
    window: Option<WindowRef>,
    text: Option<String>,
    /// As in batch.
    #[schemars(length(max = 100))]
    steps: Vec<Step>,
}

/// What all rules look at in one round.
pub(super) struct Moment {
    windows: Vec<Window>,
    /// Captured for the first rule that needs it.
    screen: Option<Sight>,
}

impl Moment {
    pub fn of(scene: Scene) -> Self {
        Self { windows: scene.windows, screen: None }
    }
}

impl Rule {
    pub fn check_all(rules: &[Self]) -> Result<()> {
        rules.iter().enumerate().try_for_each(|(index, rule)| rule.check().map_err(|error| in_rule(error, index)))
    }

    fn check(&self) -> Result<()> {
        if self.window.is_none() && self.text.is_none() {
            return Err(Code::InvalidArgument.because("Give `window` or `text`: what sets it off."));
        }
        if self.steps.is_empty() {
            return Err(Code::InvalidArgument.because("`steps` needs at least one step."));
        }
        Wanted::text(self.text.as_slice(), None)?;
        self.requests(Some(WindowId(0))).map(drop)
    }

    /// Refuses a rule that the profiles would not let run. The caller names no display if that is yet to be opened.
    pub(super) fn admit(&self, supervisor: &Supervisor, caller: &Caller) -> Result<()> {
        let admit = if caller.display.is_some() { Supervisor::admit } else { Supervisor::admit_without_display };
        let requests = [self.lookout()?].into_iter().chain(self.requests(Some(WindowId(0)))?);
        requests.into_iter().try_for_each(|request| admit(supervisor, caller, &request).map(drop))
    }

    /// The steps. One that needs a window and names none gets the one that `matched`. So do keys at the start, since
    /// the focus may be elsewhere.
    pub(super) fn requests(&self, matched: Option<WindowId>) -> Result<Vec<Request>> {
        let request = |(index, Step { tool, args }): (usize, &Step)| {
            let definition = operations::find(tool)?;
            if matches!(definition.group, None | Some(Group::Display)) || args.contains_key("id") {
                return Err(Code::InvalidArgument.because(format!(
                    "A rule's steps work inside its own display, so they have no `id` and none is a batch or a display \
                     operation. Look at the step `{tool}`."
                )));
            }
            let mut args = args.clone();
            let is_first_key = index == 0 && matches!(definition.name, "key" | "type");
            if let Some(window) = matched.filter(|_| is_first_key || definition.requires("window")) {
                args.entry("window").or_insert_with(|| window.to_string().into());
            }
            definition.parse(args)
        };
        crate::with_regex_budget(|| self.steps.iter().enumerate().map(request).collect())
    }

    /// A call to look with. Watching for something is allowed exactly where waiting for it is.
    fn lookout(&self) -> Result<Request> {
        match &self.text {
            Some(text) => {
                operations::find("wait")?.parse(Object::from_iter([("text".to_owned(), text.as_str().into())]))
            }
            None => operations::find("wait_for_window")?.parse(Object::new()),
        }
    }

    pub(super) fn reads_text(&self) -> bool {
        self.text.is_some()
    }

    /// The windows in which the rule's subject is now. Text can also be in a menu that belongs to none.
    pub(super) async fn places(
        &self,
        supervisor: &Supervisor,
        caller: &Caller,
        moment: &mut Moment,
    ) -> Result<Vec<Option<WindowId>>> {
        let call = supervisor.admit(caller, &self.lookout()?)?;
        let is_named = |window: &&Window| self.window.as_ref().is_none_or(|wanted| wanted.matches(window));
        let windows: Vec<_> = moment.windows.iter().filter(is_named).map(|window| Some(window.id)).collect();
        if self.text.is_none() || windows.is_empty() {
            return Ok(windows);
        }
        let screen = match &moment.screen {
            Some(screen) => screen.clone(),
            None => moment.screen.insert(Sight::of_screen(&call, Cursor::Hidden).await?).clone(),
        };
        let seen = Wanted::text(self.text.as_slice(), None)?.search(&call, screen).await?;
        let owner = |point| Some(seen.sight.scene.as_ref()?.window_at(point)?.id);
        let is_wanted = |place: &Option<WindowId>| windows.contains(place) || place.is_none() && self.window.is_none();
        Ok(seen.matches.iter().map(|found| owner(found.point())).filter(is_wanted).collect())
    }

    pub(super) fn words(&self) -> String {
        let text = self.text.as_ref().map(|text| format!("{text:?}"));
        let window = self.window.as_ref().map(|window| format!("a {window}"));
        let subject: Vec<_> = text.into_iter().chain(window).collect();
        let step = |step: &Step| {
            let mut written = serde_json::json!(step);
            crate::trace::blank_possible_secrets(&mut written);
            match step.args.contains_key("secret") {
                true => format!("{} a secret", step.tool),
                false => format!("{} {}", step.tool, written["args"]),
            }
        };
        let steps: Vec<_> = self.steps.iter().map(step).collect();
        format!("run {} whenever {} appears", steps.join(", "), subject.join(" in "))
    }
}

pub(super) fn in_rule(error: Error, index: usize) -> Error {
    Error { message: format!("Rule {}: {}", index + 1, error.message), ..error }
        .with("argument", format!("rules[{index}]"))
}
