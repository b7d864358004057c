//! A model of the NAT or the firewall in front of one machine.

use std::collections::BTreeSet;
use std::net::SocketAddr;

/// How a machine is joined to the internet, in the terms of RFC 4787.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NatKind {
    /// Every packet reaches the machine.
    Open,
    /// Nothing is translated, but only addresses that the machine has sent to get through.
    Firewall,
    /// A socket has one outside port, to which anyone can send.
    FullCone,
    /// A socket has one outside port, which passes only the addresses that it has sent to.
    Cone,
    /// A socket has another outside port for each address that it sends to.
    Symmetric,
}

impl NatKind {
    /// Every kind.
    pub const ALL: [Self; 5] =
        [Self::Open, Self::Firewall, Self::FullCone, Self::Cone, Self::Symmetric];
}

struct Mapping {
    inside: SocketAddr,
    outside: SocketAddr,
    peers: BTreeSet<SocketAddr>,
}

/// Only ports are translated, so that a machine is known by one IP address throughout a test.
pub(super) struct Nat {
    kind: NatKind,
    mappings: Vec<Mapping>,
    /// Outside ports count down from the top, away from the ports of sockets.
    next_port: u16,
}

impl Nat {
    /// Machines that share an IP address get different ports if their `index` differs.
    pub fn new(kind: NatKind, index: usize) -> Self {
        Self { kind, mappings: Vec::new(), next_port: u16::MAX - (index % 64) as u16 * 512 }
    }

    /// Returns the source address with which a packet from `inside` to `destination` leaves.
    pub fn translate_outgoing(
        &mut self,
        inside: SocketAddr,
        destination: SocketAddr,
    ) -> SocketAddr {
        let is_symmetric = self.kind == NatKind::Symmetric;
        let fitting = self.mappings.iter_mut().find(|mapping| {
            mapping.inside == inside && (!is_symmetric || mapping.peers.contains(&destination))
        });
        if let Some(mapping) = fitting {
            mapping.peers.insert(destination);
            return mapping.outside;
        }
        let mut outside = inside;
        if !matches!(self.kind, NatKind::Open | NatKind::Firewall) {
            outside.set_port(self.next_port);
            self.next_port = self.next_port.wrapping_sub(1);
        }
        self.mappings.push(Mapping { inside, outside, peers: [destination].into() });
        outside
    }

    /// Whether a packet from `source` to `destination` reaches the socket at `inside`.
    pub fn passes(&self, source: SocketAddr, destination: SocketAddr, inside: SocketAddr) -> bool {
        if self.kind == NatKind::Open {
            return destination == inside;
        }
        self.mappings.iter().any(|mapping| {
            let is_allowed = self.kind == NatKind::FullCone || mapping.peers.contains(&source);
            mapping.outside == destination && mapping.inside == inside && is_allowed
        })
    }

    pub fn forget(&mut self) {
        self.mappings.clear();
    }
}
