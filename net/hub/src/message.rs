//! The messages between a hub, hosts and guests. Each is one UDP packet.
//!
//! 1. Anyone first sends `Hello`, and gets a `Challenge` with a proof of their address. Every
//!    request carries that proof.
//! 2. A host repeats `Register` for as long as it runs.
//! 3. A guest sends `Join`. The hub opens the relay, and tells each end the other's addresses with
//!    `Joined` and `Introduce`.
//! 4. The guest sends `Probe` to the host's addresses, and the host sends `ProbeReply` to the
//!    guest's. Each of those packets opens its sender's NAT for the other.
//!
//! Requests are repeated until they are answered. An answer holds the request's random `nonce` or
//! `session`, so that only someone who saw the request can forge it.

use std::net::SocketAddr;

use gloam_netcode::transport::Identity;

use crate::address_proof::{AddressProof, Cookie};
use crate::claim::Claim;
use crate::hub_refusal::HubRefusal;
use crate::invite_token::InviteToken;
use crate::listed_server::ListedServer;
use crate::wire::{Field, MAX_MESSAGE_BYTES};

/// The first bytes of a message, whose last is the protocol's version. QUIC may begin a packet with
/// any byte, so messages on a game's socket are told apart by all eight.
const MAGIC: &[u8; 8] = b"\0hubmsg1";
/// A `Hello` is padded by this much, so that it is no shorter than its answer.
pub(crate) const HELLO_PADDING_BYTES: usize = 35;

macro_rules! messages {
    ($($(#[$doc:meta])* $code:literal => $name:ident { $($field:ident: $type:ty),* },)*) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub(crate) enum Message {
            $($(#[$doc])* $name { $($field: $type),* },)*
        }

        impl Message {
            pub fn encode(&self) -> Vec<u8> {
                let mut packet = MAGIC.to_vec();
                match self {
                    $(Self::$name { $($field),* } => {
                        packet.push($code);
                        $($field.write(&mut packet);)*
                    })*
                }
                packet
            }

            /// Bytes after the last field are ignored, so that a later release can add fields.
            pub fn decode(packet: &[u8]) -> Option<Self> {
                if packet.len() > MAX_MESSAGE_BYTES {
                    return None;
                }
                let input = &mut packet.strip_prefix(MAGIC)?;
                match u8::read(input)? {
                    $($code => Some(Self::$name { $($field: Field::read(input)?),* }),)*
                    _ => None,
                }
            }
        }
    };
}

messages! {
    /// Asks the hub for a proof of the sender's address.
    1 => Hello { nonce: u64, padding: [u8; HELLO_PADDING_BYTES] },
    /// Answers a `Hello`, or a request whose proof is out of date.
    2 => Challenge { nonce: u64, proof: AddressProof },
    3 => Refused { nonce: u64, refusal: HubRefusal },
    /// Registers a host, or keeps it registered. The host has measured its round trip to the hub.
    4 => Register { claim: Claim, signature: Vec<u8>, round_trip_ms: u16 },
    5 => Registered { nonce: u64 },
    /// Asks for a host with this key. Without a token, the host must be listed. A guest who is
    /// already playing names the `instance`, so as not to be given a sibling.
    6 => Join {
        session: u64,
        proofs: Vec<AddressProof>,
        key: Identity,
        token: Option<InviteToken>,
        instance: Option<u64>
    },
    /// Tells a guest that the relay is open, and where the host is.
    7 => Joined { session: u64, instance: u64, addresses: Vec<SocketAddr> },
    /// Tells a host where a guest is. The first address is the one that the relay serves.
    8 => Introduce { nonce: u64, session: u64, addresses: Vec<SocketAddr> },
    /// Answers a relayed packet whose session the receiver does not know from that sender.
    9 => Unknown { session: u64 },
    /// Asks a host for a direct path. The path opens once the guest echoes the host's cookie.
    10 => Probe { session: u64, key: Identity, token: Option<InviteToken>, cookie: Cookie },
    11 => ProbeReply { session: u64, instance: u64, cookie: Cookie, is_open: bool },
    /// Asks for the listed servers whose keys, read as numbers, are from `first` to `last`.
    12 => List { nonce: u64, proofs: Vec<AddressProof>, first: u64, last: u64 },
    /// As many of those servers as fit. The rest begin at `next`, and `total` counts the whole list.
    13 => Page { nonce: u64, first: u64, next: Option<u64>, total: u32, servers: Vec<ListedServer> },
}
