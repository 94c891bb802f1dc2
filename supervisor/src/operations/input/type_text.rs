//! `type`.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use diorama_compositor::{Key, Window};
use diorama_display::WindowSelector;
use diorama_error::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Acted, Doubt, MAX_HOLD_MS, Receiver, check_length, quoted, receiver};
use crate::call::{Call, Operation, Plan};
use crate::properties::{Capability, Effect, Group, Properties};

/// Type text into the focused window, exactly, in any script. \n presses Enter and \t Tab. If not all of it arrives, the
/// error says how much did.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Type {
    text: String,
    /// paste is faster for long text, and presses no Enter or Tab.
    #[serde(default)]
    method: Method,
    /// A pause after each character.
    #[schemars(range(max = MAX_HOLD_MS))]
    delay_ms: Option<u64>,
    /// Keep the text out of traces, reports and errors.
    #[serde(default)]
    secret: bool,
    /// Focus this window first: an id, or a regex on title and app_id.
    window: Option<WindowSelector>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema, Serialize)]
#[serde(rename_all = "lowercase")]
enum Method {
    #[default]
    Keys,
    Paste,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Typed {
    /// How many characters.
    typed: usize,
    window: Option<Window>,
    #[serde(flatten)]
    doubt: Doubt,
}

impl Operation for Type {
    const PROPERTIES: Properties = Properties {
        provides: Some(Capability::TypeText),
        sends_keys: true,
        everyday: &["text", "secret"],
        ..Properties::new("type", Group::Input, Effect::Operates, Some("text"))
    };

    type Reply = Acted<Typed>;

    fn check(&self) -> Result<()> {
        check_length(&self.text)?;
        // Long text goes in pieces, and must not stop half way for a reason that was known at the start.
        let has_no_key = |character: &char| character.is_control() && Key::typing(*character).is_none();
        match (self.method, self.text.chars().find(has_no_key)) {
            (Method::Keys, Some(character)) => {
                let shown = if self.secret { '*' } else { character };
                Err(self.with_count(diorama_compositor::Error::Untypable(shown).into(), 0))
            }
            _ => Ok(()),
        }
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let target = Receiver::find(call, self.window.as_ref()).await?;
        let text = if self.secret { "a secret".to_owned() } else { quoted(&self.text) };
        let (description, mark) = (format!("type {text}{}", target.description()), target.mark());
        let action = async move {
            let (mut input, typed) = (call.begin_input(target.named).await?, AtomicUsize::new(0));
            let entering = async {
                if matches!(self.method, Method::Paste) && !self.text.is_empty() {
                    return input.paste(&self.text).await;
                }
                if self.text.starts_with(['\n', '\r', '\t']) {
                    input.enter_set_field().await?;
                }
                let delay = Duration::from_millis(self.delay_ms.unwrap_or(0));
                Ok((input.type_keys(&self.text, delay, self.secret, &typed).await?, input.finish().await?))
            };
            let entered = call.unless_interrupted(entering).await;
            let (entered, settling) = entered.map_err(|error| self.with_count(error, typed.load(Ordering::Relaxed)))?;
            let reply = Typed {
                typed: self.text.chars().count(),
                window: receiver(&input, entered.window, target.window),
                doubt: Doubt::new(entered.doubt, None),
            };
            Ok(Acted { reply, settling })
        };
        Ok(Plan::new(description, action).marked(mark))
    }
}

impl Type {
    fn with_count(&self, error: Error, arrived: usize) -> Error {
        let total = self.text.chars().count();
        error.and(format_args!("{arrived} of {total} characters are known to have arrived.")).with("typed", arrived)
    }
}
