//! OCR of real screenshots.

#![cfg(test)]

mod labelled;

use std::sync::LazyLock;
use std::time::Instant;

use diorama_geometry::{Point, Rect};
use diorama_vision::{
    Encoder, Error, Fit, Format, Match, Page, Reader, Tick, crop, field_of, load, tick_box_of, tick_in,
};
use image::{Rgb, RgbImage};
use labelled::{Score, far_deadline, query, read, screens, testdata, whole};

static READER: LazyLock<Reader> = LazyLock::new(Reader::new);

fn image(name: &str) -> RgbImage {
    load(&testdata(name)).unwrap()
}

fn find(page: &Page, text: &str) -> Vec<Match> {
    page.find(&query(text).unwrap())
}

fn lines(page: &Page) -> Vec<String> {
    page.lines().into_iter().map(|line| line.text).collect()
}

fn check_set(set: &str, min_percent: f64) {
    let mut score = Score::default();
    for screen in screens(set).unwrap() {
        let page = read(&READER, &load(&screen.image).unwrap()).unwrap();
        screen.targets.iter().for_each(|target| score.add(target, target.best_match(&page).unwrap()));
    }
    assert!(score.percent_found() >= min_percent && score.misplaced.is_empty(), "{score:?}");
}

#[test]
fn labels_are_found_on_the_tuning_screens() {
    check_set("desktop", 97.0);
    check_set("varied", 97.0);
}

#[test]
fn labels_are_found_on_held_out_screens() {
    check_set("held_out", 94.0);
}

#[test]
fn labels_in_other_languages_are_found_with_none_named() {
    let mut score = Score::default();
    for screen in screens("languages").unwrap() {
        let image = load(&screen.image).unwrap();
        for target in &screen.targets {
            let (query, area) = (query(&target.text).unwrap(), target.rect());
            let page = READER.read_for(&query, &image, &[whole(&image)], area, None, far_deadline()).unwrap();
            assert_eq!(page.missing_language, None);
            score.add(target, target.best_match(&page).unwrap());
        }
    }
    assert!(score.missed.is_empty() && score.misplaced.is_empty(), "{score:?}");
}

#[test]
fn labels_that_are_close_to_each_other_an_icon_or_a_box_are_whole() {
    for (name, labels) in [
        ("text/rows_8x8.png", &["Focus Widget", "Always on Top", "Paper Margins", "Custom size"][..]),
        ("text/tk_radio_buttons.png", &["No", "Fast Forward Only", "Local Branch", "Remote"]),
        ("text/tk_flush_list.png", &["dansk", "deutsch", "english"]),
        ("text/awt.png", &["Centroid", "Standard deviation", "Paper Size", "Orientation"]),
        ("text/fltk_lights.png", &["Resizable", "hotspot"]),
        ("text/graph_paper.png", &["Name", "Width", "Depth", "Visible"]),
        ("text/fox_tabs.png", &["Modes", "Dialogs", "Programs", "Appearance"]),
        ("text/regedit.png", &["AppEvents", "Environment", "HKEY_USERS", "HKEY_DYN_DATA"]),
    ] {
        let page = read(&READER, &image(name)).unwrap();
        for label in labels {
            assert_eq!(find(&page, label).first().map(|found| found.fit), Some(Fit::Whole), "{label}");
        }
    }
}

#[test]
fn the_label_of_a_check_box_does_not_continue_the_one_above_it() {
    let page = read(&READER, &image("text/tk_flush_list.png")).unwrap();
    assert!(find(&page, "Do checkpointing every")[0].fit <= Fit::Start);
}

/// Whether a check of absence would hold.
fn is_absent(image: &RgbImage, text: &str) -> bool {
    let query = query(text).unwrap();
    let page = READER.read_for_absence(&query, image, &[whole(image)], whole(image), None, far_deadline()).unwrap();
    page.find(&query).is_empty() && page.unclear.is_empty()
}

#[test]
fn words_in_reverse_video_are_not_absent_and_similar_ones_are() {
    let image = image("text/reverse_video.png");
    for text in ["Fatal stop", "Error", "FAILED", "Warning", "Panic", "Abort", "Crash"] {
        assert!(!is_absent(&image, text), "{text}");
    }
    for text in ["Terror", "Save failed", "Save", "Metal", "Warming", "About", "Errors: 1", "Denial"] {
        assert!(is_absent(&image, text), "{text}");
    }
}

#[test]
fn a_large_round_capital_is_no_icon() {
    let page = read(&READER, &image("text/qt_scale_2.png")).unwrap();
    assert_eq!(find(&page, "Crop").first().map(|found| found.fit), Some(Fit::Whole));
}

