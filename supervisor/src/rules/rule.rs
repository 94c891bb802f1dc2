//! One rule, as a caller writes it.

use diorama_compositor::{Cursor, Window, WindowId};
use diorama_display::{Capture, Locator, Selector, WindowSelector};
use diorama_error::{Code, Error, Result};
use diorama_pattern::with_regex_budget;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::{Catalog, Request, Step, Supervisor};
use crate::caller::Caller;
use crate::properties::{Capability, Group};

pub(crate) const MAX_RULES: usize = 32;

#[derive(Clone, Deserialize, JsonSchema)]
pub(crate) struct Rule {
    /// A regex on title and app_id.
    window: Option<WindowSelector>,
    text: Option<String>,
    /// As in batch.
    #[schemars(length(max = 100))]
    steps: Vec<Step>,
}

/// The screen state that all rules are checked against in one round.
pub(super) struct ScreenState {
    pub windows: Vec<Window>,
    /// Captured for the first rule that needs it.
    pub screen: Option<Capture>,
}

impl Rule {
    pub fn check_all(rules: &[Self], catalog: Catalog) -> Result<()> {
        rules
            .iter()
            .enumerate()
            .try_for_each(|(index, rule)| rule.check(catalog).map_err(|error| in_rule(error, index)))
    }

    fn check(&self, catalog: Catalog) -> Result<()> {
        if self.window.is_none() && self.text.is_none() {
            return Err(Code::InvalidArgument.because("Give `window` or `text`: what sets it off."));
        }
        if self.steps.is_empty() {
            return Err(Code::InvalidArgument.because("`steps` needs at least one step."));
        }
        Selector::text(self.text.as_slice())?;
        self.requests(catalog, Some(WindowId(0))).map(drop)
    }

    /// Refuses a rule that the profiles would not let run. The caller names no display if that is yet to be opened.
    pub(super) fn admit(&self, supervisor: &Supervisor, caller: &Caller) -> Result<()> {
        let admit = if caller.display.is_some() { Supervisor::admit } else { Supervisor::admit_without_display };
        let catalog = supervisor.catalog();
        let requests = [self.equivalent_wait(catalog)?].into_iter().chain(self.requests(catalog, Some(WindowId(0)))?);
        requests.into_iter().try_for_each(|request| admit(supervisor, caller, &request).map(drop))
    }

    /// The steps. One that needs a window and names none gets the one that `matched`. So do keys at the start, since
    /// the focus may be elsewhere.
    pub(super) fn requests(&self, catalog: Catalog, matched: Option<WindowId>) -> Result<Vec<Request>> {
        let request = |(index, Step { tool, args }): (usize, &Step)| {
            let definition = catalog.find(tool)?;
            if matches!(definition.group, None | Some(Group::Display)) || args.contains_key("id") {
                return Err(Code::InvalidArgument.because(format!(
                    "A rule's steps work inside its own display, so they have no `id` and none is a batch or a display \
                     operation. Look at the step `{tool}`."
                )));
            }
            let mut args = args.clone();
            let is_first_key = index == 0 && definition.sends_keys;
            if let Some(window) = matched.filter(|_| is_first_key || definition.requires("window")) {
                args.entry("window").or_insert_with(|| window.to_string().into());
            }
            definition.parse(args)
        };
        with_regex_budget(|| self.steps.iter().enumerate().map(request).collect())
    }

    /// The `wait` that equals the rule's trigger. A profile allows the trigger if it allows that wait.
    fn equivalent_wait(&self, catalog: Catalog) -> Result<Request> {
        let wait = catalog.providing(if self.reads_text() { Capability::Wait } else { Capability::WaitForWindow });
        wait.parse(self.text.iter().map(|text| ("text".to_owned(), text.as_str().into())).collect())
    }

    pub(super) fn reads_text(&self) -> bool {
        self.text.is_some()
    }

    /// The windows that match the rule's trigger now. `None` stands for text in a menu that belongs to no window.
    pub(super) async fn matching_windows(
        &self,
        supervisor: &Supervisor,
        caller: &Caller,
        observation: &mut ScreenState,
    ) -> Result<Vec<Option<WindowId>>> {
        let call = supervisor.admit(caller, &self.equivalent_wait(supervisor.catalog())?)?;
        let is_named = |window: &&Window| self.window.as_ref().is_none_or(|wanted| wanted.matches(window));
        let windows: Vec<_> = observation.windows.iter().filter(is_named).map(|window| Some(window.id)).collect();
        if self.text.is_none() || windows.is_empty() {
            return Ok(windows);
        }
        let screen = match &observation.screen {
            Some(screen) => screen.clone(),
            None => observation.screen.insert(call.view()?.capture(Cursor::Hidden).await?).clone(),
        };
        let search =
            Locator::new(Selector::text(self.text.as_slice())?, None).matches_in(call.view()?, &screen).await?;
        let owner = |point| Some(screen.scene.as_ref()?.window_at(point)?.id);
        let is_wanted = |place: &Option<WindowId>| windows.contains(place) || place.is_none() && self.window.is_none();
        Ok(search.iter().map(|found| owner(found.point())).filter(is_wanted).collect())
    }

    pub(super) fn description(&self, catalog: Catalog) -> String {
        let text = self.text.as_ref().map(|text| format!("{text:?}"));
        let window = self.window.as_ref().map(|window| format!("a {window}"));
        let subject: Vec<_> = text.into_iter().chain(window).collect();
        let step = |step: &Step| {
            let mut written = serde_json::json!(step);
            catalog.blank_possible_secrets(&mut written, None);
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
