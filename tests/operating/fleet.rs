//! Tests of a fleet of servers that share a real PostgreSQL database.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use gloam_client::Stage;
use gloam_mocks::postgres::Cluster;
use gloam_protocol::{
    ChatChannel, Measure, ModeratorOrder, ModeratorRequest, PartyRequest, Request, Utterance,
};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::harness::{Ended, Server, admin, eventually, gloamrun, run, serve, signal};
use crate::test_clients::{TestClients, credentials};

struct Member {
    server: Server,
    folder: TempDir,
}

impl Member {
    fn start(cluster: &Cluster, flags: &str, config: &str) -> Self {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("config.toml"), config).unwrap();
        Self { server: start_in(folder.path(), cluster, flags), folder }
    }

    fn admin(&self, words: &str) -> Ended {
        admin(self.folder.path(), words)
    }

    fn status(&self) -> Value {
        self.admin("status --json").json()
    }

    fn await_siblings(&self, count: usize) {
        eventually(|| self.status()["siblings"].as_array().unwrap().len() == count);
    }

    /// The room id of every player in the fleet who is in a room.
    fn rooms(&self) -> Vec<u64> {
        let players = self.admin("players --fleet --json").json();
        players.as_array().unwrap().iter().filter_map(|player| player["room"].as_u64()).collect()
    }
}

fn start_in(folder: &Path, cluster: &Cluster, flags: &str) -> Server {
    let mut command = serve(folder, &format!("--fleet north --map-tiles 32 {flags}"));
    command
        .arg("--config")
        .arg(folder.join("config.toml"))
        .env("GLOAMRUN_DATABASE", cluster.url("postgres"));
    Server::spawn(&mut command, Stdio::null())
}

fn two(cluster: &Cluster, flags: &str, config: &str) -> [Member; 2] {
    let members = [(); 2].map(|()| Member::start(cluster, flags, config));
    members.iter().for_each(|member| member.await_siblings(1));
    members
}

#[test]
fn bots_on_two_servers_share_a_room_and_play_on_through_a_restart_of_each() {
    const FLAGS: &str = "--round-seconds 10 --countdown 3";
    let cluster = Cluster::new();
    // Runs end seconds apart, so without `min_players` the last bot could miss every countdown.
    let mut members = two(&cluster, FLAGS, "min_players = 6");
    let swarms = members.each_ref().map(|member| {
        let mut bots =
            gloamrun(&format!("bots {} --count 3 --seconds 200 --json", member.server.address));
        bots.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    });
    let are_together = |member: &Member| {
        let rooms = member.rooms();
        rooms.len() == 6 && BTreeSet::from_iter(rooms).len() == 1
    };
    eventually(|| are_together(&members[0]));

    for turn in 0..2 {
        let server = &mut members[turn].server;
        signal(&server.process.child, "TERM");
        assert!(server.process.child.wait().unwrap().success());
        let flags = format!("{FLAGS} --listen {}", server.process.socket);
        let other = &members[1 - turn];
        eventually(|| other.status()["players"] == 6 && are_together(other));
        members[turn].server = start_in(members[turn].folder.path(), &cluster, &flags);
        members.iter().for_each(|member| member.await_siblings(1));
    }

    // Once the bots' mode is turned off they stop queueing, so every run gets its result.
    for member in &members {
        fs::write(member.folder.path().join("config.toml"), "modes = ['robots']").unwrap();
        member.admin("reload");
    }
    eventually(|| {
        members
            .iter()
            .map(Member::status)
            .all(|status| status["rooms"] == 0 && status["pending_saves"] == 0)
    });
    std::thread::sleep(Duration::from_secs(1));
    let stored = members[1].status();
    swarms.iter().for_each(|swarm| signal(swarm, "INT"));
    let reports = swarms.map(|swarm| Ended::from(swarm.wait_with_output().unwrap()).json());
    let total =
        |field: &str| reports.iter().map(|report| report[field].as_u64().unwrap()).sum::<u64>();
    assert_eq!(
        (total("connected"), total("disconnects"), total("reconnects")),
        (6, 0, 0),
        "{reports:?}"
    );
    let outcomes =
        reports.iter().flat_map(|report| report["outcomes"].as_object().unwrap().values());
    let runs: u64 = outcomes.map(|count| count.as_u64().unwrap()).sum();
    assert_eq!((&stored["characters"], &stored["runs_recorded"]), (&6.into(), &runs.into()));
}

