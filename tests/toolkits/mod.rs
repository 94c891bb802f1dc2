//! Input, windows and selections in real toolkits, on Wayland and on both generations of Xwayland.

/// Makes a module of tests from a function, one for each named list of arguments.
macro_rules! cases {
    ($check:ident: $($name:ident($($argument:expr),*)),+ $(,)?) => {
        mod $check {
            use super::*;
            $(#[test] fn $name() { super::$check($($argument),*) })+
        }
    };
}

macro_rules! on_both_xwaylands {
    ($check:ident) => {
        cases!($check: x11(Platform::X11), new_x11(Platform::NewX11));
    };
}

macro_rules! on_every_platform {
    ($check:ident) => {
        cases!($check: wayland(Platform::Wayland), x11(Platform::X11), new_x11(Platform::NewX11));
    };
}

macro_rules! in_every_toolkit {
    ($check:ident) => {
        cases!($check:
            gtk3_wayland(Toolkit::Gtk3, Platform::Wayland),
            gtk3_x11(Toolkit::Gtk3, Platform::X11),
            gtk3_new_x11(Toolkit::Gtk3, Platform::NewX11),
            qt_wayland(Toolkit::Qt, Platform::Wayland),
            qt_x11(Toolkit::Qt, Platform::X11),
            qt_new_x11(Toolkit::Qt, Platform::NewX11),
            gtk4_wayland(Toolkit::Gtk4, Platform::Wayland),
        );
    };
}

mod chromium;
mod clipboard;
pub mod display;
mod drag_and_drop;
mod field;
mod game;
mod notepad;
mod pointer;
mod scale;
mod title_bars;
mod typing;
mod typing_faults;
mod typing_inside;
mod typing_unread;
mod windows;
mod workspaces;
mod xwayland;
