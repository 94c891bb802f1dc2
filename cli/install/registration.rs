//! Planning the server's entry on a client's lists.

use std::io::ErrorKind;
use std::path::Path;
use std::{fmt, fs};

use diorama_supervisor::{Code, Error, Result};
use serde_json::Value;

use super::NAME;
use super::client::{Addition, Client, Key, ServerList, Syntax};
use super::jsonc::Document;
use super::step::Step;

/// An existing entry for our server.
struct Entry<'a> {
    list: &'a ServerList,
    key: Key,
    program: String,
}

pub fn add(client: Client, home: &Path, program: &str) -> Result<Vec<Step>> {
    client.editions(home).iter().map(|lists| add_to_edition(client, lists, program)).collect()
}

/// An entry that exists may hold a profile or approvals, so it is never replaced.
fn add_to_edition(client: Client, lists: &[ServerList], program: &str) -> Result<Step> {
    let Some(Entry { list, key, program: known }) = find(lists)? else {
        let list = &lists[0];
        let key = list.key_for_new_entry()?;
        return Ok(match client.addition(program, key) {
            Addition::Run(command) => Step::Run(command),
            Addition::Insert(entry) => {
                let document = list.document()?;
                document.add_server(key, entry).map_err(|cause| list.file_error(cause))?;
                list.write_step(&document)
            }
        });
    };
    let file = list.file.display();
    Ok(match client.addition(program, key) {
        _ if known == program => Step::Note(format!("{client} already has the server, in {file}.")),
        Addition::Insert(_) if Path::new(&known).ends_with(NAME) => {
            let document = list.document()?;
            document.set_program(key, program).ok_or_else(|| list.file_error("its entry cannot be edited"))?;
            list.write_step(&document)
        }
        _ => Step::Note(format!(
            "{client} already has a server named {NAME} in {file}, which starts `{known}`. To replace it, run this \
             with --remove first."
        )),
    })
}

pub fn remove(client: Client, home: &Path) -> Result<Vec<Step>> {
    if let Some(command) = client.removal() {
        return Ok(vec![if is_registered(client, home)? { Step::Run(command) } else { Step::Attempt(command) }]);
    }
    let mut steps = Vec::new();
    for list in client.editions(home).iter().flatten() {
        let document = list.document()?;
        if list.keys.iter().filter_map(|key| document.remove_server(key)).count() > 0 {
            steps.push(list.write_step(&document));
        }
    }
    if steps.is_empty() {
        steps.push(Step::Note(format!("{client} does not have the server.")));
    }
    Ok(steps)
}

/// Whether we can see an entry for our server in any edition of the client.
pub fn is_registered(client: Client, home: &Path) -> Result<bool> {
    client.editions(home).iter().try_fold(false, |found, lists| Ok(found || find(lists)?.is_some()))
}

/// The entry that the client uses.
fn find(lists: &[ServerList]) -> Result<Option<Entry<'_>>> {
    for list in lists {
        let settings = list.settings()?;
        if let Some((key, entry)) = list.keys.iter().find_map(|key| Some((*key, value_at(&settings, key).get(NAME)?))) {
            let command = &entry["command"];
            let program = command.as_str().or(command[0].as_str()).map_or_else(|| entry.to_string(), str::to_owned);
            return Ok(Some(Entry { list, key, program }));
        }
    }
    Ok(None)
}

fn value_at(settings: &Value, key: Key) -> &Value {
    key.iter().fold(settings, |value, name| &value[name])
}

impl ServerList {
    /// The first key that the file already has servers under, or else the last. An object with a `type` is itself a
    /// server, which happens to be named like the key.
    fn key_for_new_entry(&self) -> Result<Key> {
        let settings = self.settings()?;
        let is_list = |value: &Value| value.is_object() && !value["type"].is_string();
        let in_use = self.keys.iter().find(|key| is_list(value_at(&settings, key)));
        Ok(in_use.or(self.keys.last()).copied().unwrap_or_default())
    }

    fn settings(&self) -> Result<Value> {
        match self.syntax {
            Syntax::Jsonc => Ok(self.document()?.value()),
            Syntax::Toml => toml::from_str(&self.text()?).map_err(|cause| self.file_error(cause)),
            // Only Hermes has YAML, and its own command keeps an entry that exists.
            Syntax::Yaml => Ok(Value::Null),
        }
    }

    fn text(&self) -> Result<String> {
        match fs::read_to_string(&self.file) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(String::new()),
            read => read.map_err(|cause| self.file_error(cause)),
        }
    }

    fn document(&self) -> Result<Document> {
        Document::parse(&self.text()?).map_err(|cause| self.file_error(cause))
    }

    fn write_step(&self, document: &Document) -> Step {
        Step::Write { path: self.file.clone(), text: document.to_string() }
    }

    fn file_error(&self, cause: impl fmt::Display) -> Error {
        let file = self.file.display();
        Code::InvalidArgument.because(format!("Nothing was changed, because {file} must be fixed first: {cause}"))
    }
}
