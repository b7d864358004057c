//! Tests of logs and metrics.

use std::fs;
use std::io::{self, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::tempdir;

use super::{QUICK, logged};
use crate::harness::{Ended, Server, admin, eventually, serve};
use crate::test_clients::TestClients;

/// The address of the metrics endpoint of a server that was started with `--metrics`.
pub fn metrics_socket(server: &mut Server) -> String {
    server.process.line_after("metrics at http://").replace("/metrics", "")
}

pub fn get(socket: &str, path: &str) -> String {
    let mut stream = TcpStream::connect(socket).unwrap();
    write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
    io::read_to_string(stream).unwrap()
}

pub fn figure(page: &str, name: &str) -> f64 {
    let line = page.lines().find_map(|line| line.strip_prefix(&format!("gloamrun_{name} ")));
    line.unwrap_or_else(|| panic!("{name} is not in {page}")).parse().unwrap()
}

#[test]
fn metrics_follow_the_game() {
    let folder = tempdir().unwrap();
    let mut server = Server::start(folder.path(), &format!("{QUICK} --metrics 127.0.0.1:0"));
    let socket = metrics_socket(&mut server);
    assert!(get(&socket, "/healthz").ends_with("\r\n\r\nok\n"));
    assert!(get(&socket, "/").contains(" 404 "));
    assert_eq!(figure(&get(&socket, "/metrics"), "players"), 0.0);

    admin(folder.path(), &format!("ban {}", crate::test_clients::credentials(9).fingerprint()));
    TestClients::dial(&server, [9]).wait_for_close("banned");
    let mut test_clients = TestClients::log_in(&server, [1], "Wren");
    test_clients.enter_cave();
    test_clients.wait_for_all(|_| figure(&get(&socket, "/metrics"), "rooms") == 1.0);
    let page = get(&socket, "/metrics");
    for name in ["players", "joins_total", "database_up", "refusals_total{cause=\"banned\"}"] {
        assert_eq!(figure(&page, name), 1.0, "{name}");
    }
    for name in ["tick_seconds_sum", "round_trip_seconds_sum", "database_seconds_sum"] {
        assert!(figure(&page, name) > 0.0, "{name}");
    }
    assert!(figure(&page, "lost_packets_total") < figure(&page, "sent_packets_total"));
    assert!(figure(&page, "received_bytes_total").min(figure(&page, "sent_bytes_total")) > 1200.0);

    test_clients.first().leave_run();
    test_clients.wait_for_all(|_| {
        figure(&get(&socket, "/metrics"), "finished_runs_total{mode=\"extraction\"}") == 1.0
    });
    admin(folder.path(), &format!("backup {}/backup.db", folder.path().display()));
    assert!(figure(&get(&socket, "/metrics"), "last_backup_seconds") > 1e9);
}

#[test]
fn the_alerts_pass_their_tests_and_they_and_the_dashboard_use_only_metrics_that_exist() {
    let folder = tempdir().unwrap();
    let deploy = Path::new(env!("CARGO_MANIFEST_DIR")).join("deploy");
    let mut promtool = Command::new("promtool");
    let tested =
        promtool.args(["test", "rules"]).arg(deploy.join("prometheus/alerts.test.yaml")).output();
    let tested = Ended::from(tested.expect("this test needs promtool, which `./x test` fetches"));
    assert_eq!(tested.status, Some(0), "{}{}", tested.stdout, tested.stderr);

    let mut server = Server::start(folder.path(), "--metrics 127.0.0.1:0");
    let socket = metrics_socket(&mut server);
    eventually(|| get(&socket, "/metrics").contains("queued{"));
    let page = get(&socket, "/metrics");
    let [alerts, dashboard] = ["prometheus/alerts.yaml", "grafana/gloamrun.json"]
        .map(|name| fs::read_to_string(deploy.join(name)).unwrap());
    assert!(serde_json::from_str::<Value>(&dashboard).unwrap()["panels"].is_array());
    let words = [&alerts, &dashboard]
        .into_iter()
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    for name in words.filter(|word| word.starts_with("gloamrun_") || word.starts_with("process_")) {
        assert!([' ', '{'].iter().any(|end| page.contains(&format!("\n{name}{end}"))), "{name}");
    }
}

#[test]
fn no_text_can_forge_a_line_or_a_field_of_the_log() {
    let folder = tempdir().unwrap();
    let name = "a\" address=1.2.3.4 b=\"";
    for format in ["text", "json"] {
        let data_dir = folder.path().join(format!("{format}\nINFO forged\r\u{1b}[2J"));
        let mut command = serve(&data_dir, &format!("--log-format {format}"));
        let (server, log) = logged(folder.path(), &mut command);
        TestClients::log_in(&server, [1], "x\nINFO forged");
        let _named = TestClients::log_in(&server, [1], name);
        admin(&data_dir, "kick 127.0.0.1");

        eventually(|| log().contains("admin order"));
        let log = log();
        assert!(log.contains("\\nINFO forged\\r") && !log.contains(['\r', '\u{1b}']), "{log}");
        assert!(log.contains(&format!("{name:?}")), "{log}");
        for line in log.lines() {
            match format {
                "json" => {
                    assert!(serde_json::from_str::<Value>(line).unwrap()["level"].is_string())
                }
                _ => assert!(line.starts_with("20"), "{line}"),
            }
        }
    }
}
