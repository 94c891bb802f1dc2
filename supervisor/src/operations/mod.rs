//! The operations, one file each. Adding one is a new file and a line in [`all`].

mod area;
mod batch;
mod clipboard;
mod controls;
pub(crate) mod display;
mod doctor;
mod expect;
mod files;
mod input;
mod layout;
mod process;
mod save;
mod screen;
mod targets;
mod text_search;
mod trace_export;
mod wait;
mod window;
mod windows_path;

use std::sync::{Arc, LazyLock};

use diorama_error::Result;
use tokio::net::UnixStream;

use self::clipboard::{ClipboardGet, ClipboardSet};
use self::controls::tree::UiTree;
use self::display::open::DisplayOpen;
pub(crate) use self::expect::decide::{condition_definition, condition_request, is_false};
use self::files::Files;
use self::input::type_text::Type;
use self::process::apps::Apps;
use self::process::launch::Launch;
pub(crate) use self::save::{save_definition, save_request};
use self::screen::screenshot::Screenshot;
use self::wait::Wait;
use self::window::wait_for::WaitForWindow;
use crate::call::{Catalog, Definition, Supervisor};
use crate::policy::Profile;
use crate::properties::Capability;

pub fn all() -> &'static [Definition] {
    static ALL: LazyLock<Vec<Definition>> = LazyLock::new(|| {
        vec![
            Definition::of::<DisplayOpen>(),
            Definition::of::<display::list::DisplayList>(),
            Definition::of::<display::set::DisplaySet>(),
            Definition::of::<display::close::DisplayClose>(),
            Definition::of::<Launch>(),
            Definition::of::<process::app_stop::AppStop>(),
            Definition::of::<Apps>(),
            Definition::of::<Screenshot>(),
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
            Definition::of::<Type>(),
            Definition::of::<input::key::Key>(),
            Definition::of::<input::tray::Tray>(),
            Definition::of::<UiTree>(),
            Definition::of::<controls::action::UiAction>(),
            Definition::of::<ClipboardGet>(),
            Definition::of::<ClipboardSet>(),
            Definition::of::<WaitForWindow>(),
            Definition::of::<Wait>(),
            Definition::of::<batch::Batch>(),
            Definition::of::<expect::Expect>(),
            Definition::of::<trace_export::TraceExport>(),
            Definition::of::<Files>(),
            Definition::of::<doctor::Doctor>(),
        ]
    });
    &ALL
}

pub fn find(name: &str) -> Result<&'static Definition> {
    catalog().find(name)
}

pub fn providing(capability: Capability) -> &'static Definition {
    catalog().providing(capability)
}

pub(crate) fn catalog() -> Catalog {
    Catalog(all())
}

impl Supervisor {
    /// A supervisor for all the operations. It starts nothing until a display is opened. `profile` restricts all calls,
    /// from any client, and `on_connection` serves each connection to a display's control socket.
    pub fn new(profile: Arc<Profile>, on_connection: impl Fn(Self, UnixStream) + Send + Sync + 'static) -> Self {
        Self::with(catalog(), profile, Some(Box::new(on_connection)))
    }
}
