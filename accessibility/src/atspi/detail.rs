//! A control's name, value, label, description and id, from wherever its toolkit keeps them.

use std::collections::HashMap;

use atspi::{Granularity, RelationType, Role as Native};
use diorama_error::shorten;
use diorama_toolkit::Quirks;
use futures::future::OptionFuture;

use super::session::{ACCESSIBLE, ACTION, Object, Properties, SELECTION, Session, TEXT};
use crate::node::MAX_TEXT_CHARACTERS;
use crate::{Node, Role};

/// The placeholder for each embedded control in a web page's text.
const EMBEDDED_OBJECT: char = '\u{fffc}';
/// The characters that GTK may draw for those of a password, by what the font has.
const GTK_MASKS: &str = "●•";

pub(super) struct Detail<'a> {
    pub session: &'a Session,
    pub object: &'a Object,
    pub quirks: Quirks,
    pub native: Native,
    pub is_in_page: bool,
    pub properties: &'a Properties,
}

impl Detail<'_> {
    pub async fn fill_in(&self, node: Node) -> Node {
        let is_switch = self.quirks.calls_switch_a_button
            && self.native == Native::ToggleButton
            && self.session.call::<String>(self.object, ACTION, "GetName", (0,)).await.is_some_and(|it| it == "toggle");
        let node = if is_switch { Node { role: Role::Checkbox, is_also_button: true, ..node } } else { node };
        let role = node.role;
        if self.quirks.has_sheets
            && self.native == Native::TableCell
            && is_address(&self.properties.name)
            && let Some(name) = self.text_as_name().await.filter(|text| *text != self.properties.name)
        {
            return Node { name, control_id: Some(self.properties.name.clone()), ..node };
        }
        let own_name = Some(self.properties.name.clone()).filter(|name| !name.is_empty() && !self.is_class_name(name));
        // Each of these costs a call, so they are not asked of what has no use for them.
        let is_field =
            !role.is_passive() && !role.is_choice() && !matches!(role, Role::Button | Role::Link | Role::Tab);
        let takes_label = is_field || !role.is_passive() && own_name.is_none() && !self.is_cell();
        let is_listed = !role.is_passive() || own_name.is_some() || role == Role::Label;
        let (value, label, description, control_id) = tokio::join!(
            self.value(role),
            OptionFuture::from(takes_label.then(|| self.label())),
            self.description(role),
            OptionFuture::from(is_listed.then(|| self.id())),
        );
        let (label, date) = (label.flatten(), self.date(value.as_deref()).await);
        let (is_date_editor, value) = (date.is_some(), date.or(value));
        let is_named_by_description = own_name.is_none() && label.is_none() && description.is_some();
        let (name, value) = match (role, own_name) {
            (Role::Combobox, choice) if self.quirks.names_combo_by_choice => {
                // With nothing chosen, Qt names it by its label.
                let is_label = |name: &str| {
                    let has_colon = name.len() > "C:".len() && name.ends_with(':');
                    Some(name) == label.as_deref() || self.quirks.may_name_combo_by_label && has_colon
                };
                let value = value.or(choice.clone().filter(|name| !is_label(name.trim())));
                (label.clone().or(choice.filter(|name| Some(name) != value.as_ref())), value)
            }
            (_, None) if role == Role::Label || self.is_cell() => (self.text_as_name().await, value),
            (_, None) if !role.is_passive() => (label.clone().or(description.clone()), value),
            (_, name) => (name, value),
        };
        let is_secret = role == Role::Textbox && self.is_masked(value.as_deref().unwrap_or_default()).await;
        let may_have_hint =
            matches!(role, Role::Textbox | Role::Password) && (name.is_none() || is_named_by_description);
        let placeholder = OptionFuture::from(may_have_hint.then(|| self.placeholder())).await.flatten();
        let is_group = role == Role::Checkbox
            && self.quirks.calls_group_a_checkbox
            && self.session.child_count(self.object, self.properties).await > 0;
        Node {
            is_group,
            is_date_editor,
            role: if is_secret { Role::Password } else { role },
            description: description.filter(|description| Some(description) != name.as_ref()),
            name: name.unwrap_or_default(),
            is_named_by_description,
            value,
            label: label.filter(|_| is_field),
            placeholder,
            control_id: control_id.flatten(),
            ..node
        }
    }

    /// The text of an editor of dates or times, which Qt gives as a spin box with no range. `number` is its value as such.
    async fn date(&self, number: Option<&str>) -> Option<String> {
        let may_be_date = self.quirks.calls_date_a_number && self.native == Native::SpinButton;
        let text =
            OptionFuture::from((may_be_date && number.is_none_or(|it| it == "0")).then(|| self.text())).await??;
        let is_number = text.chars().filter(char::is_ascii_digit).all(|it| it == '0') && !text.contains(':');
        // Qt 6 prints a warning when it is asked for a date's range, so that comes last.
        (!is_number && self.session.number(self.object, "MaximumValue").await.is_none_or(|it| it == 0.0))
            .then_some(text)
    }

    fn is_cell(&self) -> bool {
        matches!(self.native, Native::TableCell | Native::ListItem)
    }

    async fn description(&self, role: Role) -> Option<String> {
        let description = match &self.properties.description {
            None if !role.is_passive() && !self.is_cell() => {
                self.session.text_property(self.object, "Description").await
            }
            known => known.clone(),
        };
        description.filter(|description| !description.trim().is_empty())
    }

    async fn placeholder(&self) -> Option<String> {
        let text = self.session.attributes(self.object).await?.remove("placeholder-text")?;
        Some(shorten(text.trim(), MAX_TEXT_CHARACTERS)).filter(|text| !text.is_empty())
    }

    async fn id(&self) -> Option<String> {
        let id = match &self.properties.id {
            // The property is empty there, or a number of the browser's own.
            _ if self.is_in_page && !self.quirks.gives_id_as_path => {
                self.session.attributes(self.object).await?.remove("id")?
            }
            Some(known) => known.clone(),
            // These have the id of the control that draws them.
            None if self.is_cell() || matches!(self.native, Native::PageTab | Native::TableColumnHeader) => {
                return None;
            }
            None => self.session.text_property(self.object, "AccessibleId").await?,
        };
        let own = match self.quirks.gives_id_as_path {
            true => id.rsplit('.').next().filter(|last| !is_class(last, "Q") && !last.starts_with("qt_"))?,
            false => &id,
        };
        (!own.is_empty()).then(|| shorten(own, MAX_TEXT_CHARACTERS))
    }

    fn is_class_name(&self, name: &str) -> bool {
        self.quirks.names_by_class && (is_class(name, "Gtk") || is_class(name, "Adw"))
    }

    /// Whether an entry is masked although its role does not say so. It may expose its text, but asking for one character
    /// returns that as drawn.
    async fn is_masked(&self, text: &str) -> bool {
        let Some(first) = text.chars().next().filter(|_| self.quirks.reveals_masked_text) else { return false };
        // One bullet alone may be the marker of a list.
        if text.chars().count() > 1 && text.chars().all(|it| GTK_MASKS.contains(it)) {
            return true;
        }
        let drawn = self.session.call(self.object, TEXT, "GetStringAtOffset", (0, Granularity::Char)).await;
        drawn.is_none_or(|(drawn, _, _): (String, i32, i32)| !drawn.starts_with(first))
    }

    async fn text_as_name(&self) -> Option<String> {
        self.session.require(self.object, TEXT).await?;
        Some(self.text().await?.replace(EMBEDDED_OBJECT, " "))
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
            name = Detail { object: label, ..*self }.text_as_name().await?;
        }
        Some(name.trim().to_owned()).filter(|name| !name.is_empty() && !self.is_class_name(name))
    }

    async fn text(&self) -> Option<String> {
        let length: i32 = self.session.property(self.object, TEXT, "CharacterCount").await?;
        let range = (0, length.min(MAX_TEXT_CHARACTERS as i32 + 1));
        let text: String = self.session.call(self.object, TEXT, "GetText", range).await?;
        Some(shorten(&text, MAX_TEXT_CHARACTERS))
    }

    async fn value(&self, role: Role) -> Option<String> {
        let number = |name| self.session.number(self.object, name);
        match role {
            Role::Textbox => self.text().await,
            Role::Slider => Some(number("CurrentValue").await?.to_string()),
            Role::Spinbox => {
                let exact = number("CurrentValue").await?;
                // A box that converts between units holds more decimals than it shows.
                let rounded = |text: String| {
                    let (text, decimals) =
                        (text.trim().replace(',', "."), text.trim().split(['.', ',']).nth(1).map_or(0, str::len));
                    (format!("{exact:.decimals$}") == text).then(|| text.parse().ok())?
                };
                let shown = if exact.fract() == 0.0 { None } else { self.text().await.filter(|it| it.len() < 32) };
                let shown: Option<f64> = shown.and_then(rounded);
                Some(shown.unwrap_or(exact).to_string())
            }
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
            true => session.child(self.object, 0).await?,
            false => self.object.clone(),
        };
        session.require(&container, SELECTION).await?;
        let chosen = session.object(&container, SELECTION, "GetSelectedChild", (0,)).await?;
        Some(session.name(&chosen).await).filter(|name| !name.is_empty() && !self.is_class_name(name))
    }
}

/// Whether it is the address of a spreadsheet's cell, such as `B2`.
fn is_address(name: &str) -> bool {
    let row = name.trim_start_matches(|it: char| it.is_ascii_uppercase());
    row.len() < name.len() && row.parse::<u32>().is_ok()
}

fn is_class(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_uppercase) && !rest.contains(' '))
}
