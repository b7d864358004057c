//! Port mapping by UPnP's Internet Gateway Device protocol.

#[cfg(test)]
mod tests;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, SocketAddrV4, UdpSocket};
use std::time::Duration;

use igd_next::PortMappingProtocol::UDP;
use igd_next::aio::Gateway;
use igd_next::aio::tokio::{Tokio, search_gateway};
use igd_next::{AddPortError, GetExternalIpError, PortMappingEntry, RequestError, SearchOptions};
use tokio::runtime::Runtime;

use super::{LEASE, Mapping, is_public, new_runtime};

const SEARCH_TIME: Duration = Duration::from_secs(4);
/// Marks the router's entries that this game made.
const DESCRIPTION: &str = "Gloamrun";
/// How many outside ports are tried, from the wanted one upward.
const MAX_PORTS_TRIED: u16 = 32;
/// How many of the router's entries are read, in the search for stale ones.
const MAX_ENTRIES_READ: u32 = 256;
/// UPnP's ConflictWithOtherMechanisms: the router's owner forwards that port by hand.
const FORWARDED_BY_HAND: u16 = 729;

struct UpnpMapping {
    runtime: Runtime,
    port: ForwardedPort,
}

struct ForwardedPort {
    gateway: Gateway<Tokio>,
    own: SocketAddr,
    outside: SocketAddr,
    /// The lease to ask for. It is 0 on a router that grants only permanent mappings.
    lease_s: u32,
}

pub(super) fn map(own: SocketAddrV4) -> Result<Box<dyn Mapping>, String> {
    let runtime = new_runtime()?;
    let mut options = SearchOptions::default();
    options.bind_addr = (*own.ip(), 0).into();
    options.timeout = Some(SEARCH_TIME);
    let gateway = runtime.block_on(search_gateway(options)).map_err(|error| error.to_string())?;
    let port = runtime.block_on(ForwardedPort::open(gateway, own.into()))?;
    Ok(Box::new(UpnpMapping { runtime, port }))
}

impl Mapping for UpnpMapping {
    fn outside(&self) -> SocketAddr {
        self.port.outside
    }

    fn lifetime(&self) -> Duration {
        LEASE
    }

    fn renew(&mut self) -> Result<(), String> {
        self.runtime.block_on(self.port.renew())
    }

    fn release(self: Box<Self>) {
        if is_public(self.port.outside.ip()) {
            _ = self.runtime.block_on(self.port.gateway.remove_port(UDP, self.port.outside.port()));
        }
    }
}

impl ForwardedPort {
    async fn open(gateway: Gateway<Tokio>, own: SocketAddr) -> Result<Self, String> {
        let mut port = Self { gateway, own, outside: own, lease_s: LEASE.as_secs() as u32 };
        port.remove_own_entries().await;
        port.renew().await?;
        Ok(port)
    }

    async fn renew(&mut self) -> Result<(), String> {
        self.outside.set_ip(self.outside_ip().await?);
        // A router with no public address may refuse the mapping, and that error would hide the
        // true cause.
        if !is_public(self.outside.ip()) {
            return Ok(());
        }
        let wanted = self.outside.port();
        if self.try_port(wanted).await? {
            return Ok(());
        }
        // Some routers treat the renewal of an entry as a conflict with that entry.
        self.remove_own_entries().await;
        let first = wanted.min(u16::MAX - MAX_PORTS_TRIED);
        for port in first..first + MAX_PORTS_TRIED {
            if self.try_port(port).await? {
                self.outside.set_port(port);
                return Ok(());
            }
        }
        Err(format!("{MAX_PORTS_TRIED} ports from {first} upward are all taken"))
    }

    /// Asks for one outside port, and returns whether it was free.
    async fn try_port(&mut self, port: u16) -> Result<bool, String> {
        loop {
            match self.gateway.add_port(UDP, port, self.own, self.lease_s, DESCRIPTION).await {
                Ok(()) => return Ok(true),
                Err(AddPortError::OnlyPermanentLeasesSupported) if self.lease_s > 0 => {
                    self.lease_s = 0;
                }
                Err(
                    AddPortError::PortInUse
                    | AddPortError::RequestError(RequestError::ErrorCode(FORWARDED_BY_HAND, _)),
                ) => return Ok(false),
                Err(error) => return Err(error.to_string()),
            }
        }
    }

    /// Removes this server's entries, and those that crashed games on this computer left behind. A
    /// permanent entry would otherwise stay for ever.
    async fn remove_own_entries(&self) {
        let mut ports = Vec::new();
        // A removal renumbers the entries, so all are read first. The list ends with an error.
        for index in 0..MAX_ENTRIES_READ {
            let Ok(entry) = self.gateway.get_generic_port_mapping_entry(index).await else { break };
            if self.is_own(&entry) {
                ports.push(entry.external_port);
            }
        }
        for port in ports {
            _ = self.gateway.remove_port(UDP, port).await;
        }
    }

    /// Whether an entry belongs to this server or to a crashed one. If another program holds the
    /// entry's port, it belongs to a second running server.
    fn is_own(&self, entry: &PortMappingEntry) -> bool {
        // Windows lets one address be bound beside a socket that listens on all, so both are tried.
        let ips = [self.own.ip(), Ipv4Addr::UNSPECIFIED.into()];
        let is_held = |port| ips.iter().any(|&ip| UdpSocket::bind((ip, port)).is_err());
        entry.protocol == UDP
            && entry.port_mapping_description == DESCRIPTION
            && entry.internal_client.parse() == Ok(self.own.ip())
            && (entry.internal_port == self.own.port() || !is_held(entry.internal_port))
    }

    async fn outside_ip(&self) -> Result<IpAddr, String> {
        match self.gateway.get_external_ip().await {
            // miniupnpd leaves the address empty when it is not a public one.
            Err(GetExternalIpError::RequestError(RequestError::InvalidResponse(answer)))
                if answer.contains("GetExternalIPAddressResponse") =>
            {
                Ok(Ipv4Addr::UNSPECIFIED.into())
            }
            asked => asked.map_err(|error| error.to_string()),
        }
    }
}
