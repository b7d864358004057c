//! Who calls whom.

use std::sync::Arc;

use super::addresses::Addresses;
use super::dns_resolver::DnsResolver;
use crate::server_address::ServerAddress;
use crate::trust::{Credentials, ServerTrust};

#[derive(Clone)]
pub struct Dial {
    pub credentials: Credentials,
    pub trust: Arc<ServerTrust>,
    pub addresses: Arc<dyn Addresses>,
    /// Fixes QUIC's own dice, for tests.
    pub seed: Option<[u8; 32]>,
}

impl Dial {
    /// The same caller, to a server that another has named. Nothing of it is remembered.
    pub(super) fn elsewhere(&self, address: &str) -> Option<Self> {
        let address: ServerAddress = address.parse().ok()?;
        let trust = Arc::new(ServerTrust::in_memory(&address));
        let addresses: Arc<dyn Addresses> = match address.name().parse() {
            _ if address.fingerprint.is_none() => return None,
            Ok(socket) => Arc::new(vec![socket]),
            Err(_) => Arc::new(DnsResolver::begin(address)),
        };
        Some(Self { trust, addresses, ..self.clone() })
    }
}
