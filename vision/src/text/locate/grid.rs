//! A spatial index of shapes.

use diorama_geometry::Rect;

use super::shapes::Shape;

const CELL: i32 = 24;

pub(super) struct Grid<'a> {
    shapes: &'a [Shape],
    cells: Vec<Vec<usize>>,
    columns: i32,
    extent: Rect,
}

impl<'a> Grid<'a> {
    pub fn new(shapes: &'a [Shape]) -> Self {
        let extent = shapes.iter().fold(Rect::default(), |extent, shape| extent.union(shape.rect));
        let (columns, rows) = (extent.right() / CELL + 1, extent.bottom() / CELL + 1);
        let mut cells = vec![Vec::new(); (columns * rows) as usize];
        for (index, shape) in shapes.iter().enumerate() {
            cells_under(shape.rect, columns).for_each(|cell| cells[cell].push(index));
        }
        Self { shapes, cells, columns, extent }
    }

    /// The indices of the shapes that intersect `area`, possibly repeated.
    pub fn within(&self, area: Rect) -> impl Iterator<Item = usize> {
        let cells = cells_under(area.intersection(self.extent).unwrap_or_default(), self.columns);
        let near = cells.flat_map(|cell| self.cells[cell].iter().copied());
        near.filter(move |&index| self.shapes[index].rect.intersection(area).is_some())
    }
}

fn cells_under(area: Rect, columns: i32) -> impl Iterator<Item = usize> {
    (area.y / CELL..=area.bottom() / CELL)
        .flat_map(move |row| (area.x / CELL..=area.right() / CELL).map(move |column| (row * columns + column) as usize))
}
