//! The networks that this computer is on, and its route to the internet.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket};

use netdev::Interface;
use netdev::interface::types::InterfaceType;
use netdev::ipnet::{IpNet, Ipv6Net};

/// Documentation addresses (RFC 5737 and RFC 3849). No network has them, so they always take the
/// default route.
const FAR_IPV4: Ipv4Addr = Ipv4Addr::new(198, 51, 100, 1);
const FAR_IPV6: Ipv6Addr = Ipv6Addr::new(0x2001, 0xdb8, 0xffff, 0, 0, 0, 0, 1);
/// The prefix of an IPv6 LAN. DHCPv6 and Windows report some addresses on it as /128.
const IPV6_LAN_PREFIX_BITS: u8 = 64;

#[derive(Debug, thiserror::Error)]
#[error(
    "the system does not list its network interfaces; under systemd, the unit's \
     RestrictAddressFamilies must have AF_NETLINK"
)]
pub struct InterfacesError;

/// How IPv4 packets leave this computer for the internet.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum DefaultRoute {
    Router {
        own_ip: Ipv4Addr,
        router_ip: Ipv4Addr,
    },
    /// Packets go through a VPN or a modem, whose interface has this name.
    Tunnel(String),
    None,
}

/// This computer's network interfaces at one moment.
pub struct Interfaces {
    /// The interfaces that are up, other than loopback.
    up: Vec<Interface>,
    /// The addresses from which the system sends to the internet, one for each IP version.
    outbound_ips: Vec<IpAddr>,
}

impl Interfaces {
    /// Lists the interfaces. This sends no packets.
    pub fn list() -> Result<Self, InterfacesError> {
        let mut up = netdev::get_interfaces();
        // netdev reports a failure as an empty list, and every system has a loopback interface.
        if up.is_empty() {
            return Err(InterfacesError);
        }
        up.retain(|interface| interface.is_up() && !interface.is_loopback());
        let outbound_ips = [
            source_ip(Ipv4Addr::UNSPECIFIED.into(), FAR_IPV4.into()),
            source_ip(Ipv6Addr::UNSPECIFIED.into(), FAR_IPV6.into()),
        ];
        Ok(Self { up, outbound_ips: outbound_ips.into_iter().flatten().collect() })
    }

    /// The networks that this computer is directly on.
    pub fn own_networks(&self) -> Vec<IpNet> {
        let whole_lan = |network| match network {
            IpNet::V6(network) if network.prefix_len() > IPV6_LAN_PREFIX_BITS => {
                Ipv6Net::new_assert(network.addr(), IPV6_LAN_PREFIX_BITS).into()
            }
            network => network,
        };
        self.local().flat_map(Interface::ip_addrs_with_prefix).map(whole_lan).collect()
    }

    pub fn routers(&self) -> Vec<IpAddr> {
        let mut routers = Vec::new();
        for gateway in self.up.iter().filter_map(|interface| interface.gateway.as_ref()) {
            routers.extend(gateway.ipv4.iter().copied().map(IpAddr::from));
            routers.extend(gateway.ipv6.iter().copied().map(IpAddr::from));
        }
        routers
    }

    /// The address by which others on the LAN reach this computer. A link-local IPv6 address is of
    /// no use to them, since it needs the number of an interface on their own computer.
    pub fn lan_ip(&self) -> Option<IpAddr> {
        let addresses = self
            .local()
            .flat_map(|interface| interface.ip_addrs().into_iter().map(move |ip| (interface, ip)));
        let usable =
            addresses.filter(|(_, ip)| !matches!(ip, IpAddr::V6(ip) if ip.is_unicast_link_local()));
        let best = usable.min_by_key(|(interface, ip)| {
            let is_outbound = self.is_outbound(interface);
            (is_tunnel(interface), interface.gateway.is_none(), !is_outbound, ip.is_ipv6())
        });
        best.map(|(_, ip)| ip)
    }

