//! The cases of a `matrix`, and their names.

use std::collections::HashMap;

use diorama_error::shorten;

use super::variables::{Scope, check_definition, definitions};
use super::yaml::Node;
use super::{LineError, Scenario};
use crate::secrets::Secrets;

pub(super) const MAX_CASES: usize = 1000;
/// For a mapping of lists, each of whose names is in every case.
const MAX_LISTS: usize = 100;
const SHOWN_CHARACTERS: usize = 40;

pub(super) type Case = Vec<(String, Node)>;

/// A list has one case for each item, and a mapping of lists one for each combination.
pub(super) fn cases(matrix: &Node) -> Result<Vec<Case>, LineError> {
    let too_many = || matrix.error(format!("The matrix is over the limit of {MAX_CASES} cases."));
    match (matrix.items(), matrix.entries()) {
        (Some(items), _) if items.len() > MAX_CASES => Err(too_many()),
        (Some(items @ [_, ..]), _) => items.iter().map(listed_case).collect(),
        (_, Some(lists)) if lists.len() > MAX_LISTS => {
            Err(matrix.error(format!("The matrix is over the limit of {MAX_LISTS} lists.")))
        }
        (_, Some(lists @ [_, ..])) => lists.iter().try_fold(vec![Case::new()], |cases, (name, list)| {
            let values = list.items().filter(|values| !values.is_empty());
            let values =
                values.ok_or_else(|| list.error(format!("`{name}` needs a list of values, such as [a, b].")))?;
            values.iter().try_for_each(|value| check_definition(name, value))?;
            if cases.len() * values.len() > MAX_CASES {
                return Err(too_many());
            }
            let with =
                |case: &Case, value: &Node| case.iter().cloned().chain([(name.clone(), value.clone())]).collect();
            Ok(cases.iter().flat_map(|case| values.iter().map(move |value| with(case, value))).collect())
        }),
        _ => Err(matrix.error("`matrix` must list at least one case, such as `- {EDITION: Basic}`.")),
    }
}

fn listed_case(item: &Node) -> Result<Case, LineError> {
    if item.is_blank() {
        return Err(item.error("This case of the matrix is empty."));
    }
    definitions(Some(item)).map(<[_]>::to_vec)
}

/// As in `EDITION=Basic, LANG=de`.
pub(super) fn describe(case: &Case, scope: &Scope, secrets: &Secrets) -> String {
    let describe = |(name, _): &(String, Node)| {
        let value = secrets.hide(scope.value(name).unwrap_or_default()).replace(char::is_control, " ");
        format!("{name}={}", shorten(&value, SHOWN_CHARACTERS))
    };
    case.iter().map(describe).collect::<Vec<_>>().join(", ")
}

/// Adds the cases to the names of a file's scenarios, unless variables in the names tell them apart already. Each
/// comes with its number in the matrix, which is the last resort.
pub(super) fn make_names_distinct(scenarios: &mut [(usize, Scenario)], names_have_variables: bool) {
    let count = |scenarios: &[(usize, Scenario)]| {
        let mut counts = HashMap::<_, usize>::new();
        scenarios.iter().for_each(|(_, scenario)| *counts.entry(scenario.name.clone()).or_default() += 1);
        counts
    };
    if !names_have_variables || count(scenarios).len() < scenarios.len() {
        for (_, Scenario { name, case, .. }) in scenarios.iter_mut() {
            name.extend(case.as_ref().map(|case| format!(" [{case}]")));
        }
    }
    let counts = count(scenarios);
    for (number, scenario) in scenarios.iter_mut().filter(|(_, scenario)| counts[&scenario.name] > 1) {
        scenario.name += &format!(" #{number}");
    }
}
