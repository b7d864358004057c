//! The cryptographic algorithms that both ends use.

use std::sync::{Arc, LazyLock};

use rustls::crypto::CryptoProvider;
use rustls::crypto::ring::{self, kx_group};

/// ring's algorithms, with X25519 as the only key exchange. Otherwise any client could choose
/// P-384, which costs the server's thread many times as much for each handshake.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, which a game can do without")]
pub(super) static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| {
    Arc::new(CryptoProvider { kx_groups: vec![kx_group::X25519], ..ring::default_provider() })
});
