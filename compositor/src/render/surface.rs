//! Render elements for apps' surfaces. One that cannot be drawn is skipped, and does not fail the capture.

use diorama_geometry::{Point, Rect};
use smithay::backend::renderer::element::surface::{WaylandSurfaceRenderElement, render_elements_from_surface_tree};
use smithay::backend::renderer::element::utils::CropRenderElement;
use smithay::backend::renderer::element::{self, Id, Kind, RenderElement};
use smithay::backend::renderer::pixman::{PixmanError, PixmanFrame, PixmanRenderer};
use smithay::backend::renderer::utils::{CommitCounter, DamageSet, OpaqueRegions};
use smithay::utils::{Buffer, Physical, Rectangle, Scale, Transform};
use wayland_server::protocol::wl_surface::WlSurface;

use super::Element;
use crate::protocols::surface::to_logical_rect;
use crate::windows::stretch::Stretch;
use crate::windows::surface_stack::StackedSurface;

/// The second field is the surface's stretch. It replaces the output's scale, which is always 1.
pub struct UntrustedSurface(WaylandSurfaceRenderElement<PixmanRenderer>, Scale<f64>);

/// A surface and its subsurfaces, topmost first.
pub(super) fn surface_elements(
    renderer: &mut PixmanRenderer,
    surface: &WlSurface,
    origin: Point,
    stretch: Stretch,
) -> Vec<UntrustedSurface> {
    let tree = render_elements_from_surface_tree(renderer, surface, (origin.x, origin.y), 1.0, 1.0, Kind::Unspecified);
    tree.into_iter().map(|element| UntrustedSurface(element, stretch.factors().into())).collect()
}

/// The parts of a surface that belong to a window or a popup.
pub(super) fn stacked_elements(renderer: &mut PixmanRenderer, stacked: &StackedSurface) -> Vec<Element> {
    let mut whole = || surface_elements(renderer, &stacked.surface, stacked.origin, stacked.stretch);
    let Some(parts) = stacked.drawn_parts() else { return whole().into_iter().map(Element::Surface).collect() };
    let crop = |part: Rect| {
        let part = to_logical_rect(part).to_physical(1);
        whole().into_iter().filter_map(move |element| CropRenderElement::from_element(element, 1.0, part))
    };
    parts.into_iter().flat_map(crop).map(Element::Part).collect()
}

impl RenderElement<PixmanRenderer> for UntrustedSurface {
    fn draw(
        &self,
        frame: &mut PixmanFrame<'_, '_>,
        source: Rectangle<f64, Buffer>,
        place: Rectangle<i32, Physical>,
        damage: &[Rectangle<i32, Physical>],
        opaque: &[Rectangle<i32, Physical>],
    ) -> Result<(), PixmanError> {
        // An app that has shrunk the file behind its buffer is disconnected by Smithay, which catches the fault.
        if let Err(error) = self.0.draw(frame, source, place, damage, opaque) {
            tracing::debug!(%error, "a surface could not be drawn");
        }
        Ok(())
    }
}

impl element::Element for UntrustedSurface {
    fn id(&self) -> &Id {
        self.0.id()
    }

    fn current_commit(&self) -> CommitCounter {
        self.0.current_commit()
    }

    fn src(&self) -> Rectangle<f64, Buffer> {
        self.0.src()
    }

    fn transform(&self) -> Transform {
        self.0.transform()
    }

    fn geometry(&self, _scale: Scale<f64>) -> Rectangle<i32, Physical> {
        self.0.geometry(self.1)
    }

    fn damage_since(&self, _scale: Scale<f64>, commit: Option<CommitCounter>) -> DamageSet<i32, Physical> {
        self.0.damage_since(self.1, commit)
    }

    fn opaque_regions(&self, _scale: Scale<f64>) -> OpaqueRegions<i32, Physical> {
        self.0.opaque_regions(self.1)
    }
}
