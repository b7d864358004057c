//! A bot that plays Robot Destruction from what a real client would draw.

use std::time::Duration;

use gloam_bots::{Dodging, RaidBot, RaidObservation};
use gloam_client::robots::Scene;
use gloam_client::{Client, Raid, SceneThing};
use gloam_netcode::Tick;
use gloam_protocol::robots::RoomRequest;
use gloam_rules::robots::{Sight, Thing};

pub(crate) struct RaidPilot {
    pub bot: RaidBot,
    steered_at: Option<Tick>,
}

impl RaidPilot {
    pub fn joining(client: &mut Client, seed: u64, dodging: Option<Dodging>) -> Self {
        let bot = RaidBot::new(seed).dodging(dodging);
        client.act(RoomRequest::ChooseKit(bot.kit()));
        Self { bot, steered_at: None }
    }

    /// Sets the controls once a tick.
    pub fn update(&mut self, now: Duration, client: &mut Client) -> Option<()> {
        let tick = client.predicted_tick()?;
        if self.steered_at.replace(tick) == Some(tick) {
            return None;
        }
        let Scene { sight, things, .. } = client.scene::<Raid>(now)?;
        let as_drawn =
            |seen: &SceneThing<Thing>| Thing { position: seen.position_before(0.0), ..seen.thing };
        let sight = Sight { things: things.iter().map(as_drawn).collect(), ..sight };
        let arena = &client.round::<Raid>()?.arena;
        let tuning = client.tuning()?;
        let input = self.bot.steer(&RaidObservation { arena, tuning, sight: &sight });
        client.set_controls(now, input);
        Some(())
    }
}
