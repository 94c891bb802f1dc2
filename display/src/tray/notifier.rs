//! Icons that are objects on the bus: `org.kde.StatusNotifierItem`.

use diorama_error::{Code, Result};
use futures::future::join_all;
use zbus::Connection;
use zbus::zvariant::Value;

use super::dbusmenu::Menu;
use super::object::Object;
use super::{Icon, Kind};
use crate::desktop::NotifierItem;
use crate::view::View;

const INTERFACE: &str = "org.kde.StatusNotifierItem";
/// What Qt gives as the path of a menu that it does not have.
const NO_MENU: &str = "/NO_DBUSMENU";
/// Where the icon is said to be, for an app that opens something beside it.
const POSITION: (i32, i32) = (12, 12);

#[derive(Clone)]
pub(super) struct Notifier(Object);

/// Leaves out those that their apps hide or have withdrawn.
pub(super) async fn icons(view: View<'_>) -> Result<Vec<Icon>> {
    let Some(desktop) = &view.screen.state().desktop else { return Ok(Vec::new()) };
    let items = desktop.items().await;
    if items.is_empty() {
        return Ok(Vec::new());
    }
    let bus = desktop.client().await?;
    Ok(join_all(items.into_iter().map(|item| describe(view, bus.clone(), item))).await.into_iter().flatten().collect())
}

async fn describe(
    view: View<'_>,
    bus: Connection,
    NotifierItem { service, path, origin }: NotifierItem,
) -> Option<Icon> {
    let object = Object { bus, service, path, interface: INTERFACE };
    let [tooltip, title, id, status] = ["ToolTip", "Title", "Id", "Status"].map(|name| object.get(name));
    let (tooltip, title, id, status) = tokio::join!(tooltip, title, id, status);
    let text = |value: &Value| value.downcast_ref::<&str>().ok().map(str::to_owned);
    let is_hidden = status.is_ok_and(|status| status.and_then(|it| text(&it)).is_some_and(|it| it == "Passive"));
    if is_hidden || matches!((&title, &id), (Ok(None), Ok(None))) {
        return None;
    }
    // A tooltip is an icon's name, its pixels, a title and a description.
    let tooltip = match tooltip.ok().flatten().as_deref() {
        Some(Value::Structure(parts)) => parts.fields().iter().skip(2).filter_map(text).collect(),
        _ => Vec::new(),
    };
    let names = tooltip.into_iter().chain([title, id].into_iter().filter_map(|name| text(&*name.ok()??)));
    Some(Icon::new(view, Kind::Notifier(Notifier(object).into()), names.collect(), &origin))
}

impl Notifier {
    pub async fn menu(&self) -> Result<Option<Menu>> {
        let path = match self.0.get("Menu").await?.as_deref() {
            Some(Value::ObjectPath(path)) if ![NO_MENU, "/"].contains(&path.as_str()) => path.to_string(),
            _ => return Ok(None),
        };
        Menu::read(Object { path, interface: "com.canonical.dbusmenu", ..self.0.clone() }).await.map(Some)
    }

    /// libappindicator has no `Activate`, and a desktop opens the menu instead.
    pub async fn activate(&self, icon: &Icon, view: View<'_>) -> Result<()> {
        let is_menu = matches!(self.0.get("ItemIsMenu").await?.as_deref(), Some(Value::Bool(true)));
        if !is_menu {
            match self.0.deliver("Activate", &POSITION, "Id", view).await {
                Err(error) if error.code == Code::InvalidArgument => {}
                outcome => return outcome,
            }
        }
        let items = self.menu().await?.map(|menu| menu.paths(|_| true)).unwrap_or_default();
        let message = format!("A click on {icon} only opens its menu. Give `menu`: one of {items:?}.");
        Err(Code::InvalidArgument.because(message).with("menu", items))
    }

    /// Has the app show a menu of its own.
    pub async fn ask_for_popup(&self, view: View<'_>) -> Result<()> {
        self.0.deliver("ContextMenu", &POSITION, "Id", view).await
    }
}
