//! Each packet's delay and fate, from the stamps of two clocks that were never set to agree.
//!
//! As in NTP, the quickest packet each way is taken to have taken equally long. So a round trip and
//! every change of delay are true, but a route that is always slower one way is shown as even.

use std::collections::{BTreeMap, HashMap};

use gloam_link::PacketFate;
use gloam_netcode::{Stamp, Stamps, Tick};

/// The clocks are compared once in each of these: half a minute.
const WINDOW_TICKS: i32 = 900;
/// No sound clock runs faster or slower than another by more than this.
const MAX_DRIFT: f64 = 200e-6;
/// Of the last packet.
const SPACING_MS: u32 = 33;

/// Over the time for which both directions are known. Each list is in order of sending.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecordedLink {
    pub length_ms: u32,
    pub up: Vec<PacketFate>,
    pub down: Vec<PacketFate>,
}

/// Each time is by its own end's clock, from that end's first stamp.
struct Passage {
    tick: Tick,
    sent_ms: f64,
    arrived_ms: Option<f64>,
}

impl RecordedLink {
    pub(super) fn between(client: &Stamps, server: &Stamps) -> Self {
        Self::try_between(client, server).unwrap_or_default()
    }

    fn try_between(client: &Stamps, server: &Stamps) -> Option<Self> {
        let client_zero = *client.sent.first()?;
        let server_zero = *server.sent.first()?;
        let up = passages((&client.sent, client_zero), (&server.arrived, server_zero));
        let down = passages((&server.sent, server_zero), (&client.arrived, client_zero));
        let server_lead_ms = compare_clocks(&up, &down)?;
        // Sending times and delays, by the client's clock.
        let up = up.iter().map(|it| {
            (it.sent_ms, it.arrived_ms.map(|at_ms| at_ms - server_lead_ms(it.tick) - it.sent_ms))
        });
        let down = down.iter().map(|it| {
            let sent_ms = it.sent_ms - server_lead_ms(it.tick);
            (sent_ms, it.arrived_ms.map(|at_ms| at_ms - sent_ms))
        });
        let both = [Vec::from_iter(up), Vec::from_iter(down)];
        let start_ms = both[0].first()?.0.max(both[1].first()?.0);
        let end_ms = both[0].last()?.0.min(both[1].last()?.0);
        let [up, down] = both.map(|packets| {
            let known =
                packets.into_iter().filter(|(sent_ms, _)| (start_ms..=end_ms).contains(sent_ms));
            let mut fates = Vec::from_iter(known.map(|(sent_ms, delay_ms)| PacketFate {
                sent_ms: (sent_ms - start_ms).round() as u32,
                // Halves go up and down alike, or a round trip would gain a millisecond.
                delay_ms: delay_ms.map(|ms| ms.round_ties_even() as u32),
            }));
            fates.sort_by_key(|fate| fate.sent_ms);
            fates
        });
        let length_ms = ((end_ms - start_ms) as u32).saturating_add(SPACING_MS);
        (!up.is_empty() && !down.is_empty()).then_some(Self { length_ms, up, down })
    }

    pub fn is_empty(&self) -> bool {
        self.up.is_empty()
    }

    /// Without its first part, unless that would leave nothing.
    pub fn after(&self, start_ms: u32) -> Self {
        let [up, down] = [&self.up, &self.down].map(|packets| {
            let later = |it: &PacketFate| {
                Some(PacketFate { sent_ms: it.sent_ms.checked_sub(start_ms)?, ..*it })
            };
            Vec::from_iter(packets.iter().filter_map(later))
        });
        match up.is_empty() || down.is_empty() {
            true => self.clone(),
            false => Self { length_ms: self.length_ms.saturating_sub(start_ms), up, down },
        }
    }
}

