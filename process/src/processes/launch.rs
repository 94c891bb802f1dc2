//! Starting apps.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::path::Path;

use diorama_error::{Code, OrFail, Result};
use nix::sys::signal::Signal;
use tokio::net::unix::pipe;

use super::environment::Environment;
use super::invocation::Invocation;
use super::program::{IpcSocket, Program, Streams};
use super::{App, AppId, HomeChoice, Launch, Processes, ShellChoice, snap, wine};
use crate::descriptors::{self, Consumer};
use crate::keeper::protocol::{ProgramKind, ReaperRequest, Spec};

impl Processes {
    /// Returns as soon as the app's process has started.
    pub async fn launch(&self, launch: Launch) -> Result<App> {
        let (streams, output) = Streams::captured()?;
        self.start_app(self.invocation(launch)?, ProgramKind::App, streams, Some(output)).await
    }

    /// Starts a command with these standard streams, and its arguments untouched. It is in our process group, and
    /// so in our terminal, unless the display has a sandbox. The display's [`super::Setup`] has to say `foreground`.
    pub async fn launch_in_foreground(
        &self,
        program: OsString,
        args: Vec<OsString>,
        streams: [OwnedFd; 3],
    ) -> Result<App> {
        let env = self.environment_for(self.setup.shell, &BTreeMap::new());
        let invocation = Invocation { program, args, env, cwd: self.folders.expand(&self.setup.cwd) };
        let kind = if self.confinement.is_some() { ProgramKind::App } else { ProgramKind::Foreground };
        self.start_app(invocation, kind, Streams(streams), None).await
    }

    async fn start_app(
        &self,
        mut invocation: Invocation,
        kind: ProgramKind,
        mut streams: Streams,
        output: Option<pipe::Receiver>,
    ) -> Result<App> {
        self.apps.check_capacity()?;
        descriptors::check_capacity(Consumer::App)?;
        self.keeper.resume();
        wine::interpret(&mut invocation)?;
        wine::tmpdir::replace_for_command(&mut invocation);
        wine::keep_stack_overflows_visible(&mut invocation);
        snap::prepare(&mut invocation, &self.setup, &self.bus_address())?;
        self.confinement.iter().try_for_each(|confinement| confinement.check(&invocation))?;
        wine::check(&invocation, self.keeper.pid).await?;
        self.ensure_bus().await?;
        let hint = self.confinement.as_ref().and_then(|confinement| confinement.hint(&invocation));
        let hint = hint.or_else(|| invocation.data_file_hint());
        let command = invocation.command_line();
        let is_wine = wine::is_wine(&invocation);
        let has_privileges = is_wine && wine::has_privileges(&invocation);
        self.note_prefix(&invocation);
        let home = self.private_home().ok().filter(|_| is_wine);
        // A prefix that is kept must not carry this display's scale to the next.
        let dpi = self.setup.dpi.filter(|_| self.home_is_throwaway());
        let (find_font, keeper) = (self.setup.find_font, &self.keeper.ipc);
        let seeded = home.and_then(|home| self.seeding.begin(&invocation, &self.folders, home, dpi, find_font, keeper));
        // Only now, since the template serves only commands with the usual overrides.
        wine::allow_control_panel(&mut invocation);
        match seeded {
            // Standard input is the caller's, and nobody waits for this launch to return.
            Some(seeded) if output.is_none() => seeded.cancelled().await,
            Some(seeded) => {
                wine::delay_start(&mut invocation, &mut streams, seeded).or_fail(Code::Limit, "Cannot make a pipe")?
            }
            None => {}
        }
        let has_fixed_addresses = is_wine && wine::has_fixed_loader();
        let spec = Spec { has_fixed_addresses, is_wine, has_privileges, ..invocation.into_spec() };
        let _starting = self.starting.read().await;
        let program = Program::start(self.launcher(kind)?, kind, &spec, streams).await?;
        Ok(self.apps.add(command, program, output, hint, is_wine))
    }

    /// The launcher for this kind of program. With a sandbox it is never the keeper, even after a failure.
    pub(super) fn launcher(&self, kind: ProgramKind) -> Result<&IpcSocket> {
        if self.confinement.is_none() && kind != ProgramKind::Foreground {
            return Ok(&self.keeper.ipc);
        }
        self.keeper.second_launcher().ok_or_else(|| Code::Internal.because("The display's launcher was not started."))
    }

    /// Sends a signal to an app's own process, if that still runs.
    pub fn signal(&self, id: AppId, signal: Signal) {
        self.apps.update(id, |entry| entry.detector.before_we_send(signal as i32));
        self.command(id, &ReaperRequest::Signal(signal as i32));
    }

    /// Waits for an app's own process, and not for its children. `None` if its exit code is unknown.
    pub async fn exit_code(&self, id: AppId) -> Option<i32> {
        let is_decided = |app: &App| app.exit_code.is_some() || !app.running;
        self.apps.wait_until(|table| table.get(&id).is_none_or(|entry| is_decided(&entry.app))).await;
        self.app(id)?.exit_code
    }

    pub(super) fn invocation(&self, launch: Launch) -> Result<Invocation> {
        if launch.app.is_empty() || launch.args.iter().chain([&launch.app]).any(|word| word.contains('\0')) {
            return Err(Code::InvalidArgument.because("`app` has to name a program, and no argument can hold a NUL."));
        }
        if launch.shell == Some(ShellChoice::X11) && self.x11_number.get().is_none() {
            return Err(
                Code::InvalidArgument.because("This display was opened with `shell: wayland`, so it has no X11.")
            );
        }
        let expand = |word: &String| self.folders.expand(Path::new(word)).into_os_string();
        let cwd = self.folders.expand(&self.setup.cwd);
        let mut env = self.environment_for(launch.shell.unwrap_or(self.setup.shell), &launch.env);
        let names_home =
            [&self.setup.env, &launch.env].iter().flat_map(|it| it.values()).any(|it| it.contains("user.home"));
        if !(names_home || matches!(self.setup.home, HomeChoice::User)) {
            env.set_java_user_home(Path::new(&launch.app).ends_with("java"));
        }
        Ok(Invocation {
            program: expand(&launch.app),
            args: launch.args.iter().map(expand).collect(),
            env,
            cwd: launch.cwd.map_or_else(|| cwd.clone(), |own| cwd.join(self.folders.expand(&own))),
        })
    }

    pub(super) fn environment_for(&self, shell: ShellChoice, own: &BTreeMap<String, String>) -> Environment {
        let mut env = self.environment.clone();
        env.offer(shell, &self.folders, self.x11_number.get().copied());
        // A caller who names a browser wants it to start.
        if [&self.setup.env, own].iter().all(|given| !given.contains_key("BROWSER")) {
            super::urls::redirect(&mut env, &self.folders);
        }
        env.set_all(&self.setup.env);
        env.set_all(own);
        wine::disable_prompts(&mut env);
        env
    }
}
