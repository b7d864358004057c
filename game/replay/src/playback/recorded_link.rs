//! Works out each packet's delay, or its loss, from the stamps of two unsynchronised clocks.
//!
//! As in NTP, the offset between the clocks is found by assuming that the quickest packet in each
//! direction took equally long. So round trips and all changes of delay are true, but a route that
//! is always slower in one direction appears symmetric.

use std::collections::{BTreeMap, HashMap};

use gloam_link::PacketFate;
use gloam_netcode::{Stamp, Stamps, Tick};

/// The clocks' offset is estimated once in each window of half a minute.
const WINDOW_TICKS: i32 = 900;
/// No working clock runs faster or slower than another by more than 200 parts in a million.
const MAX_DRIFT: f64 = 200e-6;
const MS_PER_TICK: u32 = 33;

/// What happened to a link's packets, over the time for which both directions are known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecordedLink {
    pub length_ms: u32,
    /// The client's packets, in order of sending.
    pub up: Vec<PacketFate>,
    /// The server's packets, in order of sending.
    pub down: Vec<PacketFate>,
}

/// A packet as its stamps describe it. Each time is by the clock of the end that stamped it, and
/// counts from the first packet which that end sent.
struct StampedPacket {
    tick: Tick,
    sent_ms: f64,
    arrived_ms: Option<f64>,
}

/// A packet whose times have been converted to the client's clock.
struct TimedPacket {
    sent_ms: f64,
    delay_ms: Option<f64>,
}

impl RecordedLink {
    /// The link is empty if the stamps are too few to compare the clocks.
    pub(super) fn between(client: &Stamps, server: &Stamps) -> Self {
        Self::try_between(client, server).unwrap_or_default()
    }

    fn try_between(client: &Stamps, server: &Stamps) -> Option<Self> {
        let up = match_stamps(client, server)?;
        let down = match_stamps(server, client)?;
        let offset = ClockOffset::estimate(&up, &down)?;
        let up: Vec<_> = up.iter().map(|packet| offset.time_upstream(packet)).collect();
        let down: Vec<_> = down.iter().map(|packet| offset.time_downstream(packet)).collect();

        let start_ms = up.first()?.sent_ms.max(down.first()?.sent_ms);
        let end_ms = up.last()?.sent_ms.min(down.last()?.sent_ms);
        let link = Self {
            // Packets are a tick apart, so the length includes one tick after the last packet.
            length_ms: ((end_ms - start_ms) as u32).saturating_add(MS_PER_TICK),
            up: fates_between(&up, start_ms, end_ms),
            down: fates_between(&down, start_ms, end_ms),
        };
        link.has_both_directions().then_some(link)
    }

    pub fn is_empty(&self) -> bool {
        self.up.is_empty()
    }

    /// The link from `start_ms` on. If no packets would be left, this returns the whole link.
    pub fn after(&self, start_ms: u32) -> Self {
        let shifted = |fate: &PacketFate| {
            Some(PacketFate { sent_ms: fate.sent_ms.checked_sub(start_ms)?, ..*fate })
        };
        let rest = Self {
            length_ms: self.length_ms.saturating_sub(start_ms),
            up: self.up.iter().filter_map(shifted).collect(),
            down: self.down.iter().filter_map(shifted).collect(),
        };
        if rest.has_both_directions() { rest } else { self.clone() }
    }

    fn has_both_directions(&self) -> bool {
        !self.up.is_empty() && !self.down.is_empty()
    }
}

/// Pairs the sender's stamps with the receiver's, from the first packet that is known to have arrived
/// to the last. Outside that range, a missing stamp does not show that the packet was lost.
fn match_stamps(sender: &Stamps, receiver: &Stamps) -> Option<Vec<StampedPacket>> {
    let sender_zero = *sender.sent.first()?;
    let receiver_zero = *receiver.sent.first()?;
    let ms_since =
        |stamp: &Stamp, zero: Stamp| f64::from(stamp.at_ms.wrapping_sub(zero.at_ms).cast_signed());
    let mut arrivals_ms = HashMap::new();
    for stamp in &receiver.arrived {
        arrivals_ms.entry(stamp.tick.0).or_insert(ms_since(stamp, receiver_zero));
    }
    let mut packets: Vec<_> = (sender.sent.iter())
        .map(|stamp| StampedPacket {
            tick: stamp.tick,
            sent_ms: ms_since(stamp, sender_zero),
            arrived_ms: arrivals_ms.get(&stamp.tick.0).copied(),
        })
        .skip_while(|packet| packet.arrived_ms.is_none())
        .collect();
    while packets.pop_if(|packet| packet.arrived_ms.is_none()).is_some() {}
    Some(packets)
}

fn fates_between(packets: &[TimedPacket], start_ms: f64, end_ms: f64) -> Vec<PacketFate> {
    let mut fates: Vec<_> = (packets.iter())
        .filter(|packet| (start_ms..=end_ms).contains(&packet.sent_ms))
        .map(|packet| PacketFate {
            sent_ms: (packet.sent_ms - start_ms).round() as u32,
            // If half milliseconds were always rounded up, a round trip would gain a millisecond.
            delay_ms: packet.delay_ms.map(|ms| ms.round_ties_even() as u32),
        })
        .collect();
    fates.sort_by_key(|fate| fate.sent_ms);
    fates
}

/// The least difference between a packet's two stamps in each direction, within one window.
#[derive(Clone, Copy)]
struct Window {
    number: i32,
    least_up_ms: f64,
    least_down_ms: f64,
}

impl Window {
    /// The clocks' offset cancels out of this sum.
    fn round_trip_ms(&self) -> f64 {
        self.least_up_ms + self.least_down_ms
    }

