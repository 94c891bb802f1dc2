//! Finding and reading a profile's file.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use diorama_error::{Code, OrFail, Result};
use diorama_pattern::with_regex_budget;
use serde::Deserialize;
use toml::Spanned;

use crate::arguments::suggest;
use crate::policy::Profile;
use crate::{operations, text_file};

const MAX_BYTES: u64 = 1 << 20;

/// The groups and tools that a profile names, with their places in the file for errors about unknown ones.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Names {
    allow_tools: Vec<Spanned<String>>,
    deny_tools: Vec<Spanned<String>>,
    ask: Vec<Spanned<String>>,
}

impl Profile {
    /// A built-in profile, one in the user's configuration folder, or a file.
    pub fn load(name: &str, cwd: &Path) -> Result<Self> {
        if let Some(profile) = Self::built_in(name, cwd) {
            return Ok(profile);
        }
        if name.contains('/') || name.ends_with(".toml") {
            return read(&cwd.join(name));
        }
        let no_home =
            || Code::InvalidArgument.because(format!("Without HOME there is no profile `{name}`. Give a file."));
        let file = dirs::config_dir().ok_or_else(no_home)?.join(format!("diorama/profiles/{name}.toml"));
        if file.exists() {
            return read(&file);
        }
        Err(Code::InvalidArgument.because(format!(
            "There is no profile `{name}`: {} does not exist, and the built-in ones are {}.",
            file.display(),
            Self::BUILT_IN.join(", ")
        )))
    }
}

fn read(file: &Path) -> Result<Profile> {
    let text = text_file::read(file, MAX_BYTES)?;
    let error_at = |span: Option<Range<usize>>, message: &str| {
        let line = span.and_then(|span| text.get(..span.start)).unwrap_or_default().matches('\n').count() + 1;
        Code::InvalidArgument.because(format!("{}:{line}: {}", file.display(), message.trim_end()))
    };
    let invalid = |error: toml::de::Error| error_at(error.span(), error.message());
    let mut profile: Profile = with_regex_budget(|| toml::from_str(&text).map_err(invalid))?;

    let Names { allow_tools, deny_tools, ask } = toml::from_str(&text).map_err(invalid)?;
    for name in allow_tools.iter().chain(&deny_tools) {
        operations::find(name.get_ref()).map_err(|error| error_at(Some(name.span()), &error.message))?;
    }
    let groups = operations::all().iter().filter_map(|tool| Some(tool.group?.name()));
    let known: BTreeSet<_> = groups.chain(operations::all().iter().map(|tool| tool.name.to_owned())).collect();
    if let Some(name) = ask.iter().find(|name| !known.contains(name.get_ref())) {
        let hint = suggest(name.get_ref(), known.iter().map(String::as_str));
        return Err(error_at(Some(name.span()), &format!("There is no group or tool `{}`. {hint}", name.get_ref())));
    }

    for path in profile.paths.iter_mut().flatten() {
        *path = match path.strip_prefix("~") {
            Ok(rest) => {
                dirs::home_dir().ok_or("HOME is not set").or_fail(Code::InvalidArgument, file.display())?.join(rest)
            }
            Err(_) => file.with_file_name("").join(&path),
        };
    }
    Ok(profile)
}
