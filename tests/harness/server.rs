//! An MCP client for `diorama mcp`, written against the wire and not against the server's own library.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, channel};

use base64::prelude::{BASE64_STANDARD, Engine};
use diorama_geometry::Point;
use image::RgbImage;
use serde_json::{Value, json};

use super::{TIMEOUT, TIMEOUT_MS, Workspace};

pub struct Server {
    pub workspace: Rc<Workspace>,
    child: Child,
    input: RefCell<Option<ChildStdin>>,
    messages: Receiver<Value>,
    /// Messages that came while another was awaited.
    buffered: RefCell<Vec<Value>>,
    last_id: Cell<u64>,
}

#[derive(Debug)]
pub struct Answer {
    pub is_error: bool,
    pub json: Value,
    /// Each image's type and bytes.
    pub images: Vec<(String, Vec<u8>)>,
}

impl Answer {
    pub fn image(&self) -> RgbImage {
        image::load_from_memory(&self.images[0].1).unwrap().into_rgb8()
    }
}

impl Server {
    pub fn start() -> Self {
        Self::start_with(Workspace::new(), |_| {})
    }

    /// With a profile of this text, which it finds by its name.
    pub fn under(profile: &str) -> Self {
        let workspace = Workspace::new();
        workspace.write("home/.config/diorama/profiles/mine.toml", profile);
        Self::start_with(workspace, |command| _ = command.args(["--profile", "mine"]))
    }

    /// `adjust` can add flags and variables.
    pub fn start_with(workspace: impl Into<Rc<Workspace>>, adjust: impl FnOnce(&mut Command)) -> Self {
        let workspace = workspace.into();
        let mut command = workspace.command(&["mcp"]);
        adjust(&mut command);
        Self::spawn(workspace, command, json!({}))
    }

    /// Starts any command that leads to a server, as a client with these capabilities.
    pub fn spawn(workspace: Rc<Workspace>, mut command: Command, capabilities: Value) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            let mut lines = output.lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(serde_json::from_str(&line).expect("only JSON is on stdout")))
        });
        let input = RefCell::new(child.stdin.take());
        let server = Self { workspace, child, input, messages, buffered: RefCell::default(), last_id: Cell::new(0) };
        let client = json!({"name": "tests", "version": "1"});
        server.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": client}),
        );
        server.send(json!({"method": "notifications/initialized"}));
        server
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn close_input(&self) {
        self.input.take();
    }

    pub fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_line(&message.to_string());
    }

    pub fn send_line(&self, line: &str) {
        self.input.borrow_mut().as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    #[track_caller]
    pub fn receive(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        let mut buffered = self.buffered.borrow_mut();
        loop {
            if let Some(index) = buffered.iter().position(&wanted) {
                return buffered.remove(index);
            }
            buffered.push(self.messages.recv_timeout(TIMEOUT * 2).expect("the server answers"));
        }
    }

    /// Sends a request without waiting for its result, and returns its id.
    pub fn begin_request(&self, method: &str, params: Value) -> u64 {
        let id = self.last_id.get() + 1;
        self.last_id.set(id);
        self.send(json!({"id": id, "method": method, "params": params}));
        id
    }

    #[track_caller]
    fn result(&self, id: u64) -> Value {
        let mut response = self.receive(|message| message["id"] == id && message.get("method").is_none());
        assert!(response.get("error").is_none(), "{response}");
        response["result"].take()
    }

    #[track_caller]
    pub fn request(&self, method: &str, params: Value) -> Value {
        self.result(self.begin_request(method, params))
    }

    /// Starts a call without waiting for its result.
    pub fn begin(&self, tool: &str, arguments: Value) -> u64 {
        self.begin_request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    #[track_caller]
    pub fn finish(&self, id: u64) -> Answer {
        let result = self.result(id);
        let content = result["content"].as_array().unwrap();
        let image = |block: &Value| {
            (
                block["mimeType"].as_str().unwrap().to_owned(),
                BASE64_STANDARD.decode(block["data"].as_str().unwrap()).unwrap(),
            )
        };
        Answer {
            is_error: result["isError"] == true,
            json: serde_json::from_str(content[0]["text"].as_str().unwrap()).unwrap(),
            images: content[1..].iter().map(image).collect(),
        }
    }

    pub fn cancel(&self, id: u64) {
        self.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    }

    /// A call that must succeed, with its images. Unless it has a timeout, it gets one that suits a loaded machine.
    #[track_caller]
    pub fn answer(&self, tool: &str, mut arguments: Value) -> Answer {
        arguments.as_object_mut().unwrap().entry("timeout_ms").or_insert(TIMEOUT_MS.into());
        if tool == "display_open" && std::env::var_os("DIORAMA_TEST_ROOTFUL").is_some() {
            arguments.as_object_mut().unwrap().entry("rootful").or_insert(true.into());
        }
        let answer = self.finish(self.begin(tool, arguments));
        assert!(!answer.is_error, "{tool} failed: {}", answer.json);
        super::schema::check_reply(tool, &answer.json);
        answer
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        self.answer(tool, arguments).json
    }

    /// Calls a tool at a point relative to a window's corner.
    #[track_caller]
    pub fn call_at(&self, tool: &str, window: &Value, Point { x, y }: Point, mut more: Value) -> Value {
        let place = json!({"window": window["id"], "relative": true, "x": x, "y": y});
        more.as_object_mut().unwrap().extend(place.as_object().unwrap().clone());
        self.call(tool, more)
    }

    /// The error of a call that must fail with `code`.
    #[track_caller]
    pub fn fail(&self, tool: &str, arguments: Value, code: &str) -> Value {
        let mut answer = self.finish(self.begin(tool, arguments));
        assert!(answer.is_error && answer.json["error"]["code"] == code, "{tool} should be {code}: {}", answer.json);
        answer.json["error"].take()
    }

    /// Like [`Self::fail`], and the message must contain `words`.
    #[track_caller]
    pub fn fail_saying(&self, tool: &str, arguments: Value, code: &str, words: &str) -> Value {
        let error = self.fail(tool, arguments, code);
        assert!(error["message"].as_str().unwrap().contains(words), "{tool} should say {words:?}: {error}");
        error
    }

    /// Like [`Self::fail_saying`], for an `expect` that checks only once.
    #[track_caller]
    pub fn fail_expect(&self, mut arguments: Value, code: &str, words: &str) -> Value {
        arguments["timeout_ms"] = 0.into();
        self.fail_saying("expect", arguments, code, words)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.close_input();
        let _ = self.child.wait();
    }
}
