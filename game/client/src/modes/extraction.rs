//! A round of Extraction on the client. One player's part in a round is their *run*.

use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::{Game, Replica, Tick, View};
use gloam_protocol::{Extraction, Synced};
use gloam_rules::extraction::{
    Action, Briefing, Flight, Inventory, Mood, Notice, Sight, Survey, Thing, ThingKind, Throw,
};
use gloam_rules::taming::{ChainId, FightView};
use gloam_rules::{Exposure, Inbound, Map, Seat, TICK_HZ};

use super::client_mode::ClientMode;
use crate::inbound::{InboundFlights, InboundRules, Projectile};
use crate::own_path::OwnPath;
use crate::pixels::PointPx;
use crate::pursuers::Pursuers;
use crate::scene_thing::{SceneThing, interpolated_things};
use crate::stage::Stage;
use crate::welcome::Welcome;

/// Everything that is drawn of a round at one moment.
#[derive(Clone)]
pub struct Scene {
    /// The sight of the newest snapshot, with the player's own state as predicted.
    pub sight: Sight,
    /// Where the player is drawn.
    pub position_px: PointPx,
    /// The player's position in the newest snapshot.
    pub server_position_px: PointPx,
    pub elapsed_s: f32,
    /// The radius of the closing zone, interpolated between snapshots.
    pub zone_radius_px: f32,
    /// Most things are interpolated, and so drawn a little in the past. The player's own chains, the
    /// chains that could hit them and the monsters that are moving are drawn at the player's own time.
    pub things: Vec<SceneThing<Thing>>,
}

/// A chain that the player has thrown, which the client predicts.
#[derive(Clone, Copy)]
struct OwnChain {
    thrown_tick: Tick,
    throw: Throw,
}

impl OwnChain {
    /// The chain at `progress` of the way through the tick after `last_tick`. Returns `None` once it
    /// has landed.
    fn drawn(
        self,
        game: &Extraction,
        thrower: Seat,
        last_tick: Tick,
        progress: f32,
    ) -> Option<SceneThing<Thing>> {
        let age_ticks = ((last_tick - self.thrown_tick) as f32 + progress).max(0.0);
        let flight = Flight::launch(self.throw, &game.map, &game.content);
        if age_ticks as u32 >= flight.duration_ticks() {
            return None;
        }
        let kind = ThingKind::Chain { thrower, kind: self.throw.chain_kind, inbound: None };
        Some(SceneThing::own_projectile(kind, self.thrown_tick, &flight, age_ticks))
    }
}

#[derive(Clone)]
pub struct Run {
    pub map: Arc<Map>,
    pub briefing: Briefing,
    /// The player's team and chains. The server sends it right after the round begins.
    pub inventory: Option<Inventory>,
    /// The fight in progress, or else the last fight, which then has an outcome.
    pub fight: Option<FightView>,
    /// The landmarks and the sightings on the player's map.
    pub survey: Arc<Survey>,
    /// The chain that the player last asked to hold, until the server has answered.
    requested_chain: Option<ChainId>,
    own_chains: Vec<OwnChain>,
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
            requested_chain: None,
            own_chains: Vec::new(),
            path: OwnPath::default(),
            rival_chains: InboundFlights::default(),
            pursuers: Pursuers::default(),
        }
    }

    /// Sets the landmarks and sightings on the player's map. They are checked against the cave's
    /// map, since they come from a server or a file.
    pub fn set_survey(&mut self, survey: Survey) {
        self.survey = Arc::new(survey.checked(&self.map));
    }

    pub fn is_fighting(&self) -> bool {
        self.fight.as_ref().is_some_and(|fight| fight.outcome.is_none())
    }

    /// The action that selects the chain `steps` places further on in the inventory, or back if
    /// `steps` is negative. It counts from the chain last asked for, so that quick turns of the mouse
    /// wheel add up. Returns `None` if that is the same chain.
    pub fn step_chain(&self, steps: i32) -> Option<Action> {
        let inventory = self.inventory.as_ref()?;
        let chains = &inventory.chains;
        let held_id = self.requested_chain.or(inventory.in_hand)?;
        let held = chains.iter().position(|carried| carried.chain.id == held_id)?;
        let wanted = (held as i64 + i64::from(steps)).rem_euclid(chains.len() as i64) as usize;
        (wanted != held).then(|| Action::HoldChain(chains[wanted].chain.id))
    }
}

impl ClientMode for Run {
    type Game = Extraction;
    type Setup = Briefing;
    type Request = Action;
    type Reply = Notice;
    type Scene = Scene;
    type Event = Notice;

