//! Tests of netem's options: that they parse, and that the link then behaves as netem does.

use super::helpers::{Arrival, spec, stream_up};
use crate::LinkSpec;

#[test]
fn the_options_of_netem_keep_their_meanings() {
    for (netem, ours) in [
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
        assert_eq!(spec(netem), spec(&format!("{ours},limit=1000")), "{netem}");
        assert_eq!(spec(&spec(netem).to_string()), spec(netem));
    }
}

#[test]
fn what_netem_has_and_the_emulator_lacks_is_refused_by_name() {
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
fn the_jitter_of_netem_reorders_unless_there_is_a_rate() {
    let is_in_order = |arrived: &[Arrival]| arrived.is_sorted_by_key(|arrival| arrival.number);
    let arrived = stream_up("netem:delay 50ms 10ms", 2000, 2);
    assert!(
        !is_in_order(&arrived)
            && arrived.iter().all(|arrival| (40.0..=60.0).contains(&arrival.delay_ms))
    );
    let mean_ms = arrived.iter().map(|arrival| arrival.delay_ms).sum::<f64>() / 2000.0;
    assert!((mean_ms - 50.0).abs() < 0.5, "{mean_ms}");
    assert!(is_in_order(&stream_up("netem:delay 50ms 10ms rate 1gbit", 2000, 2)));
}

#[test]
fn the_reorder_option_sends_a_share_at_once_and_the_limit_counts_packets() {
    let arrived = stream_up("netem:delay 10ms reorder 25%", 4000, 1);
    let count_with_delay =
        |delay_ms| arrived.iter().filter(|arrival| arrival.delay_ms == delay_ms).count();
    assert!(
        (900..1100).contains(&count_with_delay(0.0))
            && count_with_delay(0.0) + count_with_delay(10.0) == 4000
    );
    assert_eq!(stream_up("netem:delay 1s limit 7", 100, 1).len(), 7);
}
