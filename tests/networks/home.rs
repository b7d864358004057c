//! A home network behind a NAT, and the internet beyond it, made of network namespaces.
//!
//! The namespaces belong to their own user namespace and have no link to the machine's network, so
//! no announcement, search or request to the router leaves them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use tempfile::{TempDir, tempdir};

use crate::harness::{eventually, run};

pub const HOST_IP: &str = "192.168.77.2";
/// This is not a documentation range, since miniupnpd refuses to serve any reserved address.
pub const PUBLIC_NET: &str = "11.22.33";
pub const HOST_IPV6: &str = "2001:db8:77::2";
const PATH: &str = "/usr/sbin:/usr/bin:/sbin:/bin";
const FIREWALL: &str = r#"
table inet filter {
    chain miniupnpd {}
    chain prerouting_miniupnpd {}
    chain postrouting_miniupnpd {}
    chain input { type filter hook input priority 0; }
    chain forward { type filter hook forward priority 0; policy drop; iifname "wan" jump miniupnpd; iifname "lan" accept; ct state established accept; }
    chain prerouting { type nat hook prerouting priority -100; jump prerouting_miniupnpd; }
    chain postrouting { type nat hook postrouting priority 100; jump postrouting_miniupnpd; oifname "wan" masquerade; }
}"#;

/// One namespace, which lasts as long as the process that holds it.
pub struct Machine(Child);

impl Machine {
    pub(super) fn hold(mut unshare: Command) -> Self {
        unshare.args(["sh", "-c", "echo && exec cat"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut holder = unshare.spawn().unwrap();
        let is_ready = BufReader::new(holder.stdout.as_mut().unwrap()).lines().next().is_some();
        assert!(is_ready, "these tests need user namespaces, or root");
        Self(holder)
    }

    /// Returns the process id by which `ip` names this namespace.
    pub(super) fn id(&self) -> u32 {
        self.0.id()
    }

    /// Wraps a command so that it runs in this machine's namespace.
    pub fn inside(&self, command: &Command) -> Command {
        let mut inside = Command::new("nsenter");
        inside.args([
            "--user",
            "--net",
            "--preserve-credentials",
            "--target",
            &self.0.id().to_string(),
        ]);
        inside.arg(command.get_program()).args(command.get_args()).stdin(Stdio::null());
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => inside.env(name, value),
                None => inside.env_remove(name),
            };
        }
        // Nothing listens at this proxy, so a request to the router fails if it wrongly uses the
        // proxy.
        inside
            .env("http_proxy", "http://127.0.0.1:9")
            .env_remove("no_proxy")
            .env_remove("NO_PROXY");
        inside.env("PATH", PATH);
        inside
    }

    #[track_caller]
    pub fn shell(&self, script: &str) -> String {
        let ended = run(&mut self.inside(Command::new("sh").args(["-ec", script])));
        assert_eq!(ended.status, Some(0), "{script}: {ended:#?}");
        ended.stdout
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

pub struct Home {
    pub host: Machine,
    pub guest: Machine,
    pub outsider: Machine,
    pub router: Machine,
    daemon: Option<Child>,
    folder: TempDir,
}

impl Home {
    /// The router's outside address is the first of `outside_net`, a /24.
    pub fn new(outside_net: &str) -> Self {
        let mut unshare = Command::new("unshare");
        unshare.args(["--user", "--map-root-user", "--net"]);
        let router = Machine::hold(unshare);
        router.shell("ip link set lo up; ip link add lan type bridge mcast_snooping 0; ip link set lan up; ip address add 192.168.77.1/24 dev lan; sysctl net.ipv4.ip_forward=1");
        let plug = |port: &str, ip: &str| {
            let machine = Machine::hold(router.inside(Command::new("unshare").arg("--net")));
            router.shell(&format!(
                "ip link add {port} up type veth peer name eth0 netns {}",
                machine.0.id()
            ));
            machine.shell(&format!(
                "ip link set lo up; ip link set eth0 up; ip address add {ip}/24 dev eth0"
            ));
            machine
        };
        let [host, guest] = [("port1", HOST_IP), ("port2", "192.168.77.3")].map(|(port, ip)| {
            let machine = plug(port, ip);
            router.shell(&format!("ip link set {port} master lan"));
            machine.shell("ip route add default via 192.168.77.1");
            machine
        });
        let outsider = plug("wan", &format!("{outside_net}.2"));
        router.shell(&format!("ip address add {outside_net}.1/24 dev wan; nft '{FIREWALL}'"));
        Self { host, guest, outsider, router, daemon: None, folder: tempdir().unwrap() }
    }

    /// Gives every machine an IPv6 address too, and has the router let outside traffic in: to the
    /// host's usual port by IPv4, and to the whole LAN by IPv6.
    pub fn with_open_router(self) -> Self {
        self.router.shell(&format!(
            "ip address add 2001:db8:77::1/64 dev lan nodad; ip address add 2001:db8:99::1/64 dev wan nodad
            sysctl net.ipv6.conf.all.forwarding=1
            nft add rule inet filter forward accept
            nft add rule inet filter prerouting iifname wan udp dport 7733 dnat ip to {HOST_IP}"
        ));
        for (machine, ip, router) in [
            (&self.host, HOST_IPV6, "2001:db8:77::1"),
            (&self.guest, "2001:db8:77::3", "2001:db8:77::1"),
            (&self.outsider, "2001:db8:99::2", "2001:db8:99::1"),
        ] {
            machine.shell(&format!(
                "ip address add {ip}/64 dev eth0 nodad; ip route add default via {router}"
            ));
        }
        self.wait_for_ipv6();
        self
    }

    /// Waits for duplicate address detection, before which a link-local address cannot be used.
    pub fn wait_for_ipv6(&self) {
        for machine in [&self.router, &self.host, &self.guest, &self.outsider] {
            eventually(|| machine.shell("ip -6 address show tentative").is_empty());
        }
    }

    /// Starts miniupnpd on the router, with these further lines of config.
    pub fn with_miniupnpd(mut self, lines: &str) -> Self {
        let config = self.folder.path().join("config");
        let pid = self.folder.path().join("pid");
        let common = "ext_ifname=wan\nlistening_ip=lan\nipv6_disable=yes\nuuid=00000000-0000-0000-0000-000000000001";
        fs::write(&config, format!("{common}\n{lines}\n")).unwrap();
        let mut daemon = self
            .router
            .inside(Command::new("miniupnpd").args(["-d", "-f"]).arg(config).arg("-P").arg(pid));
        self.daemon = Some(daemon.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        eventually(|| {
            [":1900", ":5351"].iter().any(|port| self.router.shell("ss -Hlun").contains(port))
        });
        self
    }

    pub fn forwards_a_port(&self) -> bool {
        self.router.shell("nft list chain inet filter prerouting_miniupnpd").contains(HOST_IP)
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        self.daemon.iter_mut().for_each(|daemon| _ = (daemon.kill(), daemon.wait()));
    }
}
