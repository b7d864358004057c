//! A bot that plays Robot Destruction from what a real client would draw.

use std::time::Duration;

use gloam_bots::{RaidBot, RaidPercept};
use gloam_client::{Client, RaidScene, SceneThing};
use gloam_netcode::{FRAMES_PER_S, Tick};
use gloam_rules::robots::{Sight, Thing, ThingKind};

use crate::hits::Hit;

/// Hits that nobody collects are dropped past this.
const MAX_HITS: usize = 256;

pub(crate) struct Raider {
    bot: RaidBot,
    pub next_frame: Duration,
    steered_at: Option<Tick>,
    hits: Vec<Hit>,
}

impl Raider {
    pub fn joining(client: &mut Client, seed: u64) -> Self {
        let bot = RaidBot::new(seed);
        client.choose_kit(bot.kit());
        Self { bot, next_frame: Duration::ZERO, steered_at: None, hits: Vec::new() }
    }

    pub fn take_hits(&mut self) -> Vec<Hit> {
        std::mem::take(&mut self.hits)
    }

    /// Looks at each frame as a window would, and sets the controls once a tick.
    pub fn update(&mut self, now: Duration, client: &mut Client) -> Option<()> {
        if now < self.next_frame {
            return None;
        }
        self.next_frame = now + Duration::from_secs(1) / FRAMES_PER_S;
        let RaidScene { sight, things, impacts, .. } = client.raid_scene(now)?;
        let (raid, tick) = (client.raid()?, client.predicted_tick()?);

        let hits = impacts.iter().filter_map(|impact| {
            match things.iter().find(|it| Some(it.thing.id) == impact.target)?.thing.kind {
                ThingKind::Raider { seat, .. } => {
                    Some(Hit { shooter: raid.seat, shot: impact.shot.number, victim: seat })
                }
                _ => None,
            }
        });
        self.hits.extend(hits.take(MAX_HITS - self.hits.len()));

        if self.steered_at.replace(tick) != Some(tick) {
            let as_drawn =
                |it: &SceneThing<Thing>| Thing { position: it.position_before(0.0), ..it.thing };
            let sight = Sight { things: things.iter().map(as_drawn).collect(), ..sight };
            let percept =
                RaidPercept { arena: &raid.arena, tuning: client.tuning()?, sight: &sight };
            let input = self.bot.steer(&percept);
            client.set_controls(now, input);
        }
        Some(())
    }
}
