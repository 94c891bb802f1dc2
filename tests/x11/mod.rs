//! What X11 clients expect of a display: a root with a picture, XTEST, ICCCM and EWMH, and monitors.

/// Runs a check on a rootful display of each Xwayland, and with `and rootless` on a rootless one too.
macro_rules! when_rootful {
    ($check:ident $(and $rootless:ident)?) => {
        mod $check {
            use super::*;
            #[test] fn rootful() { super::$check(Desktop::opener(Platform::X11, true)) }
            #[test] fn new_rootful() { super::$check(Desktop::opener(Platform::NewX11, true)) }
            $(#[test] fn $rootless() { super::$check(Desktop::opener(Platform::X11, false)) })?
        }
    };
}

mod client;
mod manager;
mod monitors;
mod root;
mod xtest;
