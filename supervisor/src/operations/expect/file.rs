//! Expecting a file, its text, or that there is none.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use diorama_error::{Code, Error, OrFail, Result, shorten};
use diorama_process::home::Entry;
use diorama_process::{FileWatch, off_thread};

use super::condition::Checked;
use super::location::{Found, Location, may_be_glob};
use super::stored::{ExpectedText, MAX_NAMES, StoredCondition, listed};
use super::unmet;
use crate::call::{Call, HostPath, Operation};
use crate::operations::{Files, windows_path};

/// For all the files that a glob matches together.
const MAX_SEARCHED_BYTES: u64 = 64 << 20;
const MAX_SEARCHED_FILES: usize = 1000;
const QUOTED_CHARACTERS: usize = 300;
/// How the formats start in which programs commonly save their documents.
const COMPRESSED: [(&[u8], &str); 2] = [(b"\x1f\x8b", "gzip"), (b"PK\x03\x04", "ZIP")];

/// What was found in place of the wanted text.
struct Mismatch {
    found: String,
    /// The text may be there, in an encoding that is not read.
    is_unreadable: bool,
}

impl Mismatch {
    fn certain(found: String) -> Self {
        Self { found, is_unreadable: false }
    }
}

/// It also registers the file with `watch`.
pub(super) async fn evaluate(
    call: &Call,
    expected: &StoredCondition,
    file: &HostPath,
    wanted: &ExpectedText,
    watch: Option<&FileWatch>,
) -> Result<Checked> {
    let location = Arc::new(Location::of(call, file)?);
    if let Some(watch) = watch {
        watch.watch_path(&location.on_host());
    }
    let found = find(call, file, &location).await?;
    let is_there = |entry: &Entry| !matches!(entry, Entry::Dangling | Entry::Outside);
    let link = found.matches.found.iter().find(|(_, entry)| **entry == Entry::Outside).map(|(path, _)| path);
    let mismatch = match link.or(found.matches.unfollowed.as_ref()) {
        _ if found.matches.found.values().any(is_there) => {
            text_mismatch(call, &found, wanted, may_be_glob(file)).await?
        }
        Some(link) if !may_be_glob(file) => return Err(not_followed(link)),
        _ => Some(Mismatch::certain(describe_missing(call, file, found).await?)),
    };
    // inotify watches one path, as it is spelled.
    let is_polled = may_be_glob(file) || location.is_on_drive();
    Ok(match mismatch.map(|it| (unmet(expected, it.found), it.is_unreadable)) {
        None => Checked::Holds,
        Some((error, true)) => Checked::Unreadable { error, is_polled },
        Some((error, false)) if is_polled => Checked::NotYetPolled(error),
        Some((error, false)) => Checked::NotYet(error),
    })
}

/// It holds only if the place where the file would be could be looked at.
pub(super) async fn evaluate_absence(call: &Call, expected: &StoredCondition, file: &HostPath) -> Result<Checked> {
    let location = Arc::new(Location::of(call, file)?);
    let found = find(call, file, &location).await?;
    let processes = &call.display()?.processes;
    let is_hidden = matches!(&*location, Location::Host(_, path) if !processes.sees_host_path(path));
    if !found.is_empty() && !is_hidden {
        return Ok(Checked::NotYetPolled(unmet(expected, off_thread(move || describe_present(&found)).await?)));
    }
    let cannot_tell = format!("Cannot tell whether there is a file {file}");
    if let Some(advice) = windows_path::doubt(file.as_written()) {
        return Err(Code::InvalidArgument.because(format!("{cannot_tell}.")).and(advice));
    }
    if is_hidden {
        let reason = format!("{cannot_tell}: that path is the host's, and the sandbox does not see it.");
        return Err(Code::Unavailable.because(reason).and("Have the app use its home, or `share` the folder."));
    }
    if let Some(link) = &found.matches.unfollowed {
        return Err(not_followed(link));
    }
    if file.in_home().is_some() {
        let home = processes.home();
        home.read_dir().or_fail(Code::Unavailable, format_args!("{cannot_tell}, since the home cannot be read"))?;
    }
    if location.is_on_drive() && !found.matches.reached_drive {
        let path = location.on_host();
        let reason = format!("{cannot_tell}: there is no Wine prefix on the way to {}.", path.display());
        return Ok(Checked::NotYetPolled(Code::Unavailable.because(reason)));
    }
    Ok(Checked::Holds)
}

async fn find(call: &Call, file: &HostPath, location: &Arc<Location>) -> Result<Arc<Found>> {
    let (first, second) = (location.clone(), location.clone());
    let named = off_thread(move || first.find_named()).await??;
    if !named.is_empty() || !may_be_glob(file) {
        return Ok(Arc::new(named));
    }
    // A glob tells the names of files, as `files` does.
    call.allow_as(&Files::PROPERTIES)?;
    off_thread(move || second.find_matching().map(Arc::new)).await?
}

