//! The person's mouse, as far as it concerns the display's screen.

use diorama_geometry::Point;
use diorama_supervisor::viewing::{Button, Input, Press};
use winit::event::{MouseButton, MouseScrollDelta};

use super::layout::Layout;

/// How far fingers travel on a touchpad for one notch of a wheel, in the desktop's logical pixels.
const PIXELS_PER_NOTCH: f64 = 15.0;

#[derive(Default)]
pub struct Mouse {
    /// In the window.
    pub position: Point,
    /// The buttons that went down on the screen. While there are any, leaving the screen does not end the drag.
    down: Vec<Button>,
    /// Scrolling of less than a notch, carried to the next event: right and down.
    remainder: (f64, f64),
}

impl Mouse {
    pub fn is_on_screen(&self, layout: Layout) -> bool {
        !self.down.is_empty() || layout.picture.contains(self.position)
    }

    pub fn move_to(&mut self, position: Point, layout: Layout) -> Option<Input> {
        self.position = position;
        self.is_on_screen(layout).then(|| Input::Move(layout.to_screen(position)))
    }

    pub fn button(
        &mut self,
        button: MouseButton,
        press: Press,
        modifiers: Vec<String>,
        layout: Layout,
    ) -> Option<Input> {
        let button = match button {
            MouseButton::Left => Button::Left,
            MouseButton::Right => Button::Right,
            MouseButton::Middle => Button::Middle,
            MouseButton::Back => Button::Back,
            MouseButton::Forward => Button::Forward,
            MouseButton::Other(_) => return None,
        };
        match press {
            Press::Down if self.is_on_screen(layout) => self.down.push(button),
            Press::Up if self.down.contains(&button) => self.down.retain(|other| *other != button),
            _ => return None,
        }
        Some(Input::Button { button, press, at: layout.to_screen(self.position), modifiers })
    }

    pub fn scroll(&mut self, delta: MouseScrollDelta, layout: Layout) -> Option<Input> {
        // winit's deltas have the direction in which the content moves.
        let (left, up) = match delta {
            MouseScrollDelta::LineDelta(x, y) => (x.into(), y.into()),
            MouseScrollDelta::PixelDelta(by) => {
                (by.x / layout.scale / PIXELS_PER_NOTCH, by.y / layout.scale / PIXELS_PER_NOTCH)
            }
        };
        let (right, down) = (self.remainder.0 - left, self.remainder.1 - up);
        self.remainder = (right.fract(), down.fract());
        let (dx, dy) = (right as i32, down as i32);
        ((dx, dy) != (0, 0) && self.is_on_screen(layout)).then_some(Input::Scroll { dx, dy })
    }

    pub fn release_all(&mut self) {
        self.down.clear();
    }
}
