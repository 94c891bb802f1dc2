//! The page's files, which are part of the binary.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};

macro_rules! embed {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("../", $path))),)*] };
}

const FILES: &[(&str, &str)] = embed![
    "shared/dom.js",
    "shared/listbox.js",
    "shared/screen.js",
    "shared/theme.css",
    "view/calls.js",
    "view/connection.js",
    "view/details.js",
    "view/dialogs.js",
    "view/display.js",
    "view/frames.js",
    "view/icon.svg",
    "view/inspector.js",
    "view/keyboard.js",
    "view/main.js",
    "view/notices.js",
    "view/pointer.js",
    "view/recorder.js",
    "view/tabs.js",
    "view/tiles.js",
    "view/tree.js",
    "view/view.css",
];

pub(crate) async fn page() -> Html<&'static str> {
    Html(include_str!("../view/index.html"))
}

/// The page's own addresses are relative to its folder.
pub(crate) async fn add_slash(Path(token): Path<String>) -> Redirect {
    Redirect::temporary(&format!("{token}/"))
}

pub(crate) async fn file(Path((_, folder, name)): Path<(String, String, String)>) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    match FILES.iter().find(|(path, _)| *path == format!("{folder}/{name}")) {
        Some((_, content)) => ([(header::CONTENT_TYPE, kind)], *content).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
