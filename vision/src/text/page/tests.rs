//! The rules of matching, on made-up pages.

use std::sync::Arc;

use diorama_geometry::{Point, Rect};

use super::Fit::{Inside, Near, Start, Whole};
use super::Spelling::{Misread, OtherCase, Same};
use super::*;
use crate::Error;
use crate::text::recognise::{Spacing, Word};

const CELL: i32 = 6;
const LINE: i32 = 14;
const SIZE: i32 = 9;

/// One box for each line of `text`, with every character in a cell of its own, or two for an ideograph.
fn ocr_boxes(text: &str, spacing: Spacing) -> Vec<OcrBox> {
    let ocr_box = |(row, line): (usize, &str)| {
        let (mut words, mut column) = (Vec::new(), 0);
        for text in line.split(' ') {
            let length: i32 = text.chars().map(|it| 1 + i32::from(is_full_width(it))).sum();
            if length > 0 {
                let rect = Rect::from_edges(column * CELL, 0, (column + length) * CELL - 1, SIZE);
                words.push(Word { confidence: 0.9, ..Word::certain(text, rect) });
            }
            column += length + 1;
        }
        let rect = Rect::new(0, row as i32 * LINE, (column * CELL) as u32, SIZE as u32);
        let place =
            TextBox { rect, baseline: rect.bottom(), separator: crate::text::locate::Separator::None, narrowest: 0 };
        OcrBox {
            pane: 0,
            place,
            covered: CoveredEnds::default(),
            ocr: Arc::new(OcrResult { words, alternatives: Vec::new(), spacing }),
        }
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

/// The best match of `text` in a label that OCR read, and in a control's name.
fn ranks(label: &str, text: &str, options: QueryOptions) -> [Option<(Fit, Spelling)>; 2] {
    let query = Query::new(text, options).unwrap();
    [page(label).find(&query).first().map(|found| (found.fit, found.spelling)), query.fit_name(label)]
}

/// Each case is a label and a text, which match alike in pixels and in controls.
fn check_both(expected: Option<(Fit, Spelling)>, options: QueryOptions, cases: &[(&str, &str)]) {
    for (label, text) in cases {
        assert_eq!(ranks(label, text, options), [expected; 2], "{text:?} in {label:?}");
    }
}

#[test]
fn signs_digits_currency_and_operators_count() {
    let cases = [
        ("Zoom -", "Zoom +"),
        ("Zoom", "Zoom -"),
        ("Zoom +", "Zoom-"),
        ("C++", "C#"),
        ("C++", "C"),
        ("A-", "A"),
        ("Pay $1,000", "Pay €1"),
        ("Pay $1,000", "Pay $1"),
        ("Pay ¥5", "Pay ₹5"),
        ("Pay $5", "Pay 5"),
        ("-42.5", "42.5"),
        ("−42.5", "42"),
        ("(-5)", "5"),
        ("+5", "-5"),
        ("-$5", "$5"),
        ("Total -$5", "Total $5"),
        ("Balance $-20", "Balance $20"),
        ("$-20", "20"),
        (".5", "5"),
        ("5", ".5"),
        ("-.5", ".5"),
        ("Rate .5", "Rate 5"),
        ("1,000", "1.000"),
        ("10", "1 0"),
        ("1e-5", "1e5"),
        ("Item 7", "Item 1"),
        ("Item 11", "Item 1"),
        ("Item 1", "Item L"),
        ("6 / 2", "6 * 2"),
        ("6-2", "6 2"),
        ("x < y", "x > y"),
        ("x >= 5", "x = 5"),
        ("< 5", "> 5"),
        ("+x", "-x"),
        ("Move <", "Move >"),
        ("< Move", "Move >"),
        ("Add >>", "Add >"),
        ("Move ↓", "Move ↑"),
        ("プラン(B)", "プラン(A)"),
    ];
    check_both(None, QueryOptions::default(), &cases);
}

#[test]
fn one_word_is_never_taken_for_another() {
    let cases = [
        ("Fall", "Fail"),
        ("Fall", "FAIL"),
        ("FAIL", "fall"),
        ("Mail", "Mal"),
        ("modem", "modern"),
        ("It", "Lt"),
        ("é", "e"),
        ("バス", "パス"),
        ("가방", "거방"),
    ];
    check_both(None, QueryOptions::default(), &cases);
}

#[test]
fn mnemonics_ellipses_and_a_colon_leave_the_spelling_the_same() {
    let cases = [
        ("Zoom -", "Zoom −"),
        ("-$5", "-$5"),
        ("C++", "C++"),
        ("&Next", "Next"),
        ("Next >", "&Next"),
        ("&Next >", "Next >"),
        ("< Back", "Back"),
        ("Create a &desktop shortcut", "Create a desktop shortcut"),
        ("Save && Exit", "Save & E&xit"),
        ("_Open", "Open"),
        ("Save _As…", "Save As..."),
        ("次へ(N)", "次へ"),
        ("次へ(&N) >", "次へ"),
        ("次へ", "次へ（N）"),
        ("Name:", "Name"),
        ("Nom :", "Nom"),
        ("Zoë", "Zoe\u{308}"),
        ("...", "…"),
    ];
    check_both(Some((Whole, Same)), QueryOptions::default(), &cases);
}

#[test]
fn case_spacing_and_other_punctuation_are_another_spelling() {
    let cases =
        [("page 2", "Page 2"), ("ДАЛЕЕ", "далее"), ("E_xit", "Exit"), ("Plug-in", "Plugin"), ("Move", "Move >")];
    check_both(Some((Whole, OtherCase)), QueryOptions::default(), &cases);
    assert_eq!(found("page 2\nPage 2", "Page 2", QueryOptions::default()), [(Whole, 1), (Whole, 0)]);
}

#[test]
fn a_part_of_a_label_is_not_whole() {
    check_both(Some((Start, Same)), QueryOptions::default(), &[("Zoom +", "Zoom"), ("Plan (A)", "Plan")]);
    let cases = [("$ 5", "5"), ("Pay €1 000", "Pay €1"), ("保存しない", "保存"), ("Click Next now", "Next")];
    check_both(Some((Inside, Same)), QueryOptions::default(), &cases);
    check(&[(">>", ">", &[(Inside, 0), (Inside, 0)])]);
}

#[test]
fn a_misreading_is_forgiven_in_pixels_only() {
    for (label, text) in [
        ("lnstall", "install"),
        ("FAlL", "fail"),
        ("0K", "ok"),
        ("Item l", "Item 1"),
        ("Zoé", "Zoë"),
        ("Offnen", "Öffnen"),
        ("Krakéw", "Kraków"),
        ("Ausfiihren", "Ausführen"),
        ("1,5", "1.5"),
        ("ユ一ザー", "ユーザー"),
    ] {
        assert_eq!(ranks(label, text, QueryOptions::default()), [Some((Whole, Misread)), None], "{text:?}");
    }
}

#[test]
fn letters_that_differ_in_print_are_forgiven_only_in_a_doubtful_word() {
    for (label, text) in [("Ctri+S", "Ctrl+S"), ("Ctril+Tab", "Ctrl+Tab"), ("Ctrli", "Ctrl"), ("Intemal", "Internal")] {
        let mut ocr_boxes = ocr_boxes(label, Spacing::Proportional);
        let word = &mut Arc::get_mut(&mut ocr_boxes[0].ocr).unwrap().words[0];
        (word.confidence, word.dots_agree) = (0.7, false);
        let query = Query::new(text, QueryOptions::default()).unwrap();
        assert_eq!(Page::new(&ocr_boxes, Rect::new(0, 0, 99, 99)).find(&query)[0].spelling, Misread, "{text:?}");
        check(&[(label, text, &[])]);
    }
}

#[test]
fn a_second_reading_does_not_change_a_number() {
    let count = |first: &str, second: &str| {
        let mut boxes = ocr_boxes(first, Spacing::Proportional);
        let other_words = ocr_boxes(second, Spacing::Proportional)[0].ocr.words.clone();
        Arc::get_mut(&mut boxes[0].ocr).unwrap().alternatives = vec![other_words];
        Page::new(&boxes, Rect::new(0, 0, 99, 99)).find(&Query::new(second, QueryOptions::default()).unwrap()).len()
    };
    assert_eq!([count("Item 1", "Item 7"), count("-42", "42"), count("Itern 1", "Item 1")], [0, 0, 1]);
}

#[test]
fn an_exact_query_takes_only_the_very_label() {
    let exact = QueryOptions { exact: true, ..QueryOptions::default() };
    check_both(Some((Whole, Same)), exact, &[("Save…", "Save..."), ("Next >", "&Next >"), ("Done.", "Done.")]);
    let cases = [
        ("Save...", "Save"),
        ("Save", "Save..."),
        ("Name:", "Name"),
        ("Next >", "Next"),
        ("save", "Save"),
        ("Save all", "Save"),
        ("Plug-in", "Plugin"),
        ("Zoe", "Zoë"),
    ];
    check_both(None, exact, &cases);
}

#[test]
fn an_empty_name_and_an_invisible_text_match_nothing() {
    check_both(None, QueryOptions::default(), &[("", "OK"), (" ", "+"), ("OK", "\u{200B}")]);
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
        ("She  found  it  under  the  brass\ncompass.", "brass compass", &[(Start, 0)]),
        ("    It held a flower and no\nwords.", "and no words", &[(Inside, 0)]),
        ("File  Edit  View  Help\nNew", "Help New", &[]),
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
    (ocr_boxes[1].pane, ocr_boxes[1].covered.start) = (1, true);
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
