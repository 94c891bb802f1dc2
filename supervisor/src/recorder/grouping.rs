//! Grouping a person's input into gestures.

use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::time::Duration;

use diorama_accessibility::Role;
use diorama_compositor::{Button, Cursor, Press};
use diorama_display::Observation;
use diorama_error::Result;
use diorama_geometry::Point;
use tokio::sync::mpsc;
use tokio::time::Instant;

use super::gesture::{Gesture, Pressed, Typed};
use super::keys::{self, Stroke};
use super::menus::{MenuChain, Popups};
use super::writer;
use crate::trace::Pending;
use crate::viewing::{Input, Viewer};

/// The pointer moves no further than this during a click, or between the clicks of a double click.
const CLICK_DISTANCE: u32 = 5;
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(400);
/// After this pause, what has been typed is listed. Further text still joins it.
const TYPING_PAUSE: Duration = Duration::from_millis(500);
/// A longer drag keeps every second point.
const MAX_ROUTE_POINTS: usize = 500;
/// Each holds a screen.
const MAX_WAITING_GESTURES: usize = 16;

struct Held {
    press: Pressed,
    menus: Option<MenuChain>,
    route: Vec<Point>,
    /// An app may end at the press, and the recording must then wait for its step.
    pending: Pending,
}

pub(crate) struct Recorder {
    viewer: Arc<Viewer>,
    /// The writer starts with the first gesture, and ends once it has written the last.
    writer: Option<mpsc::Sender<(Gesture, Duration, Pending)>>,
    pointer: Point,
    modifiers: Vec<String>,
    popups: Popups,
    held: Option<Held>,
    last_press: Option<(Instant, Point, Button)>,
    /// Where the wheel was last turned, if nothing else has been done since.
    scrolling_at: Option<Point>,
    /// With the time of its last character.
    typing: Option<(Typed, Instant, Pending)>,
    has_set_clipboard: bool,
}

impl Recorder {
    pub fn new(viewer: Arc<Viewer>) -> Self {
        let pointer = viewer.display.compositor.last_scene().pointer;
        let (writer, modifiers, popups, held, last_press, scrolling_at, typing, has_set_clipboard) = Default::default();
        Self { viewer, writer, pointer, modifiers, popups, held, last_press, scrolling_at, typing, has_set_clipboard }
    }

    /// Call it before the display gets the input, and give the result to [`Self::after`] if the display has taken it.
    pub async fn before(&mut self, input: &Input, arrived: Instant) -> Result<Vec<Gesture>> {
        match input {
            Input::Move(to) => return self.moved(*to).await.map(|()| Vec::new()),
            Input::Modifiers(names) => {
                self.modifiers.clone_from(names);
                // A key that is added during a drag decides what the drop does.
                if let Some(held) = self.held.as_mut().filter(|held| names.len() > held.press.modifiers.len()) {
                    held.press.modifiers.clone_from(names);
                }
            }
            Input::KeyDown { key, .. } if key == "Escape" && self.held.is_some() => {
                // It cancels a drag, but not what the press has selected.
                self.forget_press();
                self.viewer.display.trace.note_gap();
            }
            Input::KeyDown { .. } | Input::Text(_) | Input::Button { press: Press::Down, .. }
                if self.held.is_some() =>
            {
                self.viewer.display.trace.note_gap();
            }
            Input::Scroll { .. } if self.held.is_some() => self.viewer.display.trace.note_gap(),
            Input::Button { press: Press::Down, button, at, modifiers } => {
                self.pressed(
                    Pressed { seen: None, point: *at, button: *button, modifiers: modifiers.clone() },
                    arrived,
                )
                .await?;
            }
            Input::Button { press: Press::Up, button, at, .. } => return self.released(*button, *at).await,
            Input::Scroll { dx, dy } => return self.scrolled(Point::new(*dx, *dy)).await.map(|it| vec![it]),
            Input::KeyDown { key, modifiers } => return self.key_pressed(keys::stroke(key, modifiers)).await,
            Input::Text(text) => return self.key_pressed(Stroke::Text(text.clone())).await,
            Input::SetClipboard(text) => {
                self.flush().await;
                self.has_set_clipboard = true;
                return Ok(vec![Gesture::Clipboard(text.clone())]);
            }
            Input::ReleaseAll | Input::HandBack => {
                self.modifiers.clear();
                self.finish().await;
            }
            Input::KeyUp(_) | Input::GetClipboard | Input::TakeControl => {}
        }
        Ok(Vec::new())
    }

