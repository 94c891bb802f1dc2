//! The rules of matching, on made-up pages.

use std::sync::Arc;

use diorama_geometry::{Point, Rect};

use super::Fit::{Inside, Near, Start, Whole};
use super::*;
use crate::Error;
use crate::text::recognise::{Spacing, Word};

const CELL: i32 = 6;
const LINE: i32 = 14;
const SIZE: i32 = 9;

/// One box for each line of `text`, with every character in a cell of its own.
fn ocr_boxes(text: &str, spacing: Spacing) -> Vec<OcrBox> {
    let ocr_box = |(row, line): (usize, &str)| {
        let (mut words, mut column) = (Vec::new(), 0);
        for text in line.split(' ') {
            let length = text.chars().count() as i32;
            if length > 0 {
                let rect = Rect::from_edges(column * CELL, 0, (column + length) * CELL - 1, SIZE);
                words.push(Word { text: text.into(), rect, confidence: 0.9, faint: false });
            }
            column += length + 1;
        }
        let rect = Rect::new(0, row as i32 * LINE, (column * CELL) as u32, SIZE as u32);
        let place = TextBox { rect, baseline: rect.bottom(), separated: false, narrowest: 0 };
        OcrBox { pane: 0, place, cut: Cut::default(), ocr: Arc::new(OcrResult { words, other_words: None, spacing }) }
    };
    text.lines().enumerate().map(ocr_box).collect()
}

fn page(text: &str) -> Page {
    Page::new(&ocr_boxes(text, Spacing::Proportional), Rect::new(0, 0, 2000, 2000))
}

/// The fit and the row of each match.
fn found(screen: &str, text: &str, options: QueryOptions) -> Vec<(Fit, i32)> {
    page(screen).find(&Query::new(text, options).unwrap()).iter().map(|found| (found.fit, found.y / LINE)).collect()
}

/// A screen, a text to look for, and what is to be found.
type Case<'a> = (&'a str, &'a str, &'a [(Fit, i32)]);

fn check(cases: &[Case]) {
    for (screen, text, expected) in cases {
        assert_eq!(found(screen, text, QueryOptions::default()), *expected, "{text:?} in {screen:?}");
    }
}

#[test]
fn decorations_leave_a_label_whole() {
    for (screen, text) in [
        ("Next >", "next"),
        ("Next >", "&Next"),
        ("Exit", "E&xit"),
        ("Open...", "Open…"),
        ("[x] Web server", "Web server"),
        ("[ ] Web server", "Web server"),
        ("+ New", "New"),
        ("Name:", "Name"),
        ("File  Edit  View", "Edit"),
        ("Don’t save", "Don't Save"),
        ("Untitled — Notepad", "Untitled - Notepad"),
        ("Ins tal1", "Install"),
        ("Größe ändern", "größe Ändern"),
    ] {
        check(&[(screen, text, &[(Whole, 0)])]);
    }
}

#[test]
fn a_whole_label_outranks_prose() {
    check(&[
        ("Click Next to continue\n\nNext >", "Next", &[(Whole, 2), (Inside, 0)]),
        ("Install the files now\n\nInstall", "Install", &[(Whole, 2), (Start, 0)]),
        ("the components you wish to\ninstall:\n\nInstall", "Install", &[(Whole, 3), (Inside, 1)]),
        ("When you are ready, press\nInstall.\n\nInstall", "Install", &[(Whole, 3), (Inside, 1)]),
        ("Done.\n\nDone", "Done", &[(Whole, 2), (Start, 0)]),
        ("Dialogs and Message Boxes\nEntry", "Entry", &[(Whole, 1)]),
        ("C:\\Program Files\\Demo", "Program Files", &[(Inside, 0)]),
        ("report_2024.csv", "report", &[(Inside, 0)]),
        ("今 すぐ 保存 する", "保存", &[(Inside, 0)]),
    ]);
}

#[test]
fn a_near_miss_is_no_match() {
    for (screen, text) in [
        ("I do not accept the terms", "I accept the terms"),
        ("Edit", "Exit"),
        ("Uninstall", "Install"),
        ("Can't", "Can"),
        ("10", "1.0"),
        ("1.0", "10"),
        ("1.05", "1.0"),
        ("1 0", "10"),
        ("-5", "5"),
        ("Zoom +", "Zoom -"),
        ("C", "C++"),
        ("Next >", ">>"),
        ("Un  install", "Uninstall"),
    ] {
        check(&[(screen, text, &[])]);
    }
}

