//! Finding which of the top-level objects on the bus is a given window.

use atspi::{Role, State};
use diorama_compositor::Shell;
use diorama_geometry::Rect;
use futures::future::join_all;

use super::placement::Placement;
use super::session::{BUS, Object, Session};
use super::toolkit::Toolkit;
use crate::controls::Subject;
use crate::keeper::tree::pids_by_namespace;

const MAX_APPS: usize = 256;
const MAX_TOP_LEVELS: usize = 256;

pub(super) struct Frames {
    pub main: Object,
    pub placement: Placement,
    pub toolkit: Toolkit,
    /// Top-level objects that may be the window's open menus.
    pub popups: Vec<Object>,
}

struct TopLevel {
    object: Object,
    title: String,
    extents: Rect,
    states: atspi::StateSet,
    is_popup: bool,
}

pub(super) async fn find(session: &Session, subject: Subject<'_>) -> Option<Frames> {
    let window = subject.window;
    let apps = apps_of(session, window.pid?).await?;
    let toolkit = Toolkit::of(session, apps.first()?).await;
    let objects = join_all(apps.iter().map(|app| session.children(app))).await.into_iter().flatten();
    let tops = join_all(objects.take(MAX_TOP_LEVELS).map(|object| read_top(session, object, toolkit))).await;
    let shown = || tops.iter().flatten().filter(|top| toolkit.is_showing(top.states));
    let main = shown().rev().max_by_key(|top| {
        let fit = Placement::of_window(top.extents, subject, toolkit);
        let is_in_place = window.shell == Shell::X11 && fit.apply(top.extents) == top.extents;
        (
            top.title == window.title,
            !top.is_popup,
            fit.is_exact,
            is_in_place,
            top.states.contains(State::Active) == window.focused,
        )
    })?;
    let placement = Placement::of_window(main.extents, subject, toolkit);
    // A window that the app does not publish must not get the controls of another.
    if main.title != window.title && !placement.is_exact {
        return None;
    }
    let popups = shown().filter(|top| top.is_popup && top.object != main.object).map(|top| top.object.clone());
    Some(Frames { main: main.object.clone(), placement, toolkit, popups: popups.collect() })
}

/// The application objects of one process. Only the bus is asked, so no hung app is in the way. The registry would
/// list them too, but Qt 5.15 on X11 is sometimes missing there.
async fn apps_of(session: &Session, pid: u32) -> Option<Vec<Object>> {
    // A bus inside a sandbox knows a process by its number in there.
    let pid = *pids_by_namespace(pid)?.last()?;
    let daemon = Object::daemon()?;
    let names: Vec<String> = session.call(&daemon, BUS, "ListNames", ()).await?;
    let apps = names.iter().filter(|name| name.starts_with(':')).take(MAX_APPS).map(async |name| {
        let owner: u32 = session.call(&daemon, BUS, "GetConnectionUnixProcessID", (name,)).await?;
        Object::at(name, "/org/a11y/atspi/accessible/root").filter(|_| owner == pid)
    });
    Some(join_all(apps).await.into_iter().flatten().collect())
}

async fn read_top(session: &Session, object: Object, toolkit: Toolkit) -> Option<TopLevel> {
    let (title, extents, states, role) = tokio::join!(
        session.name(&object),
        session.extents(&object, toolkit),
        session.states(&object),
        session.role(&object)
    );
    let is_popup = matches!(Role::try_from(role?), Ok(Role::Window | Role::PopupMenu | Role::Menu));
    Some(TopLevel { object, title, extents: extents?, states: states?, is_popup })
}