/// From the first that is known to have arrived to the last. Of the others nothing is known.
fn passages(
    (sent, sender_zero): (&[Stamp], Stamp),
    (arrived, receiver_zero): (&[Stamp], Stamp),
) -> Vec<Passage> {
    let since =
        |stamp: &Stamp, zero: Stamp| f64::from(stamp.at_ms.wrapping_sub(zero.at_ms).cast_signed());
    let arrivals: HashMap<_, _> =
        arrived.iter().rev().map(|it| (it.tick.0, since(it, receiver_zero))).collect();
    let passages = sent.iter().map(|stamp| Passage {
        tick: stamp.tick,
        sent_ms: since(stamp, sender_zero),
        arrived_ms: arrivals.get(&stamp.tick.0).copied(),
    });
    let mut passages = Vec::from_iter(passages.skip_while(|it| it.arrived_ms.is_none()));
    while passages.pop_if(|it| it.arrived_ms.is_none()).is_some() {}
    passages
}

/// How far the server's clock is ahead of the client's, at any tick.
fn compare_clocks(up: &[Passage], down: &[Passage]) -> Option<impl Fn(Tick) -> f64 + use<>> {
    let first = up.first()?.tick;
    let mut quickest_ms = BTreeMap::<i32, [f64; 2]>::new();
    for (direction, passages) in [up, down].into_iter().enumerate() {
        for Passage { tick, sent_ms, arrived_ms } in passages {
            let window =
                quickest_ms.entry((*tick - first) / WINDOW_TICKS).or_insert([f64::INFINITY; 2]);
            window[direction] =
                window[direction].min(arrived_ms.unwrap_or(f64::INFINITY) - sent_ms);
        }
    }
    let windows =
        Vec::from_iter(quickest_ms.into_iter().filter(|(_, [up, down])| (up + down).is_finite()));
    // The window with the shortest round trip had the least in its queues.
    let best_of = |windows: &[(i32, [f64; 2])]| {
        let round_trip_ms = |(_, [up, down]): &(i32, [f64; 2])| up + down;
        let (window, [up, down]) =
            *windows.iter().min_by(|a, b| round_trip_ms(a).total_cmp(&round_trip_ms(b)))?;
        Some(((f64::from(window) + 0.5) * f64::from(WINDOW_TICKS), (up - down) / 2.0))
    };
    let (best_tick, best_ms) = best_of(&windows)?;
    let third = windows.len() / 3;
    let ends = best_of(&windows[..third]).zip(best_of(&windows[windows.len() - third..]));
    let most = MAX_DRIFT * f64::from(SPACING_MS);
    let ms_per_tick = ends
        .map_or(0.0, |(early, late)| ((late.1 - early.1) / (late.0 - early.0)).clamp(-most, most));
    Some(move |tick: Tick| best_ms + (f64::from(tick - first) - best_tick) * ms_per_tick)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twenty minutes in which the server's clock wraps, and gains 100 parts in a million.
    #[test]
    fn delays_and_losses_come_back_from_clocks_that_differ_and_drift() {
        let (mut client, mut server) = <(Stamps, Stamps)>::default();
        let up_ms =
            |index: u32| (index % 50 != 7).then_some(if index % 900 < 100 { 400 } else { 30 });
        for index in 0..36_000u32 {
            let tick = Tick(u32::MAX - 99) + index as i32;
            let now_ms = index * 100 / 3;
            let on_server =
                |at_ms: u32| Stamp { tick, at_ms: (at_ms + at_ms / 10_000).wrapping_sub(500_000) };
            client.sent.push(Stamp { tick, at_ms: now_ms });
            server.arrived.extend(up_ms(index).map(|delay_ms| on_server(now_ms + delay_ms)));
            server.sent.push(on_server(now_ms));
            client.arrived.push(Stamp { tick, at_ms: now_ms + 30 });
        }
        let link = RecordedLink::between(&client, &server);
        assert!(link.length_ms.abs_diff(1_200_000) < 100 && link.up.len() > 35_990);
        assert!(link.down.iter().all(|it| it.delay_ms.unwrap().abs_diff(30) <= 2));
        let skipped = 36_000 - link.up.len() as u32;
        let first =
            (0..=skipped).find(|first| link.up[7 - *first as usize].delay_ms.is_none()).unwrap();
        for (index, fate) in (first..).zip(&link.up) {
            assert_eq!(fate.delay_ms.is_some(), up_ms(index).is_some());
            assert!(
                fate.delay_ms
                    .zip(up_ms(index))
                    .is_none_or(|(found, true_ms)| found.abs_diff(true_ms) <= 2)
            );
        }
    }
}
