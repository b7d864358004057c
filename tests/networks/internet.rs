//! An internet with a hub, and homes behind several kinds of NAT, made of network namespaces.
//!
//! As in `home.rs`, nothing here has a link to the machine's network.

use std::process::Command;

use tempfile::TempDir;

use super::home::Machine;
use crate::harness::{Listener, gloamrun};

pub const HUB_IPV4: &str = "198.51.100.1";
pub const HUB_IPV6: &str = "[2001:db8::1]";
/// Like a real router, this drops what arrives unasked. Linux would otherwise keep a record of such a
/// packet, and give the punch that follows it another port.
const FIREWALL: &str = r#"
table inet filter {
    chain input { type filter hook input priority 0; iifname "eth0" meta l4proto udp drop; }
    chain forward { type filter hook forward priority 0; policy drop; iifname "lan" accept; ct state established accept; }
}"#;

/// What stands between a computer and the internet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Open,
    Cone,
    Symmetric,
    /// A cone NAT behind a carrier's cone NAT.
    Double,
    /// A stateful firewall, with IPv6 alone.
    Ipv6Firewall,
}

pub struct Site {
    pub computer: Machine,
    /// The address at which the internet sees the computer.
    pub public_ip: String,
    _routers: Vec<Machine>,
}

pub struct Internet {
    /// The hub's machine, which is also the switch between the sites.
    pub hub: Machine,
    sites: u8,
}

impl Internet {
    pub fn new() -> Self {
        let mut unshare = Command::new("unshare");
        unshare.args(["--user", "--map-root-user", "--net"]);
        let hub = Machine::hold(unshare);
        // Without an address of its own, a bridge would change it as sites are added.
        hub.shell(&format!(
            "sysctl net.ipv6.conf.default.accept_dad=0; ip link set lo up
            ip link add net up address 02:00:00:00:00:01 type bridge mcast_snooping 0
            ip address add {HUB_IPV4}/24 dev net; ip address add 2001:db8::1/64 dev net nodad
            sysctl net.ipv6.conf.all.forwarding=1"
        ));
        Self { hub, sites: 1 }
    }

    pub fn start_hub(&self, folder: &TempDir) -> Listener {
        Listener::start(&mut self.hub.inside(gloamrun("hub --data-dir").arg(folder.path())))
    }

    /// Adds a site. Every home has the same private addresses, as many real ones do.
    pub fn add(&mut self, access: Access) -> Site {
        self.sites += 1;
        let number = self.sites;
        let port = format!("site{number}");
        let outermost = plug(&self.hub, &port);
        self.hub.shell(&format!("ip link set {port} master net"));
        if access == Access::Ipv6Firewall {
            return self.add_firewalled(outermost, number);
        }
        let public_ip = format!("198.51.100.{number}");
        outermost.shell(&format!("ip address add {public_ip}/24 dev eth0"));
        let nats: &[_] = match access {
            Access::Cone => &[("192.168.1", "masquerade")],
            Access::Symmetric => &[("192.168.1", "masquerade fully-random")],
            Access::Double => &[("100.64.0", "masquerade"), ("192.168.1", "masquerade")],
            _ => &[],
        };
        let mut routers = Vec::new();
        let mut computer = outermost;
        for (inside, rule) in nats {
            let next = plug(&computer, "lan");
            computer.shell(&format!(
                "ip address add {inside}.1/24 dev lan; sysctl net.ipv4.ip_forward=1; nft '{FIREWALL}'
                nft 'table ip nat {{ chain out {{ type nat hook postrouting priority 100; oifname eth0 {rule}; }}; }}'"
            ));
            next.shell(&format!(
                "ip address add {inside}.2/24 dev eth0; ip route add default via {inside}.1"
            ));
            routers.push(std::mem::replace(&mut computer, next));
        }
        Site { computer, public_ip, _routers: routers }
    }

    fn add_firewalled(&self, router: Machine, number: u8) -> Site {
        let computer = plug(&router, "lan");
        let prefix = format!("2001:db8:{number}:");
        router.shell(&format!(
            "ip address add 2001:db8::{number}/64 dev eth0 nodad; ip address add {prefix}:1/64 dev lan nodad
            ip route add default via 2001:db8::1; sysctl net.ipv6.conf.all.forwarding=1; nft '{FIREWALL}'"
        ));
        computer.shell(&format!(
            "ip address add {prefix}:2/64 dev eth0 nodad; ip route add default via {prefix}:1"
        ));
        self.hub.shell(&format!("ip route add {prefix}:/64 via 2001:db8::{number}"));
        Site { computer, public_ip: format!("{prefix}:2"), _routers: vec![router] }
    }
}

/// Returns a new machine, whose `eth0` is wired to `port` of `upstream`.
fn plug(upstream: &Machine, port: &str) -> Machine {
    let machine = Machine::hold(upstream.inside(Command::new("unshare").arg("--net")));
    machine.shell("sysctl net.ipv6.conf.default.accept_dad=0; ip link set lo up");
    upstream
        .shell(&format!("ip link add {port} up type veth peer name eth0 netns {}", machine.id()));
    machine.shell("ip link set eth0 up");
    machine
}
