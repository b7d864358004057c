//! Tests of what each setting does to packets.

use std::time::Duration;

use proptest::prelude::*;

use super::helpers::{Arrival, PACKET_BYTES, any_path, seeded_cases, spec, stream, stream_up};
use crate::path::{DEFAULT_QUEUE, HEADER_BYTES, MAX_HOLD};
use crate::{Link, LinkSpec, MAX_IN_FLIGHT_BYTES, Path, PathSpec};

/// A stream is long enough to measure a share to a fraction of a percent.
const PACKETS: usize = 60_000;
const SPACING: Duration = Duration::from_millis(33);

fn steady_stream(path: &mut Path, spacing: Duration) -> Vec<Arrival> {
    stream(path, PACKETS, spacing)
}

fn steady_stream_up(text: &str) -> Vec<Arrival> {
    stream_up(text, PACKETS, SPACING.as_millis() as u64)
}

/// Sends packets, each given by its time in milliseconds and its size with headers, and returns
/// when they arrive. The path starts at the beginning of its trace.
fn arrivals_ms(text: &str, packets: &[(u64, usize)]) -> Vec<u128> {
    let mut path = Path::new(spec(text).up, 1, 0, 0.0);
    for &(sent_ms, wire_bytes) in packets {
        path.send(Duration::from_millis(sent_ms), &vec![0; wire_bytes - HEADER_BYTES]);
    }
    let next = || {
        let due = path.next_arrival()?;
        path.receive(due).map(|_| due.as_millis())
    };
    std::iter::from_fn(next).collect()
}

fn percent(count: usize) -> f64 {
    count as f64 * 100.0 / PACKETS as f64
}

fn mean_loss_run(arrivals: &[Arrival]) -> f64 {
    let runs = arrivals.windows(2).filter(|pair| pair[1].number > pair[0].number + 1).count();
    (PACKETS - arrivals.len()) as f64 / runs as f64
}

#[track_caller]
fn assert_near(measured: f64, expected: f64, tolerance: f64) {
    assert!((measured - expected).abs() <= tolerance, "measured {measured}, expected {expected}");
}

#[test]
fn half_the_round_trip_is_added_each_way() {
    let mut link = Link::new(spec("rtt=150ms"), 1, 0);
    for path in [&mut link.up, &mut link.down] {
        let arrivals = steady_stream(path, SPACING);
        assert_eq!(arrivals.len(), PACKETS);
        assert!(arrivals.iter().all(|arrival| arrival.delay_ms == 75.0));
    }
}

#[test]
fn jitter_is_uniform_around_the_delay() {
    let mut tenths = [0; 10];
    for arrival in steady_stream_up("rtt=100ms,jitter=20ms") {
        assert!((40.0..60.0).contains(&arrival.delay_ms));
        tenths[(arrival.delay_ms as usize - 40) / 2] += 1;
    }
    for count in tenths {
        assert_near(percent(count), 10.0, 0.5);
    }
}

#[test]
fn jitter_alone_never_reorders() {
    let arrivals = steady_stream_up("rtt=100ms,jitter=400ms");
    assert!(arrivals.iter().map(|arrival| arrival.number).eq(0..PACKETS));
}

#[test]
fn losses_are_independent_without_a_burst() {
    for loss_pct in [0.2, 5.0, 50.0, 90.0] {
        let arrivals = steady_stream_up(&format!("loss={loss_pct}%"));
        assert_near(percent(PACKETS - arrivals.len()), loss_pct, loss_pct.sqrt() / 8.0);
        let by_chance = 100.0 / (100.0 - loss_pct);
        assert_near(mean_loss_run(&arrivals), by_chance, by_chance * 0.05);
    }
    assert_eq!(steady_stream_up("loss=100%,burst=3"), []);
}

#[test]
fn a_burst_sets_the_mean_run_and_keeps_the_share() {
    for burst in [2.0, 3.0, 8.0] {
        let arrivals = steady_stream_up(&format!("loss=10%,burst={burst}"));
        assert_near(percent(PACKETS - arrivals.len()), 10.0, 1.2);
        assert_near(mean_loss_run(&arrivals), burst, burst * 0.1);
    }
}

#[test]
fn the_stated_share_is_duplicated() {
    let arrivals = steady_stream_up("dup=7%");
    let duplicates = arrivals.windows(2).filter(|pair| pair[0].number == pair[1].number).count();
    assert_eq!(arrivals.len(), PACKETS + duplicates);
    assert_near(percent(duplicates), 7.0, 0.4);
}

#[test]
fn the_stated_share_arrives_behind_a_later_packet() {
    let arrivals = steady_stream_up("rtt=100ms,reorder=10%");
    assert_eq!(arrivals.len(), PACKETS);
    let mut newest = 0;
    let mut passed = 0;
    for arrival in &arrivals {
        passed += usize::from(arrival.number < newest);
        newest = newest.max(arrival.number);
        assert!(arrival.delay_ms <= 50.0 + MAX_HOLD.as_millis() as f64);
    }
    assert_near(percent(passed), 10.0, 0.5);
}

#[test]
fn a_bottleneck_passes_its_rate_and_bounds_its_queue() {
    let packet_kbit = (PACKET_BYTES + HEADER_BYTES) as f64 * 8.0 / 1000.0;
    let arrivals = steady_stream_up("rate=20kbit");
    let seconds = (SPACING * PACKETS as u32).as_secs_f64();
    assert_near(arrivals.len() as f64 * packet_kbit / seconds, 20.0, 0.01);
    let longest_ms = arrivals.iter().map(|arrival| arrival.delay_ms).fold(0.0, f64::max);
    assert_near(longest_ms, DEFAULT_QUEUE.as_millis() as f64 + 50.0, 1.0);

    assert!(steady_stream_up("rate=1mbit").iter().all(|arrival| arrival.delay_ms == 1.0));
}

