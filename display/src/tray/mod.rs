//! The tray: the icons of StatusNotifier and XEmbed as one list, finding one by name, and operating it.

mod dbusmenu;
mod notifier;
mod object;
mod popup;
mod xembed;

use std::fmt;
use std::time::Duration;

use diorama_compositor::XembedIcon;
use diorama_error::{Code, Error, Result, shorten};
use schemars::JsonSchema;
use serde::Serialize;

use self::dbusmenu::Menu;
use self::notifier::Notifier;
use crate::desktop::Origin;
use crate::display::Display;
use crate::input::InputGuard;
use crate::view::{View, WaitKind};

/// How often a wait reads the icons again. The only event is that of a new icon on the bus.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
const TK_CLASS: &str = "TrayIcon";
const MAX_NAME_CHARACTERS: usize = 200;

/// An icon in the tray.
#[derive(Clone, JsonSchema, Serialize)]
pub struct Icon {
    /// Its tooltip, or else its title or id.
    pub name: String,
    /// These pick it too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_names: Vec<String>,
    /// The path of each item, as in `Mode > Fast`.
    menu: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    disabled: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    checked: Vec<String>,
    /// Why `menu` may lack items.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
    #[serde(skip)]
    is_blocked: bool,
    #[serde(skip)]
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Notifier(Box<Notifier>),
    Xembed(XembedIcon),
}

/// An icon, and the item of its menu if one is meant.
pub struct TraySelector {
    /// `None` for the only icon.
    pub name: Option<String>,
    pub nth: Option<usize>,
    pub menu: Vec<String>,
}

impl fmt::Display for Icon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the tray icon {:?}", self.name)
    }
}

impl Icon {
    /// `names` has the best first.
    fn new(view: View<'_>, kind: Kind, names: Vec<String>, origin: &Origin) -> Self {
        let is_blocked = view.blocks_origin(origin, &names);
        // A tooltip is content, such as the name of the document that is open.
        let shown = names.into_iter().filter(|_| !is_blocked);
        let mut names: Vec<String> = Vec::new();
        for name in shown.chain([origin.program.clone()]).chain(origin.app.iter().map(|app| app.id.to_string())) {
            let name = shorten(&name.split_whitespace().collect::<Vec<_>>().join(" "), MAX_NAME_CHARACTERS);
            if !name.is_empty() && names.iter().all(|known| normalised(known) != normalised(&name)) {
                names.push(name);
            }
        }
        let name = if names.is_empty() { "icon".to_owned() } else { names.remove(0) };
        let note = match kind {
            _ if is_blocked => Some("The profile blocks its app."),
            Kind::Xembed(_) => Some("Its app draws the menu, so the items are read only when one is chosen."),
            Kind::Notifier(_) => None,
        };
        let (menu, disabled, checked) = Default::default();
        Self { name, other_names: names, menu, disabled, checked, note, is_blocked, kind }
    }

    /// Tk 9.0 now and then closes an icon's menu at a click without running the item.
    pub fn may_drop_choices(&self) -> bool {
        matches!(&self.kind, Kind::Xembed(icon) if icon.class == TK_CLASS)
    }

    fn is_named(&self, wanted: &str) -> bool {
        [&self.name].into_iter().chain(&self.other_names).any(|name| normalised(name) == normalised(wanted))
    }

    /// `None` if its app exposes no menu.
    async fn read_menu(&self) -> Result<Option<Menu>> {
        match &self.kind {
            Kind::Notifier(notifier) if !self.is_blocked => notifier.menu().await,
            _ => Ok(None),
        }
    }

    fn has_gone(&self) -> Error {
        Code::NotFound.because(format!("Nothing was done, since {self} has gone."))
    }
}

impl Display {
    /// The icons in the order in which they came, those on the bus first.
    pub async fn tray(&self, view: View<'_>) -> Result<Vec<Icon>> {
        let _thaw = self.thaw();
        let mut icons = self.icons(view).await?;
        for icon in &mut icons {
            match icon.read_menu().await {
                Ok(Some(menu)) => {
                    (icon.menu, icon.note) =
                        (menu.paths(|_| true), menu.is_truncated.then_some("The menu is too long."));
                    (icon.disabled, icon.checked) = (menu.paths(|it| !it.is_enabled), menu.paths(|it| it.is_checked));
                }
                Ok(None) => {}
                Err(_) => icon.note = Some("Its app does not tell its menu now."),
            }
        }
        Ok(icons)
    }

