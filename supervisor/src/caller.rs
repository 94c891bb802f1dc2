//! The client that makes a call: its folder, environment and profile.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::XServerOptions;
use futures::future::BoxFuture;

use crate::policy::Profile;

/// Asks the user a question, and returns whether they agreed.
pub type Approver = Arc<dyn Fn(String) -> BoxFuture<'static, bool> + Send + Sync>;

#[derive(Clone)]
pub struct Caller {
    /// Where relative paths count from.
    pub cwd: PathBuf,
    /// What the apps of a display that this caller opens inherit.
    pub env: Arc<BTreeMap<OsString, OsString>>,
    pub profile: Arc<Profile>,
    /// `None` when there is nobody to ask.
    pub approver: Option<Approver>,
    /// Shows a line about what a slow call is doing.
    pub progress: Option<fn(&str)>,
    /// The display for a call that names none.
    pub display: Option<String>,
    /// The timeout for a call that gives none.
    pub timeout: Option<Duration>,
    /// Whether a display that this caller opens is for a command in this process's own terminal.
    pub foreground: bool,
    /// For the X server of a display that this caller opens. No request and no control socket can set them.
    pub x_server: XServerOptions,
    /// Whether a display that this caller opens gets a viewer, unless the call says otherwise.
    pub visible: bool,
    /// Whether updating a baseline may replace an image that another program wrote. Only `diorama test` does that.
    pub replaces_any_baseline: bool,
    /// Whether a crash fails what this caller does, as in a scenario. A batch then looks for one before it stops apps.
    pub fails_on_crash: bool,
    /// The calling process, whose ancestors are searched for the user's desktop.
    pub pid: u32,
    /// The rule, from 1, whose step this call is.
    pub rule: Option<usize>,
}

impl Caller {
    /// With no profile of its own, as for a person in a viewer. The supervisor's and the display's still apply.
    pub(crate) fn unrestricted() -> Self {
        Self { profile: Arc::default(), ..Self::here() }
    }

    /// The user who started this process, under the default profile.
    pub fn here() -> Self {
        Self {
            cwd: std::env::current_dir().unwrap_or_else(|_| "/".into()),
            env: Arc::new(std::env::vars_os().collect()),
            profile: Arc::new(Profile::standard()),
            approver: None,
            progress: None,
            display: None,
            timeout: None,
            foreground: false,
            x_server: XServerOptions::default(),
            visible: false,
            replaces_any_baseline: false,
            fails_on_crash: false,
            pid: std::process::id(),
            rule: None,
        }
    }
}
