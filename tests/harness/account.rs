//! Running the binary as a user who is not root, or in a mount namespace of the test's own.

use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::unistd::{Uid, User};
use serde_json::json;

use super::{Server, Workspace};

#[derive(Clone, Copy)]
pub enum Account {
    /// Whoever runs the tests, which in CI is often root.
    Own,
    /// `nobody` if that is root, and otherwise the same.
    Ordinary,
}

impl Account {
    /// The binary as this user, who becomes the owner of the workspace's current files.
    pub fn command(self, workspace: &Workspace, args: &[&str]) -> Command {
        if !matches!(self, Self::Ordinary) || !Uid::effective().is_root() {
            return workspace.command(args);
        }
        let nobody = User::from_name("nobody").unwrap().unwrap();
        let mut command = workspace.command_of_copy(args);
        assert!(Command::new("chown").args(["-R", "nobody"]).arg(workspace.root()).status().unwrap().success());
        command.uid(nobody.uid.as_raw()).gid(nobody.gid.as_raw());
        command
    }

    pub fn serve(self, workspace: Workspace, adjust: impl FnOnce(&mut Command)) -> Server {
        let mut command = self.command(&workspace, &["mcp"]);
        adjust(&mut command);
        Server::spawn(workspace.into(), command, json!({}))
    }
}

impl Workspace {
    /// Like [`Self::command`], for a copy of the binary that is `diorama` in the workspace.
    pub fn command_of_copy(&self, args: &[&str]) -> Command {
        let original = self.command(args);
        self.place_program(original.get_program().as_ref(), "diorama");
        self.copy_settings(Command::new(self.path("diorama")), &original)
    }

    /// `inner` in a mount namespace that bubblewrap's `options` shape. The workspace and the binary stay where they are.
    pub fn contained(&self, options: &[&str], inner: &Command) -> Command {
        let [root, binary] = [self.root().as_os_str(), inner.get_program()].map(|path| path.to_str().unwrap());
        let kept = ["--bind", root, root, "--bind", binary, binary];
        self.wrapped(&[&["bwrap", "--die-with-parent", "--dev-bind", "/", "/"], options, &kept].concat(), inner)
    }

    /// `inner`, started by the command `wrapper`.
    pub fn wrapped(&self, wrapper: &[&str], inner: &Command) -> Command {
        let mut words = Command::new(wrapper[0]);
        words.args(&wrapper[1..]).arg(inner.get_program());
        self.copy_settings(words, inner)
    }

    fn copy_settings(&self, mut command: Command, original: &Command) -> Command {
        command.args(original.get_args()).current_dir(self.root()).env_clear();
        command.envs(original.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    }
}
