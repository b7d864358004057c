//! Real windows behind symmetric NATs, which meet through a hub by the keys alone.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::thread::{self, sleep};
use std::time::Duration;

use gloam_client::Run;
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use super::desktop::Desktop;
use super::friends::{open, open_with};
use super::x11::{copy, paste};
use super::{cave_of, walk_to_a_portal};
use crate::harness::{Server, admin, eventually, serve, signal};
use crate::networks::internet::Access::Symmetric;
use crate::networks::internet::{HUB_IPV4, Internet};

const MAP_TILES: u32 = 32;
/// A small cave with no monsters and many chests, whose first portal opens after 20 s.
const HOUSE_RULES: &str = "map_tiles = 32\ncountdown = 0\nduels = false
[tuning.round]
zone_start_ticks = 600\nportal_interval_ticks = 1800\nportal_reach_px = 90
chests = 256\nchest_reach_px = 120
[tuning.wild]
monsters = 0";
/// Find games fetches a hub's list again within this time.
const LIST_REFRESH: Duration = Duration::from_secs(5);

impl Desktop {
    fn hub_picture(&mut self, name: &str) -> &mut Self {
        self.screenshot_as_it_is(&format!("hubs-{name}"));
        self
    }

    fn make_a_solo_tamer(&mut self, name: &str) -> &mut Self {
        self.keys("Return").reach("Characters").write(name).keys("Return").reach("Camp");
        self.keys("1 Return").go_to_the_title()
    }

    fn go_to_the_title(&mut self) -> &mut Self {
        self.until(|desktop| {
            desktop.screen() == "Title" || desktop.keys("Escape").screen() == "Title"
        });
        self
    }

    /// Adds the hub in the settings, and stays on their page.
    fn add_the_hub(&mut self) -> &mut Self {
        self.keys("s 6 Left").write(HUB_IPV4).keys("Return")
    }

    /// Returns the invite that the host copied.
    fn host_through_the_hub(&mut self, name: &str) -> String {
        self.keys("h Tab Tab Return").hub_picture(&format!("{name}-1-host"));
        self.keys("Up Return").reach("Characters").keys("Return").reach("Camp");
        self.until(|host| host.has_logged("registered with the hub"));
        self.keys("c").hub_picture(&format!("{name}-2-invite"));
        paste(&self.display)
    }

    fn paste_invite(&mut self, invite: &str) -> &mut Self {
        copy(&self.display, invite.to_owned());
        self.keys("v")
    }

    /// Walks to a portal, and returns the gold that the player carried out.
    fn extract(&mut self, name: &str) -> u64 {
        self.begin_steering();
        let map = cave_of(self, MAP_TILES);
        self.screenshot(&format!("hubs-{name}-round"));
        walk_to_a_portal(self, &map, |_| {});
        self.hold(&[]);
        assert_eq!(self.screen(), "Extracted");
        self.until(|player| player.recordings.newest().is_some_and(|newest| newest.has_ended()));
        let frame = self.recorded_frame::<Run>();
        frame.round::<Run>().unwrap().inventory.as_ref().unwrap().loot.gold.into()
    }
}

fn players(data_dir: &Path) -> Vec<Value> {
    admin(data_dir, "players --json").json().as_array().unwrap().clone()
}

/// Plays one round of a hosted game, and returns the gold that the host and the guest carried out.
fn visit(host: &mut Desktop, guest: &mut Desktop, invite: &str, name: &str) -> [u64; 2] {
    guest.paste_invite(invite).reach("Characters").hub_picture(&format!("{name}-3-characters"));
    guest.keys("Return").reach("Camp").keys("f").hub_picture(&format!("{name}-4-party"));
    let saves = host.data_dir().join("solo");
    let routes = players(&saves);
    assert_eq!(
        routes.iter().filter(|player| player["route"] == "relayed").count(),
        1,
        "{routes:?}"
    );

    // With no countdown, only a party keeps the guest waiting for the host.
    assert_eq!(guest.keys("g").reach("Queue").screen(), "Queue");
    host.keys("g");
    let gold = thread::scope(|scope| {
        let host = scope.spawn(|| host.extract(&format!("{name}-5-host")));
        let guest = guest.extract(&format!("{name}-5-guest"));
        [host.join().unwrap(), guest]
    });
    guest.reach("Extracted").hub_picture(&format!("{name}-6-extracted")).go_to_the_title();
    eventually(|| admin(&saves, "status --json").json()["rooms"] == 0);
    host.go_to_the_title();
    gold
}