#[test]
fn white_black_and_coloured_labels_are_found_over_a_picture() {
    let screen = screens("varied").unwrap().into_iter().find(|it| it.image.ends_with("qt_dark_144dpi.png")).unwrap();
    let over_picture = |ink: [u32; 3]| {
        let mut picture = load(&screen.image).unwrap();
        for (x, y, pixel) in picture.enumerate_pixels_mut() {
            let stripe = [[20, 30, 60], [130, 110, 70], [50, 120, 90]][(x + 2 * y) as usize / 47 % 3];
            let share = u32::from(pixel[1].saturating_sub(90)).min(120);
            *pixel =
                Rgb([0, 1, 2].map(|channel| ((stripe[channel] * (120 - share) + ink[channel] * share) / 120) as u8));
        }
        picture
    };
    let (white, yellow) = (over_picture([255; 3]), over_picture([255, 220, 0]));
    let mut black = white.clone();
    image::imageops::invert(&mut black);
    for (ink, picture) in [("white", white), ("black", black), ("yellow", yellow)] {
        let (page, mut score) = (read(&READER, &picture).unwrap(), Score::default());
        screen.targets.iter().for_each(|target| score.add(target, target.best_match(&page).unwrap()));
        assert!(score.percent_found() >= 85.0 && score.misplaced.is_empty(), "{ink}: {score:?}");
    }
}

#[test]
fn an_installer_shows_its_button_first_and_greyed_out() {
    let page = read(&READER, &image("desktop/nsis_license.png")).unwrap();
    let next: Vec<_> = find(&page, "Next").into_iter().map(|found| (found.text, found.fit, found.faint)).collect();
    assert_eq!(next, [("Next".into(), Fit::Whole, true), ("Next".into(), Fit::Inside, false)]);
    assert_eq!(find(&page, "You must accept the agreement to install").len(), 1);
    assert_eq!(page.label_at(Point::new(837, 555)).unwrap().text, "Cancel");
}

#[test]
fn neighbours_and_ticked_items_are_whole_labels() {
    for (name, labels) in [
        ("desktop/notepad_menu.png", ["File", "Edit", "Search", "Save"]),
        ("desktop/tk.png", ["Tools", "Network", "Include hidden layers", "PNG (lossless)"]),
        ("desktop/nsis_components.png", ["Typical", "Desktop shortcut", "Plug-in SDK", "Back"]),
        ("desktop/xterm.png", ["Base system", "Print spooler", "Continue", "Go Back"]),
    ] {
        let page = read(&READER, &image(name)).unwrap();
        for label in labels {
            assert_eq!(find(&page, label).iter().filter(|found| found.fit == Fit::Whole).count(), 1, "{label}");
        }
    }
}

#[test]
fn terminals_keep_their_spaces_and_stops() {
    for name in ["text/terminal.png", "text/terminal_bitmap.png"] {
        let lines = lines(&read(&READER, &image(name)).unwrap());
        for line in
            ["Building dependency tree... Done", "hello from diorama", "Press any key to exit (or wait 5 seconds)"]
        {
            assert!(lines.iter().any(|read| read == line), "{line:?} in {lines:#?}");
        }
    }
}

#[test]
fn small_numbers_are_read_by_their_shapes() {
    let eights_and_points = ["Line 8288", "Count: 848454", "Count: 63817", "8787.38", "82", "71.05"];
    let lookalikes = ["Total 1966", "10.0.60.9", "$56,90", "Angle 45°"];
    let read = lines(&read(&READER, &image("text/numbers.png")).unwrap());
    assert_eq!(read, [&eights_and_points[..], &lookalikes].concat());
}

#[test]
fn a_low_confidence_identifier_is_still_a_line() {
    let sidebar = crop(&image("varied/chromium_rustdoc.png"), Rect::new(0, 424, 188, 86));
    assert_eq!(lines(&read(&READER, &sidebar).unwrap()), ["duration_since", "elapsed", "now"]);
}

#[test]
fn a_jpeg_reads_too() {
    let jpeg = Encoder::default().encode(&image("desktop/nsis_finish.png"), Format::Jpeg).unwrap();
    let page = read(&READER, &image::load_from_memory(&jpeg).unwrap().into_rgb8()).unwrap();
    assert!(Rect::new(715, 545, 75, 21).contains(find(&page, "Finish")[0].point()));
}

#[test]
fn reading_for_a_label_skips_prose_only_if_the_label_is_there() {
    let screen = image("desktop/nsis_components.png");
    let read_for = |text| {
        READER
            .read_for(&query(text).unwrap(), &screen, &[whole(&screen)], whole(&screen), "eng", far_deadline())
            .unwrap()
    };
    let next = read_for("Next");
    assert_eq!(find(&next, "Next")[0].fit, Fit::Whole);
    assert!(find(&next, "uncheck").is_empty());
    // "install:" is short, but it ends a paragraph.
    let install = read_for("Install");
    assert!(find(&install, "Install").iter().all(|found| found.fit != Fit::Whole));
    assert_eq!(lines(&install), lines(&read(&READER, &screen).unwrap()));
}

