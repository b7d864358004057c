//! What the tests share: made-up files, a stream of numbered packets, and random settings.

use std::io;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Link, LinkSpec, PacketFate, PacketLog, Path, PathSpec, Periodic, SpecFiles};

pub const PACKET_BYTES: usize = 97;
pub const FILES: SpecFiles = SpecFiles { trace: read_trace, replay: read_packet_logs };

pub fn seeded_cases() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn spec(text: &str) -> LinkSpec {
    LinkSpec::parse(text, FILES).unwrap()
}

fn read_trace(file: &str) -> io::Result<String> {
    Ok(match file {
        "Drive.up" => "10\n10\n20\n100\n",
        "Drive.down" => "\u{feff} 50 \r\n\r\n100\r\n",
        "backward" => "5\n4",
        "words" => "5\n\nsix",
        "blank" => "0\n",
        _ => return Err(io::ErrorKind::NotFound.into()),
    }
    .to_owned())
}

/// Each log has a second of packets 100 ms apart, of which the fourth is lost, and then a second of
/// silence. A packet takes twice as long down as up.
fn read_packet_logs(file: &str) -> io::Result<[PacketLog; 2]> {
    let log = |delay_factor: u32| {
        let fate = |index: u32| PacketFate {
            sent_ms: index * 100,
            delay_ms: (index != 3).then_some(delay_factor * (10 + index)),
        };
        PacketLog::new(file, 2000, (0..10).map(fate).collect())
    };
    Ok([log(1), log(2)])
}

#[derive(Debug, PartialEq)]
pub struct Arrival {
    /// The packet's place in the order of sending.
    pub number: usize,
    pub delay_ms: f64,
}

/// Sends `count` numbered packets at a steady pace, and lists them in the order of their arrival.
pub fn stream(path: &mut Path, count: usize, spacing: Duration) -> Vec<Arrival> {
    let mut arrivals = Vec::new();
    let mut now = Duration::ZERO;
    for number in 0..=count {
        // The extra last round sends nothing, and collects the packets that are still in flight.
        let send_at = if number < count { spacing * number as u32 } else { Duration::MAX };
        while let Some(due) = path.next_arrival().filter(|due| *due <= send_at) {
            now = now.max(due);
            let payload = path.receive(now).unwrap();
            let number = u32::from_le_bytes(payload[..4].try_into().unwrap());
            let delay_ms = (now - spacing * number).as_secs_f64() * 1000.0;
            arrivals.push(Arrival { number: number as usize, delay_ms });
        }
        if number < count {
            let mut payload = [0; PACKET_BYTES];
            payload[..4].copy_from_slice(&(number as u32).to_le_bytes());
            now = send_at;
            path.send(now, &payload);
        }
    }
    arrivals
}

/// Runs a [`stream`] from the client to the server, on the link that `text` describes.
pub fn stream_up(text: &str, count: usize, spacing_ms: u64) -> Vec<Arrival> {
    stream(&mut Link::new(spec(text), 1, 0).up, count, Duration::from_millis(spacing_ms))
}

/// Makes settings whose numbers come from `number`, and whose optional parts come and go.
pub fn any_path(number: impl Strategy<Value = f64>) -> impl Strategy<Value = PathSpec> {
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
