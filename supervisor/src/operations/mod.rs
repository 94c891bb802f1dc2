//! The operations, one file each. Adding one is a new file and a line in [`all`].

mod batch;
mod clipboard;
mod controls;
mod display;
mod doctor;
mod expect;
mod files;
mod input;
mod layout;
mod process;
mod screen;
mod trace_export;
mod wait;
mod window;

use std::sync::LazyLock;

pub(crate) use batch::{Pressed, Step};

use crate::definition::{Definition, suggest};
use crate::{Code, Result};

pub fn all() -> &'static [Definition] {
    static ALL: LazyLock<Vec<Definition>> = LazyLock::new(|| {
        vec![
            Definition::of::<display::open::DisplayOpen>(),
            Definition::of::<display::list::DisplayList>(),
            Definition::of::<display::set::DisplaySet>(),
            Definition::of::<display::close::DisplayClose>(),
            Definition::of::<process::launch::Launch>(),
            Definition::of::<process::app_stop::AppStop>(),
            Definition::of::<process::apps::Apps>(),
            Definition::of::<screen::screenshot::Screenshot>(),
            Definition::of::<screen::read_text::ReadText>(),
            Definition::of::<screen::find_text::FindText>(),
            Definition::of::<screen::find_image::FindImage>(),
            Definition::of::<window::list::Windows>(),
            Definition::of::<window::focus::Focus>(),
            Definition::of::<window::set::WindowSet>(),
            Definition::of::<window::close::WindowClose>(),
            Definition::of::<layout::Layout>(),
            Definition::of::<input::click::Click>(),
            Definition::of::<input::pointer_move::PointerMove>(),
            Definition::of::<input::drag::Drag>(),
            Definition::of::<input::scroll::Scroll>(),
            Definition::of::<input::type_text::Type>(),
            Definition::of::<input::key::Key>(),
            Definition::of::<controls::tree::UiTree>(),
            Definition::of::<controls::action::UiAction>(),
            Definition::of::<clipboard::ClipboardGet>(),
            Definition::of::<clipboard::ClipboardSet>(),
            Definition::of::<window::wait_for::WaitForWindow>(),
            Definition::of::<wait::Wait>(),
            Definition::of::<batch::Batch>(),
            Definition::of::<expect::Expect>(),
            Definition::of::<trace_export::TraceExport>(),
            Definition::of::<files::Files>(),
            Definition::of::<doctor::Doctor>(),
        ]
    });
    &ALL
}

pub fn find(name: &str) -> Result<&'static Definition> {
    all().iter().find(|definition| definition.name == name).ok_or_else(|| {
        let hint = suggest(name, all().iter().map(|definition| definition.name));
        Code::InvalidArgument.because(format!("There is no operation `{name}`. {hint}"))
    })
}
