//! A soak test: half an hour of bots that join and leave. `docs/performance.md` has the command and
//! its figures.

use std::collections::VecDeque;
use std::fs;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use tempfile::tempdir;

use super::watching::{figure, get, metrics_socket};
use crate::harness::{Server, admin, gloamrun};

/// A wave of new players joins this often, and stays for three such periods.
const WAVE: Duration = Duration::from_secs(20);
const WAVES_PER_ROW: usize = 15;
const ROWS: usize = 6;

/// The measurements of a server over five minutes.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    most_memory_mib: f64,
    most_descriptors: usize,
    mean_tick_ms: f64,
    /// Unlike the tick's wall time, CPU time does not grow when the machine is busy.
    cpu_ms_per_tick: f64,
}

fn memory_mib(pid: u32) -> f64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
}

/// The CPU time of the server's main thread, which runs the network and the rooms.
fn cpu_ms(pid: u32) -> f64 {
    let times = fs::read_to_string(format!("/proc/{pid}/schedstat")).unwrap();
    times.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e6
}

#[test]
#[ignore = "takes 30 minutes"]
fn memory_descriptors_and_tick_time_stay_flat() {
    let folder = tempdir().unwrap();
    let flags = "--metrics 127.0.0.1:0 --round-seconds 30 --map-tiles 128 --countdown 3 --fill 8";
    let mut server = Server::start(folder.path(), flags);
    let socket = metrics_socket(&mut server);
    let pid = server.process.child.id();
    let totals = || {
        let page = get(&socket, "/metrics");
        [figure(&page, "tick_seconds_count"), figure(&page, "tick_seconds_sum") * 1e3, cpu_ms(pid)]
    };

    let mut waves = VecDeque::new();
    let mut rows = [Row::default(); ROWS];
    for row in &mut rows {
        let before = totals();
        for wave in 0..WAVES_PER_ROW {
            let mode = ["extraction", "extraction", "robots"][wave % 3];
            let bots = format!("bots {} --count 4 --seconds 58 --mode {mode}", server.address);
            waves.push_back(gloamrun(&bots).stdout(Stdio::null()).spawn().unwrap());
            sleep(WAVE / 2);
            // Every fifth wave is killed without disconnecting, so the server holds its seats until
            // they time out.
            if wave % 5 == 4 {
                let mut vanishing = waves.pop_front().unwrap();
                vanishing.kill().unwrap();
                vanishing.wait().unwrap();
            }
            sleep(WAVE / 2);
            waves.retain_mut(|bots| {
                bots.try_wait().unwrap().inspect(|status| assert!(status.success())).is_none()
            });
            row.most_memory_mib = row.most_memory_mib.max(memory_mib(pid));
            let descriptors = fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count();
            row.most_descriptors = row.most_descriptors.max(descriptors);
        }
        let after = totals();
        let [ticks, wall_ms, cpu_ms] = [0, 1, 2].map(|total| after[total] - before[total]);
        row.mean_tick_ms = wall_ms / ticks;
        row.cpu_ms_per_tick = cpu_ms / ticks;
        println!("{row:.2?}");
    }
    waves.iter_mut().for_each(|bots| _ = (bots.kill(), bots.wait()));
    println!("{}", admin(folder.path(), "status").stdout);

    // The first row is the warm-up.
    let early = rows[1];
    let last = rows[ROWS - 1];
    assert!(last.most_memory_mib < early.most_memory_mib * 1.15);
    assert!(last.most_descriptors <= early.most_descriptors + 1);
    assert!(last.cpu_ms_per_tick < early.cpu_ms_per_tick * 1.25);
    assert_eq!(figure(&get(&socket, "/metrics"), "voided_rooms_total"), 0.0);
}
