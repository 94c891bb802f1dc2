//! The server of the browser view. It checks each request, serves the page, and relays its sockets to the displays.
//!
//! It never knows what a page and a display say to each other: that is `diorama_supervisor::page`.

mod assets;
mod displays;
mod guard;
mod socket;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::routing::get;
use axum::serve::ListenerExt;
use diorama_supervisor::directory::Directory;
use diorama_supervisor::viewing::Access;
use diorama_supervisor::{Code, OrFail, Result};
use tokio::net::TcpListener;

use self::displays::Displays;
use self::guard::Guard;

pub struct Options {
    /// Port 0 takes a free one.
    pub address: SocketAddr,
    /// The names, besides `localhost`, under which a browser may reach the server.
    pub hosts: Vec<String>,
    pub access: Access,
    /// The one display to show, in place of all.
    pub only: Option<String>,
}

pub struct Server {
    listener: TcpListener,
    router: Router,
    /// The page's address, with its token.
    pub url: String,
}

impl Server {
    pub async fn bind(Options { address, hosts, access, only }: Options) -> Result<Self> {
        let directory = Directory::open()?;
        if only.is_some() {
            directory.connect_to_one(only.as_deref()).await?;
        }
        let cannot = format!("Cannot listen on {address}");
        let listener = TcpListener::bind(address).await.or_fail(Code::Unavailable, &cannot)?;
        let mut address = listener.local_addr().or_fail(Code::Unavailable, &cannot)?;
        let guard = Guard::new(hosts, !address.ip().is_loopback())?;
        if address.ip().is_unspecified() {
            address.set_ip(IpAddr::V4(Ipv4Addr::LOCALHOST));
        }
        let fragment = only.as_ref().map(|id| format!("#{id}")).unwrap_or_default();
        let url = format!("http://{address}/{}/{fragment}", guard.token);
        let router = Router::new()
            .route("/{token}", get(assets::add_slash))
            .route("/{token}/", get(assets::page))
            .route("/{token}/{folder}/{name}", get(assets::file))
            .route("/{token}/displays", get(displays::list))
            .route("/{token}/displays/{id}", get(displays::relay))
            .with_state(Arc::new(Displays::watch(directory, only, access)))
            .layer(from_fn_with_state(Arc::new(guard), guard::check));
        Ok(Self { listener, router, url })
    }

    /// Serves until it is dropped.
    pub async fn serve(self) -> Result<()> {
        // A key and its echo are small messages, which must not wait for more.
        let listener = self.listener.tap_io(|connection| connection.set_nodelay(true).unwrap_or_default());
        axum::serve(listener, self.router).await.or_fail(Code::Internal, "The web server has failed")
    }
}
