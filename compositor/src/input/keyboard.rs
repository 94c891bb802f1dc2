//! The seat's keyboard.

mod xtest;

use smithay::backend::input::KeyState;
use smithay::input::Seat;
use smithay::input::keyboard::{FilterResult, KeyboardHandle, Keycode, Keysym, XkbConfig};
use smithay::utils::SERIAL_COUNTER;
use wayland_server::protocol::wl_surface::WlSurface;

use super::key_read::KeyRead;
use super::layout::{INERT_KEY, Layout, Pool, Stroke};
use super::taps::Tap;
use super::unread::UnreadKeys;
use crate::display::{Failure, State};
use crate::{Error, InputScope, Key, Result, Shell, Window, WindowId};

/// Apps repeat a held key by their own clock, so one that stalls would double letters. A rate of 0 forbids that.
const REPEAT_RATE: i32 = 0;
const REPEAT_DELAY_MS: i32 = 600;

pub struct Keyboard {
    handle: KeyboardHandle<State>,
    layout: Layout,
    has_first_keymap: bool,
    /// In the order in which they went down.
    held: Vec<(Key, Keycode)>,
    /// Those that X11 clients hold through XTEST.
    xtest_held: Vec<(Key, Keycode)>,
    focus: Option<(Option<WindowId>, WlSurface)>,
    pub unread: UnreadKeys,
    /// For the last key of a text that was meant to open or close a window.
    pub key_read: KeyRead,
    focus_changes: u64,
    /// How often an X11 client, such as `setxkbmap`, has changed Xwayland's keymap.
    x11_overrides: u64,
    /// That count when we last sent ours.
    overrides_undone: u64,
    /// Typing no longer waits for windows up to this one to be painted, since an app may keep one that it never paints.
    pub(super) paint_timed_out: Option<WindowId>,
}

impl Keyboard {
    pub fn new(seat: &mut Seat<State>) -> Result<Self, Failure> {
        // Every part is named, so that the user's XKB_DEFAULT_ variables change nothing.
        let us = XkbConfig { rules: "evdev", model: "pc105", layout: "us", variant: "", options: Some(String::new()) };
        let handle = seat
            .add_keyboard(us, REPEAT_DELAY_MS, REPEAT_RATE)
            .map_err(|_| "the US keyboard layout could not be loaded; install the package xkb-data")?;
        Ok(Self {
            handle,
            layout: Layout::default(),
            has_first_keymap: true,
            held: Vec::new(),
            xtest_held: Vec::new(),
            focus: None,
            unread: UnreadKeys::default(),
            key_read: KeyRead::default(),
            focus_changes: 0,
            x11_overrides: 0,
            overrides_undone: 0,
            paint_timed_out: None,
        })
    }

    /// Whether the keymap is still the US one, which is also X11's default.
    pub fn has_first_keymap(&self) -> bool {
        self.has_first_keymap
    }

    pub fn held_keys(&self) -> Vec<Key> {
        self.held.iter().chain(&self.xtest_held).map(|(key, _)| *key).collect()
    }

    /// A layout for `upcoming` that changes no key which is held or unread.
    pub fn plan(&self, upcoming: &[Key], pool: Pool) -> Layout {
        self.layout.plan(upcoming, &self.unread.codes().chain(self.held.iter().map(|held| held.1)).collect(), pool)
    }

    pub fn focus_changes(&self) -> u64 {
        self.focus_changes
    }

    pub fn record_focus_change(&mut self) {
        self.focus_changes += 1;
    }

    pub fn record_x11_override(&mut self) {
        self.x11_overrides += 1;
    }

    fn code(&self, keysym: Keysym) -> Option<Keycode> {
        self.layout.stroke(Key(keysym)).map(|stroke| stroke.code)
    }
}

impl State {
    pub fn refresh_keyboard_focus(&mut self) {
        let window = self.windows.stack.focus();
        // An X11 window that is restored has the focus before it has a surface.
        let surface = window.and_then(|id| self.surface_of(id)).or_else(|| self.x11_keyboard_surface());
        let focus = surface.clone().map(|surface| (window, surface));
        if focus != self.keyboard.focus {
            self.keyboard.focus = focus;
            self.keyboard.record_focus_change();
            self.keyboard.handle.clone().set_focus(self, surface, SERIAL_COUNTER.next_serial());
        }
    }

    /// Whether the focused window would read keys with another keymap than ours.
    pub fn is_keymap_overridden(&self) -> bool {
        self.keyboard.x11_overrides != self.keyboard.overrides_undone
            && self.windows.stack.focus().is_some_and(|id| self.windows.is_x11(id))
    }

    /// Whether the focused window's keymap lacks this key, or is not ours.
    pub fn needs_layout_for(&self, key: Key) -> bool {
        self.keyboard.layout.stroke(key).is_none() || self.is_keymap_overridden()
    }

    /// The window that keys go to, provided that the scope allows it.
    pub fn keyboard_target(&self, scope: &InputScope) -> Result<WindowId> {
        let focus = self.windows.stack.focus();
        self.check_intended(scope.window, focus)?;
        let focus = focus.ok_or(Error::NoFocus)?;
        self.check_keys_not_blocked(scope, focus).map(|()| focus)
    }

    /// A global hotkey needs no window.
    pub fn press_key(&mut self, key: Key, is_hotkey: bool, scope: &InputScope) -> Result<Option<WindowId>> {
        match self.keyboard_target(scope).and_then(|focus| self.check_no_arrival(focus)) {
            Err(Error::NoFocus) if is_hotkey => {}
            // A modifier may be meant for a click, which goes to the window under the pointer wherever the focus is.
            Err(Error::NoFocus | Error::Blocked(_)) if key.is_modifier() => {}
            outcome => outcome?,
        }
        if key == Key(Keysym::Escape) && self.escape_from_data_drag() {
            return Ok(self.windows.stack.focus());
        }
        let code = self.keyboard.layout.stroke(key).ok_or_else(|| no_free_key(key))?.code;
        self.hold_key(key, code);
        Ok(self.windows.stack.focus())
    }