/// `None` if one of the files has the text.
async fn text_mismatch(
    call: &Call,
    found: &Arc<Found>,
    wanted: &ExpectedText,
    with_names: bool,
) -> Result<Option<Mismatch>> {
    if !wanted.is_given() {
        return Ok(None);
    }
    let files = found.matches.found.iter().filter_map(|(name, entry)| match entry {
        Entry::File(file) => Some((name, file)),
        _ => None,
    });
    let (mut reported, mut budget, count) = (None::<Mismatch>, MAX_SEARCHED_BYTES, files.clone().count());
    if count > MAX_SEARCHED_FILES {
        return Err(Code::Limit.because(format!("A text is sought in at most {MAX_SEARCHED_FILES} files.")));
    }
    for (name, file) in files.collect::<Vec<_>>() {
        let (found, file, contains) = (found.clone(), file.clone(), wanted.contains.clone());
        let text = off_thread(move || Text::read(&found, &file, budget, contains.as_deref())).await??;
        if text.contains_wanted && wanted.content.regex_matches(call, &text.text).await? {
            return Ok(None);
        }
        budget -= text.bytes;
        let subject = if with_names { name.display().to_string() } else { "it".to_owned() };
        let mismatch = text.describe(&subject, wanted);
        // One file that cannot be read leaves the outcome open for them all.
        if reported.as_ref().is_none_or(|first| mismatch.is_unreadable && !first.is_unreadable) {
            reported = Some(mismatch);
        }
    }
    Ok(Some(match reported {
        None => Mismatch::certain("it is not an ordinary file".to_owned()),
        Some(it) if count > 1 => {
            Mismatch { found: format!("none of the {count} files has that, and {}", it.found), ..it }
        }
        Some(mismatch) => mismatch,
    }))
}

struct Text {
    text: String,
    bytes: u64,
    /// Whether some bytes were not valid in its encoding.
    is_malformed: bool,
    compression: Option<&'static str>,
    contains_wanted: bool,
}

impl Text {
    /// A file is UTF-8, or UTF-16 with a byte-order mark. No other encoding is guessed at.
    fn read(found: &Found, file: &Path, budget: u64, wanted: Option<&str>) -> Result<Self> {
        let mut bytes = Vec::new();
        found
            .open(file)?
            .take(budget + 1)
            .read_to_end(&mut bytes)
            .or_fail(Code::InvalidArgument, "Cannot read `file`")?;
        if bytes.len() as u64 > budget {
            return Err(Code::Limit.because(format!("A text is sought in at most {} MiB.", MAX_SEARCHED_BYTES >> 20)));
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        let contains_wanted = wanted.is_none_or(|it| text.contains(it) || text.replace("\r\n", "\n").contains(it));
        let compression = COMPRESSED.iter().find(|(start, _)| bytes.starts_with(start)).map(|(_, name)| *name);
        Ok(Self { text: text.into_owned(), bytes: bytes.len() as u64, is_malformed, compression, contains_wanted })
    }

    fn describe(&self, subject: &str, wanted: &ExpectedText) -> Mismatch {
        if let Some(format) = self.compression {
            let found =
                format!("{subject} is a {format} file, whose text is not read. Unpack it first, as with `launch`");
            return Mismatch { found, is_unreadable: true };
        }
        let quote = shorten(&self.text, QUOTED_CHARACTERS);
        // ASCII is the same in every code page, so a plain text that is not found is not there.
        let is_plain = wanted.content.matches.is_none() && wanted.contains.as_ref().is_none_or(|it| it.is_ascii());
        let example = match quote.matches('\0').count() * 4 > quote.chars().count() {
            true => "UTF-16 with no byte-order mark",
            false if self.is_malformed && !is_plain => "Windows-1252",
            false => return Mismatch::certain(format!("{subject} holds {quote:?}")),
        };
        let found = format!(
            "{subject} is in an encoding that is not read, such as {example}, so its text cannot be compared. Only \
             UTF-8, and UTF-16 with a byte-order mark, are read. As UTF-8 it holds {quote:?}"
        );
        Mismatch { found, is_unreadable: true }
    }
}

/// Adds what the nearest folder holds, where the caller may see that.
async fn describe_missing(call: &Call, file: &HostPath, found: Arc<Found>) -> Result<String> {
    let missing = if may_be_glob(file) { "no file matches" } else { "there is no such file" };
    if let Some(advice) = windows_path::doubt(file.as_written()) {
        return Ok(format!("{missing}. {}", advice.trim_end_matches('.')));
    }
    if let Some(link) = &found.matches.unfollowed {
        return Ok(format!("{missing}, and the link {} is not followed", link.display()));
    }
    let nearest = found.matches.nearest.clone();
    if nearest.as_os_str().is_empty() && file.in_home().is_none() {
        return Ok(format!("{missing} in the working folder. A path in the display's home starts with `~/`"));
    }
    if nearest.as_os_str().is_empty() || call.allow_as(&Files::PROPERTIES).is_err() {
        return Ok(missing.to_owned());
    }
    off_thread(move || {
        format!("{missing}. {} holds {}", nearest.display(), listed(&found.names_in(&nearest, MAX_NAMES + 1)))
    })
    .await
}

fn describe_present(found: &Found) -> String {
    let paths: Vec<_> = found.matches.found.keys().take(MAX_NAMES + 1).map(|it| it.display().to_string()).collect();
    match (paths.as_slice(), found.matches.found.values().next()) {
        ([path], Some(Entry::Folder(folder))) => {
            format!("the folder {path} is there, and holds {}", listed(&found.names_in(folder, MAX_NAMES + 1)))
        }
        ([path], Some(Entry::Dangling | Entry::Outside)) => format!("the link {path} is there"),
        ([path], _) => format!("{path} is there"),
        _ => format!("{} are there: {}", found.matches.found.len(), listed(&paths)),
    }
}

fn not_followed(link: &Path) -> Error {
    let reason = "is a link that leads out of the home or the folder that is searched, so it is not followed";
    Code::Denied.because(format!("{} {reason}.", link.display()))
}
