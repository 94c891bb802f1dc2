//! What tells `diorama merge` that shards belong together.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::Xxh3;

use super::Scenario;

/// The same for two suites if they have the same tests, in the same order, from files with the same text, and with the
/// same values for the command line's variables that they use.
pub fn fingerprint<'a>(scenarios: impl IntoIterator<Item = &'a Scenario>) -> String {
    let (mut hash, mut variables, mut secrets) = (Xxh3::new(), BTreeMap::new(), Vec::new());
    for scenario in scenarios {
        hash.update(scenario.name.as_bytes());
        scenario.digests.iter().for_each(|digest| hash.update(&digest.to_le_bytes()));
        variables.extend(scenario.scope.used_of_command_line());
        secrets.push(&scenario.secrets);
    }
    // Guesses could be tried against any hash of a secret, so it adds nothing.
    variables.retain(|_, value| !secrets.iter().any(|secrets| secrets.overlap(value)));
    if !variables.is_empty() {
        let mut values = Xxh3::new();
        variables.iter().for_each(|(name, value)| values.update(format!("{name}={value}\0").as_bytes()));
        // Sixteen bits detect a differing value, and are too few to reveal a token that nobody has marked as secret.
        hash.update(&values.digest().to_le_bytes()[..2]);
    }
    format!("{:032x}", hash.digest128())
}
