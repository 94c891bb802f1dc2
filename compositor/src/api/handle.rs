//! The handle to a display's thread: start and shutdown, windows, capture and selections.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use diorama_geometry::{Rect, Size};
use futures::channel::oneshot;
use futures::future::try_join_all;
use image::RgbImage;
use smithay::reexports::calloop::channel;

use crate::display::thread::{self, Request};
use crate::display::{State, Status, Then, Wait};
use crate::input::acknowledgment::{Acknowledgment, Level};
use crate::windows::control::Resizing;
use crate::xwayland::{CaughtUp, RootPainted};
use crate::{
    Arrangement, Config, Cursor, Error, Event, Frame, MAX_SELECTION_BYTES, Rearrangement, Result, Scene, Selection,
    Stretch, Transition, Window, WindowId, X11Server,
};

const XWAYLAND_START_TIMEOUT: Duration = Duration::from_secs(30);
/// For Xwayland to execute the window manager's requests.
const XWAYLAND_TIMEOUT: Duration = Duration::from_secs(3);
/// For the picture of a rootful Xwayland to follow a change to its windows.
const ROOT_TIMEOUT: Duration = Duration::from_secs(2);
/// For an app to read a new size, and then to draw at it. One that picks another size costs the second wait in full.
const CONFIGURE_TIMEOUT: Duration = Duration::from_secs(3);
const REDRAW_TIMEOUT: Duration = Duration::from_secs(1);
const SELECTION_TIMEOUT: Duration = Duration::from_secs(5);

/// One display. Dropping it ends the display, without waiting for that.
///
/// Every future here can be dropped half way, and works on any runtime.
pub struct Compositor {
    requests: channel::Sender<Request>,
    status: Arc<Status>,
}

impl Compositor {
    /// Returns once clients are served, so that apps can start while Xwayland still boots.
    ///
    /// `events` is called on the display's thread, so it should do no more than wake waiters.
    pub async fn start(config: Config, events: impl Fn(Event) + Send + 'static) -> Result<Self> {
        let compositor = Self::listen(config, events).await?;
        compositor.started().await.map(|()| compositor)
    }

    /// The first half of [`Self::start`]. It returns once the sockets exist, before the keymap has been compiled.
    pub async fn listen(config: Config, events: impl Fn(Event) + Send + 'static) -> Result<Self> {
        let (announce, listening) = oneshot::channel();
        let (requests, status) = thread::spawn(config, Box::new(events), announce)?;
        match listening.await {
            Ok(()) => Ok(Self { requests, status }),
            Err(oneshot::Canceled) => Err(Error::Start(status.ended().await)),
        }
    }

    /// The second half of [`Self::start`].
    pub async fn started(&self) -> Result<()> {
        match self.call(|_| Ok(())).await {
            Err(Error::Gone(reason)) => Err(Error::Start(reason)),
            _ => Ok(()),
        }
    }

    /// The display's X server. Its pid changes if Xwayland crashes and is started again.
    pub fn x11(&self) -> Option<X11Server> {
        self.status.x11()
    }

    /// Starts Xwayland ahead of its first client.
    pub fn start_x11(&self) {
        self.send(State::start_xwayland);
    }

    /// Waits while Xwayland is starting, and fails with the reason if it will never accept clients.
    pub async fn x11_ready(&self) -> Result<()> {
        self.wait(XWAYLAND_START_TIMEOUT, |_| Ok(crate::xwayland::Ready)).await
    }

    /// Ends Xwayland, disconnects all clients and removes the sockets. A second call does nothing.
    pub async fn shut_down(&self) {
        self.send(State::stop);
        self.status.ended().await;
    }

    pub async fn resize(&self, size: Size) -> Result<()> {
        self.call(move |state| state.resize(size)).await?;
        self.wait(XWAYLAND_TIMEOUT, |state| Ok(Acknowledgment::of_xwayland(state))).await?;
        self.wait(XWAYLAND_TIMEOUT, |state| Ok(CaughtUp::new(state))).await
    }

    pub async fn scene(&self) -> Result<Scene> {
        self.call(|state| Ok(state.scene())).await
    }