    fn begin(briefing: Briefing, welcome: &Welcome) -> Result<(Self, Extraction), String> {
        let map = welcome.maps.get_or_generate(&briefing, &welcome.tuning, &welcome.content);
        let game = Extraction {
            map: map.clone(),
            tuning: welcome.tuning.clone(),
            content: welcome.content.clone(),
        };
        Ok((Self::new(map, briefing), game))
    }

    fn on_reply(&mut self, notice: Notice, events: &mut Vec<Notice>) -> Option<Stage> {
        match &notice {
            Notice::Inventory(inventory) => self.inventory = Some(inventory.clone()),
            Notice::Fight(fight) => self.fight = Some(FightView::clone(fight)),
            Notice::Survey(survey) => self.set_survey(survey.clone()),
            Notice::Chest { .. } | Notice::Visited(_) | Notice::UsedItem(_) => {}
        }
        events.push(notice);
        None
    }

    fn supersedes(newer: &Action, older: &Action) -> bool {
        match newer {
            Action::HoldChain(_) => matches!(older, Action::HoldChain(_)),
            Action::Mark(_) => matches!(older, Action::Mark(_)),
            Action::Lead(_) => matches!(older, Action::Lead(_)),
            // Each of these does something anew, so none makes another needless.
            Action::NextChain | Action::UseItem { .. } | Action::DropItem(_) => false,
            Action::Fight { .. } | Action::FreeCatch(_) => newer == older,
        }
    }

    fn on_request_queued(&mut self, request: &Action) {
        if let Action::HoldChain(chain) = *request {
            self.requested_chain = Some(chain);
        }
    }

    fn on_all_answered(&mut self) {
        self.requested_chain = None;
    }

    fn on_replica_changed(
        &mut self,
        replica: &mut Replica<Extraction>,
        now: Duration,
        _: &mut Vec<Notice>,
    ) {
        while let Some((thrown_tick, throw)) = replica.poll_effect() {
            self.own_chains.push(OwnChain { thrown_tick, throw });
        }
        let game = replica.follower().game();
        let (last_tick, runner) = replica.predicted();
        // `held` means that the player is in a fight or their run is over, which removes every
        // chain that they have thrown.
        self.own_chains.retain(|chain| {
            !runner.held && chain.drawn(game, self.briefing.seat, last_tick, 0.0).is_some()
        });
        self.path.update(replica, now, |runner| {
            (runner.body, if runner.held { Exposure::Safe } else { Exposure::Open })
        });
        self.rival_chains.update(replica, &self.path, now);
        self.pursuers.update(replica, &self.path, now);
    }

    fn scene(&self, replica: &Replica<Extraction>, now: Duration) -> Scene {
        let game = replica.follower().game();
        let seat = self.briefing.seat;
        let own = replica.own(now);
        let mut things = interpolated_things(replica, now);
        if !replica.is_watching() {
            // The player's chains in the snapshots are replaced by the predicted ones below.
            let is_own_chain =
                |kind| matches!(kind, ThingKind::Chain { thrower, .. } if thrower == seat);
            things.retain(|drawn| !is_own_chain(drawn.thing.kind));
        }
        self.rival_chains.draw::<Extraction>(&mut things, own.position_px.into(), now);
        self.pursuers.draw(&mut things, replica.status(now).own_tick, now);

        if !own.state.held {
            let (last_tick, _) = replica.predicted();
            let being_thrown =
                own.effect.map(|throw| OwnChain { thrown_tick: last_tick + 1, throw });
            for chain in self.own_chains.iter().chain(&being_thrown) {
                things.extend(chain.drawn(game, seat, last_tick, own.progress));
            }
        }

        let (newest_tick, newest) = replica.follower().newest();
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

    fn projectile(&self, at_origin: &Thing) -> Option<Projectile> {
        let ThingKind::Chain { kind: chain_kind, .. } = at_origin.kind else { return None };
        let throw =
            Throw { origin: at_origin.position, aim: at_origin.velocity.angle(), chain_kind };
        let flight = Flight::launch(throw, &self.map, &self.content);
        Some(Projectile { flight, hit_px: self.tuning.throw.hit_px, splash_px: 0 })
    }

    /// A chain also stops at a player who may be duelled. A client does not know who may be, so only
    /// monsters count.
    fn blocks(other: &ThingKind, _projectile: &ThingKind) -> bool {
        let ThingKind::Monster { mood, .. } = *other else { return false };
        !matches!(mood, Mood::Fighting | Mood::Lurking)
    }

    fn elapsed_ticks(&self, view: &View, tick: Tick) -> u32 {
        self.sight_in(view, tick, self.state_in(view)).elapsed_ticks
    }
}
