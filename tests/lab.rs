//! `nettest`, as a script would use it.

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
fn keys_and_qlogs_are_written_on_request() {
    let folder = tempdir().unwrap();
    let (keys, qlogs) = (folder.path().join("keys.log"), folder.path().join("qlog"));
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
