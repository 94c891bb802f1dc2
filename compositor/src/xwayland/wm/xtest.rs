//! The input that X11 clients make themselves, with XTEST or by warping the pointer.

use diorama_geometry::Point;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, KEY_PRESS_EVENT, KEY_RELEASE_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;

use super::{Outcome, Wm};
use crate::xwayland::messages::{WindowEvent, WmEvent, XtestControl, XtestEvent};

impl Wm {
    /// `position` is where an absolute motion leads. Any other is found by asking X11.
    pub(super) fn on_fake_input(&self, kind: u8, detail: u8, position: Option<Point>) -> Outcome {
        let control = match kind {
            KEY_PRESS_EVENT | KEY_RELEASE_EVENT => XtestControl::Key(detail),
            BUTTON_PRESS_EVENT | BUTTON_RELEASE_EVENT => XtestControl::Button(detail),
            _ => return position.map_or_else(|| self.report_pointer(), |it| self.report_position(it)),
        };
        self.report(WmEvent::Xtest(XtestEvent::Changed(
            control,
            [KEY_PRESS_EVENT, BUTTON_PRESS_EVENT].contains(&kind),
        )));
        Ok(())
    }

    /// A press that came before we intercepted any. Its window still gets the focus, if a little late.
    pub(super) fn on_first_press(&self, button: u8) -> Outcome {
        let window = self.x.query_pointer(self.root)?.reply()?.child;
        if (1..=3).contains(&button) {
            self.report_window(window, WindowEvent::WantsFocus { from: self.focus.holder() });
        }
        self.on_fake_input(BUTTON_PRESS_EVENT, button, None)
    }

    pub(super) fn report_pointer(&self) -> Outcome {
        let pointer = self.x.query_pointer(self.root)?.reply()?;
        self.report_position(Point::new(pointer.root_x.into(), pointer.root_y.into()))
    }

    pub(super) fn release_xtest(&self, control: XtestControl) -> Outcome {
        let (kind, detail) = match control {
            XtestControl::Key(code) => (KEY_RELEASE_EVENT, code),
            XtestControl::Button(number) => (BUTTON_RELEASE_EVENT, number),
        };
        self.x.xtest_fake_input(kind, detail, x11rb::CURRENT_TIME, x11rb::NONE, 0, 0, 0)?;
        Ok(())
    }

    fn report_position(&self, position: Point) -> Outcome {
        self.report(WmEvent::Xtest(XtestEvent::Moved(position)));
        Ok(())
    }
}
