//! Benchmarks our OCR against plain Tesseract on the whole screen. docs/benchmarks.md describes the method.

#[path = "../tests/labelled/mod.rs"]
mod labelled;

use std::time::Instant;

use diorama_geometry::{Point, Rect};
use diorama_vision::{Reader, crop, load};
use image::RgbImage;
use image::imageops::{self, FilterType};
use labelled::{Fallible, Score, Screen, far_deadline, query, read, screens, whole};
use leptess::{LepTess, Variable};
use tempfile::NamedTempFile;

const SETS: [&str; 3] = ["desktop", "varied", "held_out"];
/// Tesseract's page segmentation mode, and how much the screen is enlarged for it: as it comes, and as it is usually
/// tuned for screens, with the mode for scattered text.
const PEER_SETTINGS: [(&str, u32); 2] = [("3", 1), ("11", 3)];

fn main() -> Fallible<()> {
    println!(
        "| Set | Reader | Labels | Found | Wrong place | New screen | One label on it | Small change | Unchanged |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for set in SETS {
        let screens = screens(set)?;
        let (score, times) = measure_diorama(&screens)?;
        print_row(set, "Diorama", &score, times);
        eprintln!("{set}: missed {:?}, misplaced {:?}", score.missed, score.misplaced);
        for (mode, zoom) in PEER_SETTINGS {
            let (score, time) = measure_tesseract(&screens, mode, zoom)?;
            // It has no cache, so all four times are the same.
            print_row(set, &format!("Tesseract, psm {mode}, {zoom}x"), &score, [time; 4]);
        }
    }
    Ok(())
}

fn print_row(set: &str, reader: &str, score: &Score, times: [f64; 4]) {
    let times = times.map(|time| format!("{time:.0} ms")).join(" | ");
    println!(
        "| {set} | {reader} | {} | {:.1}% | {} | {times} |",
        score.labels,
        score.percent_found(),
        score.misplaced.len()
    );
}

fn timed<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    times.push(start.elapsed().as_secs_f64() * 1000.0);
    result
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn measure_diorama(screens: &[Screen]) -> Fallible<(Score, [f64; 4])> {
    let mut score = Score::default();
    let [mut new, mut one_label, mut changed, mut unchanged] = Default::default();
    for screen in screens {
        let image = load(&screen.image)?;
        let target = screen.targets.last().ok_or("a screen has no labels")?;
        let (wanted, all) = (query(&target.text)?, whole(&image));

        let reader = warm_reader(&image, target.rect())?;
        let page = timed(&mut one_label, || reader.read_for(&wanted, &image, &[all], all, "eng", far_deadline()))?;
        page.find(&wanted);

        let reader = warm_reader(&image, target.rect())?;
        let read_and_find = |image| read(&reader, image).map(|page| (page.find(&wanted), page));
        let (_, page) = timed(&mut new, || read_and_find(&image))?;
        let retouched = with_another_shade(&image, target.rect());
        timed(&mut changed, || read_and_find(&retouched))?;
        timed(&mut unchanged, || read_and_find(&retouched))?;
        for target in &screen.targets {
            score.add(target, target.best_match(&page)?);
        }
    }
    Ok((score, [new, one_label, changed, unchanged].map(median)))
}

/// A reader with its engines loaded and nothing useful cached: it has only read mirrored text.
fn warm_reader(image: &RgbImage, text: Rect) -> Fallible<Reader> {
    let reader = Reader::new();
    read(&reader, &imageops::flip_horizontal(&crop(image, text.grown_by(100))))?;
    Ok(reader)
}

/// Changes every pixel of a label, as pointing at it does.
fn with_another_shade(image: &RgbImage, label: Rect) -> RgbImage {
    let mut patch = crop(image, label);
    patch.iter_mut().for_each(|value| *value ^= 1);
    let mut image = image.clone();
    imageops::replace(&mut image, &patch, label.x.into(), label.y.into());
    image
}

fn measure_tesseract(screens: &[Screen], mode: &str, zoom: u32) -> Fallible<(Score, f64)> {
    let mut tesseract = LepTess::new(None, "eng")?;
    tesseract.set_variable(Variable::TesseditPagesegMode, mode)?;
    let (mut score, mut times) = (Score::default(), Vec::new());
    for screen in screens {
        let grey = imageops::grayscale(&load(&screen.image)?);
        let enlarged = imageops::resize(&grey, grey.width() * zoom, grey.height() * zoom, FilterType::CatmullRom);
        let file = NamedTempFile::with_suffix(".png")?;
        enlarged.save(&file)?;
        tesseract.set_image(&file)?;
        tesseract.set_source_resolution(96 * zoom as i32);
        let table = timed(&mut times, || tesseract.get_tsv_text(0))?;
        let words: Vec<(String, Point)> = table.lines().filter_map(word_of_row).collect();
        for target in &screen.targets {
            // It does not rank its matches, so it gets the credit if any is on the control.
            let points = places(&words, &plain(&target.text)).into_iter();
            let points = points.map(|point| Point::new(point.x / zoom as i32, point.y / zoom as i32));
            score.add(target, points.max_by_key(|point| target.rect().contains(*point)));
        }
    }
    Ok((score, median(times)))
}

fn plain(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn word_of_row(row: &str) -> Option<(String, Point)> {
    let cells: Vec<&str> = row.split('\t').collect();
    let rect =
        Rect::new(cells[6].parse().ok()?, cells[7].parse().ok()?, cells[8].parse().ok()?, cells[9].parse().ok()?);
    Some((plain(cells.get(11)?), rect.center())).filter(|(text, _)| !text.is_empty())
}

/// Where runs of words spell `wanted`.
fn places(words: &[(String, Point)], wanted: &str) -> Vec<Point> {
    let spells = |start: &usize| {
        let rest =
            words[*start..].iter().try_fold(wanted, |rest, (word, _)| rest.strip_prefix(word.as_str()).ok_or(rest));
        rest.unwrap_or_else(|rest| rest).is_empty()
    };
    (0..words.len()).filter(spells).map(|start| words[start].1).collect()
}
