//! The two kinds of socket: the list of this user's displays, and the relay to one of them.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, WebSocketUpgrade};
use axum::extract::{Path, RawQuery, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use diorama_supervisor::directory::Directory;
use diorama_supervisor::page::{FRAME_BYTE, PAGE_MAGIC_BYTE, PageHello, page_socket};
use diorama_supervisor::processes::FileWatch;
use diorama_supervisor::viewing::{Access, VERSION};
use futures::{SinkExt, StreamExt};
use serde_json::json;
use tokio::io::AsyncWriteExt;
use tokio::net::UnixStream;
use tokio::sync::watch;

use crate::socket::{self, Incoming, Outgoing};

/// For a user who has no inotify instance left.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Displays {
    directory: Arc<Directory>,
    ids: watch::Receiver<Vec<String>>,
    only: Option<String>,
    access: Access,
}

impl Displays {
    pub fn watch(directory: Directory, only: Option<String>, access: Access) -> Self {
        let (directory, (sender, ids)) = (Arc::new(directory), watch::channel(Vec::new()));
        let (watched, wanted, changes) = (directory.clone(), only.clone(), FileWatch::new());
        let update = move |directory: &Directory| {
            let mut ids = directory.open_ids();
            ids.retain(|id| wanted.as_ref().is_none_or(|only| only == id));
            sender.send_if_modified(|known| std::mem::replace(known, ids) != *known);
        };
        update(&directory);
        tokio::spawn(async move {
            loop {
                changes.iter().for_each(|changes| changes.watch_path(watched.folder()));
                update(&watched);
                match &changes {
                    Some(changes) => changes.changed().await,
                    None => tokio::time::sleep(POLL_INTERVAL).await,
                }
            }
        });
        Self { directory, ids, only, access }
    }
}

/// Sends the ids, and again whenever they change.
pub(crate) async fn list(State(displays): State<Arc<Displays>>, upgrade: WebSocketUpgrade) -> Response {
    socket::accept(upgrade, async move |mut incoming, outgoing| {
        let mut ids = displays.ids.clone();
        let send_ids = async {
            loop {
                let list = json!({"ids": *ids.borrow_and_update(), "only": displays.only}).to_string();
                if !outgoing.send(Message::text(list)).await || ids.changed().await.is_err() {
                    break;
                }
            }
        };
        let reason = tokio::select! {
            () = send_ids => None,
            () = outgoing.keep_pinging() => None,
            unexpected = incoming.next() => unexpected.err().flatten(),
        };
        outgoing.close(reason).await;
    })
}

pub(crate) async fn relay(
    State(displays): State<Arc<Displays>>,
    Path((_, id)): Path<(String, String)>,
    RawQuery(query): RawQuery,
    upgrade: WebSocketUpgrade,
) -> Response {
    let is_served = displays.only.as_ref().is_none_or(|only| *only == id);
    let control = if is_served { displays.directory.connect(&id).await } else { None };
    let Some(control) = control else { return (StatusCode::NOT_FOUND, "There is no such display.").into_response() };
    let is_thumbnail = query.as_deref() == Some("thumbnail");
    let hello = PageHello { version: VERSION.to_owned(), display: id, access: displays.access, is_thumbnail };
    socket::accept(upgrade, async move |incoming, outgoing| {
        let reason = pass_messages(control, hello, incoming, &outgoing).await;
        outgoing.close(reason).await;
    })
}

/// Closing the control socket, as this does when it returns, releases the person's keys and hands control back.
async fn pass_messages(
    mut control: UnixStream,
    hello: PageHello,
    mut incoming: Incoming,
    outgoing: &Outgoing,
) -> Option<CloseFrame> {
    control.write_u8(PAGE_MAGIC_BYTE).await.ok()?;
    let (mut to_display, mut from_display) = page_socket(control).split();
    to_display.send(json!(hello).to_string().into()).await.ok()?;
    let upwards = async {
        loop {
            match incoming.next().await {
                // If the display has hung up, its last message says why, and is still on its way.
                Ok(text) => to_display.send(Bytes::from(text)).await.unwrap_or_default(),
                Err(reason) => return reason,
            }
        }
    };
    let downwards = async {
        while let Some(Ok(bytes)) = from_display.next().await {
            let message = match bytes.first() {
                Some(&FRAME_BYTE) => Message::Binary(bytes.freeze()),
                _ => Message::text(String::from_utf8_lossy(&bytes).into_owned()),
            };
            if !outgoing.send(message).await {
                break;
            }
        }
    };
    tokio::select! {
        reason = upwards => reason,
        () = downwards => None,
        () = outgoing.keep_pinging() => None,
    }
}
