//! What `${NAME}` stands for at one step of a scenario.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use super::LineError;
use super::yaml::Node;
use crate::scenario_format::{DISPLAY_HOME, Environment, MAX_BYTES, fill, is_name};

const MAX_VARIABLES: usize = 1000;
/// How many variables may be defined in terms of each other, one after another.
const MAX_CHAIN: usize = 32;
/// For all the uses of variables in one file. A few that repeat each other could otherwise fill the memory.
const MAX_FILLED_BYTES: usize = 64 << 20;
/// Stands in for a value that is not known yet, while the rest of its step is checked.
const PLACEHOLDER: &str = "1";

#[derive(Clone)]
enum Variable {
    Known(Arc<str>),
    /// It is known only when the scenario runs, and is made of these saved variables. Or its definition has a mistake.
    Unknown(Arc<BTreeSet<String>>),
}

type Values = HashMap<String, Variable>;

/// A name is looked up in the order of the fields.
#[derive(Clone)]
pub(super) struct Scope {
    /// The `vars` of each `include` that the step is in, the innermost last.
    given: Vec<Arc<Values>>,
    saved: Arc<Values>,
    /// Those of the command line, of the scenario, and the defaults of the included files.
    own: Vec<Arc<Values>>,
    /// What an earlier step was to save. If it has not, the environment is no substitute.
    unsaved: Arc<BTreeSet<String>>,
    env: Arc<Environment>,
    /// Of the display that was opened last.
    home: Option<Variable>,
    filled_bytes: Arc<AtomicUsize>,
    /// The names that `include`s have given, and that no step has used since.
    unused: Arc<Mutex<BTreeSet<String>>>,
    /// The variables of the command line that the file has used.
    used: Arc<Mutex<BTreeMap<String, Arc<str>>>>,
}

/// A text with its variables filled in.
#[derive(Default)]
pub(super) struct Filled {
    pub text: String,
    pub values: Vec<Arc<str>>,
    /// If the text has placeholders, the saved variables that it waits for.
    pub awaits: Option<BTreeSet<String>>,
    /// Whether it has a variable that is not the environment's.
    pub has_own_variable: bool,
}

impl From<Filled> for Variable {
    fn from(Filled { text, awaits, .. }: Filled) -> Self {
        awaits.map_or_else(|| Self::Known(text.into()), |names| Self::Unknown(names.into()))
    }
}

impl Scope {
    pub fn new(command_line: &BTreeMap<String, String>, env: Arc<Environment>) -> Self {
        let values = command_line.iter().map(|(name, value)| (name.clone(), Variable::Known(value.as_str().into())));
        let (given, saved, unsaved, home, filled_bytes, unused, used) = Default::default();
        Self { given, saved, own: vec![Arc::new(values.collect())], unsaved, env, home, filled_bytes, unused, used }
    }

    pub fn used_of_command_line(&self) -> BTreeMap<String, Arc<str>> {
        self.used.lock().clone()
    }

    pub fn fill(&self, node: &Node) -> Result<Filled, LineError> {
        self.fill_with(node, |name| Ok(self.get(name).cloned()))
    }

    /// `own` gives the variables that are not the environment's.
    fn fill_with(
        &self,
        node: &Node,
        mut own: impl FnMut(&str) -> Result<Option<Variable>, String>,
    ) -> Result<Filled, LineError> {
        let written = node.text().ok_or_else(|| node.error("One value belongs here, not a list or a mapping."))?;
        let mut filled = Filled::default();
        let text = fill(written, |name| {
            let variable = own(name)?.or_else(|| self.built_in(name));
            self.unused.lock().remove(name);
            if let Some(Variable::Known(value)) = self.own.first().and_then(|command_line| command_line.get(name)) {
                self.used.lock().insert(name.to_owned(), value.clone());
            }
            filled.has_own_variable |= variable.is_some();
            let value: Arc<str> = match variable {
                Some(Variable::Known(value)) => value,
                Some(Variable::Unknown(names)) => {
                    filled.awaits.get_or_insert_default().extend(names.iter().cloned());
                    return Ok(PLACEHOLDER.into());
                }
                None => self.inherited(name)?.into(),
            };
            if self.filled_bytes.fetch_add(value.len(), Ordering::Relaxed) + value.len() > MAX_FILLED_BYTES {
                return Err(format!(
                    "The file's variables, written out, are over the limit of {MAX_FILLED_BYTES} bytes."
                ));
            }
            filled.values.push(value.clone());
            Ok(value)
        });
        Ok(Filled { text: text.map_err(|message| node.error(message))?, ..filled })
    }

