//! Parses the target of a ban, a mute or an allow-list: an identity, an IP address or a network.

use std::net::IpAddr;
use std::str::FromStr;

use gloam_quic::Fingerprint;
use gloam_server::Subject;
use ipnet::IpNet;

const ADVICE: &str =
    "give an identity of 64 hex digits, an IP address, or a network such as 192.0.2.0/24";

/// A [`Subject`] that can be parsed from what a host types. The error is advice for the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(pub Subject);

impl FromStr for Target {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        if let Some((address, prefix_length)) = typed.split_once('/')
            && let Some(address) = parse_address(address)
        {
            let network = parse_network(address, prefix_length).ok_or(ADVICE)?;
            return Ok(Self(Subject::Network(refuse_host_bits(network)?)));
        }
        if let Some(address) = parse_address(typed) {
            return Ok(Self(Subject::Address(address.to_canonical())));
        }
        let Fingerprint(identity) = typed.parse().or(Err(ADVICE))?;
        Ok(Self(Subject::Identity(identity)))
    }
}

fn parse_address(typed: &str) -> Option<IpAddr> {
    typed.trim().trim_matches(['[', ']']).parse().ok()
}

/// An IPv4-mapped network, such as `::ffff:192.0.2.0/120`, becomes the IPv4 network.
fn parse_network(address: IpAddr, prefix_length: &str) -> Option<IpNet> {
    let mapping_bits = if address == address.to_canonical() { 0 } else { 96 };
    let prefix_length: u8 = prefix_length.trim().parse().ok()?;
    IpNet::new(address.to_canonical(), prefix_length.checked_sub(mapping_bits)?).ok()
}

/// Refuses a network with bits set after its prefix. Otherwise a mistyped length, such as /2 for
/// /24, would cover far more addresses than the host meant.
fn refuse_host_bits(typed: IpNet) -> Result<IpNet, String> {
    let network = typed.trunc();
    if typed == network {
        return Ok(network);
    }
    Err(format!(
        "check the length, and write {} for that address alone, or {network} for all from {} to {}",
        typed.addr(),
        network.network(),
        network.broadcast()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_has_one_spelling() {
        let spelt = |typed: &str| typed.parse().ok().map(|Target(subject)| subject.to_string());
        for typed in ["192.0.2.0/24", " 192.0.2.0 / 24", "[::ffff:192.0.2.0]/120"] {
            assert_eq!(spelt(typed).as_deref(), Some("192.0.2.0/24"));
        }
        assert_eq!(spelt("2001:DB8::/32").as_deref(), Some("2001:db8::/32"));
        assert_eq!(["192.0.2.0/33", "192.0.2.0/", "AC/DC"].map(spelt), [None, None, None]);
    }

    #[test]
    fn a_network_with_host_bits_is_refused_with_both_readings() {
        let refusal = "192.0.2.5/2".parse::<Target>().unwrap_err();
        assert!(refusal.contains("192.0.2.5 for") && refusal.contains("192.0.0.0/2"), "{refusal}");
        assert!("2001:db8::1/6".parse::<Target>().is_err());
        assert!("192.0.2.5/32".parse::<Target>().is_ok());
    }
}