    /// The scene that the display's thread last published, without waking that thread.
    ///
    /// It reflects every completed request. Unlike [`Self::scene`], it does not let the thread dispatch newer client
    /// requests first, and does not detect that the display has failed.
    pub fn last_scene(&self) -> Arc<Scene> {
        self.status.scene()
    }

    /// Renders what has changed since the last capture, if anything has.
    pub async fn capture(&self, cursor: Cursor) -> Result<Frame> {
        let capture = move |state: &mut State| state.capture(cursor);
        self.wait(ROOT_TIMEOUT, move |state| Ok(Then::new(RootPainted::new(state), capture))).await
    }

    /// For each row of the last capture's image, a number that grows whenever the row changes. No other display, size or
    /// choice of cursor has any of the same numbers. `None` for any other image.
    pub fn row_versions(&self, image: &Arc<RgbImage>) -> Option<Arc<Vec<u64>>> {
        self.status.row_versions(image)
    }

    /// The screen as it would be with only this window and its menus on it, even if it is covered or minimised.
    pub async fn capture_window(&self, id: WindowId) -> Result<Frame> {
        let picture = self.x11_picture(id).await?;
        self.call(move |state| state.capture_window(id, picture)).await
    }

    /// Like [`Rearrangement::Focus`], but for input: it is not recorded in the undo history.
    pub async fn focus(&self, id: WindowId) -> Result<Window> {
        self.call(move |state| state.focus(id)).await
    }

    /// Tells a Wayland app to close its open menus. X11 has no such request.
    pub fn dismiss_menus(&self) {
        self.send(|state| state.dismiss_menus_unless_clicked(None));
    }

    /// Where a Wayland window's subsurfaces are. Its layer has only the window's own rect.
    pub async fn subsurfaces(&self, id: WindowId) -> Result<Vec<Rect>> {
        self.call(move |state| {
            let stacked = state.windows.stack.get(id).and_then(|entry| state.stacked_window(entry));
            Ok(stacked.map(|stacked| stacked.subsurfaces()).unwrap_or_default())
        })
        .await
    }

    pub async fn window(&self, id: WindowId) -> Result<Window> {
        self.call(move |state| state.window(id)).await
    }

    /// Maps the app's pixels to the screen's. They differ once the app has switched resolution.
    pub async fn stretch(&self, id: WindowId) -> Result<Stretch> {
        self.call(move |state| {
            let stack = &state.windows.stack;
            Ok(stack.get(id).map(|entry| stack.stretch(entry)).unwrap_or_default())
        })
        .await
    }

    /// How the windows are arranged, and the windows themselves in the same order.
    pub async fn arrangement(&self) -> Result<(Arrangement, Vec<Window>)> {
        self.call(|state| Ok((state.windows.stack.arrangement(), state.listed_windows()))).await
    }

    /// Performs a window operation, and returns once apps have drawn their windows at the new sizes.
    pub async fn rearrange(&self, operation: Rearrangement) -> Result<Transition> {
        let (transition, resizings) = self.call(move |state| state.rearrange(&operation)).await?;
        let redrawn = |resizing: Resizing| async move {
            let id = resizing.id;
            self.wait(CONFIGURE_TIMEOUT, move |state| Ok(Acknowledgment::new(state, [id], Level::Input))).await?;
            self.wait(REDRAW_TIMEOUT, move |_| Ok(resizing)).await
        };
        try_join_all(resizings.into_iter().map(redrawn)).await?;
        Ok(transition)
    }

    pub async fn preview(&self, operation: Rearrangement) -> Result<Transition> {
        self.call(move |state| Ok(state.windows.stack.clone().rearrange(&operation))).await
    }

    /// Asks the app to close a window, as its close button would.
    pub async fn request_close(&self, id: WindowId) -> Result<()> {
        self.call(move |state| state.request_close(id)).await
    }

    /// Disconnects the window's app, which closes all its windows.
    pub async fn disconnect(&self, id: WindowId) -> Result<()> {
        self.call(move |state| state.disconnect(id)).await
    }

