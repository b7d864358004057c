//! An evening of two friends on one LAN, by the keys alone: no terminal, and no typed address.

use std::thread::sleep;
use std::time::Duration;

use gloam_rules::Map;
use gloam_rules::units::px;

use super::cave_of;
use super::desktop::Desktop;
use crate::harness::{eventually, gloamrun};
use crate::networks::home::{Home, Machine, PUBLIC_NET};

impl Desktop {
    /// Presses keys one at a time, with a person's pause between them.
    pub(super) fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.split_whitespace() {
            self.xdotool(&format!("key {key}"));
            sleep(Duration::from_millis(700));
            self.settle();
        }
        self
    }

    pub(super) fn write(&mut self, text: &str) -> &mut Self {
        self.xdotool(&format!("type {text}"));
        self.settle();
        self
    }

    #[track_caller]
    pub(super) fn reach(&mut self, screen: &str) -> &mut Self {
        self.until(|desktop| desktop.screen() == screen);
        sleep(Duration::from_millis(1500));
        self.settle();
        self
    }

    fn picture(&mut self, name: &str) -> &mut Self {
        self.screenshot_as_it_is(&format!("friends-{name}"));
        self
    }

    fn picture_holding(&mut self, key: &str, name: &str) -> &mut Self {
        self.xdotool(&format!("keydown {key}"));
        self.picture(name).xdotool(&format!("keyup {key}"));
        self
    }
}

pub(super) fn open(machine: &Machine) -> Desktop {
    open_with(machine, "")
}

pub(super) fn open_with(machine: &Machine, flags: &str) -> Desktop {
    let mut desktop = Desktop::run(machine.inside(&gloamrun(&format!("play --seed 5 {flags}"))));
    desktop.shrink();
    desktop.reach("Title");
    desktop
}

#[test]
#[ignore = "plays a whole round, for about ten minutes"]
fn one_hosts_and_the_other_finds_the_game_and_they_play_both_modes_as_a_party() {
    let home = Home::new(PUBLIC_NET).with_miniupnpd("enable_upnp=yes");
    let mut host = open(&home.host);
    let mut guest = open(&home.guest);
    host.patience = Duration::from_secs(700);
    host.keys("h").write("Den").keys("Tab Tab Return").picture("01-host").keys("Tab Tab Return");
    host.reach("Characters").write("Ada").keys("Return").reach("Camp");
    host.keys("1").write("Ember").keys("Return");
    guest.keys("f").reach("Find games");
    sleep(Duration::from_secs(3));
    guest
        .picture("02-find")
        .keys("Return")
        .reach("Characters")
        .write("Bea")
        .keys("Return")
        .reach("Camp")
        .keys("2 Return");
    eventually(|| home.forwards_a_port());

    sleep(Duration::from_secs(2));
    host.picture("03-camp").keys("i");
    guest.picture("04-invited").keys("y g").reach("Queue").picture("05-ready");
    host.keys("a a").picture("06-party").keys("g").reach("Round");
    assert!(guest.reach("Round").recorded_position().is_within(px(80), host.recorded_position()));

    host.xdotool("mousemove 220 60");
    host.keys("r t").write("Over-here!").keys("Return");
    guest.picture("07-ping-and-chat").picture_holding("v", "08-phrases");
    let map = cave_of(&mut host, 256);
    win_a_fight(&mut host, &mut guest, &map);

    guest.keys("Escape Down Down Return Down Return").reach("Run abandoned").picture("11-defeated");
    guest.keys("w").reach("Following").picture("12-following");
    reach_a_portal(&mut host, &mut guest, &map);
    host.reach("Extracted").picture("14-extracted").keys("g").reach("Queue");
    guest.reach("Run abandoned").picture("15-party-results").keys("g").reach("Round");

    for friend in [&mut host, &mut guest] {
        friend.reach("Round").keys("Escape Down Down Return Down Return").reach("Run abandoned");
        friend.keys("Escape").reach("Camp").keys("b 1");
    }
    guest.reach("Round").wait_frames(10);
    assert_eq!(host.reach("Round").match_sight().raider.team, guest.match_sight().raider.team);
    sleep(Duration::from_secs(45));
    host.picture("16-feed").picture_holding("Tab", "17-scoreboard");
}

fn win_a_fight(host: &mut Desktop, guest: &mut Desktop, map: &Map) {
    let middle = host.briefing().zone.centre;
    host.until(|host| {
        let goal = host.nearest_monster().unwrap_or(middle);
        let is_close = guest.position().is_within(px(36), host.position());
        if is_close || !goal.is_within(px(120), host.position()) {
            host.steer(map, goal, &[])
        } else {
            host.hold(&[])
        }
        guest.steer(map, host.position(), &[]);
        [host.screen(), guest.screen()] == ["Fight"; 2]
    });
    [&mut *host, guest].into_iter().for_each(|friend| friend.hold(&[]));
    host.keys("Shift_L 1").picture("09-fight");
    guest.keys("1").picture("10-fight");
    host.until(|host| {
        host.keys("1");
        guest.keys("1").screen() != "Fight"
    });
    assert_eq!([host.reach("Round").screen(), guest.screen()], ["Round"; 2]);
}

/// The host waits for a portal to open and walks to it, fleeing from every fight on the way.
fn reach_a_portal(host: &mut Desktop, guest: &mut Desktop, map: &Map) {
    let mut is_pictured = false;
    host.until(|host| {
        let portal = host.nearest_portal();
        if host.screen() == "Fight" {
            host.keys("f");
        } else if let Some(portal) = portal {
            host.steer(map, portal, &["shift"]);
        }
        if portal.is_some_and(|place| place.is_within(px(330), host.position()))
            && !std::mem::replace(&mut is_pictured, true)
        {
            host.hold(&[]);
            guest.picture("13-following-to-a-portal");
        }
        host.is_over()
    });
    host.hold(&[]);
    assert_eq!(host.screen(), "Extracted");
}