#[test]
fn chat_parties_moderators_and_admin_commands_span_the_fleet() {
    let cluster = Cluster::new();
    let config = format!("moderators = ['{}']", credentials(1).fingerprint());
    let [first, second] = two(&cluster, "--countdown 0", &config);
    let mut ida = TestClients::log_in(&first.server, [1], "Ida");
    let [mut ash, mut wren] = [(2, "Ash"), (3, "Wren")]
        .map(|(player, name)| TestClients::log_in(&second.server, [player], name));
    ida.wait_for_all(|client| client.social().online.listed.len() == 3);
    eventually(|| first.admin("players --fleet").stdout.contains("Wren  on 127.0.0.1"));
    assert!(!first.admin("players").stdout.contains("Wren"));

    wren.first().request(Request::Say(ChatChannel::Camp, Utterance::Text("rude".into())));
    wren.wait_for_all(|client| !client.is_waiting());
    ida.wait_for_all(|client| client.social().lines.len() == 1);
    let target = wren.first().social().own_id.unwrap();
    ida.first().request(Request::Report(target));
    ida.wait_for_all(|client| {
        client.social().desk.as_ref().unwrap().reports.iter().any(|report| report.lines == ["rude"])
    });
    let order = |measure| {
        Request::Moderate(ModeratorRequest::Order(ModeratorOrder {
            target,
            measure,
            reason: "rude".into(),
        }))
    };
    ida.first().request(order(Measure::Mute { minutes: 5 }));
    ida.wait_for_announcement("on record");
    wren.wait_for_announcement("muted you");
    first.admin("say --fleet hello all");
    ash.wait_for_announcement("hello all");

    let guest = ash.first().social().own_id.unwrap();
    ida.first().request(Request::Party(PartyRequest::Invite(guest)));
    ida.wait_for_all(|client| !client.is_waiting());
    ash.wait_for_all(|client| client.social().invitation.is_some());
    let code = ash.first().social().invitation.as_ref().unwrap().code.clone();
    ash.first().request(Request::Party(PartyRequest::Join(code)));
    ash.wait_for_all(|client| client.social().friends().any(|friend| friend.name == "Ida"));

    wren.enter_cave();
    eventually(|| first.rooms().len() == 1);
    let mut relaunched = TestClients::dial(&first.server, [3]);
    relaunched.wait_for_all(|client| *client.stage() == Stage::Round);
    ida.first().request(order(Measure::Follow));
    ida.wait_for_all(|client| client.is_following());
    first.admin("kick Wren").assert_fails(1, "no player here");
    first.admin("kick --fleet Wren --reason enough");
    relaunched.wait_for_close("enough");
}

#[test]
fn a_full_server_sends_on_by_name_and_says_so_when_no_sibling_can_take_more() {
    let cluster = Cluster::new();
    let [first, second] = two(&cluster, "--max-players 1 --public-address localhost", "");
    let _seated = [1, 2].map(|player| TestClients::log_in(&first.server, [player], "Wren"));
    assert_eq!([&first, &second].map(|member| member.status()["players"].clone()), [1, 1]);
    TestClients::dial(&first.server, [3]).wait_for_close("is full");

    let pack =
        concat!(env!("CARGO_MANIFEST_DIR"), "/game/rules/src/taming/tests/pack-format-1.toml");
    let _odd_one = Member::start(&cluster, "", &format!("packs = ['{pack}']"));
    eventually(|| first.admin("status").stdout.matches("its packs differ").count() == 1);
    let folder = tempdir().unwrap();
    run(&mut serve(folder.path(), "--fleet north")).assert_fails(1, "postgres://");
}

#[test]
fn a_player_outlasts_a_closed_sibling_and_then_a_freeze_of_the_one_that_took_them() {
    let cluster = Cluster::new();
    let full = Member::start(&cluster, "--max-players 1", "");
    let _closed = Member::start(&cluster, "", "password = 'other'");
    let open = Member::start(&cluster, "--countdown 0", "");
    full.await_siblings(2);
    let _first = TestClients::log_in(&full.server, [1], "Ash");
    let mut wren = TestClients::log_in(&full.server, [2], "Wren");
    assert_eq!(open.status()["players"], 1);
    assert_eq!(full.status()["siblings"][0]["hand_over_failure"], "refused");
    assert!(full.admin("status").stdout.contains("check its password"));

    wren.enter_cave();
    signal(&open.server.process.child, "STOP");
    let thaw = Instant::now() + Duration::from_secs(16);
    wren.wait_for_all(|_| Instant::now() >= thaw);
    assert!(wren.first().is_cut_off());
    signal(&open.server.process.child, "CONT");
    wren.wait_for_all(|client| !client.is_cut_off() && *client.stage() == Stage::Round);
}
