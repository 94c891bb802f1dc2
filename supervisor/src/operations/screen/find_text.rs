//! `find_text`.

use diorama_display::{NEAR_MISSES, Narrowing, Observation};
use diorama_error::Result;
use diorama_vision::{Query, QueryOptions};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Matches;
use crate::call::{Call, Operation, Plan};
use crate::operations::area::TextSource;
use crate::properties::{Effect, Group, Properties};

/// Find text on screen now, best match first. It does not wait: use wait for that, and click takes `text` itself.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct FindText {
    /// Whole words; case, spacing and punctuation are ignored.
    text: String,
    /// Take `text` as a regex.
    #[serde(default)]
    regex: bool,
    #[serde(default)]
    case_sensitive: bool,
    /// Also list near misses.
    #[serde(default)]
    fuzzy: bool,
    #[serde(flatten)]
    source: TextSource,
    #[serde(flatten)]
    narrowing: Narrowing,
}

impl Operation for FindText {
    const PROPERTIES: Properties =
        Properties { needs_apps: false, ..Properties::new("find_text", Group::Read, Effect::Reads, Some("text")) };

    type Reply = Matches;

    fn check(&self) -> Result<()> {
        self.source.area.region()?;
        self.narrowing.check()?;
        self.query().map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        Ok(Plan::new(format!("look for {:?} in {}", self.text, self.source.area.description()), async move {
            let (capture, page) =
                self.source.read_with_capture(call, Some(self.narrowing.page_query([self.query()?]))).await?;
            let (matches, incomplete) = (page.find(&self.query()?), !page.complete);
            let nearest =
                if matches.is_empty() && !self.regex { page.nearest(&self.text, NEAR_MISSES) } else { Vec::new() };
            let missing_language = page.missing_language.clone().filter(|_| matches.is_empty());
            let view = call.view().ok().filter(|_| capture.scene.is_some());
            let seen = Observation::of_page(view, capture, page, &self.narrowing).await;
            let narrowed = seen.narrow_matches(view, matches, &self.narrowing);
            let note = missing_language.or(narrowed.clone().err());
            Ok(Matches { note, matches: narrowed.unwrap_or_default(), nearest, incomplete })
        }))
    }
}

impl FindText {
    fn query(&self) -> Result<Query> {
        let options = QueryOptions {
            regex: self.regex,
            case_sensitive: self.case_sensitive,
            fuzzy: self.fuzzy,
            exact: self.narrowing.exact,
        };
        Ok(Query::new(&self.text, options)?)
    }
}
