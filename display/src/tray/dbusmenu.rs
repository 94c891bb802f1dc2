//! The menu of an icon on the bus: `com.canonical.dbusmenu`.

use std::collections::{BTreeSet, HashMap};

use diorama_error::{Code, Result, shorten};
use futures::future::try_join_all;
use zbus::zvariant::{OwnedValue, Value};

use super::object::Object;
use super::{Icon, MAX_NAME_CHARACTERS, normalised};
use crate::view::View;

const MAX_ITEMS: usize = 500;
const MAX_DEPTH: usize = 8;
const ROOT: i32 = 0;
const ALL_LEVELS: i32 = -1;
const PROPERTIES: [&str; 7] =
    ["type", "label", "enabled", "visible", "toggle-type", "toggle-state", "children-display"];

/// An item's id, its properties and its children, each of which is such a triple again.
type Layout = (i32, HashMap<String, OwnedValue>, Vec<OwnedValue>);

pub(super) struct Item {
    id: i32,
    path: Vec<String>,
    /// False below a submenu that is disabled, too.
    pub is_enabled: bool,
    pub is_checked: bool,
    is_submenu: bool,
}

pub(super) struct Menu {
    object: Object,
    /// Those that show, each submenu before its items.
    items: Vec<Item>,
    pub is_truncated: bool,
}

impl Menu {
    /// Many apps fill a menu only when they are told that it is about to show, and it may then have new submenus.
    pub async fn read(object: Object) -> Result<Self> {
        let mut menu = Self { object, items: Vec::new(), is_truncated: false };
        let (mut announced, mut new) = (BTreeSet::new(), vec![ROOT]);
        for _ in 0..MAX_DEPTH {
            try_join_all(new.iter().map(|id| menu.object.ask("AboutToShow", id))).await?;
            announced.extend(new);
            menu.read_layout().await?;
            new = menu.items.iter().filter(|it| it.is_submenu && !announced.contains(&it.id)).map(|it| it.id).collect();
            if new.is_empty() {
                break;
            }
        }
        Ok(menu)
    }

    async fn read_layout(&mut self) -> Result<()> {
        let answer = self.object.ask("GetLayout", &(ROOT, ALL_LEVELS, &PROPERTIES[..])).await?;
        let layout = answer.and_then(|answer| answer.body().deserialize::<(u32, Layout)>().ok());
        let unreadable = || Code::NotFound.because("The app of the tray icon gives no menu that can be read.");
        let (_revision, (_, _, children)) = layout.ok_or_else(unreadable)?;
        (self.items, self.is_truncated) = (Vec::new(), false);
        self.add(children, &[], true);
        Ok(())
    }

    fn add(&mut self, children: Vec<OwnedValue>, above: &[String], is_reachable: bool) {
        for (id, properties, children) in children.into_iter().filter_map(|child| Layout::try_from(child).ok()) {
            let text = |name: &str| properties.get(name).and_then(|it| it.downcast_ref::<&str>().ok()).unwrap_or("");
            let is_off = |name: &str| properties.get(name).is_some_and(|it| **it == Value::Bool(false));
            if is_off("visible") || text("type") == "separator" || text("label").is_empty() {
                continue;
            }
            if self.items.len() == MAX_ITEMS || above.len() == MAX_DEPTH {
                self.is_truncated = true;
                return;
            }
            let path = [above, &[without_mnemonic(&shorten(text("label"), MAX_NAME_CHARACTERS))]].concat();
            let is_enabled = is_reachable && !is_off("enabled");
            let is_on = properties.get("toggle-state").is_some_and(|it| **it == Value::I32(1));
            let is_checked = is_on && !text("toggle-type").is_empty();
            let is_submenu = !children.is_empty() || text("children-display") == "submenu";
            self.items.push(Item { id, path: path.clone(), is_enabled, is_checked, is_submenu });
            self.add(children, &path, is_enabled);
        }
    }

    /// The paths of the wanted items, without submenus.
    pub fn paths(&self, is_wanted: impl Fn(&Item) -> bool) -> Vec<String> {
        self.items.iter().filter(|it| !it.is_submenu && is_wanted(it)).map(|it| it.path.join(" > ")).collect()
    }

    /// The one enabled item with this path. If several differ only in case or an ellipsis, the exact spelling decides.
    pub fn find(&self, path: &[String], icon: &Icon) -> Result<&Item> {
        let key = |path: &[String]| path.iter().flat_map(|name| name.split('>')).map(normalised).collect::<Vec<_>>();
        let (wanted, written) = (key(path), path.join(" > "));
        let mut found: Vec<_> = self.items.iter().filter(|item| key(&item.path) == wanted).collect();
        if found.iter().any(|item| item.path == path) {
            found.retain(|item| item.path == path);
        }
        let menu = format!("The menu of {icon}");
        let error = match found[..] {
            [item] if !item.is_enabled => {
                Code::NotFound.because(format!("{menu} has {written:?} disabled.")).with("disabled", true)
            }
            [item] if item.is_submenu => {
                Code::NotFound.because(format!("{menu} has {written:?} as a submenu. Name one of its items."))
            }
            [item] => return Ok(item),
            [] => Code::NotFound.because(format!("{menu} has no {written:?}.")),
            _ => Code::Ambiguous.because(format!("{menu} has {} items {written:?}.", found.len())),
        };
        let items = self.paths(|_| true);
        Err(error.and(format_args!("Its items are {items:?}.")).with("menu", items))
    }

    pub async fn choose(&self, item: &Item, view: View<'_>) -> Result<String> {
        let event = (item.id, "clicked", Value::I32(0), 0_u32);
        self.object.deliver("Event", &event, "Version", view).await.map(|()| item.path.join(" > "))
    }
}

/// An underscore marks the next letter as the item's key, and two stand for one.
fn without_mnemonic(label: &str) -> String {
    label.split("__").map(|part| part.replace('_', "")).collect::<Vec<_>>().join("_")
}
