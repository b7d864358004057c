//! The health check, and the reports to a mock of Agones's sidecar.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use gloam_mocks::agones::Sidecar;

use super::bounded_listener::MAX_CONNECTIONS;
use super::*;

fn start(listener: Option<TcpListener>, agones: Option<Agones>) -> (Http, Metrics) {
    let mut registry = Registry::default();
    let metrics = Metrics::register(&mut registry);
    (Http::start(listener, agones, registry, metrics.clone()).unwrap(), metrics)
}

fn report_to(sidecar: &Sidecar, idle_limit: Duration) -> (Http, Metrics) {
    let mut agones = Agones::new(sidecar.port).unwrap();
    agones.period = Duration::from_millis(5);
    agones.idle_limit = idle_limit;
    start(None, Some(agones))
}

fn get(address: SocketAddr, path: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    let mut answer = String::new();
    let _ = write!(stream, "GET {path} HTTP/1.0\r\n\r\n");
    let _ = stream.read_to_string(&mut answer);
    answer
}

#[test]
fn health_follows_the_loop_and_connections_are_limited() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let (_http, metrics) = start(Some(listener), None);
    metrics.pretend(0, false);
    assert!(get(address, "/healthz").contains(" 200 "));
    metrics.pretend(0, true);
    assert!(get(address, "/healthz").contains(" 503 "));

    let _silent = [(); MAX_CONNECTIONS].map(|()| TcpStream::connect(address).unwrap());
    assert_eq!(get(address, "/healthz"), "");
}

#[test]
fn a_server_is_ready_then_allocated_then_shut_down_though_its_sidecar_starts_late() {
    let mut sidecar = Sidecar::reserve();
    let (http, metrics) = report_to(&sidecar, Duration::MAX);
    thread::sleep(Duration::from_millis(50));
    sidecar.pod().failures_left = 3;
    sidecar.start();
    sidecar.wait_for_state("Ready");
    sidecar.wait_for_pings(3);
    assert_eq!(sidecar.pod().calls, ["ready"]);

    metrics.pretend(1, false);
    sidecar.wait_for_state("Allocated");
    sidecar.wait_for_pings(3);
    drop(http);
    assert_eq!(sidecar.pod().calls, ["ready", "allocate", "shutdown"]);
}

#[test]
fn a_stuck_server_sends_no_health() {
    let mut sidecar = Sidecar::reserve();
    let (_http, metrics) = report_to(&sidecar, Duration::MAX);
    metrics.pretend(1, true);
    sidecar.start();
    sidecar.wait_for_state("Allocated");
    sidecar.pod().pings = 0;
    // Returning to `Allocated` shows that the server has reported again. A healthy server would
    // have begun that report with a ping.
    for _ in 0..2 {
        sidecar.pod().state = "Ready";
        sidecar.wait_for_state("Allocated");
    }
    assert_eq!(sidecar.pod().pings, 0);
}

#[test]
fn only_an_allocated_server_that_is_empty_asks_to_be_shut_down() {
    let mut sidecar = Sidecar::reserve();
    sidecar.start();
    let (_http, metrics) = report_to(&sidecar, Duration::from_secs(1));
    sidecar.wait_for_state("Ready");
    thread::sleep(Duration::from_millis(1100));
    metrics.pretend(1, false);
    sidecar.wait_for_state("Allocated");
    thread::sleep(Duration::from_millis(1100));
    assert_eq!(sidecar.pod().calls, ["ready", "allocate"]);
    metrics.pretend(0, false);
    sidecar.wait_for_state("Shutdown");
}