#[test]
fn symbols_and_numbers_are_found() {
    check(&[
        ("7  8  +", "+", &[(Whole, 0)]),
        ("Browse  …", "...", &[(Whole, 0)]),
        ("<<  >>", ">>", &[(Whole, 0)]),
        ("Version 1,0", "1.0", &[(Inside, 0)]),
        ("100%", "100%", &[(Whole, 0)]),
    ]);
}

#[test]
fn text_is_followed_beside_and_below() {
    check(&[
        ("Total:   42 files", "Total: 42 files", &[(Start, 0)]),
        ("I accept the terms of\nthe agreement", "I accept the terms of the agreement", &[(Whole, 0)]),
        ("Setup has now been in-\nstalled for you", "been installed", &[(Inside, 0)]),
        ("Save\n\n\nall", "Save all", &[]),
    ]);
}

#[test]
fn a_table_of_equal_cells_does_not_take_exponential_time() {
    let table = format!("{}\n", "0  ".repeat(30)).repeat(30);
    check(&[(&table, &format!("{}7", "0 ".repeat(50)), &[])]);
}

#[test]
fn panes_are_never_joined_and_a_cut_label_is_not_whole() {
    let mut ocr_boxes = ocr_boxes("Save\nall", Spacing::Proportional);
    (ocr_boxes[1].pane, ocr_boxes[1].cut.start) = (1, true);
    let page = Page::new(&ocr_boxes, Rect::new(0, 0, 99, 99));
    let fits = |text| -> Vec<Fit> {
        page.find(&Query::new(text, QueryOptions::default()).unwrap()).iter().map(|found| found.fit).collect()
    };
    assert_eq!([fits("Save all"), fits("all")], [vec![], vec![Inside]]);
}

#[test]
fn options_change_what_matches() {
    let plain = QueryOptions::default();
    assert_eq!(found("save\nSave", "Save", QueryOptions { case_sensitive: true, ..plain }), [(Whole, 1)]);
    assert_eq!(
        found("Setings\nSettings\nQuit", "Settings", QueryOptions { fuzzy: true, ..plain }),
        [(Whole, 1), (Near, 0)]
    );
    let regex = QueryOptions { regex: true, ..plain };
    assert_eq!(found("Cancel  OK\nOK then", "^ok$", regex), [(Whole, 0)]);
    assert_eq!(found("Total:    42", r"total:\s+\d+", regex), [(Start, 0)]);
    assert_eq!(found("abc", "x*", regex), []);
}

#[test]
fn a_bad_query_is_refused() {
    let regex = QueryOptions { regex: true, ..QueryOptions::default() };
    assert!(matches!(Query::new(" ", QueryOptions::default()), Err(Error::Invalid(why)) if why.contains("empty")));
    assert!(matches!(Query::new("(", regex), Err(Error::Invalid(why)) if why.contains("unclosed group")));
    assert!(matches!(Query::new(&"a".repeat(1001), regex), Err(Error::Limit(_))));
}

#[test]
fn near_misses_are_named_in_full_and_closest_first() {
    let near = page("Cancel\nI do not accept the terms of it\nAccept the term").nearest("I accept the terms", 5);
    let texts: Vec<&str> = near.iter().map(|near| near.text.as_str()).collect();
    assert_eq!(texts.len(), 2);
    assert!(texts.contains(&"I do not accept the terms of it") && near.iter().all(|near| near.fit == Near));
    assert_eq!(page("Exits\nEdit it\nExit").nearest("Exit", 1)[0].text, "Exit");
}

#[test]
fn lines_are_labels_but_rows_in_a_terminal() {
    let texts = |page: Page| page.lines().into_iter().map(|line| line.text).collect::<Vec<_>>();
    let screen = "a.txt    12 kB\n$ ls";
    assert_eq!(texts(page(screen)), ["a.txt", "12 kB", "$ ls"]);
    let terminal = ocr_boxes(screen, Spacing::Fixed(CELL as f32));
    assert_eq!(texts(Page::new(&terminal, Rect::new(0, 0, 999, 999))), ["a.txt    12 kB", "$ ls"]);
    assert_eq!(texts(Page::new(&terminal, Rect::new(0, 0, 40, LINE as u32))), ["a.txt"]);
}

#[test]
fn a_match_serialises_as_the_interface_says() {
    let label = page("Back  Next >").label_at(Point::new(40, 4)).unwrap();
    let rect = serde_json::json!({"x": 36, "y": 0, "width": 35, "height": 9});
    let expected =
        serde_json::json!({"text": "Next >", "rect": rect, "x": 53, "y": 4, "confidence": 0.9, "partial": false});
    assert_eq!(serde_json::to_value(label).unwrap(), expected);
}
