//! The labelled screenshots of `testdata`, for the tests and the benchmark.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use diorama_geometry::{Point, Rect, Size};
use diorama_vision::{Page, Query, QueryOptions, Reader};
use image::RgbImage;
use serde::Deserialize;

pub type Fallible<T> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
pub struct Screen {
    pub image: PathBuf,
    pub targets: Vec<Target>,
}

#[derive(Deserialize)]
pub struct Target {
    pub text: String,
    #[serde(rename = "box")]
    area: (i32, i32, u32, u32),
}

/// How many labels were asked for, and where the best matches were.
#[derive(Debug, Default)]
pub struct Score {
    pub labels: usize,
    /// Labels with no match at all.
    pub missed: Vec<String>,
    /// Labels whose best match was off their control.
    pub misplaced: Vec<String>,
}

pub fn testdata(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata").join(name)
}

pub fn screens(set: &str) -> Fallible<Vec<Screen>> {
    let folder = testdata(set);
    let screens: Vec<Screen> = serde_json::from_slice(&fs::read(folder.join("labels.json"))?)?;
    Ok(screens.into_iter().map(|screen| Screen { image: folder.join(screen.image), ..screen }).collect())
}

pub fn whole(image: &RgbImage) -> Rect {
    Size::from(image.dimensions()).into()
}

pub fn far_deadline() -> Instant {
    Instant::now() + Duration::from_secs(600)
}

/// Reads an image as one pane, with no help from knowing where its windows are.
pub fn read(reader: &Reader, image: &RgbImage) -> Fallible<Page> {
    Ok(reader.read(image, &[whole(image)], whole(image), "eng", far_deadline())?)
}

pub fn query(text: &str) -> Fallible<Query> {
    Ok(Query::new(text, QueryOptions::default())?)
}

impl Target {
    /// Where a click hits the control.
    pub fn rect(&self) -> Rect {
        let (x, y, width, height) = self.area;
        Rect::new(x, y, width, height)
    }

    pub fn best_match(&self, page: &Page) -> Fallible<Option<Point>> {
        Ok(page.find(&query(&self.text)?).first().map(|found| found.point()))
    }
}

impl Score {
    pub fn add(&mut self, target: &Target, best_match: Option<Point>) {
        self.labels += 1;
        match best_match {
            None => self.missed.push(target.text.clone()),
            Some(point) if !target.rect().contains(point) => self.misplaced.push(target.text.clone()),
            Some(_) => {}
        }
    }

    pub fn percent_found(&self) -> f64 {
        100.0 - 100.0 * (self.missed.len() + self.misplaced.len()) as f64 / self.labels as f64
    }
}
