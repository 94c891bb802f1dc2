//! The cells of lists, tables and trees: only those needed of a long one, and the same object for the same cell.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use diorama_geometry::{Point, Rect};
use diorama_toolkit::Quirks;
use futures::future::join_all;
use tokio::sync::Mutex;

use super::placement::Placement;
use super::session::{ACCESSIBLE, Object, Session};

/// Of a list with more cells than this, only those in view are read, unless those scrolled away are wanted.
pub(super) const MANY_CELLS: i32 = 100;
/// The most that are read of one list.
pub(super) const MAX_CELLS: i32 = 1000;
/// How far from its top and bottom edges to look for a list's cells, past a header or a scroll bar.
const PROBES: [i32; 3] = [4, 20, 44];
/// How many cells to read before and after those that were hit, for the rest of their rows.
const CELLS_AROUND: i32 = 12;
/// How deep inside a cell a hit may be.
const MAX_CELL_DEPTH: usize = 12;
const MAX_KNOWN_LISTS: usize = 64;
const MAX_KNOWN_CELLS: usize = 2 * MAX_CELLS as usize;

/// The indices of the cells in `rect`. Asking a long list for all its children makes the app build an object for each,
/// which can take minutes.
pub(super) async fn in_view(
    session: &Session,
    list: &Object,
    rect: Rect,
    placement: Placement,
    quirks: Quirks,
) -> Range<i32> {
    let heights = PROBES.iter().flat_map(|&inset| [rect.y.saturating_add(inset), rect.bottom().saturating_sub(inset)]);
    let probes = heights.map(async |y| {
        let hit = session.object_at(list, placement.to_app(Point::new(rect.center().x, y)), quirks).await?;
        let cell = session.ancestry(hit, list, MAX_CELL_DEPTH).await?.pop()?;
        session.index_in_parent(&cell).await
    });
    let hits: Vec<_> = join_all(probes).await.into_iter().flatten().collect();
    let last = hits.iter().max().map_or(MANY_CELLS, |last| last.saturating_add(CELLS_AROUND));
    // A header is among the first children, however far the list is scrolled.
    let first = hits.iter().filter(|&&hit| hit > last.saturating_sub(MAX_CELLS)).min();
    first.map_or(last.saturating_sub(MAX_CELLS), |first| first.saturating_sub(CELLS_AROUND)).max(0)..last
}

pub(super) async fn at(session: &Session, parent: &Object, indices: Range<i32>) -> Vec<Object> {
    join_all(indices.map(|index| child(session, parent, index))).await.into_iter().flatten().collect()
}

async fn child(session: &Session, parent: &Object, index: i32) -> Option<Object> {
    session.object(parent, ACCESSIBLE, "GetChildAtIndex", (index,)).await
}

/// For toolkits that make a new object each time that a cell is asked for. The first one stays with its cell as rows
/// come and go, so it is kept and used again. The most recently read list is last.
#[derive(Default)]
pub(super) struct KnownCells(Mutex<VecDeque<(Object, VecDeque<Cell>)>>);

struct Cell {
    object: Object,
    /// As last seen. `None` while its row is hidden.
    index: Option<i32>,
}

impl KnownCells {
    pub async fn at(&self, session: &Session, list: &Object, indices: Range<i32>, quirks: Quirks) -> Vec<Object> {
        // The lock is held throughout, or two reads at once would each keep objects of their own.
        let mut lists = self.0.lock().await;
        let known = lists.iter().position(|(known, _)| known == list).and_then(|place| lists.remove(place));
        if lists.len() >= MAX_KNOWN_LISTS {
            lists.pop_front();
        }
        lists.push_back(known.unwrap_or_else(|| (list.clone(), VecDeque::new())));
        let Some((_, cells)) = lists.back_mut() else { return Vec::new() };

        let wanted = |cells: &VecDeque<Cell>| -> HashMap<i32, Object> {
            let placed = cells.iter().filter_map(|cell| Some((cell.index?, cell.object.clone())));
            placed.filter(|(index, _)| indices.contains(index)).collect()
        };
        let mut found = wanted(cells);
        let checks = found.iter().map(async |(&index, object)| session.index_in_parent(object).await == Some(index));
        if found.len() < indices.len() || join_all(checks).await.contains(&false) {
            join_all(cells.iter_mut().map(async |cell| cell.index = shown_index(session, &cell.object, quirks).await))
                .await;
            found = wanted(cells);
        }
        let missing = indices.clone().filter(|index| !found.contains_key(index));
        let made = join_all(missing.map(async |index| Some((index, child(session, list, index).await?)))).await;
        for (index, object) in made.into_iter().flatten() {
            cells.push_back(Cell { object: object.clone(), index: Some(index) });
            found.insert(index, object);
        }
        cells.drain(..cells.len().saturating_sub(MAX_KNOWN_CELLS));
        indices.filter_map(|index| found.remove(&index)).collect()
    }
}

/// A cell inside a collapsed branch has no size, and claims the index of a header.
async fn shown_index(session: &Session, cell: &Object, quirks: Quirks) -> Option<i32> {
    session.extents(cell, quirks).await?;
    session.index_in_parent(cell).await
}
