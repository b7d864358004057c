//! How each end proves who it is: key pairs, trust on first use, and certificate authorities.
//!
//! Every client and every server has [`Credentials`], and is known by the fingerprint of their
//! public key. A server admits any key. A client holds the server to a [`ServerTrust`], which the
//! server satisfies with its own key or with a [`Certificate`] from an authority.

mod certificate;
mod credentials;
mod crypto_provider;
mod proof;
mod renewal;
mod server_trust;
pub(crate) mod tls;
mod x509;

pub use certificate::{Certificate, UnusablePem};
pub use credentials::Credentials;
pub use proof::{Proof, ProofStore};
pub use renewal::CertificateProblem;
pub use server_trust::ServerTrust;