    pub async fn after(&mut self, gestures: Vec<Gesture>) -> Result<()> {
        for gesture in gestures {
            match gesture {
                Gesture::Text(typed) => self.add_text(*typed).await?,
                gesture => self.write(gesture, Pending::new(&self.viewer.display.trace.recorded)).await,
            }
        }
        Ok(())
    }

    /// For a press that the display has refused.
    pub fn forget_press(&mut self) {
        (self.held, self.last_press) = (None, None);
    }

    /// When to call [`Self::flush`] if no input comes.
    pub fn flush_time(&self) -> Option<Instant> {
        self.typing.as_ref().map(|(_, last, _)| *last + TYPING_PAUSE)
    }

    /// Writes what is in progress, since its buttons are being released. A drag is cancelled by that.
    pub async fn finish(&mut self) {
        self.flush().await;
        match self.held.take() {
            Some(Held { press, menus, route, pending }) if is_click(&press, &route) => {
                self.write(Gesture::Click { press, menus }, pending).await;
            }
            Some(_) => self.viewer.display.trace.note_gap(),
            None => {}
        }
    }

    /// Ends the text that is being typed.
    pub async fn flush(&mut self) {
        let Some((typed, _, pending)) = self.typing.take() else { return };
        let view = self.viewer.view();
        // Only the pixels can tell whether it is a password, and so they have to be up to date.
        if typed.role != Some(Role::Password) {
            diorama_display::await_quiet(view, None, keys::ECHO_TIME, Instant::now() + TYPING_PAUSE).await.ok();
        }
        // The app may have ended at the last character, and the display with it.
        let after = view.capture(Cursor::Hidden).await.unwrap_or_else(|_| typed.before.clone());
        self.write(Gesture::Text(Box::new(Typed { after, ..typed })), pending).await;
    }

    async fn write(&mut self, gesture: Gesture, pending: Pending) {
        let start = || writer::start(self.viewer.clone(), MAX_WAITING_GESTURES);
        let at = self.viewer.display.trace.elapsed();
        let _ = self.writer.get_or_insert_with(start).send((gesture, at, pending)).await;
    }

    async fn moved(&mut self, to: Point) -> Result<()> {
        self.popups.update(&self.viewer.display.scene().await?, to);
        self.pointer = to;
        if let Some(Held { route, .. }) = &mut self.held {
            if route.len() >= MAX_ROUTE_POINTS {
                *route = route.iter().copied().step_by(2).collect();
            }
            route.push(to);
        }
        Ok(())
    }

    async fn pressed(&mut self, mut press: Pressed, arrived: Instant) -> Result<()> {
        self.flush().await;
        let is_repeat = self.last_press.is_some_and(|(time, point, button)| {
            button == press.button && arrived - time < DOUBLE_CLICK_TIME && is_near(point, press.point)
        });
        (self.last_press, self.scrolling_at) = (Some((arrived, press.point, press.button)), None);
        if !is_repeat {
            let seen = self.observe(press.point).await?;
            // A quick second click on a wizard's button may be on the next page's.
            self.last_press.take_if(|_| seen.is_pressable_at(press.point));
            press.seen = Some(seen);
        }
        let (menus, pending) = (self.popups.chain_to(press.point), Pending::new(&self.viewer.display.trace.recorded));
        self.held = Some(Held { menus, route: vec![press.point], press, pending });
        Ok(())
    }

    async fn observe(&mut self, point: Point) -> Result<Box<Observation>> {
        let seen = self.viewer.view().observe(Some(point)).await?;
        seen.capture.scene.iter().for_each(|scene| self.popups.update(scene, point));
        Ok(Box::new(seen))
    }

