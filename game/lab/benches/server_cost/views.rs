//! Records the views that the clients of one room decode, for the replicon peer to send again.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};
use gloam_lab::{Player, Scenario, Sim};
use gloam_netcode::{Motion, Tick, View};
use gloam_protocol::Mode;
use gloam_rules::MAX_SEATS;
use gloam_server::Config;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

/// Shorter than a tick, so that no view is missed.
const STEP: Duration = Duration::from_millis(10);

/// Records the start of a round of bots, which is what Gloamrun's own server is measured on.
pub fn of_bots(mode: Mode) -> Result<NamedTempFile> {
    let mut sim = Sim::new(Config::new(1));
    for seat in 0..MAX_SEATS {
        let bot = Player::bot(&format!("Bot {}", seat + 1), seat as u64).in_mode(mode);
        sim.add(bot, Default::default());
    }
    record(sim, Duration::from_secs(10))
}

/// Records a minute of the scenario `crowd` at `rtt=100ms`.
pub fn of_crowd() -> Result<NamedTempFile> {
    record(Scenario::Crowd.sim("rtt=100ms".parse()?, 1), Duration::from_secs(60))
}

/// Returns a JSON file of the views, with the mean size of the snapshots and packets that carried them.
fn record(mut sim: Sim, length: Duration) -> Result<NamedTempFile> {
    sim.warm_up().take_tally();
    let mut clients: Vec<Vec<Value>> = vec![Vec::new(); sim.players().count()];
    let end = sim.net.now() + length;
    while sim.net.now() < end {
        for (player, views) in sim.run(STEP).players().zip(&mut clients) {
            let (Tick(tick), view) =
                player.client.newest_view().context("a client left the round")?;
            if views.last().is_none_or(|last| last["tick"] != tick) {
                views.push(view_json(tick, view));
            }
        }
    }

    let tally = sim.take_tally();
    let recording = json!({
        "snapshot_bytes": tally.per_snapshot(tally.snapshot_bytes as f64),
        "wire_bytes": tally.per_snapshot(tally.down_bytes as f64),
        "clients": clients,
    });
    let file = NamedTempFile::new()?;
    fs::write(&file, recording.to_string())?;
    Ok(file)
}

fn view_json(tick: u32, view: &View) -> Value {
    let motion =
        |motion: Motion| json!({ "position": motion.position, "velocity": motion.velocity });
    let things = view.entities.iter().map(|entity| {
        json!({ "id": entity.id, "motion": motion(entity.motion), "fields": entity.fields })
    });
    let things: Value = things.collect();
    json!({ "tick": tick, "own": motion(view.own), "values": view.values[..], "things": things })
}
