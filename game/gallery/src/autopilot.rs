//! A bot that plays through the gamepad, as a person would.

use glam::Vec2;
use gloam_bots::{Bot, Observation, RaidBot, RaidObservation, Roamer};
use gloam_client::{Client, Raid, Run};
use gloam_engine::{InputState, PadButton, PadEvent, Stick};
use gloam_netcode::Tick;

use gloam_frontend::direction_of;

pub enum Pilot {
    Roamer(Roamer),
    Explorer(Box<Bot>),
    Raider(Box<RaidBot>),
}

pub struct Autopilot {
    pilot: Pilot,
    steered: (Option<Tick>, gloam_rules::Input),
}

impl Autopilot {
    pub fn new(pilot: Pilot) -> Self {
        Self { pilot, steered: Default::default() }
    }

    /// Sets the gamepad's sticks and buttons, once for each tick of the client.
    pub fn steer(&mut self, client: &Client, devices: &mut InputState) {
        let tick = client.predicted_tick();
        let (last_tick, last) = self.steered;
        let Some(command) = (tick != last_tick).then(|| self.command(client)).flatten() else {
            return;
        };
        self.steered = (tick, command);
        devices.handle_pad(PadEvent::Tilted(
            Stick::Left,
            command.heading.map_or(Vec2::ZERO, direction_of),
        ));
        devices.handle_pad(PadEvent::Tilted(Stick::Right, direction_of(command.aim)));
        let fires = command.primary_held || command.primary_presses != last.primary_presses;
        devices.set(PadButton::RightTrigger, fires);
        devices.set(PadButton::LeftTrigger, command.sprint);
        devices.set(PadButton::LeftBumper, command.ability_presses != last.ability_presses);
    }

    fn command(&mut self, client: &Client) -> Option<gloam_rules::Input> {
        let tuning = client.tuning()?;
        Some(match &mut self.pilot {
            Pilot::Roamer(roamer) => roamer.steer(client.sight::<Run>()?.runner.body.position),
            Pilot::Explorer(bot) => {
                let run = client.round::<Run>()?;
                let content = client.content()?;
                let sight = &client.sight::<Run>()?;
                bot.steer(&Observation {
                    map: &run.map,
                    tuning,
                    content,
                    briefing: &run.briefing,
                    sight,
                })
            }
            Pilot::Raider(bot) => {
                let arena = &client.round::<Raid>()?.arena;
                let sight = &client.sight::<Raid>()?;
                bot.steer(&RaidObservation { arena, tuning, sight })
            }
        })
    }
}
