//! Scrolling a control into view: by asking it, else by the scroll bars of the panes around it.

use std::time::Duration;

use atspi::{Role as Native, ScrollType};
use diorama_geometry::{Point, Rect};
use diorama_toolkit::Quirks;
use futures::future::join_all;
use tokio::time::sleep;

use super::clip::is_within;
use super::estimate::has_position;
use super::session::{ACCESSIBLE, COMPONENT, MAX_DEPTH, Object, Session, VALUE, origin};
use super::translate::native_role;
use crate::Node;

/// A pane has its content, two scroll bars, and perhaps headers and corners.
const MAX_PANE_CHILDREN: i32 = 16;
/// How many pages to go through for a control whose position is not given.
const MAX_PAGES: usize = 400;
/// GTK 4 moves its controls only when it next paints, and sends no event for that. Its answers are counted rather
/// than the time, since an app that is held up answers the first question before it paints.
const MAX_LAYOUT_POLLS: usize = 100;
const LAYOUT_INTERVAL: Duration = Duration::from_millis(10);

struct Scrolling<'a> {
    session: &'a Session,
    control: &'a Object,
    quirks: Quirks,
}

struct Bar {
    /// The scroll bar, or the child of it that has the value.
    object: Object,
    is_vertical: bool,
    value: f64,
    max: f64,
}

/// True if the app has accepted the request, or the control has moved.
pub(super) async fn into_view(session: &Session, control: &Object, node: &Node, quirks: Quirks) -> Option<bool> {
    let scrolling = Scrolling { session, control, quirks };
    let before = scrolling.position(control).await;
    if session.call(control, COMPONENT, "ScrollTo", (ScrollType::Anywhere as u32,)).await == Some(true) {
        // At an edge, a page's fixed header or footer may cover it.
        if let Some(corner) = before.filter(|_| quirks.scrolls_to_edge).and_then(|it| centred_corner(it, node)) {
            session.call::<bool>(control, COMPONENT, "ScrollToPoint", (origin(quirks), corner.x, corner.y)).await;
        }
        return Some(true);
    }
    let (mut inner, mut has_header, mut has_moved) = (control.clone(), false, false);
    for _ in 0..MAX_DEPTH {
        let Some(outer) = session.parent(&inner).await else { break };
        let role = session.role(&outer).await.map(native_role);
        match role {
            None | Some(Native::Application) => break,
            Some(role) if role == Native::ScrollPane || role == Native::Filler && quirks.has_plain_scroll_panes => {
                has_moved |= scrolling.scroll_pane(&outer, &inner, has_header).await.is_some();
            }
            Some(_) => {}
        }
        (inner, has_header) = (outer, matches!(role, Some(Native::Table | Native::TreeTable)));
    }
    Some(has_moved)
}

/// In the app's units, where a control's corner is once it is in the middle of the pane that has scrolled it away.
fn centred_corner(extents: Rect, node: &Node) -> Option<Point> {
    let (pane, rect) = (node.scrolled_out_of?, node.rect);
    let to_app = f64::from(extents.width) / f64::from(rect.width);
    let moved = |from: i32, to: i32| ((f64::from(to) - f64::from(from)) * to_app).round() as i32;
    let is_beside = rect.x < pane.x || rect.right() > pane.right();
    let dx = if is_beside { moved(rect.center().x, pane.center().x) } else { 0 };
    Some(extents.moved_by(dx, moved(rect.center().y, pane.center().y)).origin())
}

