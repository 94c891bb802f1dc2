//! Icons that are X11 windows: those of Wine, Java, Tk, GTK's StatusIcon and Qt without a bus.

use std::time::Duration;

use diorama_compositor::{Press, TrayRequest, XembedIcon, is_process_busy};
use diorama_error::{Code, Result};
use tokio::time::{Instant, sleep};

use super::{Icon, Kind};
use crate::desktop::Origin;
use crate::display::Display;
use crate::input::InputGuard;
use crate::view::View;

/// How long the app may compute around a click before the call goes on, and how often that is sampled.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
const SAMPLE_INTERVAL: Duration = Duration::from_millis(5);
/// Qt closes its menus 100 ms after it has lost the keyboard, as when its last menu closed, even one that is just opening.
const FOCUS_LOSS_DELAY: Duration = Duration::from_millis(120);
/// Java waits for the X server several times as it sets an icon up or opens a menu, so one sample does not show it done.
const JAVA_QUIET_TIME: Duration = Duration::from_millis(100);
/// Java gives every icon this title.
const JAVA_TITLE: &str = "JavaEmbeddedFrame";

pub(super) async fn icons(display: &Display, view: View<'_>) -> Result<Vec<Icon>> {
    let mut icons = Vec::new();
    for icon in display.request(display.compositor.tray(TrayRequest::List)).await? {
        // Only Wine's tooltips can be read. Other toolkits expose theirs only by drawing them.
        let tooltip = display.accessibility.wine_tray_tooltip(&display.processes, &icon).await;
        let names = tooltip.into_iter().chain([icon.title.clone(), icon.class.clone()]).filter(|it| it != JAVA_TITLE);
        let origin = Origin::of(icon.pid, &display.processes);
        icons.push(Icon::new(view, Kind::Xembed(icon), names.collect(), &origin));
    }
    Ok(icons)
}

impl InputGuard<'_> {
    pub(super) async fn click_embedded(&self, icon: &Icon, it: &XembedIcon, for_menu: bool, count: u8) -> Result<()> {
        if it.title == JAVA_TITLE {
            await_sleep_for(it.pid, JAVA_QUIET_TIME).await;
        }
        // GTK 3 closes a menu before it lets go of the pointer, and gives a click in between to that menu.
        await_sleep(it.pid).await;
        if for_menu {
            sleep(FOCUS_LOSS_DELAY).await;
            await_sleep(it.pid).await;
        }
        // Java opens its menu on one thread and reads the release on another, which closes a menu that is open by then.
        let is_split = for_menu && it.title == JAVA_TITLE;
        let click = |only| {
            let request = TrayRequest::Click { icon: it.window, for_menu, count, only };
            self.display.request(self.display.compositor.tray(request))
        };
        let clicked = click(is_split.then_some(Press::Down)).await?;
        if clicked.first().ok_or_else(|| icon.has_gone())?.is_stopped {
            return Err(Code::Unresponsive.because(format!("Nothing was done, since the app of {icon} is stopped.")));
        }
        if is_split {
            await_sleep_for(it.pid, JAVA_QUIET_TIME).await;
            click(Some(Press::Up)).await?;
        }
        await_sleep(it.pid).await;
        Ok(())
    }
}

async fn await_sleep(pid: Option<u32>) {
    await_sleep_for(pid, Duration::ZERO).await;
}

/// Waits until no sample has found the process busy for the time `quiet`.
async fn await_sleep_for(pid: Option<u32>, quiet: Duration) {
    let (deadline, mut last_busy) = (Instant::now() + BUSY_TIMEOUT, Instant::now());
    while Instant::now() < deadline {
        if pid.is_some_and(is_process_busy) {
            last_busy = Instant::now();
        } else if last_busy.elapsed() >= quiet {
            return;
        }
        sleep(SAMPLE_INTERVAL).await;
    }
}
