//! `block_apps`: programs that the agent must not start, operate or read.

use diorama_compositor::Window;
use diorama_display::{WindowFilter, name_of};
use diorama_error::Result;
use diorama_pattern::Pattern;
use diorama_process::App;

use super::{Policy, denied};

impl Policy {
    fn block_list(&self) -> impl Iterator<Item = &Pattern> {
        self.profiles.iter().flat_map(|profile| &profile.block_apps)
    }

    /// Whether every pattern that blocks apps for `other` does so here too.
    pub fn blocks_all_of(&self, other: &Self) -> bool {
        other.block_list().all(|pattern| self.block_list().any(|own| own.as_str() == pattern.as_str()))
    }

    pub fn allow_command(&self, app: &str, args: &[String]) -> Result<()> {
        let (program, line) = (app.rsplit('/').next().unwrap_or(app), [&[app.to_owned()], args].concat().join(" "));
        match [program, &line].iter().find_map(|text| self.block_list().find(|pattern| pattern.matches(text))) {
            Some(pattern) => Err(denied(format!("The profile blocks programs that match {pattern}."))),
            None => Ok(()),
        }
    }
}

impl WindowFilter for Policy {
    fn blocks(&self, window: &Window, app: Option<&App>) -> bool {
        let mut names = [&window.title, &window.app_id].into_iter().chain(app.map(|app| &app.command));
        names.any(|name| self.blocks_name(name))
    }

    fn blocks_name(&self, name: &str) -> bool {
        self.block_list().any(|pattern| pattern.matches(name))
    }

    fn refusal(&self, window: &Window) -> String {
        denied(format!("The profile blocks the app of {}.", name_of(window))).message
    }

    /// A client with another profile may have started a blocked app.
    fn hides_output(&self, app: &App) -> bool {
        let words = shell_words::split(&app.command).unwrap_or_default();
        words.split_first().is_some_and(|(program, args)| self.allow_command(program, args).is_err())
    }

    /// The built-in list names whole programs, which no other app opens as a dialog of its own.
    fn may_block_dialogs(&self) -> bool {
        self.block_list().any(|pattern| pattern.as_str() != super::profile::PASSWORD_MANAGERS)
    }
}
