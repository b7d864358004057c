//! `gloamrun proxy`, which relays UDP through a simulated link.

use std::net::{SocketAddr, ToSocketAddrs, UdpSocket};

use anyhow::Result;
use clap::Args;
use gloam_connect::{AddressError, ServerAddress, parse_socket};
use gloam_lab::{LinkChange, LinkSchedule, Proxy};
use gloam_link::LinkSpec;
use gloam_quic::DnsResolver;

use crate::flags::{LAG_HELP, THEN_HELP, usage_error};
use crate::output::{announce, print};
use crate::signals::stop_signal;

/// Relay any program's UDP traffic through a simulated link
///
/// It logs the packets, loss and delay of each second, and prints their totals at Ctrl-C.
#[derive(Args)]
#[command(after_help = "Example:
  gloamrun proxy --listen 127.0.0.1:7734 --to 127.0.0.1:7733 --lag mobile")]
pub struct ProxyArgs {
    /// Where clients send to. Port 0 picks a free one
    #[arg(long, value_name = "SOCKET", value_parser = parse_listen)]
    listen: SocketAddr,
    /// The server, as host[:port]
    #[arg(long, value_name = "ADDR")]
    to: ServerAddress,
    #[arg(long, value_name = "SPEC", help = LAG_HELP, value_parser = gloam_lab::parse_link, default_value = "none")]
    lag: LinkSpec,
    #[arg(long, value_name = "TIME=SPEC", help = THEN_HELP)]
    then: Vec<LinkChange>,
}

impl ProxyArgs {
    pub fn run(self) -> Result<()> {
        let changes = LinkSchedule::new(self.then).unwrap_or_else(|cause| usage_error(cause));
        let stop = stop_signal()?;
        let mut proxy =
            Proxy::bind(self.listen, DnsResolver::start(&self.to.host_port)?, self.lag)?
                .with_changes(changes);
        announce(format!("listening on {}", proxy.address()))?;
        print(proxy.run(&stop)?)
    }
}

/// Parses an address to listen on, as `serve` does. Also accepts a host name, and then takes the
/// first of its addresses that belongs to this machine.
fn parse_listen(typed: &str) -> Result<SocketAddr, AddressError> {
    parse_socket(typed).or_else(|error| {
        let mut found = typed.trim().to_socket_addrs().into_iter().flatten();
        found.find(|socket| UdpSocket::bind((socket.ip(), 0)).is_ok()).ok_or(error)
    })
}
