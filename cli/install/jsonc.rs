//! A JSON file with comments, edited as a syntax tree so that all else in it stays as its owner wrote it.

use std::fmt;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObjectProp, CstRootNode};
use jsonc_parser::errors::ParseError;
use serde_json::Value;

use super::NAME;
use super::client::Key;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What the clients themselves accept: comments and trailing commas, and nothing more of JSON5.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub struct Document {
    bom: &'static str,
    root: CstRootNode,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let (bom, text) = text.strip_prefix(BYTE_ORDER_MARK).map_or(("", text), |rest| (BYTE_ORDER_MARK, rest));
        Ok(Self { bom, root: CstRootNode::parse(text, &DIALECT)? })
    }

    pub fn value(&self) -> Value {
        self.root.to_serde_value().unwrap_or_default()
    }

    /// Adds our server to the object under `key`, which is made if need be.
    pub fn add_server(&self, key: Key, entry: CstInputValue) -> Result<(), String> {
        let mut servers = self.root.object_value_or_create().ok_or("it does not hold a JSON object")?;
        for name in key {
            // Clients read the last of two equal keys, and the tree would give us the first.
            if servers.properties().iter().filter(|it| it.decoded_name().as_deref() == Some(name)).count() > 1 {
                return Err(format!("it has \"{name}\" twice"));
            }
            servers = servers.object_value_or_create(name).ok_or_else(|| format!("its \"{name}\" is not an object"))?;
        }
        servers.append(NAME, entry);
        Ok(())
    }

    /// Changes the program that our server's entry starts, and nothing else in it.
    pub fn set_program(&self, key: Key, program: &str) -> Option<()> {
        let command = self.server(key)?.object_value()?.get("command")?.value()?;
        let first_word = command.as_array().map_or(Some(command), |words| words.elements().into_iter().next())?;
        first_word.as_string_lit()?.replace_with(program.into()).map(drop)
    }

    pub fn remove_server(&self, key: Key) -> Option<()> {
        self.server(key).map(CstObjectProp::remove)
    }

    fn server(&self, key: Key) -> Option<CstObjectProp> {
        key.iter().try_fold(self.root.object_value()?, |object, name| object.object_value(name))?.get(NAME)
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.bom, self.root)
    }
}
