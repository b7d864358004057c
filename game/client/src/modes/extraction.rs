//! A round of Extraction, as one player has it.

use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::{Game, Replica, Tick, View};
use gloam_protocol::{Extraction, Synced};
use gloam_rules::extraction::{
    Action, Briefing, Flight, Inventory, Mood, Notice, Sight, Survey, Thing, ThingKind, Throw,
};
use gloam_rules::taming::{ChainId, FightView};
use gloam_rules::{Exposure, Inbound, Map, TICK_HZ};

use super::ClientMode;
use crate::inbound::{InboundFlights, InboundRules, Missile};
use crate::own_path::OwnPath;
use crate::pursuers::Pursuers;
use crate::scene_thing::{SceneThing, others};
use crate::state::{Stage, Welcome};

#[derive(Clone)]
pub struct Scene {
    /// The newest snapshot, with the player as predicted.
    pub sight: Sight,
    pub position_px: [f32; 2],
    /// Where the newest snapshot has the player.
    pub server_position_px: [f32; 2],
    pub elapsed_s: f32,
    pub zone_radius_px: f32,
    /// Others a little in the past. The player's own chains, chains that could hit them and moving
    /// monsters are in the present.
    pub things: Vec<SceneThing<Thing>>,
}

#[derive(Clone)]
pub struct Run {
    pub map: Arc<Map>,
    pub briefing: Briefing,
    /// The team and the chains. It follows the round's start at once.
    pub inventory: Option<Inventory>,
    /// The fight in progress, or the last one, which then has its outcome.
    pub fight: Option<FightView>,
    pub survey: Arc<Survey>,
    /// The chain last asked for, until the server has answered.
    wanted_chain: Option<ChainId>,
    /// The player's own chains in the air, and the tick of each throw.
    throws: Vec<(Tick, Throw)>,
    path: OwnPath,
    rival_chains: InboundFlights<ThingKind>,
    pursuers: Pursuers,
}

impl Run {
    pub fn new(map: Arc<Map>, briefing: Briefing) -> Self {
        Self {
            map,
            briefing,
            inventory: None,
            fight: None,
            survey: Arc::default(),
            wanted_chain: None,
            throws: Vec::new(),
            path: OwnPath::default(),
            rival_chains: InboundFlights::default(),
            pursuers: Pursuers::default(),
        }
    }

    pub fn set_survey(&mut self, survey: Survey) {
        self.survey = survey.checked(&self.map).into();
    }

    pub fn is_fighting(&self) -> bool {
        self.fight.as_ref().is_some_and(|fight| fight.outcome.is_none())
    }

    /// What moves on through the chains carried, from the one last asked for. Negative is back.
    pub fn step_chain(&self, steps: i32) -> Option<Action> {
        let inventory = self.inventory.as_ref()?;
        let held = self.wanted_chain.or(inventory.in_hand)?;
        let held = inventory.chains.iter().position(|carried| carried.chain.id == held)?;
        let wanted =
            (held as i64 + i64::from(steps)).rem_euclid(inventory.chains.len() as i64) as usize;
        (wanted != held).then(|| Action::HoldChain(inventory.chains[wanted].chain.id))
    }
}

impl ClientMode for Run {
    type Game = Extraction;
    type Setup = Briefing;
    type Request = Action;
    type Reply = Notice;
    type Scene = Scene;
    type Event = Notice;

    fn begin(
        briefing: Briefing,
        Welcome { tuning, content, maps, .. }: &Welcome,
    ) -> Result<(Self, Extraction), String> {
        let map = maps.get(briefing.terrain_seed, tuning);
        let game =
            Extraction { map: map.clone(), tuning: tuning.clone(), content: content.clone() };
        Ok((Self::new(map, briefing), game))
    }

    fn on_reply(&mut self, notice: Notice, events: &mut Vec<Notice>) -> Option<Stage> {
        match &notice {
            Notice::Inventory(inventory) => self.inventory = Some(inventory.clone()),
            Notice::Fight(fight) => self.fight = Some(FightView::clone(fight)),
            Notice::Survey(survey) => self.set_survey(survey.clone()),
            Notice::Chest { .. } | Notice::Visited(_) => {}
        }
        events.push(notice);
        None
    }

