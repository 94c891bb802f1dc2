//! Operations that read the current screen without waiting.

pub mod find_image;
pub mod find_text;
pub mod read_text;
pub mod screenshot;

use diorama_vision::Match;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Matches {
    matches: Vec<Match>,
    /// What came closest, when nothing matched.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nearest: Vec<Match>,
    /// The timeout came before all of the area was searched.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    incomplete: bool,
    /// Why nothing matched: a missing language, or `within`, `row` or a side.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}
