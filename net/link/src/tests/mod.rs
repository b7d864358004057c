mod foreign;

use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::path::{DEFAULT_QUEUE, HEADER_BYTES, MAX_HOLD};

const PACKETS: usize = 60_000;
const PACKET_BYTES: usize = 97;
const SPACING: Duration = Duration::from_millis(33);

const FILES: SpecFiles = SpecFiles { trace: read, replay: foreign::read_replay };

fn spec(text: &str) -> LinkSpec {
    LinkSpec::parse(text, FILES).unwrap()
}

fn read(file: &str) -> std::io::Result<String> {
    Ok(match file {
        "Drive.up" => "10\n10\n20\n100\n",
        "Drive.down" => "\u{feff} 50 \r\n\r\n100\r\n",
        "backward" => "5\n4",
        "words" => "5\n\nsix",
        "blank" => "0\n",
        _ => return Err(std::io::ErrorKind::NotFound.into()),
    }
    .to_owned())
}

/// When each packet comes out of a path that starts at the beginning of its trace.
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

#[derive(Debug, PartialEq)]
struct Arrival {
    number: usize,
    delay_ms: f64,
}

/// Sends numbered packets at a steady pace, and lists them as they come out.
fn trace(path: &mut Path, spacing: Duration) -> Vec<Arrival> {
    let mut arrivals = Vec::new();
    let mut clock = Duration::ZERO;
    for number in 0..=PACKETS {
        let send_at = if number < PACKETS { spacing * number as u32 } else { Duration::MAX };
        while let Some(due) = path.next_arrival().filter(|due| *due <= send_at) {
            clock = clock.max(due);
            let payload = path.receive(clock).unwrap();
            let number = u32::from_le_bytes(payload[..4].try_into().unwrap());
            let delay_ms = (clock - spacing * number).as_secs_f64() * 1000.0;
            arrivals.push(Arrival { number: number as usize, delay_ms });
        }
        if number < PACKETS {
            let mut payload = [0; PACKET_BYTES];
            payload[..4].copy_from_slice(&(number as u32).to_le_bytes());
            clock = send_at;
            path.send(clock, &payload);
        }
    }
    arrivals
}

fn trace_up(text: &str) -> Vec<Arrival> {
    trace(&mut Link::new(spec(text), 1, 0).up, SPACING)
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
        let arrivals = trace(path, SPACING);
        assert_eq!(arrivals.len(), PACKETS);
        assert!(arrivals.iter().all(|arrival| arrival.delay_ms == 75.0));
    }
}

#[test]
fn jitter_is_uniform_around_the_delay() {
    let mut tenths = [0; 10];
    for arrival in trace_up("rtt=100ms,jitter=20ms") {
        assert!((40.0..60.0).contains(&arrival.delay_ms));
        tenths[(arrival.delay_ms as usize - 40) / 2] += 1;
    }
    for count in tenths {
        assert_near(percent(count), 10.0, 0.5);
    }
}

#[test]
fn jitter_alone_never_reorders() {
    let arrivals = trace_up("rtt=100ms,jitter=400ms");
    assert!(arrivals.iter().map(|arrival| arrival.number).eq(0..PACKETS));
}

#[test]
fn losses_are_independent_without_a_burst() {
    for loss_pct in [0.2, 5.0, 50.0, 90.0] {
        let arrivals = trace_up(&format!("loss={loss_pct}%"));
        assert_near(percent(PACKETS - arrivals.len()), loss_pct, loss_pct.sqrt() / 8.0);
        let by_chance = 100.0 / (100.0 - loss_pct);
        assert_near(mean_loss_run(&arrivals), by_chance, by_chance * 0.05);
    }
    assert_eq!(trace_up("loss=100%,burst=3"), []);
}

#[test]
fn a_burst_sets_the_mean_run_and_keeps_the_share() {
    for burst in [2.0, 3.0, 8.0] {
        let arrivals = trace_up(&format!("loss=10%,burst={burst}"));
        assert_near(percent(PACKETS - arrivals.len()), 10.0, 1.2);
        assert_near(mean_loss_run(&arrivals), burst, burst * 0.1);
    }
}

#[test]
fn the_stated_share_is_duplicated() {
    let arrivals = trace_up("dup=7%");
    let twins = arrivals.windows(2).filter(|pair| pair[0].number == pair[1].number).count();
    assert_eq!(arrivals.len(), PACKETS + twins);
    assert_near(percent(twins), 7.0, 0.4);
}

#[test]
fn the_stated_share_arrives_behind_a_later_packet() {
    let arrivals = trace_up("rtt=100ms,reorder=10%");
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
    let arrivals = trace_up("rate=20kbit");
    let seconds = (SPACING * PACKETS as u32).as_secs_f64();
    assert_near(arrivals.len() as f64 * packet_kbit / seconds, 20.0, 0.01);
    let longest_ms = arrivals.iter().map(|arrival| arrival.delay_ms).fold(0.0, f64::max);
    assert_near(longest_ms, DEFAULT_QUEUE.as_millis() as f64 + 50.0, 1.0);

    assert!(trace_up("rate=1mbit").iter().all(|arrival| arrival.delay_ms == 1.0));
}

#[test]
fn an_outage_takes_the_end_of_each_period() {
    let arrivals = trace(&mut Link::new(spec("outage=2s/30s"), 1, 0).up, Duration::from_secs(1));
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
    let run = |seed, index| trace(&mut Link::new(spec("trace=Drive"), seed, index).down, SPACING);
    assert!(run(1, 0) == run(1, 0) && run(1, 0) != run(1, 1) && run(1, 0) != run(2, 0));
}

