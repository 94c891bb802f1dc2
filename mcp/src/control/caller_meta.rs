//! The caller's folder, environment and profile, sent in the `_meta` of a request on a control socket.

use std::ffi::OsString;
use std::sync::Arc;

use diorama_supervisor::{Caller, Code, MAX_JSON_VALUES, OrFail, Profile, Result, with_regex_budget};
use rmcp::model::RequestMetaObject;
use serde::{Deserialize, Serialize};

const KEY: &str = "diorama/caller";
/// The JSON lists and objects that wrap one variable's bytes.
const VALUES_PER_VARIABLE: usize = 5;

#[derive(Deserialize, Serialize)]
pub(crate) struct CallerMeta {
    cwd: OsString,
    env: Vec<(OsString, OsString)>,
    /// The part of a large environment that does not fit in `env`, where each byte is a JSON value.
    #[serde(default)]
    more_env: Vec<(String, String)>,
    /// It can only add restrictions to those of the supervisor and the display.
    profile: Profile,
    display: Option<String>,
    visible: bool,
}

impl CallerMeta {
    pub fn meta(caller: &Caller) -> serde_json::Result<RequestMetaObject> {
        let (mut env, mut more_env, mut values) = (Vec::new(), Vec::new(), 0);
        for (name, value) in caller.env.iter() {
            values += name.len() + value.len() + VALUES_PER_VARIABLE;
            match name.to_str().zip(value.to_str()).filter(|_| values > MAX_JSON_VALUES / 2) {
                Some((name, value)) => more_env.push((name.to_owned(), value.to_owned())),
                None => env.push((name.clone(), value.clone())),
            }
        }
        let described = Self {
            cwd: caller.cwd.clone().into(),
            env,
            more_env,
            profile: Profile::clone(&caller.profile),
            display: caller.display.clone(),
            visible: caller.visible,
        };
        let mut meta = RequestMetaObject::new();
        meta.insert(KEY.to_owned(), serde_json::to_value(described)?);
        Ok(meta)
    }

    /// Overrides `caller` with the request's metadata, if it has any.
    pub fn apply(meta: &RequestMetaObject, caller: Caller) -> Result<Caller> {
        let Some(described) = meta.get(KEY) else { return Ok(caller) };
        let Self { cwd, env, more_env, profile, display, visible } =
            with_regex_budget(|| Self::deserialize(described).or_fail(Code::InvalidArgument, KEY))?;
        let more_env = more_env.into_iter().map(|(name, value)| (name.into(), value.into()));
        Ok(Caller {
            cwd: cwd.into(),
            env: Arc::new(env.into_iter().chain(more_env).collect()),
            profile: Arc::new(profile),
            display,
            visible,
            ..caller
        })
    }
}
