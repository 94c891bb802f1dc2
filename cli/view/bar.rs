//! The bar below the screen: who has control, what the agent does, and the buttons.

use diorama_geometry::{Point, Rect, Size};
use diorama_supervisor::viewing::{Access, Control, Status, render_text};

use super::canvas::{Canvas, Colour};
use super::layout::scaled;

/// The colour that shows that a person has control.
pub const PERSON: Colour = Colour(0xff_c1_3b);
const DARK: Colour = Colour(0x1c_20_27);
const BRIGHT: Colour = Colour(0xf4_f6_f8);
const DIM: Colour = Colour(0xa4_ad_b9);
const AGENT: Colour = Colour(0x6f_d3_ff);
const BUTTON_ON_DARK: Colour = Colour(0x39_41_4d);
const BUTTON_ON_PERSON: Colour = Colour(0xff_e3_a3);

const LINE_HEIGHT: u32 = 26;
const PADDING: u32 = 10;
const GAP: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    HandBack,
    ClipboardOut,
    ClipboardIn,
}

impl Command {
    fn label(self) -> &'static str {
        match self {
            Self::HandBack => "Hand back",
            Self::ClipboardOut => "Clipboard out",
            Self::ClipboardIn => "Clipboard in",
        }
    }
}

/// The state from which the bar is drawn.
#[derive(Clone, PartialEq)]
pub struct Content {
    pub size: Size,
    pub scale: f64,
    pub access: Access,
    pub status: Status,
    /// Shown in place of the action.
    pub notice: Option<String>,
}

impl Content {
    /// From the right. Those that are always there come first, so that no button moves under the pointer.
    fn commands(&self) -> &'static [Command] {
        match (self.access, self.status.control) {
            (Access::Watch, _) => &[],
            (Access::Operate, Control::ThisViewer) => &[Command::ClipboardOut, Command::ClipboardIn, Command::HandBack],
            (Access::Operate, _) => &[Command::ClipboardOut, Command::ClipboardIn],
        }
    }

    fn heading(&self) -> &'static str {
        match self.status.control {
            Control::ThisViewer => "You have control",
            Control::AnotherViewer => "A person has control",
            Control::Agent if self.status.under_way || self.status.action.is_none() => "Agent",
            Control::Agent => "Agent, last",
        }
    }

    fn message(&self) -> String {
        let Status { control, action, under_way, .. } = &self.status;
        match (&self.notice, control, action) {
            (Some(notice), ..) => notice.clone(),
            (None, Control::Agent, Some(action)) => action.clone(),
            (None, Control::Agent, None) if self.access == Access::Watch => "You are only watching.".to_owned(),
            (None, Control::Agent, None) => "Click or type to take control.".to_owned(),
            (None, _, Some(action)) if *under_way => format!("The agent wants to {action}"),
            (None, ..) => "The agent's input waits.".to_owned(),
        }
    }
}

/// Kept as pixels, since it changes far less often than the screen does.
pub struct Bar {
    pub content: Content,
    pub pixels: Vec<u32>,
    buttons: Vec<(Command, Rect)>,
}

impl Bar {
    pub fn draw(content: Content) -> Self {
        let size = content.size;
        let [line, padding, gap] = [LINE_HEIGHT, PADDING, GAP].map(|length| scaled(length, content.scale) as i32);
        let top = (size.height as i32 - line) / 2;
        let between = |left, right| Rect::from_edges(left, top, right, top + line);
        let (back, heading, text, button) = match content.status.control {
            Control::ThisViewer => (PERSON, DARK, DARK, BUTTON_ON_PERSON),
            Control::AnotherViewer => (DARK, PERSON, BRIGHT, BUTTON_ON_DARK),
            Control::Agent if content.status.under_way => (DARK, AGENT, BRIGHT, BUTTON_ON_DARK),
            Control::Agent => (DARK, DIM, BRIGHT, BUTTON_ON_DARK),
        };
        let mut pixels = vec![back.0; size.width as usize * size.height as usize];
        let mut canvas = Canvas { pixels: &mut pixels, size };

        let (mut buttons, mut right) = (Vec::new(), size.width as i32 - gap);
        for &command in content.commands() {
            let width = render_text(command.label(), Size::new(size.width, line as u32)).width() as i32;
            let area = between(right - width - 2 * padding, right);
            let (face, ink) = if command == Command::HandBack { (DARK, BRIGHT) } else { (button, text) };
            canvas.fill(area, face);
            canvas.write(command.label(), area.moved_by(padding, 0), ink);
            buttons.push((command, area));
            right = area.x - gap;
        }
        let heading_end = padding + canvas.write(content.heading(), between(padding, right), heading) as i32;
        canvas.write(&content.message(), between(heading_end + 2 * padding, right), text);
        Self { content, pixels, buttons }
    }

    /// `position` is relative to the bar's corner.
    pub fn command_at(&self, position: Point) -> Option<Command> {
        self.buttons.iter().find(|(_, area)| area.contains(position)).map(|(command, _)| *command)
    }
}
