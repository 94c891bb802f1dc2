//! Colour comparison.

pub(crate) type Colour = [u8; 3];

/// Colours with no more contrast than this are one surface, in spite of gradients and JPEG's noise.
const SAME_SURFACE: u8 = 24;

/// The greatest difference in any channel, so that red on green counts though both are equally bright.
pub(crate) fn contrast(one: Colour, other: Colour) -> u8 {
    one[0].abs_diff(other[0]).max(one[1].abs_diff(other[1])).max(one[2].abs_diff(other[2]))
}

pub(crate) fn alike(one: Colour, other: Colour) -> bool {
    contrast(one, other) <= SAME_SURFACE
}

/// The value that occurs most often; of several, the greatest.
pub(crate) fn commonest<T: Copy + Ord>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut values: Vec<T> = values.into_iter().collect();
    values.sort_unstable();
    values.chunk_by(|one, other| one == other).max_by_key(|run| run.len()).map(|run| run[0])
}