    /// The text of a selection, or `None` if it is empty or holds something else.
    pub async fn selection(&self, which: Selection) -> Result<Option<String>> {
        self.sync_selections().await?;
        self.wait(SELECTION_TIMEOUT, move |state| state.read_selection_text(which)).await
    }

    pub async fn set_selection(&self, which: Selection, text: String) -> Result<()> {
        if text.len() > MAX_SELECTION_BYTES {
            return Err(crate::selection::too_large());
        }
        self.sync_selections().await?;
        self.call(move |state| {
            state.stop_withholding_selections();
            state.set_selection_text(which, text);
            Ok(())
        })
        .await?;
        self.sync_selections().await
    }

    /// Puts back what [`Self::selection`] gave, without waiting. Meant for `Drop` guards.
    pub fn restore_selection(&self, which: Selection, text: String) {
        self.send(move |state| state.set_selection_text(which, text));
    }

    /// Gives apps nothing of our selections until the app of `window` has dealt with its input, which may hold the
    /// keys of a paste that was given up. It does not wait. Meant for `Drop` guards.
    pub fn withhold_selections(&self, window: WindowId) {
        self.send(move |state| state.withhold_selections(window));
    }

    pub async fn is_withholding_selections(&self) -> Result<bool> {
        self.call(|state| Ok(state.is_withholding_selections())).await
    }

    /// How often apps have read our text to its end, which shows that a paste has arrived.
    pub async fn selection_served(&self, which: Selection) -> Result<u64> {
        self.call(move |state| Ok(state.selections.served(which))).await
    }

    /// Syncs selection ownership with X11. A stopped Xwayland is no error, so Wayland apps' selections keep working.
    async fn sync_selections(&self) -> Result<()> {
        match self.wait(XWAYLAND_TIMEOUT, |state| Ok(CaughtUp::new(state))).await {
            Err(Error::Unresponsive(_)) => Ok(()),
            outcome => outcome,
        }
    }

    pub(super) fn expects_xtest(&self) -> bool {
        self.status.expects_xtest.load(Ordering::Relaxed)
    }

    /// Runs `work` on the display's thread, unless the caller has cancelled by then.
    pub(super) async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut State) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.round_trip(|state, reply| {
            let _ = reply.send(state.run_and_refresh(work));
        })
        .await
    }

    /// Runs `begin` on the display's thread, and waits there for what it returns.
    pub(super) async fn wait<W: Wait>(
        &self,
        timeout: Duration,
        begin: impl FnOnce(&mut State) -> Result<W> + Send + 'static,
    ) -> Result<W::Output> {
        self.round_trip(move |state, reply| match begin(state) {
            Ok(wait) => state.waits.add(wait, timeout, reply),
            Err(error) => drop(reply.send(Err(error))),
        })
        .await
    }

    /// Waits for X11 to catch up if `target` names one of its windows, and then does `work` in the same request.
    ///
    /// X11 routes input by its own record of window positions and focus, which must match ours by then.
    pub(super) async fn send_input<T: Send + 'static>(
        &self,
        target: impl FnOnce(&mut State) -> Result<Option<WindowId>> + Send + 'static,
        work: impl FnOnce(&mut State) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.wait(XWAYLAND_TIMEOUT, |state| {
            let target = state.run_and_refresh(target)?;
            Ok(Then::new(CaughtUp::before_input(state, target), work))
        })
        .await
    }

    async fn round_trip<T: Send + 'static>(
        &self,
        request: impl FnOnce(&mut State, oneshot::Sender<Result<T>>) + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.send(move |state| {
            if !reply.is_canceled() {
                request(state, reply);
            }
        });
        match answer.await {
            Ok(outcome) => outcome,
            Err(oneshot::Canceled) => Err(Error::Gone(self.status.ended().await)),
        }
    }

    pub(crate) fn send(&self, request: impl FnOnce(&mut State) + Send + 'static) {
        // A display that has ended drops the request, and with it the reply that the caller waits for.
        let _ = self.requests.send(Box::new(request));
    }
}