#[test]
fn a_trace_prints_as_it_was_given() {
    for text in ["rtt=40ms,trace=Drive", "down.trace=Drive.up", "lte,up.trace=Drive.down"] {
        assert_eq!(spec(text).to_string(), text);
    }
    assert_eq!(spec("trace=Drive.up"), spec("TRACE = Drive"));
}

#[test]
fn a_bad_trace_names_its_file_and_line() {
    for (file, cause) in
        [("backward", "line 2"), ("words", "line 3"), ("blank", "no time"), ("gone", "not found")]
    {
        let error = LinkSpec::parse(&format!("up.trace={file}"), FILES).unwrap_err().to_string();
        assert!(error.contains(file) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_prefix_touches_one_direction() {
    let mut link = Link::new(spec("down.loss=20%,up.rtt=80ms"), 1, 0);
    let up = trace(&mut link.up, SPACING);
    let down = trace(&mut link.down, SPACING);
    assert_eq!((up.len(), up[0].delay_ms, down[0].delay_ms), (PACKETS, 40.0, 0.0));
    assert_near(percent(link.down.stats().dropped_packets as usize), 20.0, 0.6);
}

#[test]
fn a_seed_repeats_a_run() {
    let run = |text, seed, index| trace(&mut Link::new(spec(text), seed, index).up, SPACING);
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
    assert_eq!(trace(&mut link.up, SPACING).len(), PACKETS);
}

#[test]
fn a_flood_fills_a_bounded_store() {
    let mut link = Link::new(spec("rtt=60s"), 1, 0);
    for _ in 0..5000 {
        link.up.send(Duration::ZERO, &[0; 1024 - HEADER_BYTES]);
    }
    assert_eq!(link.up.stats().dropped_packets, 5000 - MAX_IN_FLIGHT_BYTES as u64 / 1024);
}

#[test]
fn presets_have_their_published_values() {
    for (name, settings) in [
        ("lan", "rtt=1ms"),
        ("broadband", "rtt=40ms,jitter=6ms,loss=0.2%"),
        ("wifi", "rtt=100ms,jitter=15ms,loss=2%,burst=2"),
        ("rough", "rtt=150ms,jitter=20ms,loss=5%"),
        ("mobile", "rtt=200ms,jitter=30ms,loss=10%,burst=3"),
        ("satellite", "rtt=600ms,jitter=40ms,loss=2%,burst=2"),
        ("lte", "rtt=60ms,jitter=30ms,stall=500ms/7s"),
        ("starlink", "rtt=45ms,jitter=20ms,loss=1%,burst=2,stall=150ms/15s"),
    ] {
        assert_eq!(spec(name), spec(settings));
        assert_eq!(spec(settings).to_string(), name);
    }
    assert_eq!(spec("mobile,down.loss=20%").to_string(), "mobile,down.loss=20%");
}

#[test]
fn case_spaces_and_units_are_forgiven() {
    assert_eq!(
        spec(" WiFi , Down.Loss = 20 %, RTT=0.3 S, rate=2Mbit, outage=2s / 30s, jitter=0,\r\n"),
        spec("wifi,down.loss=20%,rtt=300ms,rate=2000kbit,outage=2000ms/30s,jitter=0ms"),
    );
}

#[test]
fn a_bad_spec_names_the_word_at_fault() {
    for (text, word) in [
        ("wiffi", "wiffi"),
        ("loss=1%,wifi", "wifi"),
        ("lan,rough", "rough"),
        ("wifi,los=5%", "los"),
        ("left.loss=5%", "left.loss"),
        ("up.seed=1", "up.seed"),
        ("rtt=100", "100"),
        ("rtt=-5ms", "-5ms"),
        ("rtt=NaNms", "NaNms"),
        ("jitter=61s", "61s"),
        ("loss=101%", "101%"),
        ("loss=0.05", "0.05"),
        ("burst=0", "0"),
        ("rate=0kbit", "0kbit"),
        ("outage=2s", "2s"),
        ("outage=30s/2s", "30s/2s"),
        ("seed=-1", "-1"),
    ] {
        let error = text.parse::<LinkSpec>().unwrap_err().to_string();
        assert!(error.contains(&format!("{word:?}")), "{text}: {error}");
    }
    assert_eq!(" , ".parse::<LinkSpec>(), Err(SpecError::Empty));
}

fn any_path(number: impl Strategy<Value = f64>) -> impl Strategy<Value = PathSpec> {
    (prop::array::uniform8(number), any::<[bool; 4]>()).prop_map(|(numbers, present)| PathSpec {
        rtt_ms: numbers[0],
        jitter_ms: numbers[1],
        loss_pct: numbers[2],
        burst: numbers[3] + 1.0,
        dup_pct: numbers[4],
        reorder_pct: numbers[5],
        rate_kbit: present[0].then_some(numbers[6] + 1.0),
        trace: None,
        replay: None,
        overtakes: present[0],
        shortcut_pct: numbers[7],
        limit_packets: present[2].then_some(5),
        queue_ms: present[1].then_some(numbers[0]),
        outage: present[2].then_some(Periodic { length_ms: numbers[7], period_ms: 200.0 }),
        stall: present[3].then_some(Periodic { length_ms: numbers[1], period_ms: 300.0 }),
    })
}

fn valid_path() -> impl Strategy<Value = PathSpec> {
    any_path(prop_oneof![Just(0.0), Just(2.0), 0.0..100.0])
}

proptest! {
    #[test]
    fn printing_round_trips(up in valid_path(), down in valid_path(), seed: Option<u64>) {
        let link = LinkSpec { up, down, seed };
        prop_assert_eq!(link.to_string().parse(), Ok(link));
    }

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
