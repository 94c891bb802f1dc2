//! Both ends of the message by which the display's URL handler reports a URL.

use std::process::ExitCode;
use std::sync::Arc;

use diorama_process::URL_ROLE;
use zbus::connection::Builder;
use zbus::message::Header;

use super::Desktop;
use crate::events::Event;

pub(super) const NAME: &str = "org.diorama.Desktop";
pub(super) const PATH: &str = "/org/diorama/Desktop";

pub(super) struct Service(pub Arc<Desktop>);

#[zbus::interface(name = "org.diorama.Desktop", spawn = false, introspection_docs = false)]
impl Service {
    async fn open_url(&self, url: &str, #[zbus(header)] header: Header<'_>) {
        let origin = self.0.origin_of(&header).await;
        self.0.inbox.lock().add_url(url, origin);
        self.0.events.publish(Event::Desktop);
    }
}

/// Acts as the URL handler, if the program was started as that. It ends once the display has the URL.
pub fn run_url_role() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    arguments.next().filter(|role| role == URL_ROLE)?;
    let address = arguments.next()?;
    let report = async {
        let connection = Builder::address(address.as_str())?.build().await?;
        // The rest are options for a browser, such as --new-window.
        for url in arguments.filter(|argument| !argument.starts_with('-')) {
            connection.call_method(Some(NAME), PATH, Some(NAME), "OpenUrl", &url).await?;
        }
        zbus::Result::Ok(())
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    Some(match runtime.map_err(zbus::Error::from).and_then(|runtime| runtime.block_on(report)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("diorama: The display did not take the URL: {error}");
            ExitCode::FAILURE
        }
    })
}
