//! Recognising the cells of a tree after its toolkit has replaced all their objects.

use std::collections::HashSet;

use diorama_geometry::Rect;
use diorama_toolkit::Quirks;
use futures::future::join_all;

use super::cells::key_of;
use super::session::{Object, Session};

/// For each of all the cells of a tree, a key made of its column and of the texts of its row and the branches above.
/// Keys that two cells share are added to `shared`, and are never given out again.
pub(super) async fn read(
    session: &Session,
    tree: &Object,
    cells: &[&Object],
    quirks: Quirks,
    shared: &mut HashSet<u64>,
) -> Vec<Option<u64>> {
    let read = cells.iter().map(async |cell| Some((session.extents(cell, quirks).await?, session.name(cell).await)));
    keys(key_of(tree), &join_all(read).await, shared)
}

/// The tree does not expose a row's level, but its first cell is indented by that.
fn keys(root: u64, cells: &[Option<(Rect, String)>], shared: &mut HashSet<u64>) -> Vec<Option<u64>> {
    let (mut branches, mut column) = (Vec::<(Rect, u64)>::new(), 0);
    let mut key = |(rect, text): &(Rect, String)| {
        column += 1;
        if branches.last().is_none_or(|(row, _)| row.y != rect.y) {
            // Indenting makes the first cell narrower, in either direction of writing.
            branches.retain(|(branch, _)| branch.width > rect.width);
            branches.push((*rect, key_of((branches.last().map_or(root, |&(_, key)| key), text))));
            column = 0;
        }
        key_of((branches.last().map(|&(_, key)| key), column))
    };
    let keys: Vec<_> = cells.iter().map(|cell| cell.as_ref().map(&mut key)).collect();
    let mut seen = HashSet::new();
    shared.extend(keys.iter().flatten().filter(|&&key| !seen.insert(key)));
    keys.into_iter().map(|key| key.filter(|key| !shared.contains(key))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is indented by spaces, and has a second cell. Returns the keys of the first cells.
    fn keys_of(rows: &[&str], shared: &mut HashSet<u64>) -> Vec<Option<u64>> {
        let cells = (0..).zip(rows).flat_map(|(y, row)| {
            let indent = (row.len() - row.trim().len()) as i32;
            [(Rect::from_edges(indent, y, 50, y + 1), row.trim()), (Rect::new(50, y, 50, 1), "1")]
        });
        let cells: Vec<_> = cells.map(|(rect, text)| Some((rect, text.to_owned()))).collect();
        keys(0, &cells, shared).into_iter().step_by(2).collect()
    }

    #[test]
    fn a_row_keeps_its_key_as_branches_open_and_no_other_row_gets_it() {
        let shared = &mut HashSet::new();
        let before = keys_of(&["docs", "src", " readme", "todo"], shared);
        let after = keys_of(&["docs", " readme", "src", "todo"], shared);
        assert!(before.iter().all(Option::is_some));
        assert_eq!([before[0], before[1], before[3]], [after[0], after[2], after[3]]);
        assert!(!before.contains(&after[1]));

        assert_eq!(keys_of(&["docs", "todo", "todo"], shared), [before[0], None, None]);
        assert_eq!(keys_of(&["todo"], shared), [None], "either of the two may be left");
    }
}
