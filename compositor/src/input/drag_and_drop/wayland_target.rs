//! A Wayland surface as the target, and its requests about the offer.

use smithay::utils::SERIAL_COUNTER;
use wayland_server::backend::ClientId;
use wayland_server::protocol::wl_data_device::WlDataDevice;
use wayland_server::protocol::wl_data_device_manager::DndAction;
use wayland_server::protocol::wl_data_offer::{Request, WlDataOffer};
use wayland_server::protocol::wl_surface::WlSurface;
use wayland_server::{Client, DataInit, Dispatch, DisplayHandle, Resource};

use super::source::{ACTIONS_SINCE, Source};
use super::target::Target;
use super::{DragPhase, choose_action};
use crate::WindowId;
use crate::display::State;
use crate::protocols::scale::scale_of;
use crate::windows::surface_stack::Hit;

pub struct WaylandTarget {
    pub surface: WlSurface,
    pub window: Option<WindowId>,
    /// An app has one for each of its libraries that uses the clipboard, and each gets an offer.
    devices: Vec<WlDataDevice>,
    offers: Vec<WlDataOffer>,
    /// The type that it has accepted.
    mime: Option<String>,
    actions: DndAction,
    preferred: DndAction,
    /// The source's actions and the chosen one, as it was last told of them.
    offered: DndAction,
    told: DndAction,
}

/// Marks the offers of a drag. Smithay serves those of the clipboard.
pub struct DragOffer;

impl WaylandTarget {
    pub fn leave(&self) {
        self.devices.iter().for_each(WlDataDevice::leave);
    }

    pub fn drop_data(&self) {
        self.devices.iter().for_each(|device| device.drop());
        self.leave();
    }
}

impl State {
    pub(super) fn move_over_wayland(&mut self, hit: &Hit) {
        let (position, factor) = (self.pointer.position, scale_of(&hit.surface).factor());
        let units = |at: i32, origin: i32| f64::from(at.saturating_sub(origin)) / factor;
        let (x, y) = (units(position.x, hit.origin.x), units(position.y, hit.origin.y));
        if self.wayland_target().is_none() {
            self.enter_wayland(hit, x, y);
        }
        // The modifiers may have changed.
        self.agree_on_action();
        // GTK 3 looks for the widget under the pointer only at a motion, so one follows the entry too.
        let time = self.input_clock.now();
        self.wayland_target().into_iter().flat_map(|it| &it.devices).for_each(|device| device.motion(time, x, y));
    }

    fn enter_wayland(&mut self, hit: &Hit, x: f64, y: f64) {
        let offered = self.offered_actions();
        let (Some(client), Some(drag)) = (hit.surface.client(), &mut self.drag_and_drop.drag) else { return };
        let (devices, mut offers) = (data_devices(&self.display, &client), Vec::new());
        for device in &devices {
            let create = || client.create_resource::<WlDataOffer, _, Self>(&self.display, device.version(), DragOffer);
            let offer = (!matches!(drag.source, Source::Internal(_))).then(create).and_then(Result::ok);
            if let Some(offer) = &offer {
                device.data_offer(offer);
                drag.types.iter().for_each(|mime| offer.offer(mime.clone()));
                if offer.version() >= ACTIONS_SINCE {
                    offer.source_actions(offered);
                }
            }
            device.enter(SERIAL_COUNTER.next_serial().into(), &hit.surface, x, y, offer.as_ref());
            offers.extend(offer);
        }
        // An app from before actions can only copy.
        let is_old = offers.iter().any(|offer| offer.version() < ACTIONS_SINCE);
        drag.target = Some(Target::Wayland(WaylandTarget {
            surface: hit.surface.clone(),
            window: hit.stacked.layer.window,
            devices,
            offers,
            mime: None,
            actions: if is_old { DndAction::Copy } else { DndAction::None },
            preferred: DndAction::None,
            offered,
            told: DndAction::None,
        }));
    }

    /// Tells both sides of any change in the action that a drop would have.
    pub(super) fn agree_on_action(&mut self) {
        let offered = self.offered_actions();
        let Some(drag) = &mut self.drag_and_drop.drag else { return };
        let Some(Target::Wayland(target)) = &mut drag.target else { return };
        // After the drop, only the question of an "ask" is still open.
        if drag.phase == DragPhase::Dropped && target.told != DndAction::Ask {
            return;
        }
        let offers = target.offers.iter().filter(|offer| offer.version() >= ACTIONS_SINCE);
        if drag.phase == DragPhase::Moving && std::mem::replace(&mut target.offered, offered) != offered {
            offers.clone().for_each(|offer| offer.source_actions(offered));
        }
        let action = choose_action(target.offered & target.actions, Some(target.preferred));
        if std::mem::replace(&mut target.told, action) != action {
            offers.for_each(|offer| offer.action(action));
        }
        let mime = target.mime.clone().filter(|mime| drag.types.contains(mime));
        self.set_drop_action(if mime.is_some() { action } else { DndAction::None }, mime);
    }

    fn wayland_target(&mut self) -> Option<&mut WaylandTarget> {
        match self.drag_and_drop.drag.as_mut()?.target.as_mut()? {
            Target::Wayland(target) => Some(target),
            Target::X11 { .. } => None,
        }
    }

    fn is_dropped(&self) -> bool {
        self.drag_and_drop.drag.as_ref().is_some_and(|drag| drag.phase == DragPhase::Dropped)
    }
}

/// Smithay keeps its list of them to itself.
fn data_devices(display: &DisplayHandle, client: &Client) -> Vec<WlDataDevice> {
    let mut ids = Vec::new();
    // A client that is gone has none.
    let _ = display.backend_handle().with_all_objects_for(client.id(), |id| {
        if id.interface().name == WlDataDevice::interface().name {
            ids.push(id);
        }
    });
    ids.into_iter().filter_map(|id| WlDataDevice::from_id(display, id).ok()).collect()
}

impl Dispatch<WlDataOffer, DragOffer> for State {
    fn request(
        state: &mut Self,
        _client: &Client,
        offer: &WlDataOffer,
        request: Request,
        _data: &DragOffer,
        _display: &DisplayHandle,
        _init: &mut DataInit<'_, Self>,
    ) {
        let is_dropped = state.is_dropped();
        let Some(target) = state.wayland_target().filter(|target| target.offers.contains(offer)) else { return };
        match request {
            Request::Accept { mime_type, .. } => {
                target.mime = mime_type;
                state.agree_on_action();
            }
            Request::SetActions { dnd_actions, preferred_action } => {
                target.actions = dnd_actions.into_result().unwrap_or(DndAction::None);
                target.preferred = preferred_action.into_result().unwrap_or(DndAction::None);
                state.agree_on_action();
            }
            Request::Receive { mime_type, fd } => state.write_dragged_data(mime_type, fd),
            Request::Finish if is_dropped => state.end_data_drag(true),
            _ => {}
        }
    }

    fn destroyed(state: &mut Self, _client: ClientId, offer: &WlDataOffer, _data: &DragOffer) {
        let is_dropped = state.is_dropped();
        let Some(target) = state.wayland_target().filter(|target| target.offers.contains(offer)) else { return };
        target.offers.retain(|other| other != offer);
        if target.offers.is_empty() && is_dropped {
            // An app from before actions has no other way to finish.
            state.end_data_drag(offer.version() < ACTIONS_SINCE);
        } else if target.offers.is_empty() {
            target.mime = None;
            state.agree_on_action();
        }
    }
}
