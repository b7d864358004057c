//! A game hosted from a real window: who gets in, and what closing that window costs.

use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;

use gloam_protocol::HOST_ENDED;
use tempfile::{TempDir, tempdir};

use super::desktop::{Desktop, KillOnDrop};
use super::friends::open;
use super::x11::paste;
use crate::harness::{Server, admin, eventually, gloamrun};
use crate::networks::home::{HOST_IP, HOST_IPV6, Home, Machine, PUBLIC_NET};
use crate::networks::{joins, on};

/// A bot that plays until its connection ends.
struct Friend {
    bots: KillOnDrop,
    folder: TempDir,
}

impl Friend {
    fn join(machine: &Machine, address: &str) -> Self {
        let folder = tempdir().unwrap();
        let mut bots = machine.inside(&gloamrun(&format!("bots {address}")));
        bots.stdout(Stdio::null()).stderr(File::create(folder.path().join("log")).unwrap());
        Self { bots: KillOnDrop(bots.spawn().unwrap()), folder }
    }

    fn assert_reads_that_the_host_ended_the_game(mut self) {
        eventually(|| self.bots.0.try_wait().unwrap().is_some());
        let log = fs::read_to_string(self.folder.path().join("log")).unwrap();
        assert!(log.contains(HOST_ENDED), "{log}");
    }
}

fn players(host: &Desktop) -> String {
    admin(&host.data_dir().join("solo"), "players").stdout
}

fn runs_recorded(data_dir: &Path) -> u64 {
    let saves = data_dir.join("solo");
    let _server = Server::start(&saves, "");
    admin(&saves, "status --json").json()["runs_recorded"].as_u64().unwrap()
}

#[test]
fn a_game_is_for_its_own_network_and_its_end_costs_nobody_a_team() {
    let home = Home::new(PUBLIC_NET).with_open_router();
    let mut host = open(&home.host);
    host.keys("h Return").reach("Characters").write("Ada").keys("Return").reach("Camp");
    for address in [format!("{PUBLIC_NET}.1"), format!("[{HOST_IPV6}]")] {
        on(&home.outsider, &format!("query {address}")).assert_fails(1, "did not answer");
    }
    assert_eq!(on(&home.guest, &format!("query {HOST_IP} --json")).json()["password"], false);

    let friend = Friend::join(&home.guest, &format!("[{HOST_IPV6}]"));
    host.keys("g").reach("Round");
    eventually(|| players(&host).matches("extraction").count() == 2);
    host.ask_to_close();
    host.settle();
    host.screenshot_as_it_is("hosting-question");
    host.keys("Down").xdotool("key Return");
    let data_dir = host.wait_for_exit();
    friend.assert_reads_that_the_host_ended_the_game();
    assert_eq!(runs_recorded(data_dir.path()), 0);
}

#[test]
fn a_stranger_needs_the_invite_and_notices_when_the_host_s_game_is_killed() {
    let home = Home::new(PUBLIC_NET).with_miniupnpd("enable_natpmp=yes");
    let mut host = open(&home.host);
    host.keys("h Tab Tab Return Tab Tab Return").reach("Characters");
    // A new character chooses a first monster before the camp shows anything else.
    host.write("Ada").keys("Return").reach("Camp").keys("1 Return");
    eventually(|| home.forwards_a_port());
    assert!(!joins(&home.outsider, &format!("{PUBLIC_NET}.1")));
    let status = on(&home.outsider, &format!("query {PUBLIC_NET}.1 --json")).json();
    assert_eq!(status["password"], true);

    host.until(|host| host.has_logged("the router opened the port"));
    host.screenshot_as_it_is("hosting-invite");
    host.keys("c");
    let invite = paste(&host.display);
    let (address, secret) = invite.split_once('+').expect(&invite);
    assert!(address.starts_with(&format!("{PUBLIC_NET}.1:7733#")), "{address}");
    let friend = Friend::join(&home.outsider, &invite);
    eventually(|| players(&host).contains("Bot 1"));
    assert!(!host.has_logged(secret));
    drop(host);
    friend.assert_reads_that_the_host_ended_the_game();
}

#[test]
fn closing_the_window_in_a_solo_run_is_a_defeat() {
    let mut player = Desktop::play("--name Wren --mode extraction");
    player.shrink();
    player.wait_frames(3);
    player.ask_to_close();
    player.wait_frames(3);
    player.ask_to_close();
    assert_eq!(runs_recorded(player.wait_for_exit().path()), 1);
}
