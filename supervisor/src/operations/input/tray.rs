//! `tray`.

use diorama_display::{Icon, Selector, TraySelector};
use diorama_error::{Code, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Acted, Doubt, menu_path};
use crate::call::{Call, Operation, Plan};
use crate::properties::{Effect, Group, Object, Properties, Replay};

/// List the tray's icons with their menus. With `name`, click that icon; with `menu`, choose that item of its menu.
///
/// It waits for the icon, and until the item is enabled.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Tray {
    /// An icon's whole tooltip, title or id.
    ///
    /// With `menu`, it may be left out if there is only one icon.
    name: Option<String>,
    /// A path, such as "Mode > Fast".
    #[serde(default)]
    #[schemars(length(max = 20))]
    menu: Vec<String>,
    /// Which of several icons, from 1.
    #[schemars(range(min = 1))]
    nth: Option<usize>,
    /// Double-click it, as many Windows programs need.
    #[serde(default)]
    double: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct TrayReply {
    /// All icons, if none was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    icons: Option<Vec<Icon>>,
    /// The name of the icon that was used.
    #[serde(skip_serializing_if = "Option::is_none")]
    icon: Option<String>,
    /// The path of the item that was chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    chosen: Option<String>,
    #[serde(flatten)]
    doubt: Doubt,
}

impl Operation for Tray {
    const PROPERTIES: Properties =
        Properties { replay, ..Properties::new("tray", Group::Input, Effect::Operates, Some("name")) };

    type Reply = Acted<TrayReply>;

    fn check(&self) -> Result<()> {
        if self.double && (self.only_lists() || !self.menu.is_empty()) {
            return Err(Code::InvalidArgument.because("`double` goes with `name`, and not with `menu`."));
        }
        if self.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
            return Err(Code::InvalidArgument.because("`name` is empty. Leave it out to list the icons."));
        }
        if self.menu.is_empty() { Ok(()) } else { Selector::text(&menu_path(&self.menu)).map(drop) }
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let display = call.display()?;
        if self.only_lists() {
            return Ok(Plan::new("list the tray's icons", async move {
                let icons = Some(display.tray(call.view()?).await?);
                let reply = TrayReply { icons, icon: None, chosen: None, doubt: Doubt::new(None, None) };
                Ok(Acted { reply, settling: None })
            }));
        }
        let (clicks, verb) = if self.double { (2, "double-click") } else { (1, "click") };
        let wanted = TraySelector { menu: menu_path(&self.menu), name: self.name, nth: self.nth };
        let icon = display.find_icon(call.view()?, &wanted).await?;
        let description = match wanted.menu.is_empty() {
            true => format!("{verb} {icon}"),
            false => format!("choose {:?} from the menu of {icon}", wanted.menu.join(" > ")),
        };
        Ok(Plan::new(description, async move {
            let mut input = call.begin_input(None).await?;
            let (is_confirmed, chosen) = match wanted.menu.is_empty() {
                true => (input.activate_icon(&icon, clicks).await?, None),
                false => (!icon.may_drop_choices(), Some(input.choose_from_icon(&icon, &wanted.menu).await?)),
            };
            let settling = input.finish().await?;
            let unconfirmed = (!is_confirmed && settling.is_none_or(|it| it.changed.is_none()))
                .then(|| "The click was sent, but such an icon gives no answer, and nothing changed yet.".to_owned());
            let reply = TrayReply { icons: None, icon: Some(icon.name), chosen, doubt: Doubt::new(unconfirmed, None) };
            Ok(Acted { reply, settling })
        }))
    }
}

impl Tray {
    fn only_lists(&self) -> bool {
        self.name.is_none() && self.menu.is_empty() && self.nth.is_none()
    }
}

fn replay(arguments: &Object) -> Replay {
    let is_given = |name: &&str| arguments.get(*name).is_some_and(|it| !it.is_null() && *it != serde_json::json!([]));
    if ["name", "menu", "nth"].iter().any(is_given) { Replay::Step } else { Replay::Read }
}
