//! What a report and an index have in common: one file, with the styles and scripts of web/ inside it.

use std::time::Duration;

use maud::{DOCTYPE, Markup, PreEscaped, html};

const CSP: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; \
                   base-uri 'none'; form-action 'none'";

/// The contents of files in web/.
macro_rules! web_files {
    ($($path:literal),* $(,)?) => { &[$(include_str!(concat!("../../../web/", $path))),*] };
}
pub(super) use web_files;

/// `modules` become one module, so each comes after those that it imports, and no two may declare the same name.
pub(super) fn document(title: &str, styles: &[&str], modules: &[&str], body: &Markup) -> String {
    let lines = modules.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(CSP);
                meta name="viewport" content="width=device-width";
                title { (title) }
                style { (PreEscaped(styles.concat())) }
                // Blocking keeps the view without scripts from flashing up while a large file loads.
                @if !script.is_empty() { script type="module" blocking="render" { (PreEscaped(script)) } }
            }
            body { (body) }
        }
    };
    page.into_string()
}

pub(super) fn seconds(time: Duration) -> String {
    format!("{:.2} s", time.as_secs_f32())
}

pub(super) fn status_badge(status: &str) -> Markup {
    html! { span.status.(status.replace(' ', "-")) { (status) } }
}
