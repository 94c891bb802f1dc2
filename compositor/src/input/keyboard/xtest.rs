//! The keys that X11 clients hold through XTEST, and the keys that they grab.

use smithay::backend::input::KeyState;
use smithay::input::keyboard::{FilterResult, Keycode, Keysym};
use smithay::utils::SERIAL_COUNTER;

use super::Keyboard;
use crate::Key;
use crate::display::State;
use crate::input::layout::key_with_code;
use crate::xwayland::messages::{Command, XtestControl};

impl Keyboard {
    /// A key's code, and the mask of the modifiers that are in effect, as X11 has them.
    pub fn x11_chord(&self, key: Key) -> Option<(u8, u16)> {
        let active = self.handle.modifier_state().serialized;
        let mask = (active.depressed | active.latched | active.locked) & u32::from(u8::MAX);
        Some((self.layout.stroke(key)?.code.raw().try_into().ok()?, mask as u16))
    }
}

impl State {
    pub(in crate::input) fn follow_xtest_key(&mut self, code: Keycode, is_down: bool) {
        let Some(key) = key_with_code(code) else { return };
        let was_down = self.keyboard.xtest_held.extract_if(.., |(_, held)| *held == code).count() > 0;
        if !is_down {
            return self.release_keycode(code);
        }
        self.keyboard.xtest_held.push((key, code));
        // Our record of the locks must be X11's, or typing would not know to turn them off.
        if !was_down && [Keysym::Caps_Lock, Keysym::Num_Lock].contains(&key.0) {
            let (handle, time) = (self.keyboard.handle.clone(), self.input_clock.now());
            for state in [KeyState::Pressed, KeyState::Released] {
                handle.input(self, code, state, SERIAL_COUNTER.next_serial(), time, |_, _, _| {
                    FilterResult::Intercept(())
                });
            }
        }
    }

    pub fn release_xtest_modifiers(&mut self) -> Vec<(Key, Keycode)> {
        self.release_xtest_keys(Key::is_modifier)
    }

    /// Only XTEST can release what XTEST has pressed. Returns the keys that were down.
    pub(super) fn release_xtest_keys(&mut self, which: impl Fn(Key) -> bool) -> Vec<(Key, Keycode)> {
        let released: Vec<_> = self.keyboard.xtest_held.extract_if(.., |(key, _)| which(*key)).collect();
        for code in released.iter().filter_map(|(_, code)| code.raw().try_into().ok()) {
            self.command_x11(Command::ReleaseXtest(XtestControl::Key(code)));
            self.recipients.extend(self.windows.stack.focus());
        }
        released
    }
}
