//! The browser view's server, and a page's socket without a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Instant;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use super::{TIMEOUT, Workspace};

pub struct WebServer {
    pub child: Child,
    /// As in `127.0.0.1:8000`.
    pub host: String,
    pub token: String,
}

impl WebServer {
    pub fn start(workspace: &Workspace, flags: &[&str]) -> Self {
        let mut command = workspace.command(&[&["view", "--web"], flags].concat());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let [host, token] = [2, 3].map(|index| url.split('/').nth(index).unwrap().to_owned());
        Self { child, host, token }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream
    }

    /// The head of the response, in lower case.
    pub fn get(&self, path: &str, headers: &[&str]) -> String {
        let mut stream = self.connect();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\n").unwrap();
        let lines = BufReader::new(stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join("\n").to_lowercase()
    }

    pub fn page(&self, display: &str) -> Page {
        let url = format!("ws://{}/{}/displays/{display}", self.host, self.token);
        Page {
            socket: tungstenite::client(url, self.connect()).unwrap().0,
            received: String::new(),
            frames: Vec::new(),
        }
    }

    /// Ends it, and returns what it has printed to standard error.
    pub fn stop(mut self) -> String {
        self.child.kill().unwrap();
        let mut printed = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut printed).unwrap();
        printed
    }
}

impl Drop for WebServer {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub struct Page {
    pub socket: WebSocket<TcpStream>,
    /// Every text so far.
    pub received: String,
    pub frames: Vec<Vec<u8>>,
}

impl Page {
    pub fn send(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).unwrap();
    }

    pub fn input(&mut self, input: Value) {
        self.send(json!({"Input": input}));
    }

    /// `None` once the socket has closed. A frame is null.
    pub fn next(&mut self) -> Option<Value> {
        // The server's pings keep the read from timing out.
        let deadline = Instant::now() + TIMEOUT;
        loop {
            assert!(Instant::now() < deadline, "no message came after {}", self.received);
            match self.socket.read().ok()? {
                Message::Text(text) => {
                    self.received += &text;
                    return Some(serde_json::from_str(&text).unwrap());
                }
                Message::Binary(frame) => {
                    self.frames.push(frame.into());
                    return Some(Value::Null);
                }
                Message::Close(_) => return None,
                _ => {}
            }
        }
    }

    /// The content of the next message of this kind that `fits`.
    #[track_caller]
    pub fn until(&mut self, kind: &str, fits: impl Fn(&Value) -> bool) -> Value {
        while let Some(message) = self.next() {
            if let Some(content) = message.get(kind).filter(|content| fits(content)) {
                return content.clone();
            }
        }
        panic!("the socket closed before a fitting {kind}: {}", self.received);
    }

    /// Returns once all earlier input has been dealt with.
    pub fn await_input(&mut self) {
        self.input(json!("GetClipboard"));
        self.until("Notice", |notice| notice.as_str().unwrap().contains("clipboard"));
    }
}
