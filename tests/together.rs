//! Status queries, parties of bots, and chat in the log, over loopback.

use std::net::UdpSocket;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::harness::{Server, admin, eventually, gloamrun, run, serve};

#[test]
fn a_query_needs_no_password_and_fits_the_longest_name_and_message() {
    let folder = tempdir().unwrap();
    let name = "🦎".repeat(32);
    let motd = "🦎".repeat(200);
    let server =
        Server::start(folder.path(), &format!("--password moth --name {name} --motd {motd}"));
    let mut status = run(&mut gloamrun(&format!("query {} --json", server.address))).json();
    assert!(status["rtt_ms"].take().as_f64().is_some_and(|rtt_ms| rtt_ms > 0.0));
    let expected = json!({
        "name": name, "motd": motd, "version": env!("CARGO_PKG_VERSION"), "protocol": gloam_protocol::VERSION,
        "players": 0, "max_players": gloam_quic::ServerLimits::default().connections,
        "modes": ["extraction", "robots"], "draining": false, "password": true, "rtt_ms": null,
    });
    assert_eq!(status, expected);

    let socket = server.process.socket.clone();
    drop(server);
    run(&mut gloamrun(&format!("query {socket}"))).assert_fails(1, "did not answer");
    run(&mut gloamrun("query")).assert_fails(2, "ADDR");
}

#[test]
fn a_short_question_gets_no_status_and_a_flood_gets_few() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "");
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.connect(&server.process.socket).unwrap();
    socket.set_read_timeout(Some(Duration::from_millis(300))).unwrap();
    let ask = |bytes: usize| {
        let mut packet = b"\0gloamrun query?".to_vec();
        packet.resize(bytes, 0);
        socket.send(&packet).unwrap();
        let length = socket.recv(&mut packet).ok()?;
        packet.starts_with(b"\0gloamrun query!").then_some(length)
    };
    assert_eq!([24, 1199].map(ask), [None; 2]);
    eventually(|| ask(1200).is_some_and(|length| length < 1200));
    assert!((0..20_000).any(|_| ask(1200).is_none()));
}

#[test]
fn two_processes_of_bots_that_start_ten_seconds_apart_play_in_one_room_on_one_team() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "--countdown 1");
    let bots = |words: &str| {
        let mut command = gloamrun(&format!("bots {} --seconds 150 {words}", server.address));
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    // The first party waits for its size. The second starts without its latecomer, who joins it.
    let both =
        || ["--party cave-1 --party-size 2", "--party raid --count 2 --mode robots"].map(bots);
    let early = both();
    std::thread::sleep(Duration::from_secs(10));
    let late = both();

    let mut players = Vec::new();
    eventually(|| {
        players = admin(folder.path(), "players --json").json().as_array().unwrap().clone();
        players.len() == 6 && players.iter().all(|player| player["room"].is_u64())
    });
    for mut child in early.into_iter().chain(late) {
        _ = (child.kill(), child.wait());
    }
    for (code, team) in [("CAVE1", Value::Null), ("RAID", json!("ember"))] {
        let members = Vec::from_iter(players.iter().filter(|player| player["party"] == code));
        assert!(
            members
                .iter()
                .all(|member| member["room"] == members[0]["room"] && member["team"] == team),
            "{players:#?}"
        );
        assert!(members.len() > 1);
    }
    run(&mut gloamrun("bots localhost --party a --count 5")).assert_fails(2, "at most 4");
}

#[cfg(unix)]
#[test]
fn chat_reaches_the_log_only_in_a_report_and_as_text() {
    use gloam_protocol::{ChatChannel, Request, Utterance};

    let folder = tempdir().unwrap();
    let log = folder.path().join("log");
    let server = Server::spawn(&mut serve(folder.path(), ""), std::fs::File::create(&log).unwrap());
    let mut test_clients = crate::test_clients::TestClients::log_in(&server, [1], "Ada");
    let line = "x\" by=host\n2030 WARN \u{1b}[2J{}";
    test_clients.first().request(Request::Say(ChatChannel::Camp, Utterance::Text(line.into())));
    test_clients.wait_for_all(|client| !client.social().lines.is_empty());
    assert!(!std::fs::read_to_string(&log).unwrap().contains("by=host"));
    let id = test_clients.first().social().own_id.unwrap();
    test_clients.first().request(Request::Report(id));
    test_clients.wait_for_all(|client| !client.is_waiting());
    eventually(|| {
        std::fs::read_to_string(&log).unwrap().contains(r#"lines="x\" by=host 2030 WARN [2J{}""#)
    });
}
