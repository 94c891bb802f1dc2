//! The user's layouts: one JSON file each, which all displays share.

use std::fmt;
use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use diorama_error::{Code, Error, OrFail, Result, shorten};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Saved, VERSION};
use crate::arguments::suggest;
use crate::text_file;

const EXTENSION: &str = ".json";
const MAX_NAME_CHARACTERS: usize = 60;
/// Room for all the windows that a display can have, with the longest titles.
const MAX_FILE_BYTES: u64 = 4 << 20;

/// A layout's name, which is safe as that of a file.
#[derive(Clone, Debug, Deserialize, Eq, JsonSchema, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(crate) struct Name(String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_plain = name.chars().all(|character| character.is_alphanumeric() || " _-.".contains(character));
        if is_plain && !name.starts_with('.') && (1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
            return Ok(Self(name));
        }
        Err(format!(
            "{:?} cannot be a layout's name. A name is no path: it has 1 to {MAX_NAME_CHARACTERS} letters, digits, \
             spaces, `_`, `-` and `.`, and does not start with a dot",
            shorten(&name, MAX_NAME_CHARACTERS)
        ))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "layout {:?}", self.0)
    }
}

/// Read first, since a later version may have any other fields.
#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

pub(crate) struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn of_user() -> Result<Self> {
        let state = dirs::state_dir().ok_or("HOME is not set").or_fail(Code::Unavailable, "Layouts have no folder")?;
        Ok(Self { folder: state.join("diorama/layouts") })
    }

    pub fn path(&self, name: &Name) -> PathBuf {
        self.folder.join(format!("{}{EXTENSION}", name.0))
    }

    /// In alphabetical order.
    pub fn names(&self) -> Result<Vec<Name>> {
        let files = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            files => files.or_fail(Code::Unavailable, format_args!("Cannot list {}", self.folder.display()))?,
        };
        let name = |file: fs::DirEntry| file.file_name().to_str()?.strip_suffix(EXTENSION)?.to_owned().try_into().ok();
        let mut names: Vec<Name> = files.flatten().filter_map(name).collect();
        names.sort();
        Ok(names)
    }

    /// The path of a layout that exists.
    pub fn find(&self, name: &Name) -> Result<PathBuf> {
        let path = self.path(name);
        if path.is_file() {
            return Ok(path);
        }
        let names = self.names()?;
        let hint = match names.is_empty() {
            true => "None is saved yet.".to_owned(),
            false => suggest(&name.0, names.iter().map(|name| name.0.as_str())),
        };
        Err(Code::NotFound.because(format!("There is no {name}. {hint}")))
    }

    pub fn read(&self, name: &Name) -> Result<Saved> {
        let path = self.find(name)?;
        let text = text_file::read(&path, MAX_FILE_BYTES)?;
        let damaged = |cause: serde_json::Error| -> Error {
            let message = format!("The {name} in {} is damaged: {cause}. Save it anew or delete it.", path.display());
            Code::InvalidArgument.because(message)
        };
        match serde_json::from_str(&text).map_err(damaged)? {
            Versioned { version: VERSION } => serde_json::from_str(&text).map_err(damaged),
            Versioned { version } => Err(Code::InvalidArgument.because(format!(
                "The {name} in {} has version {version}, and this Diorama reads version {VERSION}. Use a newer one.",
                path.display()
            ))),
        }
    }

    /// Replaces the file atomically.
    pub fn write(&self, name: &Name, saved: &Saved) -> Result<()> {
        let path = self.path(name);
        let write = || -> io::Result<()> {
            // Private, since titles reveal what the user works on.
            DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
            let mut temp = tempfile::NamedTempFile::new_in(&self.folder)?;
            temp.write_all((serde_json::to_string_pretty(saved)? + "\n").as_bytes())?;
            temp.as_file().sync_all()?;
            temp.persist(&path)?;
            Ok(())
        };
        write().or_fail(Code::Unavailable, format_args!("Cannot write {}", path.display()))
    }

    pub fn delete(&self, name: &Name) -> Result<()> {
        let path = self.find(name)?;
        fs::remove_file(&path).or_fail(Code::Unavailable, format_args!("Cannot delete {}", path.display()))
    }
}