    fn server_lead_ms(&self) -> f64 {
        (self.least_up_ms - self.least_down_ms) / 2.0
    }

    fn middle_ticks(&self) -> f64 {
        (f64::from(self.number) + 0.5) * f64::from(WINDOW_TICKS)
    }
}

/// The window with the shortest round trip, which queues have disturbed the least.
fn calmest(windows: &[Window]) -> Option<Window> {
    windows.iter().copied().min_by(|a, b| a.round_trip_ms().total_cmp(&b.round_trip_ms()))
}

/// How far the server's clock is ahead of the client's, as a straight line over time.
struct ClockOffset {
    /// The tick at which window 0 begins.
    first_tick: Tick,
    /// The window that the line passes through.
    anchor: Window,
    drift_ms_per_tick: f64,
}

impl ClockOffset {
    fn estimate(up: &[StampedPacket], down: &[StampedPacket]) -> Option<Self> {
        let first_tick = up.first()?.tick;
        let least_up_ms = least_difference_by_window(up, first_tick);
        let least_down_ms = least_difference_by_window(down, first_tick);
        let window = |(number, least_up_ms)| {
            Some(Window { number, least_up_ms, least_down_ms: *least_down_ms.get(&number)? })
        };
        let windows: Vec<_> = least_up_ms.into_iter().filter_map(window).collect();

        // The drift is the slope from the first third of the recording to the last third.
        let third = windows.len() / 3;
        let mut drift_ms_per_tick = 0.0;
        if let Some(early) = calmest(&windows[..third])
            && let Some(late) = calmest(&windows[windows.len() - third..])
        {
            let slope = (late.server_lead_ms() - early.server_lead_ms())
                / (late.middle_ticks() - early.middle_ticks());
            let max_slope = MAX_DRIFT * f64::from(MS_PER_TICK);
            drift_ms_per_tick = slope.clamp(-max_slope, max_slope);
        }
        Some(Self { first_tick, anchor: calmest(&windows)?, drift_ms_per_tick })
    }

    fn server_lead_ms(&self, tick: Tick) -> f64 {
        let ticks_from_anchor = f64::from(tick - self.first_tick) - self.anchor.middle_ticks();
        self.anchor.server_lead_ms() + ticks_from_anchor * self.drift_ms_per_tick
    }

    fn time_upstream(&self, packet: &StampedPacket) -> TimedPacket {
        let sent_ms = packet.sent_ms;
        let lead_ms = self.server_lead_ms(packet.tick);
        TimedPacket { sent_ms, delay_ms: packet.arrived_ms.map(|at_ms| at_ms - lead_ms - sent_ms) }
    }

    fn time_downstream(&self, packet: &StampedPacket) -> TimedPacket {
        let sent_ms = packet.sent_ms - self.server_lead_ms(packet.tick);
        TimedPacket { sent_ms, delay_ms: packet.arrived_ms.map(|at_ms| at_ms - sent_ms) }
    }
}

/// For each window in which a packet arrived, the least difference between a packet's two stamps.
fn least_difference_by_window(packets: &[StampedPacket], first_tick: Tick) -> BTreeMap<i32, f64> {
    let mut least_ms = BTreeMap::new();
    for packet in packets {
        if let Some(arrived_ms) = packet.arrived_ms {
            let window = (packet.tick - first_tick) / WINDOW_TICKS;
            let least_ms = least_ms.entry(window).or_insert(f64::INFINITY);
            *least_ms = least_ms.min(arrived_ms - packet.sent_ms);
        }
    }
    least_ms
}

#[cfg(test)]
mod tests {
    use super::*;

    const PACKETS: u32 = 36_000;
    const FIRST_LOST: u32 = 7;

    /// One packet in 50 is lost, and the first ninth of each half minute is slow.
    fn up_delay_ms(index: u32) -> Option<u32> {
        let delay_ms = if index % 900 < 100 { 400 } else { 30 };
        (index % 50 != FIRST_LOST).then_some(delay_ms)
    }

    /// Over twenty minutes the server's clock wraps, and gains 100 parts in a million.
    #[test]
    fn delays_and_losses_come_back_from_clocks_that_differ_and_drift() {
        let mut client = Stamps::default();
        let mut server = Stamps::default();
        for index in 0..PACKETS {
            let tick = Tick(u32::MAX - 99) + index as i32;
            let now_ms = index * 100 / 3;
            let server_stamp =
                |at_ms: u32| Stamp { tick, at_ms: (at_ms + at_ms / 10_000).wrapping_sub(500_000) };
            client.sent.push(Stamp { tick, at_ms: now_ms });
            server
                .arrived
                .extend(up_delay_ms(index).map(|delay_ms| server_stamp(now_ms + delay_ms)));
            server.sent.push(server_stamp(now_ms));
            client.arrived.push(Stamp { tick, at_ms: now_ms + 30 });
        }

        let link = RecordedLink::between(&client, &server);
        assert!(link.length_ms.abs_diff(1_200_000) < 100 && link.up.len() > 35_990);
        assert!(link.down.iter().all(|fate| fate.delay_ms.unwrap().abs_diff(30) <= 2));
        // A few packets at the start may be left out. The place of the first loss tells how many.
        let first_loss = link.up.iter().position(|fate| fate.delay_ms.is_none()).unwrap();
        for (index, fate) in (FIRST_LOST - first_loss as u32..).zip(&link.up) {
            assert_eq!(fate.delay_ms.is_some(), up_delay_ms(index).is_some());
            if let Some((found_ms, true_ms)) = fate.delay_ms.zip(up_delay_ms(index)) {
                assert!(found_ms.abs_diff(true_ms) <= 2);
            }
        }
    }
}
