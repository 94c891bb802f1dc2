//! Fonts for Japanese, Chinese and Korean in a new prefix.
//!
//! For letters that a font lacks, Wine looks only in the fonts that are linked to it, and its own links lead to
//! Microsoft's. Only installed fonts may get a link: for any other name, the linked font draws all letters, and GDI+
//! cannot find its family. That crashes WinForms if the name is Tahoma, which Debian's Wine lacks without fonts-wine.

use std::fmt::Write;
use std::path::Path;

use crate::processes::environment::Environment;

/// Each language, and a letter that only a font for it has.
const LANGUAGES: [(&str, char); 3] = [("ja", 'あ'), ("zh", '们'), ("ko", '한')];
/// Those that Wine takes for dialogs, and in the place of fonts that are missing. Each link slows every program's start.
const FAMILIES: [&str; 15] = [
    "Arial",
    "Courier New",
    "DejaVu Sans",
    "DejaVu Sans Mono",
    "DejaVu Serif",
    "Liberation Mono",
    "Liberation Sans",
    "Liberation Serif",
    "Noto Sans",
    "Noto Sans Mono",
    "Noto Serif",
    "Open Sans",
    "Tahoma",
    "Times New Roman",
    "Verdana",
];
/// A link is for one face, by its full name.
const STYLES: [&str; 7] = ["", " Regular", " Bold", " Italic", " Oblique", " Bold Italic", " Bold Oblique"];
/// Wine would take the first family of this file, whose letters have the forms of Hong Kong.
const NOTO: (&str, &str) = ("NotoSansCJK-Regular.ttc", "Noto Sans CJK JP");
/// Text boxes take Han and Kana from SimSun, which is missing. With no font for those scripts, they follow the links.
/// The names are the script tags `hani` and `kana`, in hexadecimal.
const NO_SCRIPT_FONTS: &str = r#"
[Software\\Wine\\Uniscribe\\Fallback]
"696e6168"=""
"616e616b"=""
"#;
const KEY: &str = r"Software\\Microsoft\\Windows NT\\CurrentVersion\\FontLink\\SystemLink";

/// Gives the file of an installed font that has a letter. It blocks.
pub type FontFinder = fn(char) -> Option<&'static Path>;

pub(super) struct FontLinks {
    find: FontFinder,
    locale: String,
}

impl FontLinks {
    pub fn new(find: FontFinder, env: &Environment) -> Self {
        let locale = env.locale().map(|(_, locale)| locale);
        Self { find, locale: locale.unwrap_or_default().to_string_lossy().into_owned() }
    }

    /// What to append to a `system.reg` with this text, in which Wine has listed the installed fonts. It blocks.
    pub fn system_key(&self, registry: &str) -> String {
        let entries = self.entries();
        if entries.is_empty() {
            return String::new();
        }
        let installed: Vec<_> =
            registry.lines().filter_map(|line| Some(line.strip_prefix('"')?.split_once(" (TrueType)\"=")?.0)).collect();
        let faces = FAMILIES.iter().flat_map(|family| STYLES.map(|style| format!("{family}{style}")));
        let mut key = format!("\n[{KEY}]\n");
        for face in faces.filter(|face| installed.contains(&face.as_str())) {
            // Wine rewrites the value named Tahoma when the code page changes, and reads a name only up to a zero.
            let suffix = if face == "Tahoma" { r"\0 fallback" } else { "" };
            // `str(7)` is a list of strings.
            let _ = writeln!(key, r#""{face}{suffix}"=str(7):"{}\0""#, entries.join(r"\0"));
        }
        key
    }

    /// What to append to `user.reg`. It blocks.
    pub fn user_key(&self) -> &'static str {
        if self.entries().is_empty() { "" } else { NO_SCRIPT_FONTS }
    }

    /// None if the locale's own language has a font. Wine then draws all text in that, which a link would change.
    fn entries(&self) -> Vec<String> {
        let mut entries = Vec::new();
        for (language, letter) in LANGUAGES {
            let Some(file) = (self.find)(letter) else { continue };
            if self.locale.split(['_', '.']).next() == Some(language) {
                return Vec::new();
            }
            // Wine knows a font by only one of its paths.
            for path in [file, &file.canonicalize().unwrap_or_default()] {
                let entry = entry_for(path).filter(|entry| !entries.contains(entry));
                entries.extend(entry);
            }
        }
        entries
    }
}

/// A file's name, and which of its families to take if that matters.
fn entry_for(file: &Path) -> Option<String> {
    let name = file.file_name()?.to_str().filter(|it| !it.contains(|c: char| c.is_control() || "\\\",".contains(c)))?;
    Some(if name == NOTO.0 { format!("{name},{}", NOTO.1) } else { name.to_owned() })
}
