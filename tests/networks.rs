//! Tests of LAN discovery and port mapping, with Debian's miniupnpd as the router.

pub mod home;
mod hubs;
pub mod internet;
mod unit;

use std::fs::{self, File};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use self::home::{HOST_IP, HOST_IPV6, Home, Machine, PUBLIC_NET};
use crate::harness::{Ended, Server, eventually, gloamrun, run, serve, signal};

struct Hosted {
    server: Server,
    folder: TempDir,
}

impl Hosted {
    fn start(home: &Home, flags: &str) -> Self {
        let folder = tempdir().unwrap();
        let mut command =
            home.host.inside(&serve(folder.path(), &format!("--listen [::]:7733 {flags}")));
        Self {
            server: Server::spawn(&mut command, File::create(folder.path().join("log")).unwrap()),
            folder,
        }
    }

    /// Waits for these words in the log, and returns the rest of their line.
    #[track_caller]
    fn logs(&self, words: &str) -> String {
        let read = || fs::read_to_string(self.folder.path().join("log")).unwrap();
        eventually(|| read().contains(words));
        read().split_once(words).unwrap().1.lines().next().unwrap_or_default().to_owned()
    }

    fn stop(mut self) {
        signal(&self.server.process.child, "INT");
        assert!(self.server.process.child.wait().unwrap().success());
    }
}

pub fn on(machine: &Machine, words: &str) -> Ended {
    run(&mut machine.inside(&gloamrun(words)))
}

pub fn joins(machine: &Machine, address: &str) -> bool {
    on(machine, &format!("bots {address} --seconds 3")).status == Some(0)
}

fn search_until_found(machine: &Machine) -> Value {
    let mut found = Value::Null;
    eventually(|| {
        found = on(machine, "query --lan --json").json();
        found != json!([])
    });
    found
}

#[test]
fn a_server_is_found_on_the_lan_and_asks_the_router_only_if_its_host_chose_that() {
    let home = Home::new(PUBLIC_NET).with_miniupnpd("enable_natpmp=yes");
    let quiet = Hosted::start(&home, "");
    assert_eq!(on(&home.guest, "query --lan --json").json(), json!([]));
    assert!(!home.forwards_a_port());
    on(&home.outsider, &format!("query {PUBLIC_NET}.1")).assert_fails(1, "did not answer");
    quiet.stop();

    let _announced = Hosted::start(&home, "--lan --name Den");
    let found = search_until_found(&home.guest);
    let address = found[0]["address"].as_str().unwrap();
    assert!(
        found[0]["name"] == "Den"
            && found[1].is_null()
            && address.starts_with(&format!("{HOST_IP}:7733#"))
    );
    assert!(joins(&home.guest, address));
}

#[test]
fn an_outsider_joins_through_a_port_that_upnp_or_pcp_opened_and_it_is_given_back() {
    for protocol in ["enable_upnp=yes\nenable_natpmp=no", "enable_upnp=no\nenable_natpmp=yes"] {
        let home = Home::new(PUBLIC_NET).with_miniupnpd(protocol);
        let hosted = Hosted::start(&home, "--open-port");
        let address = hosted.logs("on the internet join at ");
        assert!(address.starts_with(&format!("{PUBLIC_NET}.1:7733#")), "{address}");
        assert!(home.forwards_a_port() && joins(&home.outsider, &address), "{protocol}");
        hosted.stop();
        assert!(!home.forwards_a_port(), "{protocol}");
    }
}

#[test]
fn a_short_lease_is_renewed_and_would_lapse_otherwise() {
    let home =
        Home::new(PUBLIC_NET).with_miniupnpd("enable_natpmp=yes\nmin_lifetime=4\nmax_lifetime=6");
    let hosted = Hosted::start(&home, "--open-port");
    let address = hosted.logs("on the internet join at ");
    std::thread::sleep(Duration::from_secs(10));
    assert!(joins(&home.outsider, &address));
    drop(hosted);
    eventually(|| !home.forwards_a_port());
}

#[test]
fn without_such_a_router_the_host_is_told_what_to_do() {
    let home = Home::new(PUBLIC_NET);
    let advice = Hosted::start(&home, "--open-port").logs("Your router did not open the port.");
    assert!(advice.contains(&format!("forward UDP port 7733 to {HOST_IP}")), "{advice}");
}

#[test]
fn behind_a_carrier_s_nat_the_host_is_told_that_no_port_can_help() {
    let home = Home::new("100.64.9").with_miniupnpd("enable_natpmp=yes");
    assert!(
        Hosted::start(&home, "--open-port").logs("has no public address").contains("cannot help")
    );
    assert!(!home.forwards_a_port());
}

#[test]
fn a_server_is_found_on_a_lan_with_only_ipv6() {
    for has_router in [true, false] {
        let home = Home::new(PUBLIC_NET);
        let home = if has_router { home.with_open_router() } else { home };
        for machine in [&home.host, &home.guest] {
            machine.shell("ip -4 address flush dev eth0");
        }
        home.wait_for_ipv6();
        let _announced = Hosted::start(&home, "--lan");
        let found = search_until_found(&home.guest);
        let address = found[0]["address"].as_str().unwrap();
        let expected = if has_router { format!("[{HOST_IPV6}]") } else { "[fe80::".to_owned() };
        assert!(address.starts_with(&expected) && joins(&home.guest, address), "{address}");
    }
}

#[test]
fn a_vpn_that_takes_all_traffic_is_named_and_the_port_opens_once_it_is_off() {
    let home = Home::new(PUBLIC_NET).with_miniupnpd("enable_natpmp=yes");
    // Like OpenVPN, this overrides the default route with two routes that each cover half of the
    // internet.
    home.host.shell(
        "ip link add vpn0 up type veth peer name far; ip link set far up
        ip address add 10.8.0.2/24 dev vpn0
        ip route add 0.0.0.0/1 dev vpn0; ip route add 128.0.0.0/1 dev vpn0",
    );
    let hosted = Hosted::start(&home, "--open-port");
    assert!(hosted.logs("reaches the internet through ").starts_with("vpn0, a VPN"));
    assert!(!home.forwards_a_port());
    home.host.shell("ip link delete vpn0");
    assert!(joins(&home.outsider, &hosted.logs("on the internet join at ")));
}
