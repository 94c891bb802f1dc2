//! The cells of lists, tables and trees: only those needed of a long one, and the same object for the same cell.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use diorama_geometry::{Point, Rect};
use diorama_toolkit::Quirks;
use futures::future::join_all;
use tokio::sync::Mutex;

use super::row_keys;
use super::session::{Object, Session};
use super::transform::Transform;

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

#[derive(Clone)]
pub(super) struct Child {
    pub object: Object,
    /// What identifies a cell whose object does not last.
    pub key: Option<u64>,
}

impl From<Object> for Child {
    fn from(object: Object) -> Self {
        Self { object, key: None }
    }
}

pub(super) fn key_of(parts: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}

/// The indices of the cells in `rect`. Asking a long list for all its children makes the app build an object for each,
/// which can take minutes.
pub(super) async fn in_view(
    session: &Session,
    list: &Object,
    rect: Rect,
    transform: Transform,
    quirks: Quirks,
) -> Range<i32> {
    let heights = PROBES.iter().flat_map(|&inset| [rect.y.saturating_add(inset), rect.bottom().saturating_sub(inset)]);
    let probes = heights.map(async |y| {
        let hit = session.object_at(list, transform.to_app(Point::new(rect.center().x, y)), quirks).await?;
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
    join_all(indices.map(|index| session.child(parent, index))).await.into_iter().flatten().collect()
}

/// For toolkits that make a new object each time that a cell is asked for. The first one stays with its cell as rows
/// come and go, so it is kept and used again. The most recently read list is last.
#[derive(Default)]
pub(super) struct KnownCells(Mutex<VecDeque<(Object, KnownList)>>);

#[derive(Default)]
struct KnownList {
    cells: VecDeque<KnownCell>,
    /// The keys that more than one cell has had, which identify none of them.
    shared_keys: HashSet<u64>,
}

struct KnownCell {
    child: Child,
    /// As last seen. `None` while its row is hidden.
    index: Option<i32>,
}

impl KnownCells {
    /// The cells at these indices, of a list that has `count`.
    pub async fn at(
        &self,
        session: &Session,
        list: &Object,
        indices: Range<i32>,
        count: i32,
        quirks: Quirks,
    ) -> Vec<Child> {
        // The lock is held throughout, or two reads at once would each keep objects of their own.
        let mut lists = self.0.lock().await;
        let known = lists.iter().position(|(known, _)| known == list).and_then(|place| lists.remove(place));
        if lists.len() >= MAX_KNOWN_LISTS {
            lists.pop_front();
        }
        lists.push_back(known.unwrap_or_else(|| (list.clone(), KnownList::default())));
        let Some((_, known)) = lists.back_mut() else { return Vec::new() };

        let found = known.within(&indices);
        let checks = found.iter().map(async |(&index, it)| session.index_in_parent(&it.object).await == Some(index));
        if found.len() < indices.len() || join_all(checks).await.contains(&false) {
            let update =
                async |cell: &mut KnownCell| cell.index = shown_index(session, &cell.child.object, quirks).await;
            join_all(known.cells.iter_mut().map(update)).await;
            // A cell's key depends on all the rows of its tree.
            let has_keys = quirks.replaces_tree_cells && count <= MAX_CELLS;
            known.add_missing(session, list, if has_keys { 0..count } else { indices.clone() }, has_keys, quirks).await;
        }
        let found = known.within(&indices).into_values().collect();
        known.cells.drain(..known.cells.len().saturating_sub(MAX_KNOWN_CELLS));
        found
    }
}

impl KnownList {
    fn within(&self, indices: &Range<i32>) -> BTreeMap<i32, Child> {
        let placed = self.cells.iter().filter_map(|cell| Some((cell.index?, cell.child.clone())));
        placed.filter(|(index, _)| indices.contains(index)).collect()
    }

    async fn add_missing(&mut self, session: &Session, list: &Object, all: Range<i32>, has_keys: bool, quirks: Quirks) {
        let mut found = self.within(&all);
        let missing = all.filter(|index| !found.contains_key(index));
        let made = join_all(missing.map(async |index| Some((index, session.child(list, index).await?.into())))).await;
        let mut made: BTreeMap<i32, Child> = made.into_iter().flatten().collect();
        if has_keys && !made.is_empty() {
            found.extend(made.clone());
            let objects: Vec<_> = found.values().map(|child| &child.object).collect();
            let keys = row_keys::read(session, list, &objects, quirks, &mut self.shared_keys).await;
            for (index, key) in found.keys().zip(keys) {
                made.entry(*index).and_modify(|child| child.key = key);
            }
        }
        self.cells.extend(made.into_iter().map(|(index, child)| KnownCell { child, index: Some(index) }));
    }
}

/// A cell inside a collapsed branch has no size, and claims the index of a header.
async fn shown_index(session: &Session, cell: &Object, quirks: Quirks) -> Option<i32> {
    session.extents(cell, quirks).await?;
    session.index_in_parent(cell).await
}
