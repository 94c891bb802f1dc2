//! A control's name and value, from wherever its toolkit keeps them.

use std::collections::HashMap;

use atspi::{Granularity, RelationType, Role as Native};
use diorama_error::shorten;
use diorama_toolkit::Quirks;

use super::session::{ACCESSIBLE, Object, SELECTION, Session, VALUE};
use crate::node::MAX_TEXT_CHARACTERS;
use crate::{Action, Node, Role, State};

const TEXT: &str = "org.a11y.atspi.Text";
/// The placeholder for each embedded control in a web page's text.
const EMBEDDED_OBJECT: char = '\u{fffc}';

pub(super) struct Detail<'a> {
    pub session: &'a Session,
    pub object: &'a Object,
    pub quirks: Quirks,
    pub native: Native,
}

impl Detail<'_> {
    pub async fn fill_in(&self, node: Node) -> Node {
        let (own_name, value) = tokio::join!(self.session.name(self.object), self.value(node.role));
        let own_name = Some(own_name).filter(|name| !name.is_empty() && !self.is_class_name(name));
        let (name, value) = match (node.role, own_name) {
            (Role::Combobox, choice) if self.quirks.names_combo_by_choice => {
                let value = value.or(choice.clone());
                (self.label().await.or(choice.filter(|name| Some(name) != value.as_ref())), value)
            }
            (role, None) => (self.other_name(role).await, value),
            (_, name) => (name, value),
        };
        let is_secret = node.role == Role::Textbox && self.is_masked(value.as_deref().unwrap_or_default()).await;
        Node { name: name.unwrap_or_default(), value, role: if is_secret { Role::Password } else { node.role }, ..node }
    }

    fn is_class_name(&self, name: &str) -> bool {
        let class = ["Gtk", "Adw"].iter().find_map(|prefix| name.strip_prefix(prefix));
        self.quirks.names_by_class && class.is_some_and(|it| it.starts_with(char::is_uppercase) && !it.contains(' '))
    }

    /// Whether an entry is masked although it exposes its text. Asking for one character returns it as drawn.
    async fn is_masked(&self, text: &str) -> bool {
        let Some(first) = text.chars().next().filter(|_| self.quirks.reveals_masked_text) else { return false };
        let drawn = self.session.call(self.object, TEXT, "GetStringAtOffset", (0, Granularity::Char)).await;
        drawn.is_none_or(|(drawn, _, _): (String, i32, i32)| !drawn.starts_with(first))
    }

    async fn other_name(&self, role: Role) -> Option<String> {
        if role == Role::Label || matches!(self.native, Native::TableCell | Native::ListItem) {
            self.session.require(self.object, TEXT).await?;
            return Some(self.text().await?.replace(EMBEDDED_OBJECT, " "));
        }
        if role.is_passive() {
            return None;
        }
        match self.label().await {
            None => self.session.text_property(self.object, "Description").await,
            label => label,
        }
    }

    /// The name of the label that is for this control.
    async fn label(&self) -> Option<String> {
        let relations: Vec<(u32, Vec<Object>)> =
            self.session.call(self.object, ACCESSIBLE, "GetRelationSet", ()).await?;
        let relations: HashMap<_, _> = relations.into_iter().collect();
        let label = relations.get(&(RelationType::LabelledBy as u32))?.first()?;
        let mut name = self.session.name(label).await;
        // GTK 4.18 gives a menu item's label no name, only its text.
        if name.is_empty() {
            self.session.require(label, TEXT).await?;
            name = Detail { object: label, ..*self }.text().await?.replace(EMBEDDED_OBJECT, " ");
        }
        Some(name).filter(|name| !name.trim().is_empty())
    }

    async fn text(&self) -> Option<String> {
        let length: i32 = self.session.property(self.object, TEXT, "CharacterCount").await?;
        let range = (0, length.min(MAX_TEXT_CHARACTERS as i32 + 1));
        let text: String = self.session.call(self.object, TEXT, "GetText", range).await?;
        Some(shorten(&text, MAX_TEXT_CHARACTERS))
    }

    async fn value(&self, role: Role) -> Option<String> {
        let number = |name| self.session.property::<f64>(self.object, VALUE, name);
        match role {
            Role::Textbox => self.text().await,
            Role::Slider | Role::Spinbox => Some(number("CurrentValue").await?.to_string()),
            Role::Progress => {
                let (now, low, high) =
                    tokio::join!(number("CurrentValue"), number("MinimumValue"), number("MaximumValue"));
                let percent = 100.0 * (now? - low?) / (high? - low?);
                percent.is_finite().then(|| format!("{percent:.0}"))
            }
            Role::Combobox => self.choice().await,
            _ => None,
        }
    }

    async fn choice(&self) -> Option<String> {
        let session = self.session;
        let container = match self.quirks.keeps_choice_in_list {
            true => session.object(self.object, ACCESSIBLE, "GetChildAtIndex", (0,)).await?,
            false => self.object.clone(),
        };
        session.require(&container, SELECTION).await?;
        let chosen = session.object(&container, SELECTION, "GetSelectedChild", (0,)).await?;
        Some(session.name(&chosen).await).filter(|name| !name.is_empty() && !self.is_class_name(name))
    }
}

/// Fills in the name, value and state that come from a control's descendants.
pub(super) fn complete(node: &mut Node, inside: &[Node], quirks: Quirks) {
    let label = inside.iter().find(|inner| inner.role == Role::Label && !inner.name.is_empty());
    let label = label.map(|label| label.name.clone());
    if node.role == Role::Combobox {
        let field = inside.iter().find(|inner| inner.is(State::Editable));
        node.value = field.map_or(node.value.take().or(label), |field| field.value.clone());
        node.states.extend(field.filter(|_| !node.states.contains(&State::Editable)).map(|_| State::Editable));
        // GTK does not say that the list is open.
        if inside.iter().any(|inner| inner.role.is_choice()) && !node.is(State::Expanded) {
            node.states.push(State::Expanded);
            node.actions = vec![Action::Collapse];
        }
    } else if let Some(label) = label.filter(|_| node.role.is_pressable() || node.role == Role::Item) {
        let repeats = quirks.repeats_label_in_name && node.name.replace('_', "").replace(&label, "").trim().is_empty();
        if node.name.is_empty() || repeats {
            node.name = label;
        }
    }
}
