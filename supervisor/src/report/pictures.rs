//! The pictures of a report. Each is embedded once, and the script copies it to its other places by its number.

use std::collections::HashMap;
use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use diorama_geometry::{Rect, Size};
use image::ImageReader;
use maud::{Markup, html};
use xxhash_rust::xxh3::xxh3_128;

#[derive(Default)]
pub(super) struct Pictures<'a> {
    numbers: HashMap<u128, usize>,
    /// By number. `None` once it is in the page.
    to_embed: Vec<Option<&'a [u8]>>,
}

impl<'a> Pictures<'a> {
    pub fn number(&mut self, png: &'a [u8]) -> usize {
        *self.numbers.entry(xxh3_128(png)).or_insert_with(|| {
            self.to_embed.push(Some(png));
            self.to_embed.len() - 1
        })
    }

    /// A whole picture, which shows without the script too.
    pub fn figure(&mut self, png: &'a [u8], caption: &str) -> Markup {
        let reader = ImageReader::new(Cursor::new(png)).with_guessed_format().ok();
        let Some((width, height)) = reader.and_then(|reader| reader.into_dimensions().ok()) else {
            return html! { p.quiet { (caption) ": the picture cannot be read." } };
        };
        let (number, size) = (self.number(png), Size::new(width, height));
        html! { figure { (self.screen(number, size, caption, &[])) figcaption.quiet { (caption) } } }
    }

    /// A picture with numbered outlines, in the markup of web/shared/theme.css.
    pub fn screen(&mut self, number: usize, size: Size, caption: &str, candidates: &[Rect]) -> Markup {
        let source = self.to_embed.get_mut(number).and_then(Option::take).map(data_url);
        html! {
            div.screen style={ "--width:" (size.width) ";--height:" (size.height) } {
                img data-picture=(number) src=[source] alt=(caption);
                @for (label, rect) in (1..).zip(candidates) {
                    span.box.candidate data-label=(label) style=(variables(*rect)) {}
                }
            }
        }
    }

    /// The pictures not yet in the page. A browser does not decode what is in a template.
    pub fn rest(self) -> Markup {
        html! {
            template #pictures {
                @for (number, png) in self.to_embed.into_iter().enumerate() {
                    @if let Some(png) = png { img data-picture=(number) src=(data_url(png)) alt=""; }
                }
            }
        }
    }
}

/// A rect as the variables that the styles expect.
pub(super) fn variables(Rect { x, y, width, height }: Rect) -> String {
    format!("--x:{x};--y:{y};--w:{width};--h:{height}")
}

fn data_url(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}
