//! Proves that a sender receives packets at its address, while the verifier stores nothing.

use std::net::SocketAddr;

use ring::hmac;
use subtle::ConstantTimeEq;

use crate::wire::{Field, struct_field};

/// A request proves at most one address of each IP version.
pub(crate) const MAX_PROOFS: usize = 2;

pub(crate) type Cookie = [u8; 16];

/// An address as the hub saw it, with the cookie that the hub sent there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AddressProof {
    pub address: SocketAddr,
    pub cookie: Cookie,
}

struct_field!(AddressProof { address, cookie });

/// Makes and checks cookies. Each is valid for one address and one number, such as a period of time.
pub(crate) struct CookieKey(hmac::Key);

impl CookieKey {
    pub fn new(secret: [u8; 32]) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, &secret))
    }

    pub fn make(&self, address: SocketAddr, number: u64) -> Cookie {
        let mut input = address.to_bytes();
        number.write(&mut input);
        let tag = hmac::sign(&self.0, &input);
        std::array::from_fn(|index| tag.as_ref()[index])
    }

    pub fn accepts(&self, address: SocketAddr, number: u64, cookie: &Cookie) -> bool {
        self.make(address, number).ct_eq(cookie).into()
    }
}
