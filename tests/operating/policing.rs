//! Tests of `admin players`, `say`, `kick`, `ban` and `unban`.

use gloam_client::Stage;
use gloam_protocol::Mode;
use tempfile::tempdir;

use super::{QUICK, logged};
use crate::harness::{Server, admin, eventually, serve};
use crate::test_clients::{TestClients, credentials};

#[test]
fn a_player_hears_the_host_and_may_return_after_a_kick() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let dir = folder.path();
    let [mut zoe, mut ash] =
        [(1, "Zoë"), (2, "Ash")].map(|(player, name)| TestClients::log_in(&server, [player], name));
    zoe.enter_cave();
    let players = admin(dir, "players --json").json();
    let listed = players.as_array().unwrap().iter().find(|player| player["name"] == "Zoë").unwrap();
    assert_eq!([&listed["place"], &listed["address"]], ["extraction", "127.0.0.1"]);

    assert!(admin(dir, "say Back in 五分").stdout.contains("players told: 2"));
    zoe.wait_for_announcement("Back in 五分");
    admin(dir, "kick Nobody").assert_fails(1, "no player here is \"Nobody\"");
    assert_eq!(admin(dir, "kick ZOË --reason manners").status, Some(0));
    zoe.wait_for_close("The host removed you: manners");
    ash.enter_cave();
    assert_eq!(*TestClients::log_in(&server, [1], "Zoë").first().stage(), Stage::Camp);
    assert_eq!(admin(dir, "status --json").json()["runs_recorded"], 0);
}

#[test]
fn look_alikes_are_told_apart_by_players_and_by_the_host() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let dir = folder.path();
    let mut test_clients = TestClients::dial(&server, [1, 2, 3, 4]);
    test_clients.wait_for_all(|client| *client.stage() == Stage::Characters);
    let names = ["Ada", "Ada\u{200B}", "\u{410}da", "Ida"];
    test_clients.clients().zip(names).for_each(|(client, name)| client.play_as(name));
    test_clients.wait_for_all(|client| !client.is_waiting());
    let tags =
        [1, 2, 3].map(|player| credentials(player).fingerprint().to_string()[..4].to_owned());

    test_clients.clients().for_each(|client| client.queue(Mode::Robots));
    let mut labels =
        Vec::from_iter(names.iter().zip(&tags).map(|(name, tag)| format!("{name} #{tag}")));
    labels.push("Ida".to_owned());
    test_clients.wait_for_all(|client| {
        let roster = client.roster();
        labels.iter().all(|label| roster.iter().flatten().any(|player| player.name == *label))
    });

    assert!(admin(dir, "players").stdout.contains("(Ada<U+200B>)"));
    admin(dir, "kick Ada").assert_fails(1, "(<U+0410>da)");
    for tag in &tags[1..] {
        assert!(admin(dir, &format!("kick Ada#{tag}")).stdout.contains(&format!("kicked {tag}")));
    }
    admin(dir, "ban Ada").assert_fails(1, "several are called");
    assert_eq!(admin(dir, "status --json").json()["players"], 2);
}

#[test]
fn a_ban_outlasts_a_restart_until_it_is_lifted() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let dir = folder.path();
    let identity = credentials(1).fingerprint().to_string();
    let [mut first, _namesake] =
        [1, 2].map(|player| TestClients::log_in(&server, [player], "Wren"));
    let _absent_later = TestClients::log_in(&server, [3], "Ash");
    admin(dir, "ban Wren").assert_fails(1, &identity);
    admin(dir, "kick Wren").assert_fails(1, "several are called");
    admin(dir, &format!("ban {identity} --reason cheats"));
    first.wait_for_close("banned");
    admin(dir, "ban Wren").assert_fails(1, "several are called");
    assert_eq!(admin(dir, "status --json").json()["players"], 2);

    drop(server);
    let server = Server::start(dir, QUICK);
    assert_eq!(admin(dir, "bans --json").json()[0]["reason"], "cheats");
    admin(dir, "ban ash");
    TestClients::dial(&server, [1, 3]).wait_for_close("banned");
    admin(dir, "unban Nobody").assert_fails(1, "is not banned");
    admin(dir, &format!("unban {}", identity.to_uppercase()));
    admin(dir, "unban ASH");
    let mut pardoned = TestClients::log_in(&server, [1, 3], "Wren");

    admin(dir, "ban [::ffff:127.0.0.1]");
    pardoned.wait_for_close("banned");
    admin(dir, "unban 127.0.0.1");
    TestClients::log_in(&server, [1], "Wren");
}

#[test]
fn unban_lifts_the_ban_of_a_name_s_identity_and_names_any_other_that_applies() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), QUICK);
    let dir = folder.path();
    let _wren = TestClients::log_in(&server, [1], "Wren");
    admin(dir, &format!("ban {}", credentials(1).fingerprint()));
    assert_eq!(admin(dir, "bans --json").json()[0]["name"], "Wren");
    for network in ["127.0.0.0/8", "2001:db8::1"] {
        admin(dir, &format!("ban {network}"));
    }

    let lifted = admin(dir, "unban wren").stdout;
    assert!(lifted.contains("(Wren)") && lifted.contains("`admin unban 127.0.0.0/8`"), "{lifted}");
    for target in ["Wren", "127.0.0.1", "127.1.0.0/16"] {
        admin(dir, &format!("unban {target}")).assert_fails(1, "the ban of 127.0.0.0/8, for good");
    }
    admin(dir, "unban 2001:db8::2").assert_fails(1, "`admin unban 2001:db8::1`");
    admin(dir, "unban 192.0.2.1").assert_fails(1, "is not banned");
}

#[test]
fn the_host_sees_a_banned_player_s_address_their_attempts_and_their_new_identity() {
    let folder = tempdir().unwrap();
    let dir = folder.path();
    let (server, log) = logged(dir, &mut serve(dir, QUICK));
    let mut wren = TestClients::log_in(&server, [1], "Wren");
    assert!(admin(dir, "ban Wren").stdout.contains("last came from 127.0.0.1"));
    wren.wait_for_close("banned");
    TestClients::dial(&server, [1; 30]).wait_for_close("banned");

    let _robin = TestClients::log_in(&server, [2], "Robin");
    eventually(|| log().contains("came from the last address of a banned one"));
    let attempts = log().matches("a banned player tried to join").count();
    assert!((10..15).contains(&attempts), "{attempts} of 30 were logged");
    let ban = &admin(dir, "bans --json").json()[0];
    assert_eq!([&ban["last_address"], &ban["same_address"][0]["name"]], ["127.0.0.1", "Robin"]);
    assert!(admin(dir, "character show Robin").stdout.contains("Wren  banned"));
}
