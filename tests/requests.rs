//! Every request is answered with its id, however malformed or costly, on stdio and on control sockets.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::rc::Rc;

use serde_json::{Value, json};

use crate::harness::{Output, Server, TIMEOUT, Workspace};

const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;
const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;

const INITIALIZE: &str = r#"{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"tests","version":"1"}}}"#;

/// A connection on which lines are written and read as bytes.
struct Raw<R, W>(BufReader<R>, W);

impl<R: Read, W: Write> Raw<R, W> {
    fn send(&mut self, line: impl AsRef<[u8]>) {
        self.1.write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    fn read(&mut self) -> Value {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// Every answer to `line`: all that come before the answer to a ping that follows it.
    fn refusals(&mut self, line: impl AsRef<[u8]>) -> Vec<Value> {
        self.send(line);
        self.send(r#"{"jsonrpc":"2.0","id":"after","method":"ping"}"#);
        std::iter::repeat_with(|| self.read()).take_while(|answer| answer["id"] != "after").collect()
    }

    #[track_caller]
    fn assert_refused(&mut self, line: impl AsRef<[u8]>, id: Value, code: i64) -> Value {
        self.send(&line);
        let mut answer = self.read();
        let start: String = String::from_utf8_lossy(line.as_ref()).chars().take(200).collect();
        assert_eq!((answer.get("id"), &answer["error"]["code"]), (Some(&id), &json!(code)), "{start}: {answer}");
        answer["error"].take()
    }
}

fn connect(server: &Server) -> Raw<UnixStream, UnixStream> {
    let mut sockets = server.workspace.path("control").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let stream = UnixStream::connect(sockets.find(|path| path.file_stem().unwrap() == "d1").unwrap()).unwrap();
    stream.set_read_timeout(Some(TIMEOUT)).unwrap();
    Raw(BufReader::new(stream.try_clone().unwrap()), stream)
}

fn answers_every_request(raw: &mut Raw<impl Read, impl Write>) {
    let request = |members: &str| format!(r#"{{"jsonrpc":"2.0",{members}}}"#);
    raw.assert_refused(request(r#""id":1,"method":"tools/list""#), json!(1), INVALID_PARAMS);
    raw.assert_refused(request(r#""id":1,"method":"initialize","params":{}"#), json!(1), INVALID_PARAMS);
    assert_eq!(raw.refusals(request(r#""id":1,"result":{}"#)), [] as [Value; 0]);
    raw.send(format!("\u{feff}{INITIALIZE}\r\n\r"));
    assert_eq!(raw.read()["result"]["serverInfo"]["name"], "diorama");

    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let (long, many) = (format!("\"{}\"", "a".repeat(25 << 20)), format!("[{}0]", "0,".repeat(250_000)));
    let unreadable: [&[u8]; 6] = [br#""cut \ud83d""#, b"1e999", b"\"\xff\\\"}\"", b"NaN", b"\"\t\"", deep.as_bytes()];
    let past_limit = [long.as_bytes(), many.as_bytes()].map(|value| (value, INVALID_REQUEST));
    for (value, code) in unreadable.map(|value| (value, PARSE_ERROR)).into_iter().chain(past_limit) {
        let call = |before: &str, after: &str| {
            let start =
                r#""jsonrpc":"2.0","method":"tools/call","params":{"name":"type","arguments":{"id":"d1","text":"#;
            [format!("{{{before}{start}").as_bytes(), value, format!("}}}}{after}}}").as_bytes()].concat()
        };
        let error = raw.assert_refused(call("", r#", "id" : "a \"b\" }" "#), json!("a \"b\" }"), code);
        assert_eq!(error["data"]["code"] == "limit", code == INVALID_REQUEST, "{error}");
        if value.len() < 1 << 20 {
            raw.assert_refused(call(r#""id":7,"#, ""), json!(7), code);
            assert_eq!(raw.refusals(call("", "")), [] as [Value; 0], "a notification gets no answer");
        }
    }
    for (members, id, code) in [
        (r#""id":2,"method":"tools/call""#, json!(2), INVALID_PARAMS),
        (r#""id":2,"method":"tools/call","params":{"name":1}"#, json!(2), INVALID_PARAMS),
        (r#""id":2,"method":"tools/call","params":{"name":"type","arguments":[]}"#, json!(2), INVALID_PARAMS),
        (r#""id":2,"method":"tools/call","params":"type""#, json!(2), INVALID_REQUEST),
        (r#""id":2,"method":"no/such""#, json!(2), METHOD_NOT_FOUND),
        (r#""id":2,"method":5"#, json!(2), INVALID_REQUEST),
        (r#""id":2"#, json!(2), INVALID_REQUEST),
        (r#""id":2.5,"method":"ping""#, json!(2.5), INVALID_REQUEST),
        (r#""id":18446744073709551615,"method":"ping""#, json!(u64::MAX), INVALID_REQUEST),
        (r#""id":null,"method":"ping""#, Value::Null, INVALID_REQUEST),
        (r#""id":[2],"method":"ping""#, Value::Null, INVALID_REQUEST),
        (r#""id":2,"method":"tools/call","params":{"name":"cut"#, json!(2), PARSE_ERROR),
        (r#""method":"tools/call","params":{"name":"cut"#, Value::Null, PARSE_ERROR),
    ] {
        raw.assert_refused(request(members), id, code);
    }
    raw.assert_refused(r#"{"id":3,"method":"ping"}"#, json!(3), INVALID_REQUEST);
    raw.assert_refused("hello", Value::Null, PARSE_ERROR);
    raw.assert_refused("[]", Value::Null, INVALID_REQUEST);

    let batch = [r#""id":4,"method":"ping""#, r#""method":"note""#, r#""id":"5","method":"ping""#].map(request);
    let answers = raw.refusals(format!("[{}]", batch.join(",")));
    assert_eq!(answers[0].as_array().unwrap().iter().map(|it| it["id"].clone()).collect::<Value>(), json!([4, "5"]));
    assert_eq!(raw.refusals(request(r#""id":6,"result":1e999"#)), [] as [Value; 0]);

    let wait = request(r#""id":8,"method":"tools/call","params":{"name":"wait","arguments":{"ms":3000000}}"#);
    raw.send(&wait);
    raw.assert_refused(&wait, json!(8), INVALID_REQUEST);
}

#[test]
fn malformed_requests_are_answered_on_stdio() {
    let workspace = Workspace::new();
    let mut child = workspace.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut raw = Raw(BufReader::new(child.stdout.take().unwrap()), child.stdin.take().unwrap());
    answers_every_request(&mut raw);

    let Raw(output, mut input) = raw;
    input.write_all(br#"{"jsonrpc":"2.0","id":9,"meth"#).unwrap();
    drop(input);
    let last = Raw(output, Vec::new()).read();
    assert_eq!((&last["id"], &last["error"]["code"]), (&json!(9), &json!(PARSE_ERROR)));
    child.wait().unwrap();
}

#[test]
fn malformed_requests_are_answered_on_a_control_socket() {
    let server = Server::start();
    server.call("display_open", json!({"shell": "wayland"}));
    answers_every_request(&mut connect(&server));
    server.call("screenshot", json!({}));
}

#[test]
fn an_environment_with_more_bytes_than_a_message_has_values_reaches_the_app() {
    let workspace = Workspace::new();
    let large = ["A", "B", "C"].map(|name| (name, name.repeat(100_000)));
    let open = ["open", "--shell", "wayland", "--", "sh", "-c", "echo ${#A} ${#B} ${#C}"];
    Output::of(workspace.command(&open).envs(large)).success();
    workspace.run(&["wait", "--output", "^100000 100000 100000$"]).success();
}

fn peak_megabytes(server: &Server) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    kilobytes.trim_end_matches("kB").trim().parse::<u64>().unwrap() / 1000
}

#[test]
fn costly_regexes_are_refused_in_little_memory_and_the_display_lives() {
    let workspace = Rc::new(Workspace::new());
    let capped = workspace.wrapped(&["prlimit", "--data=1000000000", "--core=0"], &workspace.command(&["mcp"]));
    let server = Server::spawn(workspace, capped, json!({}));
    let script = "echo abcdefghijklmnopqrst 42; exec sleep infinity";
    server.call("display_open", json!({"shell": "wayland", "app": "sh", "args": ["-c", script]}));

    let large = |index: usize| format!(r"\w{{150}}{index}");
    let steps = |count: usize, tool: &str, args: &dyn Fn(usize) -> Value| -> Value {
        (0..count).map(|index| json!({"tool": tool, "args": args(index)})).collect()
    };
    let rule_steps = steps(100, "focus", &|index| json!({"window": large(index)}));
    let costly = [
        ("windows", json!({"pattern": r"\w".repeat(300_000)})),
        ("click", json!({"text": "OK", "window": r"[\s\S]".repeat(1000)})),
        ("wait", json!({"output": r"(\w{100}){100}"})),
        ("find_text", json!({"text": r"\pL{1000}", "regex": true})),
        ("batch", json!({"steps": steps(200, "windows", &|index| json!({"pattern": large(index)}))})),
        ("batch", json!({"steps": steps(200, "wait", &|index| json!({"output": large(index)}))})),
        ("batch", json!({"steps": steps(200, "find_text", &|index| json!({"text": large(index), "regex": true}))})),
        ("display_set", json!({"rules": [{"window": "Update", "steps": rule_steps}]})),
        ("launch", json!({"app": "true", "args": format!("[{}0]", "0,".repeat(250_000))})),
    ];
    let in_flight = costly.iter().cycle().take(10 * costly.len()).map(|(tool, args)| server.begin(tool, args.clone()));
    for id in in_flight.collect::<Vec<_>>() {
        let answer = server.finish(id).json;
        assert_eq!(answer["error"]["code"], "limit", "{answer}");
    }

    let mut raw = connect(&server);
    raw.send(INITIALIZE);
    raw.read();
    let profile = json!({"block_apps": (0..200).map(large).collect::<Value>()});
    let caller = json!({"cwd": {"Unix": b"/"}, "env": [], "profile": profile, "visible": false});
    let params = json!({"name": "windows", "_meta": {"diorama/caller": caller}});
    raw.send(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string());
    let answer: Value = serde_json::from_str(raw.read()["result"]["content"][0]["text"].as_str().unwrap()).unwrap();
    assert_eq!(answer["error"]["code"], "limit", "{answer}");

    // Each of these is within the limits. Compiled and kept, they would take 500 MB together.
    let waiting = (0..200).map(|index| server.begin("wait_for_window", json!({"pattern": large(index)})));
    let waiting: Vec<_> = waiting.collect();
    let named = steps(1000, "windows", &|index| json!({"pattern": format!(r"^Report \w+ {index} - Editor$")}));
    assert_eq!(server.call("batch", json!({"steps": named}))["results"].as_array().unwrap().len(), 1000);
    waiting.into_iter().for_each(|id| server.cancel(id));

    let printed = server.call("wait", json!({"output": r"\w{20} \d{1,3}"}));
    assert_eq!(printed["match"]["text"], "abcdefghijklmnopqrst 42");
    server.call("screenshot", json!({}));
    assert!(peak_megabytes(&server) < 300, "{} MB", peak_megabytes(&server));
}