    fn get(&self, name: &str) -> Option<&Variable> {
        self.given.iter().rev().chain([&self.saved]).chain(&self.own).find_map(|values| values.get(name))
    }

    fn built_in(&self, name: &str) -> Option<Variable> {
        let is_free = || !self.env.contains_key(OsStr::new(name)) && !self.unsaved.contains(name);
        self.home.clone().filter(|_| name == DISPLAY_HOME && is_free())
    }

    fn inherited(&self, name: &str) -> Result<&str, String> {
        if self.unsaved.contains(name) {
            return Err(format!("The variable {name} has no value, since the step that saves it did not do so."));
        }
        let value = self.env.get(OsStr::new(name)).ok_or_else(|| match name {
            DISPLAY_HOME => format!("{name} is known only once the display is open, so only steps can use it."),
            _ => format!(
                "The variable {name} is not set. Set it under `vars`, with --var or in the environment, or write \
                 `$${{{name}}}` to keep these characters."
            ),
        })?;
        value.to_str().ok_or_else(|| format!("The variable {name} is not UTF-8."))
    }

    /// The value of a variable that is not the environment's.
    pub fn value(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Variable::Known(value) => Some(value),
            Variable::Unknown(_) => None,
        }
    }

    /// Adds the variables that have no value yet. Of two with one name the first counts. They may use each other in any
    /// order, and one that uses its own name gets the value that it hides.
    pub fn define(&mut self, definitions: &[&(String, Node)]) -> Vec<LineError> {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        (0..).zip(definitions).for_each(|(index, (name, _))| by_name.entry(name.as_str()).or_default().push(index));
        let (resolved, pending, errors) = Default::default();
        let mut resolver = Resolver { scope: self, definitions, by_name, resolved, pending, errors };
        let mut values = Values::new();
        for (index, (name, _)) in definitions.iter().enumerate() {
            if self.get(name).is_none() && !values.contains_key(name) {
                values.insert(name.clone(), resolver.resolve(index));
            }
        }
        let errors = resolver.errors;
        self.own.push(values.into());
        errors
    }

    /// Enters an included file. Returns the mistakes in what it is `given`, and those in its `defaults`.
    pub fn enter(&mut self, given: &[(String, Node)], defaults: &[(String, Node)]) -> [Vec<LineError>; 2] {
        let mut errors = Vec::new();
        let value = |(name, node): &(String, Node)| (name.clone(), or_unknown(self.fill(node), &mut errors));
        let values = given.iter().map(value).collect();
        self.given.push(Arc::new(values));
        self.unused.lock().extend(given.iter().map(|(name, _)| name.clone()));
        [errors, self.define(&defaults.iter().collect::<Vec<_>>())]
    }

    /// Whether a name that was given on entering has not been used since. It is then forgotten.
    pub fn take_unused(&self, name: &str) -> bool {
        self.unused.lock().remove(name)
    }

    pub fn leave(&mut self) {
        self.given.pop();
        self.own.pop();
    }

    /// For checking the steps that follow a `save`.
    pub fn save_later(&mut self, name: &str) -> Result<(), String> {
        if self.given.iter().any(|values| values.contains_key(name)) {
            return Err(format!("{name} is given by the `include`, which would hide what is saved. Use another name."));
        }
        if self.saved.len() >= MAX_VARIABLES && !self.saved.contains_key(name) {
            return Err(format!("A scenario may save at most {MAX_VARIABLES} variables."));
        }
        let variable = Variable::Unknown(BTreeSet::from([name.to_owned()]).into());
        Arc::make_mut(&mut self.saved).insert(name.to_owned(), variable);
        Ok(())
    }

    pub fn save(&mut self, name: &str, value: &str) -> Result<(), String> {
        if value.len() > MAX_BYTES {
            return Err(format!("A variable may have at most {MAX_BYTES} bytes."));
        }
        Arc::make_mut(&mut self.saved).insert(name.to_owned(), Variable::Known(value.into()));
        Ok(())
    }

    /// For checking the steps that follow the opening of the display.
    pub fn set_home_later(&mut self) {
        self.home = Some(Variable::Unknown(BTreeSet::from([DISPLAY_HOME.to_owned()]).into()));
    }

    pub fn set_home(&mut self, path: &str) {
        self.home = Some(Variable::Known(path.into()));
    }

    /// Notes that a step that saves this variable has been passed, whether or not it ran.
    pub fn pass_save(&mut self, name: &str) {
        Arc::make_mut(&mut self.unsaved).insert(name.to_owned());
    }

    /// Starts to count the filled bytes anew, and apart from the scopes that this one was cloned from.
    pub fn reset_count(&mut self) {
        self.filled_bytes = Arc::default();
    }
}

