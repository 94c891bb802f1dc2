//! The cells of a spreadsheet, which has billions of them and makes a new object each time that one is asked for.

use diorama_geometry::{Point, Rect};
use futures::future::join_all;

use super::cells::{Child, MAX_CELLS, key_of};
use super::inherited::Inherited;
use super::session::{Object, Session, TEXT};
use crate::{Extent, Incomplete};

/// A sheet has at least a million rows of 1,024 columns, which no other table has.
pub(super) const MIN_CELLS: i32 = 1 << 30;
const TABLE: &str = "org.a11y.atspi.Table";
/// How far inside the corners of a sheet to look for its first and last cells.
const INSET: i32 = 2;

/// The cells in `visible`. Empty ones are left out of a plain listing, which they would fill.
pub(super) async fn cells(
    session: &Session,
    sheet: &Object,
    visible: Rect,
    extent: Extent,
    inside: &Inherited,
) -> Option<Vec<Child>> {
    let address_at = async |point: Point| {
        let cell = session.object_at(sheet, inside.transform.to_app(point), inside.quirks).await?;
        let index = session.index_in_parent(&cell).await.filter(|&index| index >= 0)?;
        let part = |method| session.call::<i32>(sheet, TABLE, method, (index,));
        part("GetRowAtIndex").await.zip(part("GetColumnAtIndex").await)
    };
    let (first, last) = match extent {
        Extent::At(point) => (Some(point).filter(|&point| visible.contains(point))?, point),
        _ => (visible.moved_by(INSET, INSET).origin(), Point::new(visible.right() - INSET, visible.bottom() - INSET)),
    };
    let (first, last) = tokio::join!(address_at(first), address_at(last));
    let Some(((top, left), (bottom, right))) = first.zip(last) else {
        if !matches!(extent, Extent::At(_)) {
            session.mark_incomplete(Incomplete::TooLarge);
        }
        return None;
    };
    // The columns of a right-to-left sheet count from the right.
    let mut all = (top..=bottom).flat_map(|row| (left.min(right)..=left.max(right)).map(move |column| (row, column)));
    let addresses: Vec<_> = all.by_ref().take(2 * MAX_CELLS as usize).collect();
    // Hidden rows, and those between a frozen header and the rest, lie between the corners too.
    if all.next().is_some() {
        session.mark_incomplete(Incomplete::TooLarge);
    }
    let cells = addresses.into_iter().map(async |address| {
        let object = session.object(sheet, TABLE, "GetAccessibleAt", address).await?;
        let is_wanted = extent != Extent::InView || session.property(&object, TEXT, "CharacterCount").await != Some(0);
        is_wanted.then(|| Child { object, key: Some(key_of((sheet, address))) })
    });
    Some(join_all(cells).await.into_iter().flatten().collect())
}