    pub fn hold_key(&mut self, key: Key, code: Keycode) {
        self.release_keycode(code);
        self.keyboard.held.push((key, code));
        self.send_key(code, KeyState::Pressed);
    }

    /// X11 would give the keys to a new window that is not painted yet.
    fn check_no_arrival(&self, intended: WindowId) -> Result<()> {
        let arriving = self.windows.arriving_x11().filter(|_| self.windows.is_x11(intended));
        self.check_intended(Some(intended), arriving.or(Some(intended)))
    }

    pub fn release_key(&mut self, key: Key) -> Option<WindowId> {
        if let Some(&(_, code)) = self.keyboard.held.iter().find(|(held, _)| *held == key) {
            self.release_keycode(code);
        }
        self.release_xtest_keys(|held| held == key);
        self.windows.stack.focus()
    }

    /// Taps keys up to the first that the layout lacks or that `window` would take for a repeat, and returns how many.
    pub fn tap_keys(&mut self, taps: &[Tap], window: &Window, scope: &InputScope) -> Result<usize> {
        self.check_no_arrival(self.keyboard_target(scope)?)?;
        let mut strokes: Vec<Stroke> = taps.iter().map_while(|tap| self.keyboard.layout.stroke(tap.key)).collect();
        if let ([], [tap, ..]) = (strokes.as_slice(), taps) {
            return Err(no_free_key(tap.key));
        }
        if window.shell == Shell::X11
            && window.app_kind().quirks().takes_double_key_for_repeat
            && let Some(first) = strokes.windows(2).position(|pair| pair[0].code == pair[1].code)
        {
            strokes.truncate(first + 1);
        }
        let [control, shift] = [Keysym::Control_L, Keysym::Shift_L].map(|modifier| self.keyboard.code(modifier));
        self.without_modifiers(|state| {
            for (stroke, tap) in strokes.iter().zip(taps) {
                state.release_keycode(stroke.code);
                let modifiers = [control.filter(|_| tap.with_control), shift.filter(|_| stroke.shifted)];
                modifiers.into_iter().flatten().for_each(|code| state.send_key(code, KeyState::Pressed));
                state.tap(stroke.code);
                modifiers.into_iter().flatten().for_each(|code| state.send_key(code, KeyState::Released));
            }
        });
        Ok(strokes.len())
    }

    /// Keys that an app read in another layout may end with a dead key, which would swallow the next character. Any key
    /// that does not combine with it ends that.
    pub fn cancel_dead_key(&mut self) {
        self.tap(INERT_KEY);
    }

    pub fn set_layout(&mut self, layout: Layout) -> Result<()> {
        self.check_space_for_keymap()?;
        self.keyboard.has_first_keymap = false;
        self.clients.stop_withholding_keymap();
        let (handle, overrides) = (self.keyboard.handle.clone(), self.keyboard.x11_overrides);
        // A new keymap resets Caps Lock and Num Lock, so they are turned off for it and on again afterwards.
        self.without_modifiers(|state| handle.set_keymap_from_string(state, layout.source(overrides)))
            .map_err(|_| Error::Limit("XKB accepts no keymap that has these keys.".to_owned()))?;
        self.keyboard.layout = layout;
        self.keyboard.overrides_undone = overrides;
        Ok(())
    }

    /// Suspends held modifiers and locks, which would turn text into other text or into shortcuts.
    fn without_modifiers<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let keyboard = &self.keyboard;
        let held: Vec<Keycode> = keyboard.held.iter().filter(|(key, _)| key.is_modifier()).map(|held| held.1).collect();
        let active = keyboard.handle.modifier_state();
        let locks = [(active.caps_lock, Keysym::Caps_Lock), (active.num_lock, Keysym::Num_Lock)];
        let locks: Vec<Keycode> = locks.iter().filter(|(on, _)| *on).filter_map(|lock| keyboard.code(lock.1)).collect();

        held.iter().for_each(|&code| self.send_key(code, KeyState::Released));
        locks.iter().for_each(|&code| self.tap(code));
        let outcome = work(self);
        locks.iter().for_each(|&code| self.tap(code));
        held.iter().for_each(|&code| self.send_key(code, KeyState::Pressed));
        outcome
    }

    fn release_keycode(&mut self, code: Keycode) {
        if let Some(index) = self.keyboard.held.iter().position(|(_, held)| *held == code) {
            self.keyboard.held.remove(index);
            self.send_key(code, KeyState::Released);
        }
    }

    fn tap(&mut self, code: Keycode) {
        self.send_key(code, KeyState::Pressed);
        self.send_key(code, KeyState::Released);
    }

    fn send_key(&mut self, code: Keycode, key_state: KeyState) {
        let focus = self.windows.stack.focus();
        self.recipients.extend(focus);
        if let Some(id) = focus.filter(|&id| self.windows.is_x11(id)) {
            self.keyboard.unread.add(id, code);
        }
        let (handle, serial) = (self.keyboard.handle.clone(), SERIAL_COUNTER.next_serial());
        let time = self.input_clock.now();
        handle.input(self, code, key_state, serial, time, |_, _, _| FilterResult::<()>::Forward);
    }
}

fn no_free_key(key: Key) -> Error {
    Error::Limit(format!("Too many keys are held down for {key} to be pressed; release some."))
}
