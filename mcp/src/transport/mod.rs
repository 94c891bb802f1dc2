//! The server's end of a connection: JSON-RPC, one message on each line.
//!
//! rmcp's own transport drops a line that it cannot read, and the client then waits for ever. This one answers every
//! request that it does not pass on.

mod envelope;
mod line;
mod serialize;

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::model::{ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde_json::json;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use envelope::Scanner;
use line::Line;

const READ_BUFFER_BYTES: usize = 64 << 10;
/// With this many lines unwritten, a refusal waits for the client to read, and so does further input.
const MAX_UNWRITTEN: usize = 1024;

/// A line to write, and the channel to notify once it is written.
type Outgoing = (String, oneshot::Sender<()>);

pub struct Lines {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    outgoing: mpsc::Sender<Outgoing>,
    unanswered: Arc<Mutex<Unanswered>>,
    _reader: AbortOnDropHandle<()>,
}

/// The ids of the requests that have no response yet.
#[derive(Default)]
struct Unanswered {
    from_client: HashSet<RequestId>,
    from_server: HashSet<RequestId>,
}

impl Lines {
    /// Cancels `ended` at the end of the input. rmcp itself lets calls run on for 5 s, and clients kill us before that.
    pub fn new(
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
        ended: CancellationToken,
    ) -> Self {
        let (to_server, incoming) = mpsc::channel(1);
        let (outgoing, unwritten) = mpsc::channel(MAX_UNWRITTEN);
        let unanswered = Arc::<Mutex<Unanswered>>::default();
        let reader = Reader { to_server, outgoing: outgoing.clone(), unanswered: unanswered.clone() };
        tokio::spawn(write_all(unwritten, output));
        let reader = tokio::spawn(async move {
            let mut input = BufReader::with_capacity(READ_BUFFER_BYTES, input);
            while let Some(line) = Line::read(&mut input).await {
                reader.handle(line).await;
            }
            ended.cancel();
            // Lines are written in order, so the refusals are out before the server learns that the input has ended.
            let _ = write(&reader.outgoing, String::new()).await;
        });
        Self { incoming, outgoing, unanswered, _reader: AbortOnDropHandle::new(reader) }
    }
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let mut unanswered = self.unanswered.lock();
        match &message {
            JsonRpcMessage::Request(request) => _ = unanswered.from_server.insert(request.id.clone()),
            _ => _ = answered_id(&message).map(|id| unanswered.from_client.remove(id)),
        }
        let outgoing = self.outgoing.clone();
        async move { write(&outgoing, serialize::to_line(message)?).await }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn answered_id<Q, R, N>(message: &JsonRpcMessage<Q, R, N>) -> Option<&RequestId> {
    match message {
        JsonRpcMessage::Response(response) => Some(&response.id),
        JsonRpcMessage::Error(error) => error.id.as_ref(),
        _ => None,
    }
}

async fn write(outgoing: &mpsc::Sender<Outgoing>, line: String) -> io::Result<()> {
    let (done, written) = oneshot::channel();
    let is_written = outgoing.send((line, done)).await.is_ok() && written.await.is_ok();
    if is_written { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
}

/// A task of its own, so that a sender that is cancelled leaves no half-written line.
async fn write_all(mut unwritten: mpsc::Receiver<Outgoing>, mut output: impl AsyncWrite + Unpin) -> io::Result<()> {
    while let Some((line, done)) = unwritten.recv().await {
        output.write_all(line.as_bytes()).await?;
        output.flush().await?;
        let _ = done.send(());
    }
    Ok(())
}

/// Passes the client's messages on, or answers them itself. A failed send means that the connection is ending.
struct Reader {
    to_server: mpsc::Sender<ClientJsonRpcMessage>,
    outgoing: mpsc::Sender<Outgoing>,
    unanswered: Arc<Mutex<Unanswered>>,
}

impl Reader {
    async fn handle(&self, line: Line) {
        let (parsed, scanner) = line.parse();
        match parsed.and_then(|message| self.unanswered.lock().admit(message)) {
            Ok(message) => _ = self.to_server.send(message).await,
            Err(error) => self.refuse(&scanner, error).await,
        }
    }

    /// Answers each request in a line with `error`. A response in it fails the request of ours that it was for.
    async fn refuse(&self, scanner: &Scanner, error: ErrorData) {
        let mut ids = Vec::new();
        let mut failed = Vec::new();
        for message in &scanner.messages {
            let id = message.id.as_deref();
            if message.has_method {
                let is_notification = message.has_string_method && !message.has_id && scanner.is_balanced();
                ids.extend((!is_notification).then_some(id));
                continue;
            }
            let ours = self.unanswered.lock().take_ours(id);
            ids.extend((ours.is_empty() && !message.has_outcome).then_some(id));
            failed.extend(ours);
        }
        if scanner.messages.is_empty() {
            ids.push(None);
        }
        for id in failed {
            let _ = self.to_server.send(JsonRpcMessage::error(error.clone(), Some(id))).await;
        }
        let error = json!(error);
        let answer = |id: Option<&str>| format!(r#"{{"jsonrpc":"2.0","id":{},"error":{error}}}"#, id.unwrap_or("null"));
        let answers: Vec<_> = ids.into_iter().map(answer).collect();
        let text = match scanner.is_batch && !scanner.messages.is_empty() {
            _ if answers.is_empty() => return,
            true => format!("[{}]\n", answers.join(",")),
            false => answers.join("\n") + "\n",
        };
        let _ = self.outgoing.send((text, oneshot::channel().0)).await;
    }
}

impl Unanswered {
    /// Refuses what rmcp would mishandle: it answers only one of two requests with the same id, and ends the connection
    /// at a response that comes before `initialize`.
    fn admit(&mut self, message: ClientJsonRpcMessage) -> Result<ClientJsonRpcMessage, ErrorData> {
        match &message {
            JsonRpcMessage::Request(request) => {
                if !self.from_client.insert(request.id.clone()) {
                    return Err(ErrorData::invalid_request("A request with this id is still running.", None));
                }
            }
            JsonRpcMessage::Notification(sent) => {
                if let ClientNotification::CancelledNotification(cancelled) = &sent.notification {
                    cancelled.params.request_id.as_ref().map(|id| self.from_client.remove(id));
                }
            }
            _ => {
                if answered_id(&message).is_none_or(|id| self.take(id).is_empty()) {
                    return Err(ErrorData::invalid_request("The response is for no request.", None));
                }
            }
        }
        Ok(message)
    }

    /// Our requests that a bad response with this id may have been for: without an id, all of them.
    fn take_ours(&mut self, id: Option<&str>) -> Vec<RequestId> {
        match id.and_then(|id| serde_json::from_str(id).ok()) {
            Some(id) => self.take(&id),
            None => self.from_server.drain().collect(),
        }
    }

    /// Some clients send a numeric id back as a string, which rmcp accepts.
    fn take(&mut self, id: &RequestId) -> Vec<RequestId> {
        self.from_server.extract_if(|ours| ours.to_string() == id.to_string()).collect()
    }
}
