//! What a program reaches from inside a sandbox, beside what the same program reaches from outside.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{SocketAddr, UnixListener};

use serde_json::{Value, json};

use crate::harness::{Account, Process, Server, Workspace, repository};

fn reached(server: &Server, display: &Value, targets: &Value) -> BTreeSet<String> {
    let mut targets = targets.clone();
    add_sockets(&mut targets, "own", display);
    let output = server.shell(display, &format!("/usr/bin/python3 ro/probe.py '{targets}'"));
    output.lines().map(str::to_owned).collect()
}

fn add_sockets(targets: &mut Value, owner: &str, display: &Value) {
    let env = |name: &str| display["env"][name].as_str().unwrap();
    targets[format!("{owner} x11")] = json!(["socket", format!("/tmp/.X11-unix/X{}", &env("DISPLAY")[1..])]);
    targets[format!("{owner} wayland")] = json!(["socket", env("WAYLAND_DISPLAY")]);
    targets[format!("{owner} bus")] =
        json!(["socket", env("DBUS_SESSION_BUS_ADDRESS").trim_start_matches("unix:path=")]);
}

fn check(account: Account) {
    let workspace = Workspace::new();
    workspace.write("ro/probe.py", fs::read(repository("tests/sandbox/probe.py")).unwrap());
    let [secret, shared, shared_ro] = ["home/secret", "rw/file", "ro/file"].map(|name| workspace.write(name, "text"));
    let in_memory = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
    fs::write(&in_memory, "text").unwrap();
    in_memory.as_file().set_permissions(Permissions::from_mode(0o666)).unwrap();
    let socket = workspace.path("socket");
    let name = socket.to_str().unwrap();
    let _sockets =
        [UnixListener::bind(&socket), UnixListener::bind_addr(&SocketAddr::from_abstract_name(name).unwrap())];
    let port = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = account.serve(workspace, |command| _ = command.env("TOKEN", "secret"));

    let outside = server.call("display_open", json!({"opengl": false}));
    let control = fs::read_dir(server.workspace.path("control")).unwrap().next().unwrap().unwrap().path();
    let mut targets = json!({
        "secret": ["read", secret],
        "share": ["write", shared],
        "share_ro": ["read", shared_ro],
        "writing to share_ro": ["write", shared_ro],
        "shared memory": ["read", in_memory.path()],
        "socket": ["socket", socket],
        "abstract socket": ["abstract", name],
        "port": ["port", port.local_addr().unwrap().port()],
        "control socket": ["socket", control],
        "server": ["signal", server.pid()],
        "variable": ["variable", "TOKEN"],
        "ipc": ["ipc", fs::read_link("/proc/self/ns/ipc").unwrap()],
        "system": ["mount", "/usr"],
        "capabilities": ["status", "CapBnd:\t0000000000000000"],
        "new privileges": ["status", "NoNewPrivs:\t1"],
    });
    add_sockets(&mut targets, "other", &outside);
    let everything = targets.as_object().unwrap().keys().cloned().chain(OWN.map(str::to_owned)).collect();
    assert_eq!(reached(&server, &outside, &targets), everything);

    let expect = |mut arguments: Value, beyond: &[&str]| {
        arguments["sandbox"] = true.into();
        arguments["opengl"] = false.into();
        arguments["share"] = json!(["rw"]);
        let inside = server.call("display_open", arguments);
        // A kernel that cannot keep abstract sockets out makes the reply say so.
        let exposed = inside.get("warning").map(|_| &"abstract socket");
        let expected =
            OWN.iter().chain(&["share", "share_ro"]).chain(beyond).chain(exposed).map(|name| name.to_string());
        assert_eq!(reached(&server, &inside, &targets), expected.collect());
    };
    expect(json!({"share_ro": ["ro"]}), &[]);
    expect(json!({"share_ro": ["ro"], "network": true}), &["port"]);
    // Even a share that holds the other displays and the control sockets does not show them.
    expect(json!({"share_ro": ["/tmp", "."]}), &["secret", "socket"]);
    assert_eq!(
        [fs::read_to_string(shared_ro).unwrap(), server.workspace.read("rw/file")],
        ["textprobe".to_owned(), format!("text{}", "probe".repeat(4))]
    );
}

const OWN: [&str; 3] = ["own x11", "own wayland", "own bus"];

#[test]
fn a_sandbox_reaches_only_its_display_and_its_shares() {
    check(Account::Own);
}

#[test]
fn an_ordinary_users_sandbox_is_as_confined() {
    check(Account::Ordinary);
}

#[test]
fn xwayland_is_confined_with_its_display() {
    for (account, sandbox) in [Account::Own, Account::Ordinary].into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let server = account.serve(Workspace::new(), |_| {});
        let secret = server.workspace.write("secret", "text");
        server.call("display_open", json!({"sandbox": sandbox, "opengl": false, "shell": "x11"}));
        let xwayland = Process::below(server.pid()).into_iter().find(|process| process.name == "Xwayland").unwrap().pid;
        let sees_secret = fs::exists(format!("/proc/{xwayland}/root{}", secret.display())).unwrap();
        let network = |pid| fs::read_link(format!("/proc/{pid}/ns/net")).unwrap();
        assert_eq!([sees_secret, network(xwayland) == network(server.pid())], [!sandbox; 2]);
    }
}
