//! The machine's fonts, for letters that the built-in one lacks. No file is read until such a letter is drawn.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use ab_glyph::{Font, FontRef};
use memmap2::Mmap;

const FOLDERS: [&str; 2] = ["/usr/share/fonts", "/usr/local/share/fonts"];
/// A letter that no font has is sought in all of them, on the display's thread.
const MAX_FONTS: usize = 400;
const MAX_DEPTH: usize = 6;
/// Parts of the names of files that are tried late, since a title is upright, regular and without serifs.
const UNSUITED: [&str; 10] =
    ["black", "bold", "condensed", "italic", "light", "medium", "mincho", "oblique", "serif", "thin"];

struct Installed {
    file: PathBuf,
    font: OnceLock<Option<FontRef<'static>>>,
}

static INSTALLED: LazyLock<Vec<Installed>> = LazyLock::new(|| {
    let mut files = Vec::new();
    FOLDERS.iter().for_each(|folder| collect(Path::new(folder), MAX_DEPTH, &mut files));
    files.sort_by_cached_key(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        (UNSUITED.iter().filter(|part| name.contains(*part)).count(), !name.contains("cjk"), name)
    });
    files.into_iter().take(MAX_FONTS).map(|file| Installed { file, font: OnceLock::new() }).collect()
});

/// The file of an installed font that has this letter.
pub fn font_file_with(letter: char) -> Option<&'static Path> {
    find(letter).map(|(file, _)| file)
}

pub(super) fn font_with(letter: char) -> Option<&'static FontRef<'static>> {
    find(letter).map(|(_, font)| font)
}

/// A font of coloured emoji has the letter and no outline for it.
fn find(letter: char) -> Option<(&'static Path, &'static FontRef<'static>)> {
    INSTALLED.iter().find_map(|Installed { file, font }| {
        let font = font.get_or_init(|| load(file)).as_ref()?;
        let glyph = font.glyph_id(letter);
        (glyph.0 != 0 && (letter.is_whitespace() || font.outline(glyph).is_some())).then_some((file.as_path(), font))
    })
}

fn load(file: &Path) -> Option<FontRef<'static>> {
    // SAFETY: the file must not change while it is mapped. Only the administrator can write to these folders, and
    // package managers replace a file instead of rewriting it.
    let bytes = unsafe { Mmap::map(&File::open(file).ok()?) }.ok()?;
    FontRef::try_from_slice(Box::leak(Box::new(bytes))).ok()
}

fn collect(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) {
    for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        let kind = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ["ttf", "otf", "ttc", "otc"].iter().any(|known| kind == *known) {
            files.push(path);
        } else if depth > 0 && path.is_dir() {
            collect(&path, depth - 1, files);
        }
    }
}
