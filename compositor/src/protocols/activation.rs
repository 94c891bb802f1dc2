//! xdg-activation. Any app may raise its windows, since a private display has no user to interrupt.

use smithay::wayland::xdg_activation::{
    XdgActivationHandler, XdgActivationState, XdgActivationToken, XdgActivationTokenData,
};
use wayland_server::protocol::wl_surface::WlSurface;

use crate::display::State;

/// Smithay passes on a request only if it still knows the token. Beyond this many, the unused ones are forgotten.
const MAX_TOKENS: usize = 64;

impl XdgActivationHandler for State {
    fn activation_state(&mut self) -> &mut XdgActivationState {
        &mut self.protocols.activation
    }

    fn token_created(&mut self, _token: XdgActivationToken, _data: XdgActivationTokenData) -> bool {
        if self.protocols.activation.tokens().count() >= MAX_TOKENS {
            self.protocols.activation.retain_tokens(|_, _| false);
        }
        true
    }

    fn request_activation(&mut self, token: XdgActivationToken, _data: XdgActivationTokenData, surface: WlSurface) {
        self.protocols.activation.remove_token(&token);
        if let Some(id) = self.windows.with_wayland_surface(&surface) {
            self.windows.stack.activate(id);
        }
    }
}

smithay::delegate_xdg_activation!(State);
