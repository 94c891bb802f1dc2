//! The entry points to a display, each with a terminal that copies its input to the file `typed`.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::process::{Child, Stdio};
use std::rc::Rc;

use serde_json::{Value, json};

use crate::harness::{Page, Server, TIMEOUT_MS, WebServer, Workspace, eventually, require};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EntryPoint {
    Mcp,
    Shared,
    CommandLine,
    Batch,
    Rule,
    Scenario,
    ControlSocket,
    /// A page of the browser view. It sends what a person can type, and shows the calls of an MCP client for the rest.
    Browser,
}

impl EntryPoint {
    pub const ALL: [Self; 8] = [
        Self::Mcp,
        Self::Shared,
        Self::CommandLine,
        Self::Batch,
        Self::Rule,
        Self::Scenario,
        Self::ControlSocket,
        Self::Browser,
    ];

    /// Whether only the caller has the profile, and the user opened the display with none. Else the opener has it.
    pub fn uses_the_users_display(self) -> bool {
        matches!(self, Self::Shared | Self::Batch | Self::Rule)
    }
}

pub struct Session {
    entry: EntryPoint,
    steps: Vec<(&'static str, Value)>,
    server: Option<Server>,
    scenario: RefCell<Option<Child>>,
    pub workspace: Rc<Workspace>,
}

impl Session {
    /// Returns once the terminal of display `d1` has its window.
    pub fn open(entry: EntryPoint, profile: &str, steps: &[(&'static str, Value)]) -> Self {
        require("foot", "foot");
        let workspace = Rc::new(Workspace::new());
        workspace.write("profile.toml", profile);
        // What is typed also becomes the app's output, which errors and reports quote.
        let terminal = "exec 3>&1; exec foot -T vault sh -c 'tee typed >&3' 2>/dev/null";
        let opening = json!({"app": "sh", "args": ["-c", terminal], "shell": "wayland", "width": 800, "height": 600});
        let mut session = Self { entry, steps: steps.to_vec(), server: None, scenario: None.into(), workspace };
        let workspace = &session.workspace;
        if entry == EntryPoint::Scenario {
            let waiting = [("wait_for_window", json!({})), ("expect", json!({"file": workspace.path("go")}))];
            let steps: Vec<_> = waiting.iter().chain(steps).map(|(tool, args)| json!({*tool: args})).collect();
            workspace
                .write("s.yaml", json!({"display": opening, "timeout_ms": TIMEOUT_MS, "steps": steps}).to_string());
            let flags = ["test", "s.yaml", "--profile", "profile.toml", "--report", ".", "--junit", "junit.xml"];
            session.scenario = Some(workspace.command(&flags).stdout(Stdio::piped()).spawn().unwrap()).into();
            eventually("the scenario's display", || {
                workspace.run(&["windows", "--id", "d1"]).code.filter(|it| *it == 0)
            });
        } else {
            let mut command = workspace.command(&["mcp", "--profile", "profile.toml"]);
            command.args(entry.uses_the_users_display().then_some("--shared"));
            let server = Server::spawn(workspace.clone(), command, json!({"elicitation": {}}));
            if entry.uses_the_users_display() {
                workspace.run(&["call", "display_open", &opening.to_string()]).success();
            } else {
                server.call("display_open", opening);
            }
            session.server = Some(server);
        }
        workspace.run(&["wait-for-window", "--id", "d1", "--timeout-ms", &TIMEOUT_MS.to_string()]).success();
        session
    }

    /// Makes the calls, and returns their replies and errors.
    pub fn attempt(&self) -> String {
        let listed = |steps: &[(&str, Value)]| -> Vec<_> {
            steps.iter().map(|(tool, args)| json!({"tool": tool, "args": args})).collect()
        };
        let each = |call: &dyn Fn(&str, &Value) -> String| -> String {
            self.steps.iter().map(|(tool, args)| call(tool, args)).collect()
        };
        match self.entry {
            EntryPoint::Mcp | EntryPoint::Shared => each(&|tool, args| self.call_declining(tool, args).to_string()),
            EntryPoint::CommandLine => each(&|tool, args| self.command_line(tool, args)),
            EntryPoint::ControlSocket => each(&|tool, args| self.call_on_socket(tool, args)),
            EntryPoint::Browser => self.attempt_in_page(),
            EntryPoint::Batch => self.call_declining("batch", &json!({"steps": listed(&self.steps)})).to_string(),
            EntryPoint::Rule => self.run_rule(listed(&[&self.steps[..], &[("window_set", json!({"x": 7}))]].concat())),
            EntryPoint::Scenario => {
                self.workspace.write("go", "");
                let console = self.scenario.take().unwrap().wait_with_output().unwrap().stdout;
                String::from_utf8(console).unwrap() + &self.workspace.read("junit.xml") + &self.text_of("s.html")
            }
        }
    }

    /// Returns all that the page receives. What a dry run is to a call, `--read-only` is to a page.
    fn attempt_in_page(&self) -> String {
        let is_dry_run = self.steps.iter().any(|(_, args)| args["dry_run"] == true);
        let web = WebServer::start(&self.workspace, if is_dry_run { &["--read-only"] } else { &[] });
        let mut page = web.page("d1");
        let can_operate = page.until("Welcome", |_| true)["access"] == "Operate";
        for (tool, args) in &self.steps {
            if *tool == "type" && (is_dry_run || args.as_object().unwrap().len() == 1) {
                page.input(json!({"Text": args["text"]}));
                page.input(json!("HandBack"));
                can_operate.then(|| page.await_input());
            } else {
                self.call_declining(tool, args);
            }
        }
        self.call_declining("display_set", &json!({}));
        page.until("Calls", |calls| calls.to_string().contains("display_set"));
        page.send(json!({"Inspect": "Tree"}));
        page.until("Tree", |_| true);
        page.received
    }

    /// The display's report. For a scenario, `attempt` returns it.
    pub fn report(&self) -> String {
        let Some(server) = &self.server else { return String::new() };
        server.call("trace_export", json!({"path": "report.html"}));
        self.text_of("report.html")
    }

    /// A page without its script and pictures, which could hold any word by chance.
    fn text_of(&self, page: &str) -> String {
        self.workspace.read(page).split(['<', '>']).filter(|part| part.len() < 1000).collect()
    }

    fn command_line(&self, tool: &str, arguments: &Value) -> String {
        let mut command = self.workspace.command(&["call", tool, &arguments.to_string()]);
        let out = crate::harness::Output::of(command.env("DIORAMA_DISPLAY", "d1"));
        out.stdout + &out.stderr
    }

    /// The JSON of a tool's result, from a client whose user declines every question.
    fn call_declining(&self, tool: &str, arguments: &Value) -> Value {
        let server = self.server.as_ref().unwrap();
        let call = server.begin(tool, arguments.clone());
        loop {
            let message = server.receive(|it| it["method"] == "elicitation/create" || it["id"] == call);
            match message["result"]["content"][0]["text"].as_str() {
                Some(text) => return serde_json::from_str(text).unwrap(),
                None => server.send(json!({"id": message["id"], "result": {"action": "decline"}})),
            }
        }
    }

    /// Waits until the rule is refused, has failed, has moved the window by its last step, or is held by a person.
    fn run_rule(&self, steps: Vec<Value>) -> String {
        let mut reply = self.call_declining("display_set", &json!({"rules": [{"window": "vault", "steps": steps}]}));
        let mut said = String::new();
        eventually("the rule's end", || {
            said += &reply.to_string();
            let is_over = ["\"error\"", "\"would\"", "in_control"].iter().any(|word| said.contains(word));
            let has_moved = reply["windows"][0]["rect"]["x"] == 7;
            reply = self.call_declining("windows", &json!({}));
            (is_over || has_moved).then_some(())
        });
        said + &reply.to_string()
    }

    fn connect(&self) -> UnixStream {
        let sockets = self.workspace.path("control").read_dir().unwrap().flatten();
        let mut own = sockets.filter(|socket| socket.file_name().to_string_lossy().starts_with("d1."));
        UnixStream::connect(own.next().unwrap().path()).unwrap()
    }

    /// As a program that speaks MCP on the display's socket, and sends no caller metadata.
    fn call_on_socket(&self, tool: &str, arguments: &Value) -> String {
        let mut socket = self.connect();
        let client =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "", "version": ""}});
        for message in [
            json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
            json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
            json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}),
        ] {
            writeln!(socket, "{message}").unwrap();
        }
        BufReader::new(socket).lines().nth(1).unwrap().unwrap()
    }

    /// Types a line as a viewer does, which takes control.
    pub fn take_control(&self) -> Person {
        let mut person = if self.entry == EntryPoint::Browser {
            let web = WebServer::start(&self.workspace, &[]);
            Person::InPage(web.page("d1").into(), web)
        } else {
            let mut socket = self.connect();
            let hello = json!({"version": env!("CARGO_PKG_VERSION"), "display": "d1", "access": "Operate", "desktop": {"wayland": "/elsewhere"}});
            writeln!(socket, "V{hello}").unwrap();
            Person::InWindow(socket)
        };
        person.send(json!({"Text": "person\n"}));
        eventually("the person's line", || (self.workspace.read("typed") == "person\n").then_some(()));
        person
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some(mut scenario) = self.scenario.take() {
            let _ = scenario.kill().and_then(|()| scenario.wait());
        }
    }
}

pub enum Person {
    InWindow(UnixStream),
    InPage(Box<Page>, #[expect(dead_code, reason = "it serves the page until it is dropped")] WebServer),
}

impl Person {
    fn send(&mut self, input: Value) {
        match self {
            Self::InWindow(socket) => writeln!(socket, "{}", json!({"Input": input})).unwrap(),
            Self::InPage(page, _) => page.input(input),
        }
    }

    pub fn type_and_hand_back(&mut self) {
        self.send(json!({"Text": "person\n"}));
        self.send(json!("HandBack"));
    }
}
