//! Keeps the cases of a matrix from overwriting each other's baselines.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Scenario;
use super::matrix::Case;
use super::source::Mistake;
use super::step::{Kind, Written};
use crate::call::Definition;
use crate::operations;
use crate::properties::Object;

/// The first step that writes a baseline which an earlier case writes too. Each scenario has its case's number.
pub(super) fn find_shared(scenarios: &[(usize, Scenario)], cases: &[Case]) -> Option<Mistake> {
    let mut writers = HashMap::new();
    for (number, scenario) in scenarios {
        // Cases that `--var` has made equal draw the same.
        let values: Vec<_> = cases[number - 1].iter().map(|(name, _)| (name, scenario.scope.value(name))).collect();
        for step in scenario.all_steps() {
            let Kind::Call(call) = &step.kind else { continue };
            for file in known_baselines(call) {
                let path: PathBuf = Path::new(".").join(file).components().collect();
                let (first, first_values) = writers.entry(path).or_insert_with(|| (number, values.clone()));
                if *first_values != values {
                    let message = format!(
                        "Cases {first} and {number} of the matrix would both write the baseline {file}. Put a variable \
                         in its name, or choose the values of one case with --var."
                    );
                    return Some(Mistake { place: step.place.clone(), message });
                }
            }
        }
    }
    None
}

/// Without those whose names may depend on a value that is yet to be saved.
fn known_baselines(Written { node, checked }: &Written) -> Vec<&str> {
    fn is_written(node: &super::yaml::Node, text: &str) -> bool {
        node.text() == Some(text) || node.children().any(|child| is_written(child, text))
    }
    let mut files = baselines(checked.definition, &checked.arguments);
    files.retain(|file| !checked.has_placeholders || is_written(node, file));
    files
}

/// Those of a call, and of the steps of a batch.
fn baselines<'a>(definition: &Definition, arguments: &'a Object) -> Vec<&'a str> {
    let own = definition.baseline.and_then(|name| arguments.get(name)?.as_str());
    let inner = arguments.values().filter_map(Value::as_array).flatten().filter_map(|step| {
        Some(baselines(operations::find(step.get("tool")?.as_str()?).ok()?, step.get("args")?.as_object()?))
    });
    own.into_iter().chain(inner.flatten()).collect()
}
