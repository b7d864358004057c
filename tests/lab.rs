//! Tests of `nettest` and `proxy`, used as a script would use them.

use std::fs;

use tempfile::tempdir;

use crate::harness::{gloamrun, run};

const SHORT: &str = "nettest --scenario roam --seconds 6";

#[test]
fn two_processes_with_one_seed_print_the_same_report() {
    let report =
        |seed| run(&mut gloamrun(&format!("{SHORT} --lag mobile --json --seed {seed}"))).json();
    assert_eq!(report(7), report(7));
    assert_ne!(report(7), report(8));
}

#[test]
fn a_condition_decides_the_exit_status() {
    let with =
        |condition| run(&mut gloamrun(&format!("{SHORT} --lag rtt=100ms --fail-if {condition}")));
    let passed = with("rtt_ms.p50>101,corrections_per_min>0");
    assert!(passed.status == Some(0) && passed.stdout.contains("snapshot_bytes"), "{passed:#?}");
    assert_eq!(passed.stderr, "");
    with("rtt_ms.p50>99").assert_fails(1, "gloamrun nettest --scenario roam --lag rtt=100ms");
    run(&mut gloamrun("nettest --scenario roam --seconds 2 --fail-if corrections_per_min>0"))
        .assert_fails(1, "nothing was measured");
}

#[test]
fn a_sweep_reports_and_plots_each_value() {
    let folder = tempdir().unwrap();
    let page = folder.path().join("sweep.html");
    let sweep = format!("{SHORT} --sweep rtt=20ms,200ms --json --html");
    let runs = run(gloamrun(&sweep).arg(&page)).json();
    assert_eq!([&runs[0]["lag"], &runs[1]["lag"]], ["rtt=20ms", "rtt=200ms"]);
    assert!((199.0..201.0).contains(&runs[1]["rtt_ms"]["p50"].as_f64().unwrap()));
    assert_eq!(fs::read_to_string(page).unwrap().matches("<section>").count(), 2);

    run(gloamrun(&sweep).arg(folder.path().join("no/such.html"))).assert_fails(1, "cannot write");
}

#[test]
fn a_page_replaces_only_an_earlier_page() {
    let folder = tempdir().unwrap();
    let page = folder.path().join("page.html");
    let write_to = |path: &std::path::Path| run(gloamrun(&format!("{SHORT} --html")).arg(path));
    fs::write(&page, "<!doctype html>\n<p>My own page").unwrap();
    let refused = write_to(&page);
    refused.assert_fails(1, "is no report page");
    assert!(refused.stdout.is_empty() && fs::read_to_string(&page).unwrap().ends_with("own page"));
    fs::write(&page, "").unwrap();
    for _ in 0..2 {
        assert_eq!(write_to(&page).status, Some(0));
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(page.metadata().unwrap().mode() & 0o777, 0o600);
        assert!(write_to("/dev/stdout".as_ref()).stdout.contains("</html>"));
    }
}

#[test]
fn keys_and_qlogs_are_written_on_request() {
    let folder = tempdir().unwrap();
    let keys = folder.path().join("keys.log");
    let qlogs = folder.path().join("qlog");
    run(gloamrun(&format!("{SHORT} --json")).env("SSLKEYLOGFILE", &keys).env("QLOGDIR", &qlogs))
        .json();
    assert!(fs::read_to_string(keys).unwrap().contains("CLIENT_TRAFFIC_SECRET_0"));

    let files: Vec<_> = fs::read_dir(qlogs).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 2);
    for text in files.iter().map(|file| fs::read_to_string(file).unwrap()) {
        assert!(text.matches("packet_sent").count() > 150);
        for record in text.split('\u{1e}').skip(1) {
            serde_json::from_str::<serde_json::Value>(record).unwrap();
        }
    }
}

#[test]
fn two_sweeps_make_a_grid() {
    let grid = format!("{SHORT} --sweep rtt=20ms,200ms --sweep loss=0%,5%,9%");
    let runs = run(&mut gloamrun(&format!("{grid} --json"))).json();
    assert_eq!((runs.as_array().unwrap().len(), &runs[4]["lag"]), (6, &"rtt=200ms,loss=5%".into()));
    run(&mut gloamrun(&format!("{grid} --sweep dup=1%"))).assert_fails(2, "at most twice");
}

#[test]
fn a_link_changes_in_mid_run_and_a_table_has_a_dash_for_what_was_not_measured() {
    let test = "nettest --scenario roam --seconds 20 --lag rtt=20ms --then 15s=rtt=300ms";
    let rtt_ms = &run(&mut gloamrun(&format!("{test} --json"))).json()["rtt_ms"];
    assert!(
        rtt_ms["p50"].as_f64() < Some(21.0) && rtt_ms["p99"].as_f64() > Some(290.0),
        "{rtt_ms}"
    );

    let table = run(&mut gloamrun(test)).stdout;
    let cell = |name| table.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    assert_eq!([cell("hits_confirmed_pct"), cell("jumps_per_min")], [Some("-"), Some("0")]);
}

#[cfg(unix)]
#[test]
fn a_proxy_counts_what_passes_warns_of_silence_and_ends_with_a_summary() {
    use std::net::UdpSocket;

    use crate::harness::{Listener, eventually, signal};

    let [silent, sender] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let log = tempfile::NamedTempFile::new().unwrap();
    let words =
        format!("proxy --listen 127.0.0.1:0 --to {} --lag lan", silent.local_addr().unwrap());
    let mut proxy = Listener::start_logging(&mut gloamrun(&words), log.reopen().unwrap().into());
    sender.send_to(b"anyone there?", &proxy.socket).unwrap();
    eventually(|| fs::read_to_string(&log).unwrap().contains("nothing answers at 127.0.0.1"));
    assert!(fs::read_to_string(&log).unwrap().contains("up: 1 packets, 0.0% loss"));
    signal(&proxy.child, "INT");
    proxy.line_after("senders: 1");
    assert!(proxy.line_after("packets").split_whitespace().eq(["1", "0"]));
}
