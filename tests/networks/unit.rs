//! Tests of LAN discovery and port mapping under the systemd unit's `RestrictAddressFamilies`,
//! which is imitated with a seccomp filter.

use std::thread;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::*;

const UNIT: &str = include_str!("../../deploy/gloamrun.service");

fn families_of_the_unit() -> Vec<i32> {
    let names =
        UNIT.lines().find_map(|line| line.strip_prefix("RestrictAddressFamilies=")).unwrap();
    let number = |name| match name {
        "AF_INET" => libc::AF_INET,
        "AF_INET6" => libc::AF_INET6,
        "AF_NETLINK" => libc::AF_NETLINK,
        "AF_UNIX" => libc::AF_UNIX,
        _ => panic!("this test does not know {name}"),
    };
    names.split_whitespace().map(number).collect()
}

/// Starts a server that may use only these address families. The filter applies to the thread that
/// installs it, and to that thread's child processes.
fn serve_with_only(families: &[i32], home: &Home) -> Hosted {
    let is_other = |&family: &i32| {
        SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, family as u64).unwrap()
    };
    let is_none_of_them = SeccompRule::new(families.iter().map(is_other).collect()).unwrap();
    let filter = SeccompFilter::new(
        [(libc::SYS_socket, vec![is_none_of_them])].into(),
        SeccompAction::Allow,
        SeccompAction::Errno(libc::EAFNOSUPPORT as u32),
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let program = BpfProgram::try_from(filter.unwrap()).unwrap();
    let start = || {
        seccompiler::apply_filter(&program).unwrap();
        Hosted::start(home, "--lan --open-port")
    };
    thread::scope(|scope| scope.spawn(start).join().unwrap())
}

#[test]
fn under_the_unit_a_server_is_announced_and_opens_its_port() {
    let home = Home::new(PUBLIC_NET).with_miniupnpd("enable_natpmp=yes");
    let hosted = serve_with_only(&families_of_the_unit(), &home);
    hosted.logs("on the internet join at ");
    assert_eq!(search_until_found(&home.guest)[0]["name"], "Gloamrun");
}

#[test]
fn a_server_that_cannot_list_its_interfaces_says_so() {
    let home = Home::new(PUBLIC_NET);
    let hosted = serve_with_only(&[libc::AF_INET, libc::AF_INET6, libc::AF_UNIX], &home);
    for words in ["the server is not announced", "Your router cannot be found"] {
        assert!(hosted.logs(words).contains("AF_NETLINK"));
    }
}
