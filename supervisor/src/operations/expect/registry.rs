//! Expecting a key or a value of Wine's registry, or that there is none.

use diorama_error::{Code, Error, Result, shorten};
use diorama_process::off_thread;
use diorama_process::registry::{Found, Lookup, RegistryPath, Value};

use super::condition::Checked;
use super::stored::{ExpectedText, StoredCondition, listed};
use super::unmet;
use crate::call::Call;
use crate::operations::files::{allowed_prefix, read_registry};

const QUOTED_CHARACTERS: usize = 300;

pub(super) async fn evaluate(
    call: &Call,
    expected: &StoredCondition,
    path: &RegistryPath,
    wanted: &ExpectedText,
) -> Result<Checked> {
    let lookup = match look_up(call, path).await? {
        Ok(lookup) => lookup,
        Err(unreadable) => return Ok(Checked::NotYetPolled(unreadable)),
    };
    if !lookup.found.is_empty() && !wanted.is_given() {
        return Ok(Checked::Holds);
    }
    for found in &lookup.found {
        if let Some(value) = &found.value
            && is_wanted(call, value, wanted).await?
        {
            return Ok(Checked::Holds);
        }
    }
    let mismatch = match &lookup.nearest {
        Some((key, rest)) if lookup.found.is_empty() => {
            let contents = listed(key.contents.as_deref().unwrap_or_default());
            format!("{} has no {rest}. It holds {contents}", key.path)
        }
        _ => describe(&lookup),
    };
    Ok(Checked::NotYetPolled(unmet(expected, mismatch)))
}

/// It holds only if the registry could be read.
pub(super) async fn evaluate_absence(call: &Call, expected: &StoredCondition, path: &RegistryPath) -> Result<Checked> {
    for spelling in [path.clone()].into_iter().chain(path.with_backslashes()) {
        match look_up(call, &spelling).await? {
            Ok(lookup) if lookup.found.is_empty() => {}
            Ok(lookup) => return Ok(Checked::NotYetPolled(unmet(expected, describe(&lookup)))),
            Err(unreadable) => return Ok(Checked::NotYetPolled(unreadable)),
        }
    }
    match path.doubt() {
        Some(doubt) => Err(Code::InvalidArgument.because(format!("Cannot tell whether there is a {path}.")).and(doubt)),
        None => Ok(Checked::Holds),
    }
}

/// The inner error is one that waiting may cure.
async fn look_up(call: &Call, path: &RegistryPath) -> Result<Result<Lookup, Error>> {
    let prefix = allowed_prefix(call)?;
    let Some(registry) = read_registry(call, &prefix, Some(path)).await? else {
        let reason = format!("Cannot look for {path}: there is no Wine prefix in {}.", prefix.path.display());
        return Ok(Err(Code::Unavailable.because(reason)));
    };
    let path = path.clone();
    off_thread(move || Ok(registry.find(&path))).await
}

async fn is_wanted(call: &Call, value: &Value, wanted: &ExpectedText) -> Result<bool> {
    Ok(wanted.content.value.as_ref().is_none_or(|whole| value.equals(whole))
        && wanted.contains.as_ref().is_none_or(|part| value.contains(part))
        && wanted.content.regex_matches(call, &value.text()).await?)
}

/// Nothing is escaped, since so many values are paths with backslashes.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", shorten(text, QUOTED_CHARACTERS))
}

fn describe(lookup: &Lookup) -> String {
    let data = |value: &Value| format!("{} ({})", quoted(&value.text()), value.type_name());
    let describe = |Found { path, value, contents }: &Found| match (contents, value) {
        (Some(names), Some(value)) => {
            format!("{path} is a key with the default value {}, and holds {}", data(value), listed(names))
        }
        (Some(names), None) => format!("{path} is a key with no default value, and holds {}", listed(names)),
        (None, value) => format!("{path} is {}", value.as_ref().map(data).unwrap_or_default()),
    };
    let mut places: Vec<_> = lookup.found.iter().map(describe).collect();
    // The two views share some keys.
    places.dedup();
    places.join("; and ")
}
