//! Which item opened each menu that is open. Hovering opens a submenu, so clicks alone do not tell.

use diorama_compositor::{LayerKind, Scene};
use diorama_geometry::{Point, Rect};

/// No menu has an item closer than this to the point that opened it.
const MIN_ITEM_DISTANCE: u32 = 10;

#[derive(Default)]
pub(super) struct Popups {
    /// The oldest first.
    open: Vec<Popup>,
    /// `None` if a key was pressed since it last moved.
    pointer: Option<Point>,
}

struct Popup {
    rect: Rect,
    /// Where the pointer was when it appeared, unless a key opened it.
    opener: Option<Point>,
}

/// The way to an item of a menu.
pub(crate) struct MenuChain {
    /// The first menu, and the point that opened it.
    pub root: Rect,
    pub title: Option<Point>,
    /// The items that opened the submenus, from that in the first menu on.
    pub parents: Vec<Point>,
}

impl Popups {
    /// Call it before the pointer moves `to` another point.
    pub fn update(&mut self, scene: &Scene, to: Point) {
        let rects = scene.layers.iter().rev().filter(|layer| layer.kind == LayerKind::Popup).map(|layer| layer.rect);
        let rects: Vec<_> = rects.collect();
        self.open.retain(|popup| rects.contains(&popup.rect));
        for rect in rects {
            if self.open.iter().all(|popup| popup.rect != rect) {
                self.open.push(Popup { rect, opener: self.pointer });
            }
        }
        self.pointer = Some(to);
    }

    pub fn forget_pointer(&mut self) {
        self.pointer = None;
    }

    /// Whether the popup at a point opened while the pointer was somewhere else.
    pub fn opened_away_from(&self, point: Point) -> bool {
        let popup = self.open.iter().rfind(|popup| popup.rect.contains(point));
        popup
            .and_then(|it| it.opener)
            .is_some_and(|at| at.x.abs_diff(point.x).max(at.y.abs_diff(point.y)) > MIN_ITEM_DISTANCE)
    }

    /// `None` outside all popups.
    pub fn chain_to(&self, point: Point) -> Option<MenuChain> {
        let below = |index: usize, point: Point| self.open[..index].iter().rposition(|it| it.rect.contains(point));
        let (mut index, mut parents) = (below(self.open.len(), point)?, Vec::new());
        while let Some((opener, parent)) = self.open[index].opener.and_then(|at| Some((at, below(index, at)?))) {
            parents.insert(0, opener);
            index = parent;
        }
        Some(MenuChain { root: self.open[index].rect, title: self.open[index].opener, parents })
    }
}

#[cfg(test)]
mod tests {
    use diorama_compositor::{Layer, Scale};
    use diorama_geometry::Size;

    use super::*;

    #[test]
    fn a_submenu_belongs_to_the_item_that_was_hovered_when_it_opened() {
        let (menu, submenu) = (Rect::new(0, 20, 100, 200), Rect::new(100, 60, 100, 200));
        let (title, parent, passed, item) =
            (Point::new(9, 9), Point::new(50, 70), Point::new(95, 99), Point::new(150, 150));
        let mut popups = Popups::default();
        for (open, to) in [(&[][..], title), (&[menu], parent), (&[submenu, menu], passed), (&[submenu, menu], item)] {
            let layers = open.iter().map(|rect| Layer::new(*rect, None, LayerKind::Popup)).collect();
            popups.update(&Scene { layers, ..Scene::empty(Size::new(640, 480), Scale::ONE) }, to);
        }
        let chain = popups.chain_to(item).unwrap();
        assert_eq!((chain.root, chain.title, chain.parents), (menu, Some(title), vec![parent]));
        assert!(popups.chain_to(title).is_none());
    }
}
