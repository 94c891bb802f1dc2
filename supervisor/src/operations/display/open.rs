//! `display_open`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::time::Duration;

use diorama_compositor::{Monitors, Scale, X11Mode};
use diorama_display::{DEFAULT_SETTLE_MS, DEFAULT_TIMEOUT, DisplayConfig};
use diorama_error::{Code, Result};
use diorama_geometry::Size;
use diorama_process::sandbox::Sandbox;
use diorama_process::{App, HomeChoice, Launch, Setup, ShellChoice};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MAX_SIDE, MIN_SIDE, Summary, monitors};
use crate::arguments::MAX_SETTLE_MS;
use crate::call::{Call, HostPath, Operation, Plan};
use crate::displays::OpenOptions;
use crate::operations::process::{check_env, describe_command, working_folder};
use crate::properties::{Capability, Effect, Group, Properties, WorksOn};
use crate::rules::{AllowedRules, MAX_RULES, Rule};
use crate::viewing::Desktop;

const MAX_ID_LENGTH: usize = 32;
const MAX_MONITORS: usize = 8;

/// Open a private, headless display, and optionally start a program in it (Wayland, X11, or Windows through
/// `app: "wine"`). Close it with display_close when done.
///
/// Answers as soon as the program has started.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct DisplayOpen {
    /// The program to start: a name on PATH, or a path. No shell is involved.
    app: Option<String>,
    /// Its arguments. A leading ~ is the display's home.
    #[serde(default)]
    args: Vec<String>,
    /// A name for the display.
    ///
    /// It has up to 32 letters, digits, _ and -.
    id: Option<String>,
    #[serde(default = "default_width")]
    #[schemars(range(min = MIN_SIDE, max = MAX_SIDE))]
    width: u32,
    #[serde(default = "default_height")]
    #[schemars(range(min = MIN_SIDE, max = MAX_SIDE))]
    height: u32,
    /// Sizes such as "1280x800", side by side.
    ///
    /// They take the place of `width` and `height`.
    #[serde(default)]
    #[schemars(length(max = MAX_MONITORS))]
    monitors: Vec<String>,
    /// HiDPI: apps draw this much larger.
    ///
    /// Sizes and coordinates stay screenshot pixels.
    #[schemars(range(min = 1, max = 3))]
    scale: Option<f64>,
    /// What people see it called.
    title: Option<String>,
    /// Show it in a window on the user's desktop.
    ///
    /// There they can watch and take over.
    visible: Option<bool>,
    /// Variables for every app.
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// The Tesseract language of every read, such as deu.
    ///
    /// By default it follows the locale and the text sought.
    lang: Option<String>,
    /// The working folder of every app.
    cwd: Option<HostPath>,
    /// "temp" (the default; deleted on closing), a folder to keep, or "user" for the real home.
    home: Option<String>,
    /// Start the throwaway home as a copy of this folder.
    home_from: Option<HostPath>,
    /// Offer apps only this protocol.
    ///
    /// Both by default.
    shell: Option<ShellChoice>,
    /// False saves memory, and takes OpenGL from X11 apps.
    #[serde(default = "crate::arguments::yes")]
    opengl: bool,
    /// Let apps use the user's sound server.
    #[serde(default)]
    audio: bool,
    /// Offer portals and a throwaway keyring.
    #[serde(default)]
    portals: bool,
    /// Keep the apps from the user's files and network.
    ///
    /// They see the system read-only, and their own home.
    #[serde(default)]
    sandbox: bool,
    /// Let a sandbox use the network.
    network: Option<bool>,
    /// Host files or folders that a sandbox may change.
    ///
    /// It has them at the same paths.
    #[serde(default)]
    share: Vec<HostPath>,
    /// Those that it may only read, such as the installer to run.
    #[serde(default)]
    share_ro: Vec<HostPath>,
    /// Quiet time to await after input.
    #[serde(default = "default_settle_ms")]
    #[schemars(range(max = MAX_SETTLE_MS))]
    settle_ms: u64,
    /// Steps to run whenever a window or a text appears.
    #[serde(default)]
    #[schemars(length(max = MAX_RULES))]
    rules: Vec<Rule>,
    /// The X display number to take.
    ///
    /// A free one by default.
    #[schemars(range(max = 59_535))]
    x11_number: Option<u32>,
    /// Let X11 tools such as scrot capture the screen.
    ///
    /// The X11 root window then holds every X11 window, as under Xvfb. Wayland windows are not in it.
    #[serde(default)]
    rootful: bool,
    /// False lets an app manage X11 windows.
    ///
    /// It needs `rootful`. The X11 screen then counts as one window.
    #[serde(default = "crate::arguments::yes")]
    window_manager: bool,
}

