//! Icons that are objects on the bus: `org.kde.StatusNotifierItem`.

use std::time::Duration;

use diorama_error::{Code, Error, Result};
use futures::future::join_all;
use serde::Serialize;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use zbus::zvariant::{DynamicType, OwnedValue, Value};
use zbus::{Connection, Message};

use super::dbusmenu::Menu;
use super::{Icon, Kind};
use crate::desktop::Item;
use crate::view::View;

const INTERFACE: &str = "org.kde.StatusNotifierItem";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
/// How long an app may take to answer a question.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
/// How long an error may come after the answer to a later call.
const REFUSAL_TIME: Duration = Duration::from_millis(100);
/// A decoded answer takes many times its size.
const MAX_ANSWER_BYTES: usize = 1 << 20;
/// What Qt gives as the path of a menu that it does not have.
const NO_MENU: &str = "/NO_DBUSMENU";
/// Where the icon is said to be, for an app that opens something beside it.
const PLACE: (i32, i32) = (12, 12);

/// One of an app's objects.
#[derive(Clone)]
pub(super) struct Object {
    bus: Connection,
    service: String,
    path: String,
    interface: &'static str,
}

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

async fn describe(view: View<'_>, bus: Connection, Item { service, path, origin }: Item) -> Option<Icon> {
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
            match self.0.deliver("Activate", &PLACE, "Id", view).await {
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
        self.0.deliver("ContextMenu", &PLACE, "Id", view).await
    }
}

impl Object {
    async fn send(
        &self,
        interface: &str,
        method: &str,
        body: &(impl Serialize + DynamicType),
    ) -> zbus::Result<Message> {
        self.bus.call_method(Some(self.service.as_str()), self.path.as_str(), Some(interface), method, body).await
    }

    /// `None` if the app refuses.
    async fn ask_on(&self, on: &str, method: &str, body: &(impl Serialize + DynamicType)) -> Result<Option<Message>> {
        let answer = timeout(ANSWER_TIMEOUT, self.send(on, method, body)).await.map_err(|_| unresponsive())?;
        Ok(answer.ok().filter(|answer| answer.body().len() <= MAX_ANSWER_BYTES))
    }

    pub async fn ask(&self, method: &str, body: &(impl Serialize + DynamicType)) -> Result<Option<Message>> {
        self.ask_on(self.interface, method, body).await
    }

    async fn get(&self, property: &str) -> Result<Option<OwnedValue>> {
        let answer = self.ask_on(PROPERTIES, "Get", &(self.interface, property)).await?;
        Ok(answer.and_then(|answer| answer.body().deserialize().ok()))
    }

    /// Calls a method that acts, and waits until the app has taken it.
    ///
    /// A handler that shows a modal dialog answers only when that closes. Its app then still answers a later question
    /// about `property`, which shows as much.
    pub async fn deliver(
        &self,
        method: &str,
        body: &(impl Serialize + DynamicType),
        property: &str,
        view: View<'_>,
    ) -> Result<()> {
        let later = async {
            self.send(PROPERTIES, "Get", &(self.interface, property)).await.ok();
            sleep(REFUSAL_TIME).await;
        };
        let taken = async {
            tokio::select! {
                biased;
                answer = self.send(self.interface, method, body) => answer.map(drop),
                () = later => Ok(()),
            }
        };
        let deadline = view.timeout.deadline().max(Instant::now() + ANSWER_TIMEOUT);
        let late = |_| unresponsive().and("The request was sent, and the app may still act on it.");
        match timeout_at(deadline, taken).await.map_err(late)? {
            Ok(()) => Ok(()),
            // The app has got the call and then left the bus, as Quit makes it do.
            Err(zbus::Error::MethodError(name, ..)) if name.ends_with(".NoReply") => Ok(()),
            Err(zbus::Error::MethodError(name, ..)) if name.ends_with(".ServiceUnknown") => {
                Err(Code::NotFound.because("Nothing was done, since the tray icon has gone."))
            }
            Err(error) => Err(Code::InvalidArgument.because(format!("The app of the tray icon refused: {error}."))),
        }
    }
}

fn unresponsive() -> Error {
    Code::Unresponsive.because("The app of the tray icon does not answer.")
}