    /// Finds the default IPv4 route. Under a VPN that takes all traffic, the home's router is of no
    /// use: it would forward friends' packets, but the answers would leave through the VPN.
    pub(crate) fn default_route(&self) -> DefaultRoute {
        let Some(&IpAddr::V4(own_ip)) = self.outbound_ips.iter().find(|ip| ip.is_ipv4()) else {
            return DefaultRoute::None;
        };
        let Some(interface) = self.up.iter().find(|up| up.ipv4_addrs().contains(&own_ip)) else {
            return DefaultRoute::None;
        };
        match interface.gateway.as_ref().and_then(|gateway| gateway.ipv4.first()) {
            Some(&router_ip) if !is_tunnel(interface) => DefaultRoute::Router { own_ip, router_ip },
            _ => DefaultRoute::Tunnel(
                interface.friendly_name.clone().unwrap_or(interface.name.clone()),
            ),
        }
    }

    /// The interfaces that count as a LAN. A VPN that carries the default route is left out, since
    /// strangers share its network. A VPN that only joins friends' computers is included.
    fn local(&self) -> impl Iterator<Item = &Interface> {
        self.up.iter().filter(|interface| !(is_tunnel(interface) && self.is_outbound(interface)))
    }

    fn is_outbound(&self, interface: &Interface) -> bool {
        interface.ip_addrs().iter().any(|ip| self.outbound_ips.contains(ip))
    }
}

/// Whether an interface is a VPN or a modem. Windows marks WireGuard and similar VPNs only by their
/// type, not by a flag.
fn is_tunnel(interface: &Interface) -> bool {
    interface.is_point_to_point() || interface.if_type == InterfaceType::ProprietaryVirtual
}

/// The source address that the system would use for a destination. Connecting a UDP socket makes
/// the system choose a route, and sends nothing.
fn source_ip(any: IpAddr, destination: IpAddr) -> Option<IpAddr> {
    let socket = UdpSocket::bind((any, 0)).ok()?;
    socket.connect((destination, 9)).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

#[cfg(test)]
mod tests {
    use netdev::NetworkDevice;

    use super::*;

    fn ip(text: &str) -> IpAddr {
        text.parse().unwrap()
    }

    /// A computer on a LAN and on a VPN, which sends to the internet from `outbound_ip`.
    fn computer(outbound_ip: &str) -> Interfaces {
        let router =
            NetworkDevice { ipv4: vec![Ipv4Addr::new(192, 168, 1, 1)], ..NetworkDevice::new() };
        let lan = Interface {
            ipv4: vec!["192.168.1.7/24".parse().unwrap()],
            ipv6: vec!["2001:db8:1::7/128".parse().unwrap()],
            gateway: Some(router),
            ..Interface::dummy()
        };
        let vpn = Interface {
            name: "wg0".to_owned(),
            if_type: InterfaceType::ProprietaryVirtual,
            ipv4: vec!["10.8.0.2/16".parse().unwrap()],
            ..Interface::dummy()
        };
        Interfaces { up: vec![vpn, lan], outbound_ips: vec![ip(outbound_ip)] }
    }

    fn is_own(interfaces: &Interfaces, address: &str) -> bool {
        interfaces.own_networks().iter().any(|network| network.contains(&ip(address)))
    }

    #[test]
    fn a_vpn_between_friends_is_an_own_network_and_leaves_the_router_in_use() {
        let interfaces = computer("192.168.1.7");
        for neighbour in ["192.168.1.200", "10.8.3.3", "2001:db8:1::ffff"] {
            assert!(is_own(&interfaces, neighbour), "{neighbour}");
        }
        assert!(!is_own(&interfaces, "192.168.2.1") && !is_own(&interfaces, "2001:db8:1:1::7"));
        assert!(matches!(interfaces.default_route(), DefaultRoute::Router { .. }));
    }

    #[test]
    fn a_vpn_that_takes_all_traffic_is_named_and_is_no_own_network() {
        let interfaces = computer("10.8.0.2");
        assert_eq!(interfaces.default_route(), DefaultRoute::Tunnel("wg0".to_owned()));
        assert_eq!(interfaces.lan_ip(), Some(ip("192.168.1.7")));
        assert!(is_own(&interfaces, "192.168.1.200") && !is_own(&interfaces, "10.8.3.3"));
    }
}