impl Scrolling<'_> {
    /// Centres the control in one pane. `None` if nothing has moved.
    async fn scroll_pane(&self, pane: &Object, content: &Object, has_header: bool) -> Option<()> {
        let view = match tokio::join!(self.position(pane), self.position(content)) {
            (Some(pane), Some(content)) => pane.intersection(content)?,
            (pane, content) => pane.or(content)?,
        };
        // A table's header lies above its rows, in the top third at most.
        let view = if has_header {
            Rect { y: view.y.saturating_add_unsigned(view.height / 3), height: view.height - view.height / 3, ..view }
        } else {
            view
        };
        let before = self.position(self.control).await;
        if before.is_some_and(|control| is_within(control, view)) {
            return None;
        }
        let bars = self.bars(pane, content).await;
        if bars.is_empty() {
            return None;
        }
        let control = match before {
            None => self.search(&bars, view).await,
            known => known,
        };
        if let Some(control) = control {
            let is_set = join_all(bars.iter().map(|bar| self.centre(bar, control, view))).await.contains(&Some(true));
            if before.is_none() || is_set && self.has_moved_from(control).await {
                return Some(());
            }
        }
        join_all(bars.iter().map(|bar| self.session.set_number(&bar.object, bar.value))).await;
        None
    }

    /// Whether the bar took another value. Its unit is a pixel in GTK and Qt. Swing ignores it.
    async fn centre(&self, bar: &Bar, control: Rect, view: Rect) -> Option<bool> {
        let span = |rect: Rect| if bar.is_vertical { (rect.y, rect.bottom()) } else { (rect.x, rect.right()) };
        let [(start, end), (view_start, view_end)] = [control, view].map(span);
        if start >= view_start && end <= view_end || start <= view_start && end >= view_end {
            return Some(false);
        }
        let distance = (f64::from(start) + f64::from(end) - f64::from(view_start) - f64::from(view_end)) / 2.0;
        let now = self.session.number(&bar.object, "CurrentValue").await?;
        self.session.set_number(&bar.object, (now + distance.round()).min(bar.max).max(0.0)).await?;
        Some(self.session.number(&bar.object, "CurrentValue").await? != now)
    }

    /// Goes through the pane page by page, until the control has a position.
    async fn search(&self, bars: &[Bar], view: Rect) -> Option<Rect> {
        let pages = |is_vertical: bool, length: u32| {
            let bar = bars.iter().find(|bar| bar.is_vertical == is_vertical);
            let count = bar.map_or(0, |bar| (bar.max / f64::from(length)).ceil() as u32);
            (0..=count).map(move |page| bar.map(|bar| (bar, (f64::from(page) * f64::from(length)).min(bar.max))))
        };
        let places = pages(false, view.width).flat_map(|x| pages(true, view.height).map(move |y| [x, y]));
        let places: Vec<_> = places.take(MAX_PAGES).collect();
        for place in places {
            for (bar, value) in place.into_iter().flatten() {
                self.session.set_number(&bar.object, value).await?;
            }
            if let Some(found) = self.position(self.control).await {
                return Some(found);
            }
        }
        None
    }

    async fn has_moved_from(&self, before: Rect) -> bool {
        for _ in 0..MAX_LAYOUT_POLLS {
            if self.position(self.control).await != Some(before) {
                return true;
            }
            sleep(LAYOUT_INTERVAL).await;
        }
        false
    }

    async fn position(&self, object: &Object) -> Option<Rect> {
        self.session.extents(object, self.quirks).await.filter(|&extents| has_position(extents))
    }

    async fn bars(&self, pane: &Object, content: &Object) -> Vec<Bar> {
        let parts = self.few_children(pane).await;
        let bars = parts.into_iter().filter(|part| part != content).map(|part| self.bar(part));
        join_all(bars).await.into_iter().flatten().collect()
    }

    /// Qt has each bar in a box of its own, and GTK 4.8 has the value in the bar's child.
    async fn bar(&self, part: Object) -> Option<Bar> {
        let session = self.session;
        let extents = session.extents(&part, self.quirks).await.filter(|extents| extents.area() > 1)?;
        let (mut is_bar, inside) = (false, self.few_children(&part).await);
        for object in [part].into_iter().chain(inside) {
            is_bar |= native_role(session.role(&object).await?) == Native::ScrollBar;
            if is_bar && session.require(&object, VALUE).await.is_some() {
                let (value, max) =
                    tokio::join!(session.number(&object, "CurrentValue"), session.number(&object, "MaximumValue"));
                return Some(Bar { object, is_vertical: extents.height > extents.width, value: value?, max: max? });
            }
        }
        None
    }

    async fn few_children(&self, object: &Object) -> Vec<Object> {
        match self.session.property(object, ACCESSIBLE, "ChildCount").await {
            Some(1..=MAX_PANE_CHILDREN) => self.session.children(object).await,
            _ => Vec::new(),
        }
    }
}