#[test]
fn an_outage_takes_the_end_of_each_period() {
    let arrivals =
        steady_stream(&mut Link::new(spec("outage=2s/30s"), 1, 0).up, Duration::from_secs(1));
    let expected = (0..PACKETS).filter(|second| second % 30 < 28);
    assert!(arrivals.iter().map(|arrival| arrival.number).eq(expected));
}

#[test]
fn a_stall_holds_packets_and_then_delivers_them_all() {
    let sent = [9199, 9200, 9999, 10_000, 19_500].map(|ms| (ms, 100));
    assert_eq!(
        arrivals_ms("rtt=20ms,stall=800ms/10s", &sent),
        [9209, 10_010, 10_010, 10_010, 20_010]
    );
}

#[test]
fn a_queue_sets_how_long_a_packet_may_wait() {
    let delivered = |text| arrivals_ms(text, &[(0, 1000); 9]).len();
    assert_eq!(["rate=8kbit", "rate=8kbit,queue=4s"].map(delivered), [1, 5]);
    assert_eq!(["trace=Drive", "trace=Drive,queue=20ms"].map(delivered), [9, 4]);
}

#[test]
fn a_trace_shares_each_opportunity_wastes_the_rest_and_loops() {
    let sent = [(0, 1000), (0, 2000), (0, 100), (21, 100), (100, 100), (101, 100), (1015, 3100)];
    assert_eq!(arrivals_ms("trace=Drive", &sent), [10, 10, 20, 100, 100, 110, 1110]);
}

#[test]
fn each_client_starts_at_a_seeded_place_in_a_trace() {
    let run =
        |seed, index| steady_stream(&mut Link::new(spec("trace=Drive"), seed, index).down, SPACING);
    assert!(run(1, 0) == run(1, 0) && run(1, 0) != run(1, 1) && run(1, 0) != run(2, 0));
}

#[test]
fn a_prefix_touches_one_direction() {
    let mut link = Link::new(spec("down.loss=20%,up.rtt=80ms"), 1, 0);
    let up = steady_stream(&mut link.up, SPACING);
    let down = steady_stream(&mut link.down, SPACING);
    assert_eq!(up.len(), PACKETS);
    assert_eq!(up[0].delay_ms, 40.0);
    assert_eq!(down[0].delay_ms, 0.0);
    assert_near(percent(link.down.stats().dropped_packets as usize), 20.0, 0.6);
}

#[test]
fn a_seed_repeats_a_run() {
    let run =
        |text, seed, index| steady_stream(&mut Link::new(spec(text), seed, index).up, SPACING);
    assert!(run("mobile,seed=4", 1, 0) == run("mobile,seed=4", 2, 0));
    assert!(run("mobile,seed=4", 1, 0) != run("mobile,seed=5", 1, 0));
    assert!(run("mobile,seed=4", 1, 0) != run("mobile,seed=4", 1, 1));
    assert!(run("mobile", 1, 0) != run("mobile", 2, 0));
}

#[test]
fn a_healed_link_loses_nothing_more() {
    let mut link = Link::new(spec("loss=100%,burst=1000"), 1, 0);
    link.up.send(Duration::ZERO, b"lost");
    link.set_spec(spec("burst=1000"));
    assert_eq!(steady_stream(&mut link.up, SPACING).len(), PACKETS);
}

#[test]
fn a_flood_is_dropped_past_the_limit_on_bytes_in_flight() {
    let mut link = Link::new(spec("rtt=60s"), 1, 0);
    for _ in 0..5000 {
        link.up.send(Duration::ZERO, &[0; 1024 - HEADER_BYTES]);
    }
    assert_eq!(link.up.stats().dropped_packets, 5000 - MAX_IN_FLIGHT_BYTES as u64 / 1024);
}

#[test]
fn a_packet_log_gives_each_packet_the_fate_of_its_moment_and_loops() {
    let arrived = stream_up("replay=session.log", 24, 100);
    let first_loop = [(0, 10.0), (1, 11.0), (2, 12.0), (4, 14.0)]
        .map(|(number, delay_ms)| Arrival { number, delay_ms });
    assert_eq!(arrived[..4], first_loop);
    let numbers = Vec::from_iter(arrived[4..].iter().map(|arrival| arrival.number));
    assert_eq!(numbers, [5, 6, 7, 8, 9, 10, 11, 12, 20, 21, 22], "the long gap was an outage");

    let mut link = Link::new(spec("down.replay=session.log,rtt=10ms"), 1, 0);
    link.down.send(Duration::ZERO, b"x");
    assert_eq!(link.next_arrival(), Some(Duration::from_millis(25)));
    assert_eq!(link.spec().to_string(), "rtt=10ms,down.replay=session.log");
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn no_setting_can_make_packets_vanish_uncounted(path in any_path(prop::num::f64::ANY)) {
        let mut link = Link::new(LinkSpec::symmetric(PathSpec { dup_pct: 0.0, ..path }), 1, 0);
        for second in 0..20 {
            link.up.send(Duration::from_secs(second), b"packet");
        }
        while link.up.receive(Duration::MAX).is_some() {}
        let stats = link.up.stats();
        prop_assert_eq!(stats.delivered_packets + stats.dropped_packets, 20);
    }
}
