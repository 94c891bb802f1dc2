//! Text in other languages than English, with and without `lang`.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::harness::{PYTHON, Server, Workspace, repository};

const ROW: &str = "Пароль root|Отмена|Öffnen";

/// Opens a display with these further arguments, and waits until it shows [`ROW`].
fn open(server: &Server, mut arguments: Value) {
    arguments["app"] = json!(PYTHON);
    arguments["args"] = json!([repository("tests/apps/labels.py"), ROW]);
    arguments["shell"] = json!("wayland");
    // Without controls, only the pixels can tell what is there.
    arguments["env"]["NO_AT_BRIDGE"] = json!("1");
    server.call("display_open", arguments);
    server.call("wait", json!({"text": "Page", "lang": "eng"}));
}

fn lines(server: &Server) -> Vec<String> {
    let reply = server.call("read_text", json!({}));
    reply["lines"].as_array().unwrap().iter().map(|line| line["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_letters_of_a_text_choose_its_language() {
    let server = Server::start();
    open(&server, json!({}));
    server.call("wait", json!({"any_text": ["Далее", "Отмена"]}));
    server.call("expect", json!({"no_text": "Далее"}));
    server.call("click", json!({"text": "Пароль root"}));
    server.call("click", json!({"text": "Öffnen", "right_of": "Отмена"}));
    assert_eq!(server.printed_up_to("Öffnen"), ["Пароль root 0.0 on Page 1", "Öffnen 0.2 on Page 1"]);
    assert_eq!(server.call("find_text", json!({"text": "Отмена"}))["matches"][0]["text"], "Отмена");
}

#[test]
fn a_display_reads_in_its_language_or_that_of_its_locale() {
    for arguments in [json!({"lang": "rus"}), json!({"env": {"LANG": "ru_RU.UTF-8"}})] {
        let server = Server::start();
        open(&server, arguments);
        let lines = lines(&server);
        assert!(lines.contains(&"Отмена".to_owned()), "{lines:?}");
    }
    Server::start().fail_saying("display_open", json!({"lang": "klingon"}), "invalid_argument", "klingon");
}

#[test]
fn a_text_that_no_language_can_read_is_not_called_absent() {
    let workspace = Workspace::new();
    let mut versions = fs::read_dir("/usr/share/tesseract-ocr").unwrap().map(|version| version.unwrap().path());
    let english = versions.find_map(|version| fs::canonicalize(version.join("tessdata/eng.traineddata")).ok());
    symlink(english.unwrap(), workspace.path("eng.traineddata")).unwrap();
    let folder = workspace.root().to_owned();
    let server = Server::start_with(workspace, |command| _ = command.env("TESSDATA_PREFIX", folder));
    open(&server, json!({}));

    let package = "tesseract-ocr-rus";
    server.fail_saying("click", json!({"text": "Отмена", "timeout_ms": 0}), "not_found", package);
    server.fail_saying("expect", json!({"no_text": "Отмена"}), "unavailable", package);
    let reply = server.call("find_text", json!({"text": "Отмена"}));
    assert!(reply["note"].as_str().unwrap().contains(package), "{reply}");
}