fn or_unknown(filled: Result<Filled, LineError>, errors: &mut Vec<LineError>) -> Variable {
    filled.map(Variable::from).unwrap_or_else(|error| {
        errors.push(error);
        Variable::Unknown(Arc::default())
    })
}

struct Resolver<'a> {
    scope: &'a Scope,
    definitions: &'a [&'a (String, Node)],
    by_name: HashMap<&'a str, Vec<usize>>,
    resolved: HashMap<usize, Variable>,
    /// The definitions that wait for the current one, and that one.
    pending: Vec<usize>,
    errors: Vec<LineError>,
}

impl Resolver<'_> {
    fn resolve(&mut self, index: usize) -> Variable {
        if let Some(variable) = self.resolved.get(&index) {
            return variable.clone();
        }
        let (scope, (own_name, node)) = (self.scope, self.definitions[index]);
        self.pending.push(index);
        let filled = scope.fill_with(node, |name| {
            let mut candidates = self.by_name.get(name).into_iter().flatten().copied();
            match (scope.get(name), candidates.find(|&other| name != own_name || other > index)) {
                (variable @ Some(_), _) | (variable, None) => Ok(variable.cloned()),
                (_, Some(other)) if self.pending.contains(&other) => {
                    Err(format!("The variables {own_name} and {name} are defined in terms of each other."))
                }
                _ if self.pending.len() >= MAX_CHAIN => {
                    Err(format!("Variables may be defined in terms of each other to a limit of {MAX_CHAIN} levels."))
                }
                (_, Some(other)) => Ok(Some(self.resolve(other))),
            }
        });
        self.pending.pop();
        let variable = or_unknown(filled, &mut self.errors);
        self.resolved.insert(index, variable.clone());
        variable
    }
}

/// The entries of a `vars`, or of one case of a matrix.
pub(super) fn definitions(node: Option<&Node>) -> Result<&[(String, Node)], LineError> {
    let Some(node) = node.filter(|node| !node.is_blank()) else { return Ok(&[]) };
    let entries = node.entries().ok_or_else(|| node.error("Variables are a mapping, such as `{EDITION: Basic}`."))?;
    if entries.len() > MAX_VARIABLES {
        return Err(node.error(format!("This is over the limit of {MAX_VARIABLES} variables.")));
    }
    entries.iter().try_for_each(|(name, value)| check_definition(name, value)).map(|()| entries)
}

pub(super) fn check_definition(name: &str, value: &Node) -> Result<(), LineError> {
    if value.is_blank() {
        return Err(value.error(format!(
            "`{name}` has no value. Write \"\" for an empty one, and put text in quotes if it starts with # or &, or \
             has a comma."
        )));
    }
    check_name(name).map_err(|message| value.error(message))
}

pub(super) fn check_name(name: &str) -> Result<(), String> {
    match is_name(name) {
        true => Ok(()),
        false => Err(format!("`{name}` cannot name a variable. Use ASCII letters, digits and _, and no digit first.")),
    }
}
