//! A WebSocket with limits, which ends when the browser no longer answers.

use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket, WebSocketUpgrade, close_code};
use axum::response::Response;
use diorama_supervisor::page::MAX_REQUEST_BYTES;
use futures::stream::{SplitSink, SplitStream};
use futures::{SinkExt, StreamExt};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

const PING_INTERVAL: Duration = Duration::from_secs(3);
/// A connection can be lost with no sign, as when a laptop sleeps. A person's control must then end.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(10);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

pub(crate) struct Outgoing(Mutex<SplitSink<WebSocket, Message>>);
pub(crate) struct Incoming(SplitStream<WebSocket>);

pub(crate) fn accept<F: Future<Output = ()> + Send + 'static>(
    upgrade: WebSocketUpgrade,
    serve: impl FnOnce(Incoming, Outgoing) -> F + Send + 'static,
) -> Response {
    upgrade.max_message_size(MAX_REQUEST_BYTES).max_frame_size(MAX_REQUEST_BYTES).on_upgrade(|socket| {
        let (outgoing, incoming) = socket.split();
        serve(Incoming(incoming), Outgoing(Mutex::new(outgoing)))
    })
}

impl Incoming {
    /// The next text. The error says how to close the socket.
    pub async fn next(&mut self) -> Result<Utf8Bytes, Option<CloseFrame>> {
        let refusal = |code, reason: &str| Err(Some(CloseFrame { code, reason: reason.into() }));
        loop {
            match timeout(SILENCE_TIMEOUT, self.0.next()).await {
                Ok(Some(Ok(Message::Text(text)))) => return Ok(text),
                Ok(Some(Ok(Message::Ping(_) | Message::Pong(_)))) => {}
                Ok(Some(Ok(Message::Binary(_)))) => return refusal(close_code::UNSUPPORTED, "Messages are text."),
                Ok(Some(Err(_))) => return refusal(close_code::POLICY, "A message is too large, or broken."),
                Ok(Some(Ok(Message::Close(_))) | None) | Err(_) => return Err(None),
            }
        }
    }
}

impl Outgoing {
    /// False once the browser has gone.
    pub async fn send(&self, message: Message) -> bool {
        self.0.lock().await.send(message).await.is_ok()
    }

    /// A browser answers by itself, also for a tab in the background.
    pub async fn keep_pinging(&self) {
        loop {
            sleep(PING_INTERVAL).await;
            if !self.send(Message::Ping(Default::default())).await {
                return;
            }
        }
    }

    pub async fn close(self, reason: Option<CloseFrame>) {
        let _ = timeout(CLOSE_TIMEOUT, self.send(Message::Close(reason))).await;
    }
}
