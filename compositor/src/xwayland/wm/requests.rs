//! Passes on what apps and pagers ask for, in configure requests and in the messages of ICCCM and EWMH.

use x11rb::protocol::xproto::{
    ClientMessageEvent, ConfigWindow, ConfigureRequestEvent, ConfigureWindowAux, ConnectionExt as _, StackMode,
};

use super::properties::gravity;
use super::states::ICONIC_STATE;
use super::{Outcome, Wm};
use crate::WindowChange;
use crate::input::drag::{Grip, Side};
use crate::windows::decorations::Decorations;
use crate::xwayland::messages::{AppState, Restacking, StateAction, SurfaceId, WindowEvent, WmEvent, Xid};

/// What the directions of `_NET_WM_MOVERESIZE` mean: clockwise from the top left corner, and then a move.
const GRIPS: [Grip; 9] = [
    Grip::Edges { x: Some(Side::Start), y: Some(Side::Start) },
    Grip::Edges { x: None, y: Some(Side::Start) },
    Grip::Edges { x: Some(Side::End), y: Some(Side::Start) },
    Grip::Edges { x: Some(Side::End), y: None },
    Grip::Edges { x: Some(Side::End), y: Some(Side::End) },
    Grip::Edges { x: None, y: Some(Side::End) },
    Grip::Edges { x: Some(Side::Start), y: Some(Side::End) },
    Grip::Edges { x: Some(Side::Start), y: None },
    Grip::Whole,
];
/// What the actions of `_NET_WM_STATE` mean.
const STATE_ACTIONS: [StateAction; 3] = [StateAction::Off, StateAction::On, StateAction::Toggle];
/// The first word of `_NET_MOVERESIZE_WINDOW` has a gravity in this many bits, and then a bit for each value given.
const GRAVITY_BITS: u32 = 8;

impl Wm {
    pub(super) fn on_configure_request(&self, request: &ConfigureRequestEvent) -> Outcome {
        let window = request.window;
        if !self.managed.contains_key(&window) {
            self.x.configure_window(window, &ConfigureWindowAux::from_configure_request(request))?;
            return Ok(());
        }
        let asks = |part| request.value_mask.contains(part);
        if asks(ConfigWindow::STACK_MODE) {
            self.ask_for_depth(window, request.stack_mode, asks(ConfigWindow::SIBLING).then_some(request.sibling));
        }
        let change = WindowChange {
            x: asks(ConfigWindow::X).then_some(request.x.into()),
            y: asks(ConfigWindow::Y).then_some(request.y.into()),
            width: asks(ConfigWindow::WIDTH).then_some(request.width.into()),
            height: asks(ConfigWindow::HEIGHT).then_some(request.height.into()),
            ..WindowChange::default()
        };
        self.report_window(window, WindowEvent::WantsPlace(change, None));
        Ok(())
    }

    pub(super) fn on_message(&mut self, message: &ClientMessageEvent) -> Outcome {
        let (window, atoms) = (message.window, self.atoms);
        let data @ [first, second, third, ..] = message.data.as_data32();
        match message.type_ {
            // Xwayland pairs windows with surfaces this way whenever xwayland_shell_v1 is not on offer.
            kind if kind == atoms.WL_SURFACE_ID && window == self.keyboard_window => {
                self.report(WmEvent::KeyboardSurface(SurfaceId(first)))
            }
            kind if kind == atoms.WL_SURFACE_ID => self.report_window(window, WindowEvent::Paired(SurfaceId(first))),
            kind if kind == atoms.WM_PROTOCOLS && first == atoms._NET_WM_PING => self.probes.take_pong(second),
            kind if kind == atoms._NET_ACTIVE_WINDOW => {
                self.report_window(window, WindowEvent::WantsFocus { from: self.focus.holder() })
            }
            kind if kind == atoms._NET_CLOSE_WINDOW => self.close(window)?,
            kind if kind == atoms.WM_CHANGE_STATE && first == ICONIC_STATE => self.on_iconify_event(window)?,
            kind if kind == atoms.WM_CHANGE_STATE => {
                self.report_window(window, WindowEvent::WantsState(AppState::Minimized, StateAction::Off))
            }
            kind if kind == atoms._NET_WM_STATE => {
                let Some(&action) = STATE_ACTIONS.get(first as usize) else { return Ok(()) };
                self.change_states(window, [second, third], action)?;
            }
            kind if kind == atoms._NET_WM_MOVERESIZE => {
                GRIPS.get(third as usize).into_iter().for_each(|&grip| self.report(WmEvent::WantsDrag(window, grip)));
            }
            kind if kind == atoms._NET_MOVERESIZE_WINDOW => {
                let given = |index: u32| (first >> (GRAVITY_BITS + index) & 1 == 1).then_some(data[1 + index as usize]);
                let [x, y] = [0, 1].map(|index| given(index).map(u32::cast_signed));
                let change = WindowChange { x, y, width: given(2), height: given(3), ..WindowChange::default() };
                self.report_window(window, WindowEvent::WantsPlace(change, gravity(first % (1 << GRAVITY_BITS))));
            }
            kind if kind == atoms._NET_RESTACK_WINDOW => {
                self.ask_for_depth(window, third.into(), Some(second).filter(|&sibling| sibling != x11rb::NONE))
            }
            kind if kind == atoms._NET_REQUEST_FRAME_EXTENTS && !self.managed.contains_key(&window) => {
                let is_framed = self.read_properties(window, &[])?.framed;
                self.publish_frame_extents(window, Decorations::if_framed(is_framed, self.scale))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The modes that depend on which windows overlap count as plain raising and lowering.
    fn ask_for_depth(&self, window: Xid, mode: StackMode, sibling: Option<Xid>) {
        let is_above = ![StackMode::BELOW, StackMode::BOTTOM_IF].contains(&mode);
        // Tk names a sibling by its frame.
        let sibling =
            sibling.filter(|_| [StackMode::ABOVE, StackMode::BELOW].contains(&mode)).and_then(|it| self.client_in(it));
        self.report_window(window, WindowEvent::WantsDepth(Restacking { is_above, sibling }));
    }
}