#[test]
fn panes_and_the_area_decide_what_is_read() {
    let screen = image("desktop/nsis_components.png");
    let (window, buttons) = (Rect::new(390, 223, 499, 354), Rect::new(630, 540, 260, 30));
    assert_eq!(
        lines(&READER.read(&screen, &[window], buttons, "eng", far_deadline()).unwrap()),
        ["< Back", "Next >", "Cancel"]
    );

    let over_desktop = Rect::new(560, 389, 67, 15);
    let page = READER.read(&screen, &[over_desktop, window], window, "eng", far_deadline()).unwrap();
    assert!(find(&page, "Desktop shortcut").is_empty());
    let place = |text| find(&page, text).first().map(|found| (found.pane, found.fit));
    assert_eq!([place("Desktop"), place("shortcut")], [Some((0, Fit::Whole)), Some((1, Fit::Inside))]);
}

#[test]
fn a_deadline_stops_ocr_but_cached_results_are_returned() {
    let (reader, screen) = (Reader::new(), crop(&image("desktop/tk.png"), Rect::new(430, 420, 220, 40)));
    let read_expired = || reader.read(&screen, &[whole(&screen)], whole(&screen), "eng", Instant::now()).unwrap();
    assert!(!read_expired().complete);
    assert!(read(&reader, &screen).unwrap().complete);
    assert!(read_expired().complete);
    assert_eq!(lines(&read_expired()), ["OK", "Apply", "Delete"]);
}

#[test]
fn languages_are_checked() {
    assert!(Reader::languages().contains(&"eng".to_owned()));
    let refusal = READER.read(&RgbImage::new(9, 9), &[Rect::default()], Rect::default(), "klingon", far_deadline());
    assert!(matches!(refusal, Err(Error::Invalid(why)) if why.contains("klingon") && why.contains("eng")));
}

#[test]
fn odd_pictures_and_panes_are_read_to_the_end() {
    let noise =
        |x: u32, y: u32| Rgb([(xxhash_rust::xxh3::xxh3_64(&(x << 16 | y).to_le_bytes()) % 5 / 4 * 255) as u8; 3]);
    let everywhere = Rect::new(-9, -9, u32::MAX, u32::MAX);
    for (width, height) in [(0, 0), (1, 1), (1, 300), (300, 1), (300, 7), (120, 120)] {
        let picture = RgbImage::from_fn(width, height, noise);
        let panes = [Rect::default(), Rect::new(50, -5, 20, 30), everywhere, everywhere];
        assert!(READER.read(&picture, &panes, everywhere, "eng", far_deadline()).unwrap().complete);
    }
}

#[test]
fn a_word_beside_a_frame_is_not_absent() {
    let image = image("text/status_bar.png");
    assert!(!is_absent(&image, "0 items"));
    assert!(is_absent(&image, "5 items") && is_absent(&image, "items selected"));
}

#[test]
fn a_first_letter_right_beside_a_frame_is_read() {
    let page = read(&READER, &image("text/tight_frames.png")).unwrap();
    for label in ["Yes", "Artist Name", "Audio 1"] {
        assert!(find(&page, label).iter().any(|found| found.fit == Fit::Whole), "{label}: {:?}", lines(&page));
    }
}

#[test]
fn a_help_icon_after_a_label_is_neither_its_box_nor_its_field() {
    let image = image("text/help_icons.png");
    let (page, all) = (read(&READER, &image).unwrap(), Rect::new(0, 0, image.width(), image.height()));
    for label in ["Add a footer", "Normalise page size"] {
        let label = find(&page, label)[0].rect;
        let tick_box = tick_box_of(&image, label, false, all).unwrap();
        assert_eq!((tick_box.x < label.x, tick_in(&image, tick_box)), (true, Some(Tick::Blank)));
        assert_eq!(field_of(&image, label, all), None);
    }
}

#[test]
fn a_raised_or_a_sunken_square_right_before_its_label_is_a_check_box() {
    let image = image("text/awt.png");
    let (page, all) = (read(&READER, &image).unwrap(), Rect::new(0, 0, image.width(), image.height()));
    for (label, tick) in [("Centroid", Tick::Blank), ("Min & max gray value", Tick::Ticked)] {
        let label = find(&page, label)[0].rect;
        let tick_box = tick_box_of(&image, label, false, all).unwrap();
        assert_eq!((tick_box.right() <= label.x, tick_in(&image, tick_box)), (true, Some(tick)));
    }
}

#[test]
fn letters_that_touch_in_the_shape_of_a_box_are_read() {
    let page = read(&READER, &image("text/unsmoothed.png")).unwrap();
    assert_eq!(find(&page, "Specify").first().map(|found| found.fit), Some(Fit::Whole), "{:?}", lines(&page));
}

#[test]
fn a_label_in_a_focus_ring_is_found_once() {
    assert_eq!(find(&read(&READER, &image("text/focus_ring.png")).unwrap(), "Show Sidebar").len(), 1);
}
