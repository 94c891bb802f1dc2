//! Wine's crash dialog, which keeps a crashed program from ending until someone closes it.
//!
//! Its debugger prints a backtrace only for a program that has a console. Under Show Details it has one for all, and
//! reading it there needs no setting in the prefix.

use std::time::Duration;

use diorama_accessibility::{Action, Extent, Interaction, Node, Role, Scope, State};
use diorama_compositor::Window;
use diorama_process::AppId;
use tokio::time::{Instant, sleep, timeout_at};

use super::Display;

const REPORT_TIMEOUT: Duration = Duration::from_secs(12);
/// The dialog sends no event when its text has loaded.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

impl Display {
    /// Records the crash with its backtrace, and closes the dialog.
    pub(super) async fn dismiss_crash_dialog(&self, app: AppId, dialog: &Window) {
        let _thaw = self.thaw();
        self.processes.record_crash_dialog(app);
        let deadline = Instant::now() + REPORT_TIMEOUT;
        let report = timeout_at(deadline, self.read_details(dialog, deadline)).await.ok().flatten();
        // Without it, the debugger may still print its report once the dialog is closed.
        report.iter().for_each(|report| self.processes.record_crash_report(app, report));
        let windows = self.scene().await.map(|scene| scene.windows).unwrap_or_default();
        for window in windows.iter().filter(|window| window.pid == dialog.pid) {
            // It may have closed meanwhile.
            self.request(self.compositor.request_close(window.id)).await.ok();
        }
    }

    async fn read_details(&self, dialog: &Window, deadline: Instant) -> Option<String> {
        // The labels are translated, but Show Details always comes before Close.
        let details = loop {
            let buttons = self.controls_of(dialog, deadline).await?.into_iter().filter(|it| it.role == Role::Button);
            match buttons.min_by_key(|button| button.rect.x) {
                Some(button) => break button,
                None => sleep(POLL_INTERVAL).await,
            }
        };
        let scene = self.scene().await.ok()?;
        let context = self.window_context(&scene, dialog).await.ok()?;
        self.accessibility.perform(context, &details, &Interaction::Invoke(Action::Click)).await.ok()?;
        loop {
            sleep(POLL_INTERVAL).await;
            diorama_process::tree::Process::find(dialog.pid?)?;
            let windows = self.scene().await.ok()?.windows;
            let Some(window) = windows.iter().find(|it| it.pid == dialog.pid && it.id != dialog.id) else { continue };
            let controls = self.controls_of(window, deadline).await.unwrap_or_default();
            // The box is disabled while it says that it is loading.
            if let Some(text) = controls.into_iter().find(|it| it.role == Role::Textbox && !it.is(State::Disabled)) {
                return text.value;
            }
        }
    }

    async fn controls_of(&self, window: &Window, deadline: Instant) -> Option<Vec<Node>> {
        let scene = self.scene().await.ok()?;
        let context = self.window_context(&scene, scene.window(window.id)?).await.ok()?;
        let scope = Scope { extent: Extent::InView, is_required: true, skips_sheets: true };
        Some(self.accessibility.read(context, scope, deadline).await.ok()?.nodes)
    }
}
