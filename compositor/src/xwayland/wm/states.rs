//! A window's states, in ICCCM's `WM_STATE` and EWMH's `_NET_WM_STATE`.

use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt as _};

use super::{Outcome, Wm};
use crate::windows::ConfiguredState;
use crate::windows::stack::Axes;
use crate::xwayland::messages::{AppState, StateAction, WindowEvent, Xid};

/// The values of `WM_STATE`.
const WITHDRAWN_STATE: u32 = 0;
pub const NORMAL_STATE: u32 = 1;
pub const ICONIC_STATE: u32 = 3;

impl Wm {
    /// Writes the states that differ from `former`'s.
    pub(super) fn publish_states(&self, window: Xid, former: Option<ConfiguredState>) -> Outcome {
        let Some((managed, config)) = self.managed.get(&window).and_then(|it| Some((it, it.applied?))) else {
            return Ok(());
        };
        if former.is_none_or(|former| former.minimized != config.minimized) {
            self.set_wm_state(window, if config.minimized { ICONIC_STATE } else { NORMAL_STATE })?;
        }
        let states = self.net_states(config);
        if former.is_none_or(|former| self.net_states(former) != states) {
            let all = [&states[..], &managed.own_states].concat();
            self.set_property(window, self.atoms._NET_WM_STATE, AtomEnum::ATOM, &all)?;
        }
        Ok(())
    }

    /// An app may write these properties itself before it maps the window again, so that must not be undone.
    pub(super) fn publish_withdrawal(&self, window: Xid, is_wanted_again: bool) -> Outcome {
        if !is_wanted_again {
            self.x.delete_property(window, self.atoms._NET_WM_STATE)?;
            self.x.delete_property(window, self.atoms._NET_WM_DESKTOP)?;
        }
        self.set_wm_state(window, WITHDRAWN_STATE)
    }

    /// The states among these atoms that the display's thread decides.
    pub(super) fn app_states(&self, atoms: &[Atom]) -> Vec<AppState> {
        let has = |atom| atoms.contains(&atom);
        let (horizontal, vertical) = (self.atoms._NET_WM_STATE_MAXIMIZED_HORZ, self.atoms._NET_WM_STATE_MAXIMIZED_VERT);
        let axes = Axes { horizontal: has(horizontal), vertical: has(vertical) };
        let maximized = (axes != Axes::default()).then_some(AppState::Maximized(axes));
        maximized.into_iter().chain(has(self.atoms._NET_WM_STATE_FULLSCREEN).then_some(AppState::Fullscreen)).collect()
    }

    pub(super) fn change_states(&mut self, window: Xid, atoms: [Atom; 2], action: StateAction) -> Outcome {
        for state in self.app_states(&atoms) {
            self.report_window(window, WindowEvent::WantsState(state, action));
        }
        let changed: Vec<Atom> = self.atoms.own_states().into_iter().filter(|it| atoms.contains(it)).collect();
        let Some(managed) = self.managed.get_mut(&window).filter(|_| !changed.is_empty()) else { return Ok(()) };
        let levels = [self.atoms._NET_WM_STATE_ABOVE, self.atoms._NET_WM_STATE_BELOW];
        for atom in changed {
            let on = action.applied_to(managed.own_states.contains(&atom));
            let excludes = |other: &Atom| *other == atom || on && levels.contains(&atom) && levels.contains(other);
            managed.own_states.retain(|other| !excludes(other));
            managed.own_states.extend(on.then_some(atom));
        }
        self.publish_states(window, None)?;
        self.reread_properties(window)
    }

    /// ICCCM has a minimised window unmapped: an app restores it by mapping it, which we would not hear of otherwise.
    pub(super) fn unmap(&mut self, window: Xid) -> Outcome {
        let picture = self.picture_of(window).ok();
        let frame = Some(self.outer(window)).filter(|&outer| outer != window);
        let Some(managed) = self.managed.get_mut(&window) else { return Ok(()) };
        managed.last_picture = picture;
        if let Some(frame) = frame {
            self.x.unmap_window(frame)?;
        }
        managed.own_unmaps.push(self.x.unmap_window(window)?.sequence_number());
        self.report_window(window, WindowEvent::Unmapped);
        Ok(())
    }

    fn net_states(&self, config: ConfiguredState) -> Vec<Atom> {
        let states = [
            (config.maximized.horizontal, self.atoms._NET_WM_STATE_MAXIMIZED_HORZ),
            (config.maximized.vertical, self.atoms._NET_WM_STATE_MAXIMIZED_VERT),
            (config.fullscreen, self.atoms._NET_WM_STATE_FULLSCREEN),
            (config.minimized, self.atoms._NET_WM_STATE_HIDDEN),
            (config.active, self.atoms._NET_WM_STATE_FOCUSED),
        ];
        states.into_iter().filter_map(|(holds, atom)| holds.then_some(atom)).collect()
    }

    fn set_wm_state(&self, window: Xid, state: u32) -> Outcome {
        self.set_property(window, self.atoms.WM_STATE, self.atoms.WM_STATE, &[state, x11rb::NONE])
    }
}
