//! Calls to an object that a tray icon's app has on the session bus, each with a timeout.

use std::time::Duration;

use diorama_error::{Code, Error, Result};
use serde::Serialize;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use zbus::zvariant::{DynamicType, OwnedValue};
use zbus::{Connection, Message};

use crate::view::View;

const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
/// How long an app may take to answer a question.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
/// How long an error may come after the answer to a later call.
const REFUSAL_TIME: Duration = Duration::from_millis(100);
/// A decoded answer takes many times its size.
const MAX_ANSWER_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub(super) struct Object {
    pub bus: Connection,
    pub service: String,
    pub path: String,
    pub interface: &'static str,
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

    pub async fn get(&self, property: &str) -> Result<Option<OwnedValue>> {
        let answer = self.ask_on(PROPERTIES, "Get", &(self.interface, property)).await?;
        Ok(answer.and_then(|answer| answer.body().deserialize().ok()))
    }

    /// Calls a method that acts, and waits until the app has taken it.
    ///
    /// A handler that shows a modal dialog answers only when that closes. Its app then still answers a later question
    /// about `property`, which proves that it has got the call.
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
