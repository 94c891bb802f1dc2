//! `diorama view`: a window onto a display, on the user's desktop. With `--web`, a page for a browser.

mod application;
mod bar;
mod canvas;
mod clipboard;
mod keys;
mod layout;
mod mouse;
mod screen;
mod viewer;
mod window;

use diorama_supervisor::directory::Directory;
use diorama_supervisor::viewing::{Access, Desktop, Link, Update};
use diorama_supervisor::{Caller, Code, OrFail, Result};
use winit::event_loop::EventLoop;
use winit::platform::wayland::EventLoopBuilderExtWayland;
use winit::platform::x11::EventLoopBuilderExtX11;

use self::application::Application;
use self::window::Opener;

#[derive(clap::Args)]
#[command(mut_group("web_flags", |group| group.requires("web")))]
pub struct Args {
    /// The display. It can be left out while only one is open, and --web then shows all
    id: Option<String>,
    /// Only watch: clicks and keys do nothing
    #[arg(long)]
    read_only: bool,
    /// Standard input is the connection to the display, whose supervisor has started this viewer
    #[arg(long, hide = true, requires = "id")]
    attached: bool,
    /// Print the address of a page for a browser, and serve it until stopped
    #[arg(long)]
    web: bool,
    #[command(flatten)]
    web_flags: crate::web::Flags,
}

/// A message from another thread to the window's event loop.
enum Message {
    Update(Update),
    DisplayClosed,
    HostClipboard(Result<String>),
}

/// Returns when the window or the display is closed. It blocks its thread, which must be the main one.
pub async fn run(args: Args, caller: &Caller) -> Result<()> {
    let access = if args.read_only { Access::Watch } else { Access::Operate };
    if args.web {
        let stopped = diorama_mcp::ending_signal()?;
        return tokio::select! {
            outcome = args.web_flags.bind(args.id, access).await?.serve() => outcome,
            () = stopped => Ok(()),
        };
    }
    let mut builder = EventLoop::with_user_event();
    if Desktop::here()?.has_wayland() {
        builder.with_wayland()
    } else {
        builder.with_x11()
    };
    let event_loop = builder.build().map_err(window::unreachable_desktop)?;

    let proxy = event_loop.create_proxy();
    let listener =
        move |update: Option<Update>| drop(proxy.send_event(update.map_or(Message::DisplayClosed, Message::Update)));
    let (link, opener) = match args.id.or_else(|| caller.display.clone()) {
        Some(id) if args.attached => (Link::inherit(id, access, listener).await?, Opener::Agent),
        id => {
            let (id, control) = Directory::open()?.connect_to_one(id.as_deref()).await?;
            (Link::connect(control, id, access, listener).await?, Opener::Person)
        }
    };
    let mut application = Application::new(link, opener, event_loop.create_proxy());
    let ran = event_loop.run_app(&mut application);
    application.outcome().and(ran.or_fail(Code::Unavailable, "The viewer lost the desktop"))
}
