//! Whom a ban or a list names, as a host writes it.

use std::net::IpAddr;
use std::str::FromStr;

use gloam_quic::Fingerprint;
use gloam_server::Subject;
use ipnet::IpNet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(pub Subject);

impl FromStr for Target {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let address = |text: &str| text.trim().trim_matches(['[', ']']).parse::<IpAddr>().ok();
        let subject = match typed.split_once('/') {
            Some((first, length)) if let Some(first) = address(first) => {
                // A mapped IPv4 address has 96 bits before its own.
                let skipped = if first == first.to_canonical() { 0 } else { 96 };
                let length =
                    length.trim().parse::<u8>().ok().and_then(|it| it.checked_sub(skipped));
                let network = length.and_then(|it| IpNet::new(first.to_canonical(), it).ok());
                network.map(without_host_bits).transpose()?.map(Subject::Network)
            }
            _ if let Some(address) = address(typed) => {
                Some(Subject::Address(address.to_canonical()))
            }
            _ => typed.parse().ok().map(|Fingerprint(identity)| Subject::Identity(identity)),
        };
        let advice =
            "give an identity of 64 hex digits, an IP address, or a network such as 192.0.2.0/24";
        subject.map(Self).ok_or_else(|| advice.to_owned())
    }
}

/// A length that was mistyped, such as /2 for /24, must not pass for a far larger network.
fn without_host_bits(typed: IpNet) -> Result<IpNet, String> {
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
