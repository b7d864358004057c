//! How the fields of a hub's messages are written as bytes.
//!
//! A hub serves every release of a game, so the encoding is fixed here and not left to a library.
//! Numbers are big-endian. Decoding allocates no more than a small multiple of the packet's size.

use std::net::{IpAddr, SocketAddr};

use gloam_netcode::transport::Identity;

/// The largest message, which fits the smallest MTU that QUIC allows.
pub(crate) const MAX_MESSAGE_BYTES: usize = 1200;

pub(crate) trait Field: Sized {
    fn write(&self, output: &mut Vec<u8>);

    /// Reads a value from the start of `input`, and advances `input` past it.
    fn read(input: &mut &[u8]) -> Option<Self>;

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        bytes
    }
}

/// Implements [`Field`] for a struct, as its fields in the given order.
macro_rules! struct_field {
    ($type:ty { $($field:tt),* }) => {
        impl $crate::wire::Field for $type {
            fn write(&self, output: &mut Vec<u8>) {
                $($crate::wire::Field::write(&self.$field, output);)*
            }

            fn read(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::wire::Field::read(input)?),* })
            }
        }
    };
}
pub(crate) use struct_field;

macro_rules! number_fields {
    ($($type:ty),*) => {$(
        impl Field for $type {
            fn write(&self, output: &mut Vec<u8>) {
                self.to_be_bytes().write(output);
            }

            fn read(input: &mut &[u8]) -> Option<Self> {
                Field::read(input).map(Self::from_be_bytes)
            }
        }
    )*};
}

number_fields!(u8, u16, u32, u64);
struct_field!(Identity { 0 });

impl<const BYTES: usize> Field for [u8; BYTES] {
    fn write(&self, output: &mut Vec<u8>) {
        output.extend_from_slice(self);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        input.split_off(..BYTES)?.try_into().ok()
    }
}

impl Field for bool {
    fn write(&self, output: &mut Vec<u8>) {
        output.push(u8::from(*self));
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        u8::read(input)?.try_into().ok()
    }
}

impl<T: Field> Field for Option<T> {
    fn write(&self, output: &mut Vec<u8>) {
        self.is_some().write(output);
        if let Some(value) = self {
            value.write(output);
        }
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        if bool::read(input)? { T::read(input).map(Some) } else { Some(None) }
    }
}

impl<T: Field> Field for Vec<T> {
    fn write(&self, output: &mut Vec<u8>) {
        (self.len() as u16).write(output);
        for item in self {
            item.write(output);
        }
    }

    /// Memory is taken only for items that are really there, whatever the count says.
    fn read(input: &mut &[u8]) -> Option<Self> {
        (0..u16::read(input)?).map(|_| T::read(input)).collect()
    }
}

impl Field for SocketAddr {
    fn write(&self, output: &mut Vec<u8>) {
        self.is_ipv6().write(output);
        match self.ip() {
            IpAddr::V4(ip) => ip.octets().write(output),
            IpAddr::V6(ip) => ip.octets().write(output),
        }
        self.port().write(output);
    }

    fn read(input: &mut &[u8]) -> Option<Self> {
        let is_ipv6 = bool::read(input)?;
        let ip: IpAddr =
            if is_ipv6 { <[u8; 16]>::read(input)?.into() } else { <[u8; 4]>::read(input)?.into() };
        Some(Self::new(ip.to_canonical(), u16::read(input)?))
    }
}