    async fn icons(&self, view: View<'_>) -> Result<Vec<Icon>> {
        let (on_bus, embedded) = tokio::try_join!(notifier::icons(view), xembed::icons(self, view))?;
        Ok(on_bus.into_iter().chain(embedded).collect())
    }

    /// Waits for the icon and, if its app exposes its menu, until the item is there and enabled.
    pub async fn find_icon(&self, view: View<'_>, wanted: &TraySelector) -> Result<Icon> {
        let (_thaw, mut watch) = (self.thaw(), view.watch(WaitKind::Content));
        loop {
            match self.find_icon_now(view, wanted).await {
                Err(error) if error.code == Code::NotFound && watch.changed_or_after(POLL_INTERVAL).await? => {}
                outcome => return outcome,
            }
        }
    }

    async fn find_icon_now(&self, view: View<'_>, wanted: &TraySelector) -> Result<Icon> {
        let all = self.icons(view).await?;
        let names: Vec<_> = all.iter().map(|icon| &icon.name).collect();
        let named: Vec<_> = all.iter().filter(|it| wanted.name.as_ref().is_none_or(|name| it.is_named(name))).collect();
        let called = wanted.name.as_ref().map(|name| format!(" called {name:?}")).unwrap_or_default();
        let icon =
            match (named.get(wanted.nth.unwrap_or(1).saturating_sub(1)), wanted.nth, named.len()) {
                (Some(icon), Some(_), _) | (Some(icon), None, 1) => Ok(*icon),
                (Some(_), None, count) => Err(Code::Ambiguous
                    .because(format!("The tray has {count} icons{called}. Give another `name`, or `nth`."))),
                (None, _, 0) => Err(Code::NotFound.because(format!("The tray has no icon{called}."))),
                (None, _, count) => Err(Code::NotFound.because(format!("The tray has only {count}{called}."))),
            };
        let listing = if all.is_empty() { "It is empty.".to_owned() } else { format!("Its icons are {names:?}.") };
        let icon = icon.map_err(|error| error.and(listing).with("icons", &names))?;
        if icon.is_blocked {
            let message = format!("The profile blocks the app of {icon}. Only the user can change that.");
            return Err(Code::Denied.because(message));
        }
        if !wanted.menu.is_empty()
            && let Some(menu) = icon.read_menu().await?
        {
            menu.find(&wanted.menu, icon)?;
        }
        Ok(icon.clone())
    }
}

impl InputGuard<'_> {
    /// Returns whether its app has confirmed it. `clicks` concerns only an icon that takes clicks.
    pub async fn activate_icon(&self, icon: &Icon, clicks: u8) -> Result<bool> {
        match &icon.kind {
            Kind::Notifier(notifier) => notifier.activate(icon, self.view).await.map(|()| true),
            Kind::Xembed(embedded) => self.click_embedded(icon, embedded, false, clicks).await.map(|()| false),
        }
    }

    /// Returns the item's path as its app writes it.
    pub async fn choose_from_icon(&self, icon: &Icon, path: &[String]) -> Result<String> {
        // It is read again, since the app may have rebuilt it while the call waited for approval or for the seat.
        if let Some(menu) = icon.read_menu().await? {
            return menu.choose(menu.find(path, icon)?, self.view).await;
        }
        self.choose_from_popup(icon, path).await
    }

    async fn ask_for_menu(&self, icon: &Icon) -> Result<()> {
        match &icon.kind {
            Kind::Notifier(notifier) => notifier.ask_for_popup(self.view).await,
            Kind::Xembed(embedded) => self.click_embedded(icon, embedded, true, 1).await,
        }
    }
}

/// A name without what callers cannot be expected to copy: its letter case, its spacing and a final ellipsis.
fn normalised(name: &str) -> String {
    let name = name.trim().trim_end_matches('…').trim_end_matches("...");
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}
