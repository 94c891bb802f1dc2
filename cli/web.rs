//! The flags of the browser view, which `view --web` and `record` share, and its start.

use std::net::{IpAddr, Ipv4Addr};

use diorama_supervisor::Result;
use diorama_supervisor::viewing::Access;
use diorama_web::{Options, Server};

use crate::print;

#[derive(clap::Args)]
#[group(id = "web_flags")]
pub struct Flags {
    /// The page's port [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on. Any but a loopback address exposes the page, without encryption [default: 127.0.0.1]
    #[arg(long, value_name = "IP")]
    listen: Option<IpAddr>,
    /// A host name, besides localhost, under which a browser reaches the page, as through a proxy
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
}

impl Flags {
    /// Listens, and prints the page's address.
    pub async fn bind(self, only: Option<String>, access: Access) -> Result<Server> {
        let ip = self.listen.unwrap_or(Ipv4Addr::LOCALHOST.into());
        let address = (ip, self.port.unwrap_or(0)).into();
        let server = Server::bind(Options { address, hosts: self.allow_host, access, only }).await?;
        if !ip.is_loopback() {
            print::err(&format!(
                "diorama: warning: other machines can reach the page on {ip}, without encryption. Whoever sees its address \
                 on the network can watch and operate your displays. A forwarded SSH port is safer."
            ));
        }
        print::try_out(format_args!("{}\n", server.url))?;
        Ok(server)
    }
}