/// Opens the player's tamer in solo play, closes the window, and returns the data folder.
fn end_in_solo_play(mut player: Desktop, name: &str) -> TempDir {
    player.hub_picture(&format!("{name}-7-title"));
    player.keys("Return").reach("Characters").keys("Return").reach("Camp");
    player.hub_picture(&format!("{name}-8-solo")).ask_to_close();
    player.wait_for_exit()
}

#[test]
#[ignore = "plays two rounds in two windows, for about five minutes"]
fn two_friends_host_in_turn_and_find_what_they_won_in_solo_play() {
    let mut internet = Internet::new();
    let folder = tempdir().unwrap();
    let _hub = internet.start_hub(&folder);
    let rules = folder.path().join("rules.toml");
    fs::write(&rules, HOUSE_RULES).unwrap();
    let homes = [(); 2].map(|()| internet.add(Symmetric));
    let flags = format!("--house-rules {}", rules.display());
    let [mut ada, mut bea] = homes.each_ref().map(|home| open_with(&home.computer, &flags));
    thread::scope(|scope| {
        scope.spawn(|| _ = bea.make_a_solo_tamer("Bea"));
        ada.make_a_solo_tamer("Ada").add_the_hub().hub_picture("ada-0-settings").keys("Escape");
    });

    // The first invite is replaced, and then opens no door.
    let revoked = ada.host_through_the_hub("ada");
    ada.keys("Up Up Return c");
    let first_invite = paste(&ada.display);
    assert_ne!(first_invite, revoked);
    bea.paste_invite(&revoked).reach("Disconnected").hub_picture("ada-2-revoked").go_to_the_title();
    let [ada_at_home, bea_away] = visit(&mut ada, &mut bea, &first_invite, "ada");

    let second_invite = bea.add_the_hub().keys("Escape").host_through_the_hub("bea");
    let [bea_at_home, ada_away] = visit(&mut bea, &mut ada, &second_invite, "bea");

    let secrets = [&first_invite, &second_invite].map(|invite| invite.split_once('+').unwrap().1);
    let winnings = [(ada, "Ada", [ada_at_home, ada_away]), (bea, "Bea", [bea_at_home, bea_away])];
    for (player, name, gold) in winnings {
        assert!(!secrets.iter().any(|secret| player.has_logged(secret)));
        let data_dir = end_in_solo_play(player, &name.to_lowercase());
        let saves = data_dir.path().join("solo");
        let _server = Server::start(&saves, "");
        let character = admin(&saves, &format!("character show {name} --json")).json();
        assert_eq!(character["record"]["extractions"], 2);
        assert!(!gold.contains(&0), "a run that wins nothing proves nothing");
        assert!(character["gold"].as_u64().unwrap() >= gold.iter().sum());
    }
}

#[test]
#[ignore = "waits for a hub's list three times, for about a minute"]
fn find_games_shows_a_listed_server_only_while_it_runs_and_never_an_unlisted_one() {
    let mut internet = Internet::new();
    let folders = [(); 3].map(|()| tempdir().unwrap());
    let hub = internet.start_hub(&folders[0]);
    let [listed_site, unlisted_site, home] = [(); 3].map(|()| internet.add(Symmetric));
    let flags = format!("--listen [::]:7733 --hub {HUB_IPV4}");
    let unlisted = serve(folders[1].path(), &flags);
    let _unlisted = Server::spawn(&mut unlisted_site.computer.inside(&unlisted), Stdio::null());
    let mut listed = serve(folders[2].path(), &format!("{flags} --list"));
    listed.args(["--name", "Friday cave"]);
    let start_listed = || Server::spawn(&mut listed_site.computer.inside(&listed), Stdio::null());
    let mut server = start_listed();

    let mut player = open(&home.computer);
    player.add_the_hub().keys("Escape f").reach("Find games").hub_picture("find-1-listed");
    signal(&server.process.child, "INT");
    server.process.child.wait().unwrap();
    sleep(LIST_REFRESH);
    // The first game in the list has the focus, so Return would join any that was shown.
    assert_eq!(player.hub_picture("find-2-stopped").keys("Return").screen(), "Find games");

    let _server = start_listed();
    player.until(|player| player.keys("Return").screen() != "Find games");
    player.reach("Characters").hub_picture("find-3-joined");
    eventually(|| players(folders[2].path()).len() == 1);

    drop(hub);
    player.go_to_the_title().keys("f");
    sleep(LIST_REFRESH);
    player.hub_picture("find-4-hub-down");
}
