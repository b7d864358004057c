//! Links that come from elsewhere: netem's words, other tools' spellings, and replays.

use std::time::Duration;

use super::spec;
use crate::spec::NICKNAMES;
use crate::{Link, LinkSpec, PacketFate, PacketLog};

/// A second of packets 100 ms apart, and then a second of none. Down takes twice as long as up.
pub(super) fn read_replay(file: &str) -> std::io::Result<[PacketLog; 2]> {
    let packets = |slowness: u32| {
        let fate = |index: u32| PacketFate {
            sent_ms: index * 100,
            delay_ms: (index != 3).then_some(slowness * (10 + index)),
        };
        PacketLog::new(file, 2000, (0..10).map(fate).collect())
    };
    Ok([packets(1), packets(2)])
}

/// Sends numbered packets up, and gives those that arrive with their delays, in order of arrival.
fn deliveries(text: &str, count: u32, spacing_ms: u32) -> Vec<(u32, f64)> {
    let mut link = Link::new(spec(text), 1, 0);
    let mut arrived = Vec::new();
    let sent_at = |number: u32| Duration::from_millis((number * spacing_ms).into());
    let mut now = Duration::ZERO;
    for number in 0..=count {
        let until = if number < count { sent_at(number) } else { Duration::MAX };
        while let Some(next) = link.up.next_arrival().filter(|next| *next <= until) {
            now = now.max(next);
            let packet = u32::from_le_bytes(link.up.receive(now).unwrap().try_into().unwrap());
            arrived.push((packet, (now - sent_at(packet)).as_secs_f64() * 1e3));
        }
        link.up.send(sent_at(number), &number.to_le_bytes());
    }
    arrived
}

#[test]
fn netem_s_words_keep_their_meanings() {
    for (netem, own) in [
        ("netem:delay 50ms", "rtt=100ms"),
        ("NETEM: Delay 50000 10msec", "rtt=100ms,jitter=20ms,overtake=on"),
        (
            "netem:delay 50ms 10ms loss 2% rate 1mbit",
            "rtt=100ms,jitter=20ms,loss=2%,rate=1mbit,queue=60s",
        ),
        ("netem:rate 100kbps loss random 3 0%", "rate=800kbit,queue=60s,loss=3%"),
        ("netem:loss gemodel 5% 20%", "loss=20%,burst=5"),
        ("netem:loss state 5% 20% duplicate 1%", "loss=20%,burst=5,dup=1%"),
        ("netem:delay 10ms reorder 25% seed 4", "rtt=20ms,shortcut=25%,seed=4"),
        ("sudo tc qdisc add dev eth0 root netem delay 1s distribution uniform", "rtt=2s"),
        ("up.netem:delay 5ms,down.netem:loss 1%", "up.rtt=10ms,down.loss=1%"),
    ] {
        assert_eq!(spec(netem), spec(&format!("{own},limit=1000")), "{netem}");
        assert_eq!(spec(&spec(netem).to_string()), spec(netem));
    }
}

#[test]
fn what_netem_has_and_the_model_lacks_is_refused_by_name() {
    for (options, name) in [
        ("delay 50ms 10ms 25%", "delay correlation"),
        ("delay 50ms 10ms distribution pareto", "distribution pareto"),
        ("loss 1% 25%", "loss correlation"),
        ("loss gemodel 1% 10% 70%", "loss gemodel"),
        ("loss state 1% 10% 5%", "loss state"),
        ("loss 1% ecn", "ecn"),
        ("corrupt 1%", "corrupt"),
        ("delay 10ms reorder 25% gap 5", "gap"),
        ("reorder 25%", "reorder"),
        ("rate 5kbit 20 100 5", "rate overhead"),
        ("slot 800us", "slot"),
        ("dlay 5ms", "dlay"),
        ("delay soon", "soon"),
    ] {
        let error = format!("netem:{options}").parse::<LinkSpec>().unwrap_err().to_string();
        assert!(error.contains(&format!("{name:?}")), "{options}: {error}");
    }
}

#[test]
fn netem_s_jitter_reorders_unless_there_is_a_rate() {
    let is_in_order = |arrived: &[(u32, f64)]| arrived.is_sorted_by_key(|it| it.0);
    let arrived = deliveries("netem:delay 50ms 10ms", 2000, 2);
    assert!(!is_in_order(&arrived) && arrived.iter().all(|it| (40.0..=60.0).contains(&it.1)));
    let mean_ms = arrived.iter().map(|it| it.1).sum::<f64>() / 2000.0;
    assert!((mean_ms - 50.0).abs() < 0.5, "{mean_ms}");
    assert!(is_in_order(&deliveries("netem:delay 50ms 10ms rate 1gbit", 2000, 2)));
}

#[test]
fn netem_s_reorder_sends_a_share_at_once_and_its_limit_counts_packets() {
    let arrived = deliveries("netem:delay 10ms reorder 25%", 4000, 1);
    let with = |delay_ms| arrived.iter().filter(|it| it.1 == delay_ms).count();
    assert!((900..1100).contains(&with(0.0)) && with(0.0) + with(10.0) == 4000);
    assert_eq!(deliveries("netem:delay 1s limit 7", 100, 1).len(), 7);
}

#[test]
fn the_usual_spellings_work() {
    for (typed, plain) in [
        ("rate=750kbps", "rate=750kbit"),
        ("bandwidth=1.5 Mbps", "rate=1500kbit"),
        ("rate=2Mbit/s", "rate=2mbit"),
        ("rate=100kB/s", "rate=800kbit"),
        ("ping=0.1 sec,drop=1%", "rtt=100ms,loss=1%"),
        ("Wi-Fi", "wifi"),
        ("Slow 3G,loss=1%", "rtt=400ms,rate=500kbit,loss=1%"),
        ("4G", "lte"),
    ] {
        assert_eq!(spec(typed), spec(plain), "{typed}");
    }
    assert!(NICKNAMES.iter().all(|(name, _)| name.parse::<LinkSpec>().is_ok()));
    let error = "latency=50ms".parse::<LinkSpec>().unwrap_err().to_string();
    assert!(error.contains("one way or both"), "{error}");
}

#[test]
fn a_replay_gives_each_packet_the_fate_of_its_moment_and_loops() {
    let arrived = deliveries("replay=session.log", 24, 100);
    let first_loop = [(0, 10.0), (1, 11.0), (2, 12.0), (4, 14.0)];
    assert_eq!(arrived[..4], first_loop);
    let numbers = Vec::from_iter(arrived[4..].iter().map(|it| it.0));
    assert_eq!(numbers, [5, 6, 7, 8, 9, 10, 11, 12, 20, 21, 22], "the long gap was an outage");

    let mut link = Link::new(spec("down.replay=session.log,rtt=10ms"), 1, 0);
    link.down.send(Duration::ZERO, b"x");
    assert_eq!(link.next_arrival(), Some(Duration::from_millis(25)));
    assert_eq!(link.spec().to_string(), "rtt=10ms,down.replay=session.log");
}
