//! A part that dies or stops during a call, or a resource that runs out: a clear error, and other displays go on.

mod no_sockets;
mod parts;
mod rules;
mod shortage;

use serde_json::{Value, json};

use crate::harness::{Server, eventually};

/// A display whose terminal writes what is typed into it to the workspace's file of the display's name.
struct Terminal<'a> {
    server: &'a Server,
    id: &'a str,
    display: Value,
}

impl<'a> Terminal<'a> {
    fn open(server: &'a Server, id: &'a str, shell: &str) -> Self {
        let (app, option) = if shell == "x11" { ("xterm", "-e") } else { ("foot", "--") };
        let args = [option, "sh", "-c", r#"stty -icanon; exec cat > "$0""#, id];
        let arguments = json!({"id": id, "app": app, "args": args, "shell": shell, "opengl": false});
        let display = server.call("display_open", arguments);
        server.call("wait_for_window", json!({"id": id}));
        eventually("the terminal's program", || server.workspace.path(id).exists().then_some(()));
        Self { server, id, display }
    }

    #[track_caller]
    fn await_text(&self, text: &str) {
        eventually(&format!("{text:?} in {}", self.id), || {
            self.server.workspace.read(self.id).contains(text).then_some(())
        });
    }

    /// Types what needs a new keymap, and takes a screenshot.
    #[track_caller]
    fn assert_working(&self) {
        let before = self.server.workspace.read(self.id);
        let text = format!("still wörking {}", char::from_u32(0x4e00 + before.len() as u32).unwrap());
        let typed = self.server.answer("type", json!({"id": self.id, "text": text, "screenshot": true}));
        assert_eq!(typed.image().width(), 1280);
        self.await_text(&format!("{before}{text}"));
    }
}

/// The error of a call that was begun earlier, which must have this code and name this cause.
#[track_caller]
fn failure(server: &Server, call: u64, code: &str, cause: &str) -> Value {
    let error = server.finish(call).json["error"].take();
    assert!(error["code"] == code && error["message"].as_str().unwrap().contains(cause), "{error}");
    error
}
