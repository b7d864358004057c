//! What a client needs in order to connect to one server.

use std::sync::Arc;

use gloam_udp::Addresses;

use super::dns_resolver::DnsResolver;
use super::hub_dial::HubDial;
use crate::host_port::HostPort;
use crate::trust::{Credentials, ServerTrust};

/// Who a client is, where its server is, and what that server must prove.
#[derive(Clone)]
pub struct Dial {
    /// The key that the client proves.
    pub credentials: Credentials,
    /// The check of the server's identity.
    pub trust: Arc<ServerTrust>,
    /// The server's addresses.
    pub addresses: Arc<dyn Addresses>,
    /// The hub that can introduce the client to the server, and relay between them.
    pub hub: Option<HubDial>,
    /// Seeds quinn's random choices, so that a simulation repeats. Real play uses `None`.
    pub seed: Option<[u8; 32]>,
}

impl Dial {
    /// Returns a dial by the same client to the server at `host:port#fingerprint`, or `None` if
    /// `address` has another form. That server's proof is not stored.
    pub(super) fn redirected_to(&self, address: &str) -> Option<Self> {
        let (server, fingerprint) = address.split_once('#')?;
        let server = HostPort::parse(server)?;
        let trust = Arc::new(ServerTrust::new(server.clone(), Some(fingerprint.parse().ok()?)));
        Some(Self {
            trust,
            addresses: DnsResolver::in_background(&server),
            hub: None,
            ..self.clone()
        })
    }
}
