//! Monitors in operations' arguments.

use diorama_compositor::{Monitors, Scene};
use diorama_error::{Code, Result};
use diorama_geometry::{Rect, Size};

use super::{MAX_SIDE, MIN_SIDE};

/// With no `sizes` there is one monitor, of the `screen`'s size.
pub(super) fn parse(sizes: &[String], screen: Size, is_screen_given: bool) -> Result<Monitors> {
    let sizes = sizes.iter().map(|size| monitor_size(size)).collect::<Result<Vec<_>>>()?;
    let Some(monitors) = Monitors::side_by_side(&sizes) else { return Ok(screen.into()) };
    if is_screen_given && screen != monitors.screen() {
        return Err(Code::InvalidArgument.because("Give `monitors`, or `width` and `height`, but not both."));
    }
    if monitors.screen().width > MAX_SIDE {
        return Err(Code::Limit.because(format!("The monitors together are wider than {MAX_SIDE} pixels.")));
    }
    Ok(monitors)
}

/// The rect of a monitor, counted from 1.
pub(crate) fn monitor_rect(scene: &Scene, number: usize) -> Result<Rect> {
    let rects = scene.monitors.rects();
    let missing =
        || Code::InvalidArgument.because(format!("There is no monitor {number}: the display has {}.", rects.len()));
    number.checked_sub(1).and_then(|index| rects.get(index)).copied().ok_or_else(missing)
}

fn monitor_size(text: &str) -> Result<Size> {
    let side = |digits: &str| digits.trim().parse().ok().filter(|side| (MIN_SIDE..=MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some(Size::new(side(width)?, side(height)?)));
    size.ok_or_else(|| {
        let form = format!("Write it like 1280x800, with each side from {MIN_SIDE} to {MAX_SIDE}.");
        Code::InvalidArgument.because(format!("{text:?} in `monitors` is not a size. {form}"))
    })
}
