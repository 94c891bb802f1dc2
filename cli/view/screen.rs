//! The viewer's copy of the display's screen, and the marks that it draws over it.

use diorama_geometry::{Point, Rect, Size};
use diorama_supervisor::viewing::{Change, Control, RGB_FORMAT, SharedPixels, Status};
use pixman::{Filter, FormatCode, Image, Operation, Repeat, Transform};

use super::bar::PERSON;
use super::canvas::{Canvas, Colour};
use super::layout::{Layout, scaled};
use super::window::BoxError;

const WINDOW_FORMAT: FormatCode = FormatCode::X8R8G8B8;
const MARGIN: Colour = Colour(0x101216);
const MARK: Colour = Colour(0xff2d55);
/// An outline that keeps the mark visible on an app of the same colour.
const MARK_EDGE: Colour = Colour(0xffffff);
const MARK_RADIUS: f64 = 18.0;
const MARK_THICKNESS: f64 = 4.0;
const CONTROL_BORDER: u32 = 3;

pub struct Screen {
    image: Image<'static, 'static>,
    pub size: Size,
}

impl Screen {
    pub fn new(size: Size) -> Result<Self, BoxError> {
        Ok(Self { image: Image::new(WINDOW_FORMAT, size.width as usize, size.height as usize, true)?, size })
    }

    pub fn update(&mut self, pixels: &mut SharedPixels, change: &Change) -> Result<(), BoxError> {
        if change.size != self.size {
            *self = Self::new(change.size)?;
        }
        let (width, height) = (self.image.width(), self.image.height());
        let frame = Image::from_slice_mut(RGB_FORMAT, width, height, pixels.read(change)?, change.stride(), false)?;
        let (corner, size) = ((0, change.rows.start.try_into()?), (width.try_into()?, change.rows.len().try_into()?));
        self.image.composite32(Operation::Src, &frame, None, corner, (0, 0), corner, size);
        Ok(())
    }

    pub fn draw(&mut self, canvas: &mut Canvas, layout: Layout, status: &Status) -> Result<(), BoxError> {
        if !layout.picture.is_empty() {
            self.fit(canvas, layout.picture)?;
        }
        canvas.surround(layout.picture, layout.viewport, MARGIN);
        if let Some(mark) = status.mark {
            draw_mark(canvas, layout.to_window(mark), layout.scale);
        }
        if status.control == Control::ThisViewer {
            let (viewport, border) = (layout.viewport, scaled(CONTROL_BORDER, layout.scale) as i32);
            canvas.surround(
                Rect::from_edges(border, border, viewport.right() - border, viewport.bottom()),
                viewport,
                PERSON,
            );
        }
        Ok(())
    }

    fn fit(&mut self, canvas: &mut Canvas, area: Rect) -> Result<(), BoxError> {
        let ratio = |screen: u32, picture: u32| f64::from(screen) / f64::from(picture);
        let (x, y) = (ratio(self.size.width, area.width), ratio(self.size.height, area.height));
        self.image.set_transform(Transform::from_scale(x, y))?;
        self.image.set_filter(if area.size() == self.size { Filter::Nearest } else { Filter::Bilinear }, &[])?;
        self.image.set_repeat(Repeat::Pad);

        let (width, height) = (canvas.size.width as usize, canvas.size.height as usize);
        let mut window =
            Image::from_slice_mut(WINDOW_FORMAT, width, height, canvas.pixels, width * size_of::<u32>(), false)?;
        let size = (area.width.try_into()?, area.height.try_into()?);
        window.composite32(Operation::Src, &self.image, None, (0, 0), (0, 0), (area.x, area.y), size);
        Ok(())
    }
}

fn draw_mark(canvas: &mut Canvas, centre: Point, scale: f64) {
    canvas.ring(centre, MARK_RADIUS * scale, (MARK_THICKNESS + 3.0) * scale, MARK_EDGE);
    canvas.ring(centre, MARK_RADIUS * scale, MARK_THICKNESS * scale, MARK);
}
