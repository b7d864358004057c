//! What a host tells a hub about itself, and signs with its key.

use gloam_netcode::transport::Identity;
use ring::digest;
use ring::signature::{
    ECDSA_P256_SHA256_ASN1, ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey,
    VerificationAlgorithm,
};

use crate::address_proof::AddressProof;
use crate::invite_token::InviteToken;
use crate::wire::{Field, struct_field};

/// The largest status with which a registration and a page still fit in one message.
pub const MAX_STATUS_BYTES: usize = 880;
/// Sets a claim apart from everything else that the key signs, such as a TLS handshake.
const SIGNING_CONTEXT: &[u8] = b"hub registration 1\0";
/// The DER of a SubjectPublicKeyInfo up to the key itself (RFC 8410 and RFC 5480).
const ED25519_PREFIX: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00";
const P256_PREFIX: &[u8] = b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\
    \x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00";

/// A host's private key, which is of type Ed25519 or ECDSA P-256.
pub trait HostKey: Send {
    /// Returns the public key as a SubjectPublicKeyInfo in DER, whose SHA-256 is the fingerprint.
    fn public_key(&self) -> Vec<u8>;

    /// Returns a signature in the form that TLS uses.
    fn sign(&self, message: &[u8]) -> Vec<u8>;
}

impl HostKey for Ed25519KeyPair {
    fn public_key(&self) -> Vec<u8> {
        [ED25519_PREFIX, KeyPair::public_key(self).as_ref()].concat()
    }

    fn sign(&self, message: &[u8]) -> Vec<u8> {
        Self::sign(self, message).as_ref().to_vec()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub nonce: u64,
    /// The proofs are signed too, so a claim is of no use from another address or much later.
    pub proofs: Vec<AddressProof>,
    pub public_key: Vec<u8>,
    /// Tells apart the siblings that share a key. It stays the same when a server restarts.
    pub instance: u64,
    /// A host that is stopping has neither a token nor a status, so that nobody finds it.
    pub token: Option<InviteToken>,
    /// A host that has a status is listed.
    pub status: Option<Vec<u8>>,
}

struct_field!(Claim { nonce, proofs, public_key, instance, token, status });

impl Claim {
    pub fn key(&self) -> Identity {
        let hash = digest::digest(&digest::SHA256, &self.public_key);
        Identity(std::array::from_fn(|index| hash.as_ref()[index]))
    }

    /// Whether a guest who gives `token` may reach the host.
    pub fn admits(&self, token: Option<InviteToken>) -> bool {
        if token.is_some() { token == self.token } else { self.status.is_some() }
    }

    pub fn sign(&self, key: &dyn HostKey) -> Vec<u8> {
        key.sign(&self.signed_bytes())
    }

    pub fn is_signed_by_its_key(&self, signature: &[u8]) -> bool {
        let algorithms: [(_, &'static dyn VerificationAlgorithm); 2] =
            [(ED25519_PREFIX, &ED25519), (P256_PREFIX, &ECDSA_P256_SHA256_ASN1)];
        algorithms.into_iter().any(|(prefix, algorithm)| {
            let Some(key) = self.public_key.strip_prefix(prefix) else { return false };
            UnparsedPublicKey::new(algorithm, key).verify(&self.signed_bytes(), signature).is_ok()
        })
    }

    fn signed_bytes(&self) -> Vec<u8> {
        [SIGNING_CONTEXT, &self.to_bytes()].concat()
    }
}
