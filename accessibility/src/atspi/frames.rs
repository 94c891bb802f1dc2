//! Finding which of the top-level objects on the bus is a given window. AT-SPI calls such an object a frame.

use atspi::{Role, State};
use diorama_compositor::{Shell, Window};
use diorama_geometry::Rect;
use diorama_toolkit::{Quirks, Toolkit};
use futures::future::join_all;

use super::session::{BUS, Object, Session, is_showing};
use super::transform::Transform;
use crate::WindowContext;

const MAX_APPS: usize = 256;
const MAX_TOP_LEVELS: usize = 256;

pub(super) struct Frames {
    pub main: Object,
    pub extents: Rect,
    pub transform: Transform,
    pub quirks: Quirks,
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

pub(super) async fn find(session: &Session, context: WindowContext<'_>) -> Option<Frames> {
    let window = context.window;
    let apps = apps_of(session, window.pid?).await?;
    let quirks = quirks(session, window, &apps.first()?.app).await;
    let objects = join_all(apps.iter().map(|app| session.children(app))).await.into_iter().flatten();
    let tops = join_all(objects.take(MAX_TOP_LEVELS).map(|object| read_top(session, object, quirks))).await;
    let shown = || tops.iter().flatten().filter(|top| is_showing(quirks, top.states));
    let main = shown().filter(|top| !is_of_namesake(top, context, quirks)).rev().max_by_key(|top| {
        let fit = Transform::of_window(top.extents, context, quirks);
        let is_in_place = window.shell == Shell::X11 && fit.apply(top.extents) == top.extents;
        (
            top.title == window.title,
            !top.is_popup,
            fit.is_exact,
            is_in_place,
            top.states.contains(State::Active) == window.focused,
        )
    })?;
    let transform = Transform::of_window(main.extents, context, quirks);
    // A window that the app does not publish must not get the controls of another.
    if main.title != window.title && !transform.is_exact {
        return None;
    }
    let popups = shown().filter(|top| top.is_popup && top.object != main.object).map(|top| top.object.clone());
    Some(Frames { main: main.object.clone(), extents: main.extents, transform, quirks, popups: popups.collect() })
}

/// Whether it has the width of another window of this title, and not that of this one. GTK shows a window that has no title
/// under the name of its app, which is often the title of the main window.
fn is_of_namesake(top: &TopLevel, context: WindowContext, quirks: Quirks) -> bool {
    let own = context.window;
    let fits = |window| Transform::of_window(top.extents, WindowContext { window, ..context }, quirks).is_exact;
    let mut namesakes = context.scene.windows.iter().filter(|it| (it.pid, &it.title) == (own.pid, &top.title));
    !fits(own) && namesakes.any(fits)
}

/// `app` is the name on the bus of the window's app, which is asked if its files do not identify its toolkit.
pub(super) async fn quirks(session: &Session, window: &Window, app: &str) -> Quirks {
    let mut kind = window.app_kind().clone();
    if let Some(root) = Object::root(app).filter(|_| kind.toolkit == Toolkit::Other) {
        let name: Option<String> = session.property(&root, "org.a11y.atspi.Application", "ToolkitName").await;
        kind.toolkit = Toolkit::named(&name.unwrap_or_default());
    }
    kind.quirks()
}

/// The application objects of one process. Only the bus is queried, so a hung app cannot block this. The registry lists
/// them too, but sometimes omits Qt 5.15 on X11.
pub(super) async fn apps_of(session: &Session, pid: u32) -> Option<Vec<Object>> {
    // A bus inside a sandbox uses the pids of that namespace.
    let pid = *diorama_process::tree::pids_by_namespace(pid)?.last()?;
    let daemon = Object::daemon()?;
    let names: Vec<String> = session.call(&daemon, BUS, "ListNames", ()).await?;
    let apps = names.iter().filter(|name| name.starts_with(':')).take(MAX_APPS).map(async |name| {
        let owner: u32 = session.call(&daemon, BUS, "GetConnectionUnixProcessID", (name,)).await?;
        Object::root(name).filter(|_| owner == pid)
    });
    Some(join_all(apps).await.into_iter().flatten().collect())
}

async fn read_top(session: &Session, object: Object, quirks: Quirks) -> Option<TopLevel> {
    let (title, extents, states, role) = tokio::join!(
        session.name(&object),
        session.extents(&object, quirks),
        session.states(&object),
        session.role(&object)
    );
    let is_popup = matches!(Role::try_from(role?), Ok(Role::Window | Role::PopupMenu | Role::Menu));
    let extents = match extents {
        Some(own) if quirks.misplaces_dialogs && role == Some(Role::Dialog as u32) => {
            root_pane(session, &object, quirks).await.unwrap_or(own)
        }
        // Swing may give the rect of a frame's root pane, but none for the frame.
        None if states.is_some_and(|states| states.contains(State::Showing)) => {
            session.extents(session.children(&object).await.first()?, quirks).await?
        }
        known => known?,
    };
    Some(TopLevel { object, title, extents, states: states?, is_popup })
}

async fn root_pane(session: &Session, top: &Object, quirks: Quirks) -> Option<Rect> {
    let first = session.children(top).await.into_iter().next()?;
    let (role, extents) = tokio::join!(session.role(&first), session.extents(&first, quirks));
    extents.filter(|_| role == Some(Role::RootPane as u32))
}