    fn supersedes(newer: &Action, older: &Action) -> bool {
        match (newer, older) {
            (Action::HoldChain(_), Action::HoldChain(_)) | (Action::Mark(_), Action::Mark(_)) => {
                true
            }
            (Action::NextChain, _) => false,
            _ => newer == older,
        }
    }

    fn note_pending(&mut self, request: Option<&Action>) {
        match request {
            Some(&Action::HoldChain(chain)) => self.wanted_chain = Some(chain),
            Some(_) => {}
            None => self.wanted_chain = None,
        }
    }

    fn follow(&mut self, replica: &mut Replica<Extraction>, now: Duration, _: &mut Vec<Notice>) {
        self.throws.extend(std::iter::from_fn(|| replica.poll_effect()));
        let game = replica.follower().game();
        let (last_tick, runner) = replica.predicted();
        self.throws.retain(|&(tick, throw)| {
            let age_ticks = (last_tick - tick) as f32;
            !runner.held && own_chain(game, &self.briefing, tick, throw, age_ticks).is_some()
        });
        self.path.follow(replica, now, |runner| {
            (runner.body, if runner.held { Exposure::Safe } else { Exposure::Open })
        });
        self.rival_chains.follow(replica, &self.path, now);
        self.pursuers.follow(replica, &self.path, now);
    }

    fn scene(&self, replica: &Replica<Extraction>, now: Duration) -> Scene {
        let game = replica.follower().game();
        let own = replica.own(now);
        let (newest_tick, newest) = replica.follower().newest();
        let mut things = others(replica, now);
        things.retain(|seen| {
            replica.is_watching() || !matches!(seen.thing.kind, ThingKind::Chain { thrower, .. } if thrower == self.briefing.seat)
        });
        self.rival_chains.draw::<Extraction>(&mut things, own.position_px, now);
        self.pursuers.draw(&mut things, replica.status(now).own_tick, now);

        let last_tick = replica.predicted().0;
        let in_flight = |(tick, throw): (Tick, Throw)| {
            let age_ticks = ((last_tick - tick) as f32 + own.progress).max(0.0);
            own_chain(game, &self.briefing, tick, throw, age_ticks).filter(|_| !own.state.held)
        };
        things.extend(self.throws.iter().copied().filter_map(in_flight));
        things.extend(own.effect.and_then(|throw| in_flight((last_tick + 1, throw))));

        let sight = game.sight_in(newest, newest_tick, own.state);
        Scene {
            position_px: own.position_px,
            server_position_px: Extraction::in_px(newest.own.position),
            elapsed_s: sight.elapsed_ticks as f32 / TICK_HZ as f32,
            zone_radius_px: replica
                .others(now)
                .blend(|view| Extraction::zone_radius_px(view) as f32),
            sight,
            things,
        }
    }
}

impl InboundRules<ThingKind> for Extraction {
    fn inbound(kind: &ThingKind) -> Option<Inbound> {
        if let ThingKind::Chain { inbound, .. } = *kind { inbound } else { None }
    }

    fn missile(&self, thing: &Thing) -> Option<Missile> {
        let ThingKind::Chain { kind: chain_kind, .. } = thing.kind else { return None };
        let throw = Throw { origin: thing.position, aim: thing.velocity.angle(), chain_kind };
        let flight = Flight::launch(throw, &self.map, &self.content);
        Some(Missile { flight, hit_px: self.tuning.throw.hit_px, splash_px: 0 })
    }

    /// Whether another player may be duelled is not known, so only monsters count.
    fn blocks(other: &ThingKind, _: &ThingKind) -> bool {
        matches!(*other, ThingKind::Monster { mood, .. } if !matches!(mood, Mood::Fighting | Mood::Lurking))
    }

    fn elapsed_ticks(&self, view: &View, tick: Tick) -> u32 {
        self.sight_in(view, tick, self.state_in(view)).elapsed_ticks
    }
}

/// `None` once it has landed.
fn own_chain(
    game: &Extraction,
    briefing: &Briefing,
    tick: Tick,
    throw: Throw,
    age_ticks: f32,
) -> Option<SceneThing<Thing>> {
    let flight = Flight::launch(throw, &game.map, &game.content);
    let kind = ThingKind::Chain { thrower: briefing.seat, kind: throw.chain_kind, inbound: None };
    ((age_ticks as u32) < flight.duration_ticks())
        .then(|| SceneThing::in_flight(kind, tick, &flight, age_ticks))
}