fn default_width() -> u32 {
    1280
}

fn default_height() -> u32 {
    800
}

fn default_settle_ms() -> u64 {
    DEFAULT_SETTLE_MS
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Opened {
    #[serde(flatten)]
    display: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    app: Option<App>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
}

impl Operation for DisplayOpen {
    const PROPERTIES: Properties = Properties {
        works_on: WorksOn::NewDisplay,
        provides: Some(Capability::OpenDisplay),
        command_alias: Some("open"),
        everyday: &["app", "args", "width", "height", "env", "home", "sandbox"],
        ..Properties::new("display_open", Group::Display, Effect::Operates, Some("app"))
    };

    type Reply = Opened;

    fn check(&self) -> Result<()> {
        let is_legal = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
        if self.id.as_ref().is_some_and(|id| !(1..=MAX_ID_LENGTH).contains(&id.len()) || !id.chars().all(is_legal)) {
            return Err(
                Code::InvalidArgument.because(format!("`id` must be 1 to {MAX_ID_LENGTH} letters, digits, _ or -."))
            );
        }
        if self.app.is_none() && !self.args.is_empty() {
            return Err(Code::InvalidArgument.because("`args` needs `app`, the program to give them to."));
        }
        if !self.window_manager && !self.rootful {
            return Err(Code::InvalidArgument.because("`window_manager: false` needs `rootful: true`."));
        }
        self.monitors()?;
        if self.home_from.is_some() && self.home.as_ref().is_some_and(|home| home != "temp") {
            return Err(Code::InvalidArgument.because("`home_from` fills a throwaway home. Leave `home` out."));
        }
        Rule::check_all(&self.rules, crate::operations::catalog())?;
        check_env(&self.env)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let options = self.options(call)?;
        let mut description = format!("open a {} display", options.config.monitors.screen());
        match &options.config.setup.home {
            HomeChoice::Temp => {}
            HomeChoice::Kept(folder) => description += &format!(" with {} as its home", folder.display()),
            HomeChoice::User => description += " with the user's real home",
        }
        if let Some(folder) = &options.config.setup.home_from {
            description += &format!(" with a copy of {} as its home", folder.display());
        }
        if let Some(sandbox) = &options.config.setup.sandbox {
            description += &format!(" in {sandbox}");
        }
        if let Some(app) = &self.app {
            call.policy.allow_command(app, &self.args)?;
            description += &format!(" and {}", describe_command(app, &self.args, &self.env));
        }
        let rules = AllowedRules::new(call, self.rules)?;
        description += &rules.description(call.supervisor.catalog());
        let desktop =
            self.visible.unwrap_or(call.caller.visible).then(|| Desktop::of(&call.caller, None)).transpose()?;
        Ok(Plan::new(description, open(call, options, rules, desktop)))
    }
}

impl DisplayOpen {
    fn monitors(&self) -> Result<Monitors> {
        let size = Size::new(self.width, self.height);
        monitors::parse(&self.monitors, size, size != Size::new(default_width(), default_height()))
    }

    fn x11_mode(&self) -> X11Mode {
        match (self.rootful, self.window_manager) {
            (false, _) => X11Mode::Rootless,
            (true, true) => X11Mode::Rootful,
            (true, false) => X11Mode::Unmanaged,
        }
    }

    /// A caller who limits the network or the files expects a sandbox, and must not get a display without one.
    fn sandbox(&self, call: &Call) -> Result<Option<Sandbox>> {
        if !self.sandbox && !call.policy.forces_sandbox() {
            if self.network == Some(false) || !self.share.is_empty() || !self.share_ro.is_empty() {
                let reason = "`network`, `share` and `share_ro` say what a sandbox may reach. Add `sandbox: true`.";
                return Err(Code::InvalidArgument.because(reason));
            }
            return Ok(None);
        }
        let network = self.network.unwrap_or_default();
        if network {
            call.policy.allow_network()?;
        }
        if self.audio && call.policy.forces_sandbox() {
            let reason =
                "The profile demands a sandbox, and the user's sound server would be a way out. Leave `audio` out.";
            return Err(Code::Denied.because(reason));
        }
        Ok(Some(Sandbox {
            network,
            share: self.share.iter().map(|path| path.for_writing(call)).collect::<Result<_>>()?,
            share_ro: self.share_ro.iter().map(|path| path.for_reading(call)).collect::<Result<_>>()?,
        }))
    }

    fn options(&self, call: &Call) -> Result<OpenOptions> {
        let home = match self.home.as_deref() {
            None | Some("temp") => HomeChoice::Temp,
            Some("user") => {
                HostPath::from(std::path::PathBuf::from("~")).for_writing(call).map(|_| HomeChoice::User)?
            }
            Some(folder) => HomeChoice::Kept(HostPath::from(std::path::PathBuf::from(folder)).for_writing(call)?),
        };
        let (monitors, x11_mode) = (self.monitors()?, self.x11_mode());
        let scale = self.scale.map_or(Scale::ONE, Scale::nearest);
        let setup = Setup {
            display: String::new(),
            home,
            home_from: self.home_from.as_ref().map(|folder| folder.existing_folder(call, "home_from")).transpose()?,
            inherited: (*call.caller.env).clone(),
            env: self.env.clone(),
            cwd: working_folder(call, self.cwd.as_ref())?.unwrap_or_else(|| call.caller.cwd.clone()),
            shell: self.shell.unwrap_or(ShellChoice::Both),
            audio: self.audio,
            portals: self.portals,
            dpi: (scale != Scale::ONE).then(|| scale.dpi()),
            find_font: diorama_compositor::font_file_with,
            also_remove: Vec::new(),
            sandbox: self.sandbox(call)?,
            foreground: call.caller.foreground,
        };
        let Self { opengl, x11_number, .. } = *self;
        let inherited = |name: &str| Some(setup.inherited.get(OsStr::new(name))?.to_str()?.to_owned());
        let variable = |name: &str| self.env.get(name).cloned().or_else(|| inherited(name));
        let reader = call.supervisor.reader().for_display(self.lang.as_deref(), variable)?.into();
        let settle = Duration::from_millis(self.settle_ms);
        let x_server = call.caller.x_server.clone();
        let launch = |app| Launch { app, args: self.args.clone(), env: BTreeMap::new(), cwd: None, shell: None };
        let first_app = self.app.clone().map(launch);
        Ok(OpenOptions {
            id: self.id.clone(),
            title: self.title.clone(),
            config: DisplayConfig {
                monitors,
                scale,
                opengl,
                x11_mode,
                x11_number,
                x_server,
                settle,
                setup,
                first_app,
                reader,
            },
            profile: call.caller.profile.clone(),
            policy: call.policy.clone(),
            keeps_last_frames: call.supervisor.keeps_last_frames(),
        })
    }
}

/// A display whose app cannot be started is closed again, so that a failed call leaves nothing.
async fn open(call: &Call, options: OpenOptions, rules: AllowedRules, desktop: Option<Desktop>) -> Result<Opened> {
    let launch = options.config.first_app.clone();
    let (display, listener) = call.supervisor.displays().start(options).await?;
    let launched = async {
        let app = match launch {
            Some(launch) => Some(display.processes.launch(launch).await?),
            None => None,
        };
        // The command of `run` starts while Xwayland does, and a client that connects early is kept waiting.
        if !call.caller.foreground {
            display.request_within(call.timeout().length.max(DEFAULT_TIMEOUT), display.compositor.x11_ready()).await?;
        }
        Ok(app)
    };
    let app = match launched.await {
        Ok(app) => app,
        Err(error) => {
            display.close().await;
            return Err(error);
        }
    };
    let display = call.supervisor.publish(display, listener);
    if let Some(desktop) = &desktop
        && let Err(error) = display.show(call, desktop).await
    {
        call.supervisor.displays().close(vec![display]).await;
        return Err(error);
    }
    rules.install(call, &display);
    let note = display
        .processes
        .home_is_throwaway()
        .then_some("The home is a throwaway: it is deleted when the display closes.");
    Ok(Opened { display: Summary::of(&display), app, note })
}