    async fn released(&mut self, button: Button, at: Point) -> Result<Vec<Gesture>> {
        let Some(Held { press, menus, route, .. }) = self.held.take_if(|held| held.press.button == button) else {
            return Ok(Vec::new());
        };
        if is_click(&press, &route) {
            return Ok(vec![Gesture::Click { press, menus }]);
        }
        self.last_press = None;
        // A button that is held from a menu's title to an item chooses that item. What is dragged is a popup too, but
        // it moves with the pointer and so is always new.
        let Some(chain) = self.popups.chain_to(at).filter(|_| self.popups.opened_away_from(at)) else {
            return Ok(vec![Gesture::Drag { press, route }]);
        };
        let item =
            Pressed { seen: Some(self.observe(at).await?), point: at, button: Button::Left, modifiers: Vec::new() };
        let title = menus.is_none().then_some(Gesture::Click { press, menus });
        Ok(title.into_iter().chain([Gesture::Click { press: item, menus: Some(chain) }]).collect())
    }

    async fn scrolled(&mut self, notches: Point) -> Result<Gesture> {
        self.flush().await;
        self.last_press = None;
        let goes_on = self.scrolling_at.replace(self.pointer).is_some_and(|point| is_near(point, self.pointer));
        let seen = if goes_on { None } else { Some(self.observe(self.pointer).await?) };
        Ok(Gesture::Scroll { seen, point: self.pointer, notches, modifiers: self.modifiers.clone() })
    }

    async fn key_pressed(&mut self, stroke: Stroke) -> Result<Vec<Gesture>> {
        (self.last_press, self.scrolling_at) = (None, None);
        self.popups.forget_pointer();
        let gesture = match stroke {
            Stroke::Text(text) => {
                let before = match &self.typing {
                    Some((typed, ..)) => typed.before.clone(),
                    None => self.viewer.view().capture(Cursor::Hidden).await?,
                };
                Gesture::Text(Box::new(Typed { text, after: before.clone(), before, role: None }))
            }
            Stroke::Combo(combo) => {
                self.flush().await;
                let pastes_password = self.has_set_clipboard
                    && keys::pastes(&combo)
                    && self.focused_role().await? == Some(Role::Password);
                Gesture::Key { combo, scene: self.viewer.display.scene().await?, pastes_password }
            }
        };
        Ok(vec![gesture])
    }

    async fn focused_role(&self) -> Result<Option<Role>> {
        Ok(self.viewer.view().focused_control().await?.map(|node| node.role))
    }

    /// The app is asked for its focus after the first character, so that the echo does not wait for that.
    async fn add_text(&mut self, more: Typed) -> Result<()> {
        if let Some((typed, last, _)) = &mut self.typing {
            typed.text += &more.text;
            *last = Instant::now();
            return Ok(());
        }
        let pending = Pending::new(&self.viewer.display.trace.recorded);
        let role = self.focused_role().await?;
        self.typing = Some((Typed { role, ..more }, Instant::now(), pending));
        Ok(())
    }
}

impl Drop for Recorder {
    /// A tab that closes keeps its last word or click.
    fn drop(&mut self) {
        if self.typing.is_some() || self.held.is_some() {
            let mut rest = Self::new(self.viewer.clone());
            (rest.writer, rest.typing, rest.held) = (self.writer.take(), self.typing.take(), self.held.take());
            // If the runtime has ended, dropping this must not start over.
            let mut rest = ManuallyDrop::new(rest);
            tokio::spawn(async move {
                rest.finish().await;
                drop(ManuallyDrop::into_inner(rest));
            });
        }
    }
}

fn is_click(press: &Pressed, route: &[Point]) -> bool {
    route.iter().all(|point| is_near(*point, press.point))
}

fn is_near(one: Point, other: Point) -> bool {
    one.x.abs_diff(other.x).max(one.y.abs_diff(other.y)) <= CLICK_DISTANCE
}
