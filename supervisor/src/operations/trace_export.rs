//! `trace_export`.

use std::path::PathBuf;

use diorama_error::{Code, Result};
use diorama_process::{off_thread, write_file};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::call::{Call, HostPath, Operation, Plan};
use crate::export::{Exported, export};
use crate::properties::{Capability, Effect, Group, Properties, Replay};
use crate::report::Report;

/// Save what was done on a display, before closing it: as a scenario that `diorama test` replays without a model, or
/// as an HTML report.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct TraceExport {
    /// The file to write.
    path: HostPath,
    /// By default html for a path that ends in .html, or else scenario.
    format: Option<Format>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Scenario,
    Html,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Saved {
    path: PathBuf,
    /// The variables that stand for secrets, which a replay needs in its environment.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variables: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Operation for TraceExport {
    const PROPERTIES: Properties = Properties {
        provides: Some(Capability::ExportTrace),
        needs_apps: false,
        replay: |_| Replay::Read,
        everyday: &["path"],
        ..Properties::new("trace_export", Group::Files, Effect::Ends, Some("path"))
    };

    type Reply = Saved;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let display = call.display()?;
        let path = self.path.for_writing(call)?;
        if !display.trace.policy.blocks_all_of(&call.policy) {
            return Err(Code::Denied.because("The trace may show apps that this caller's profile blocks."));
        }
        let is_page =
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"));
        match self.format.unwrap_or(if is_page { Format::Html } else { Format::Scenario }) {
            Format::Scenario => Ok(Plan::new(format!("write a scenario to {}", path.display()), async move {
                let Exported { content, variables, warnings } = export(call, &path).await?;
                write_file(&path, content).await?;
                Ok(Saved { path, variables, warnings })
            })),
            Format::Html => {
                [super::Screenshot::PROPERTIES, super::Apps::PROPERTIES]
                    .iter()
                    .try_for_each(|tool| call.allow_as(tool))?;
                Ok(Plan::new(format!("write a report to {}", path.display()), async move {
                    let report = Report::of(&display.title, &call.supervisor, std::slice::from_ref(display)).await;
                    write_file(&path, off_thread(move || report.html()).await?).await?;
                    Ok(Saved { path, variables: Vec::new(), warnings: Vec::new() })
                }))
            }
        }
    }
}
