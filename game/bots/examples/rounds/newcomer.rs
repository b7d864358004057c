//! A model of a new player, who knows only what the screen shows, and follows the hints and the trail.

use gloam_rules::extraction::{
    Action, HURT_PCT, Inventory, Mood, Notice, Survey, Thing, ThingId, ThingKind, Threat, Throw,
    TrailContext,
};
use gloam_rules::taming::{FightAction, FightView, health_pct};
use gloam_rules::units::{px, secs};
use gloam_rules::{Angle, Body, Input, SeededRng, Vec2, seeded};
use rand::RngExt;

use gloam_bots::Observation;
use gloam_bots::TrailFollower;
use gloam_bots::{Navigator, is_straight_path_clear, swerve};

/// How far the screen reaches from the player, sideways and up or down, in a 16:9 window.
const SCREEN_REACH_PX: [i32; 2] = [640, 360];
const THINKING_TICKS: std::ops::RangeInclusive<u32> = secs(2)..=secs(5);

pub fn is_on_screen(thing: &Thing, eye: Vec2) -> bool {
    let offset = thing.position - eye;
    offset.x.abs() <= px(SCREEN_REACH_PX[0]) && offset.y.abs() <= px(SCREEN_REACH_PX[1])
}

pub struct Newcomer {
    /// Whether the player stands still until a portal opens, and flees from every fight.
    hides: bool,
    rng: SeededRng,
    inventory: Inventory,
    survey: Survey,
    trail: TrailFollower,
    route: Navigator,
    /// The chest or monster that the player is heading for, even once thing is off the screen.
    aim: Option<ThingId>,
    /// Earlier aims, which the player does not go back to.
    tried: Vec<ThingId>,
    wandering: Angle,
    input: Input,
    /// A turn of a fight that waits for a choice, and the ticks that the player will still think.
    unanswered: Option<(FightView, u32)>,
}

impl Newcomer {
    pub fn new(seed: u64, hides: bool) -> Self {
        Self {
            hides,
            rng: seeded(seed),
            inventory: Inventory::default(),
            survey: Survey::default(),
            trail: TrailFollower::default(),
            route: Navigator::default(),
            aim: None,
            tried: Vec::new(),
            wandering: Angle::EAST,
            input: Input::default(),
            unanswered: None,
        }
    }

    pub fn notice(&mut self, notice: &Notice) {
        match notice {
            Notice::Inventory(inventory) => self.inventory.clone_from(inventory),
            Notice::Survey(survey) => self.survey.clone_from(survey),
            Notice::Fight(view) => {
                let thinking_ticks = self.rng.random_range(THINKING_TICKS);
                self.unanswered = view.awaits_choice().then(|| (*view.clone(), thinking_ticks));
                self.tried.extend(self.aim.take());
            }
            Notice::Chest { .. } => self.tried.extend(self.aim.take()),
            Notice::Visited(_) | Notice::UsedItem(_) => {}
        }
    }

    /// Chooses in a fight: flees or catches when a hint says so, and otherwise takes the strongest move.
    pub fn act(&mut self) -> Option<Action> {
        let (view, _) = self.unanswered.take_if(|(_, ticks)| {
            *ticks = ticks.saturating_sub(1);
            *ticks == 0
        })?;
        let catch =
            view.catches.iter().filter_map(|catch| Some((catch.odds.ok()?, catch.chain.id))).max();
        let action = match catch {
            _ if view.steps_up.is_some() => view.biggest_number(),
            _ if self.hides || view.is_losing() => FightAction::Flee,
            Some((_, chain)) if view.is_ripe_for_a_catch() => FightAction::Catch(chain),
            _ => view.biggest_number(),
        };
        Some(Action::Fight { turn: view.turn, action })
    }

    pub fn steer(&mut self, observation: &Observation) -> Input {
        let here = observation.position();
        let sight = observation.sight;
        self.input = self.input.released();
        if sight.runner.held || (self.hides && sight.portals.is_empty()) {
            return self.input;
        }
        let aim = self.choose_aim(observation);
        let wanted = match aim {
            Some(aim) => {
                self.throw_at(&aim, observation);
                self.route.heading(here, aim.position, observation.map)
            }
            None => self.along_the_trail(observation).unwrap_or_else(|| self.wander(observation)),
        };
        let is_in_the_way = |thing: &&Thing| {
            matches!(thing.kind, ThingKind::Monster { mood, .. } if mood != Mood::Fighting)
                && Some(thing.id) != self.aim
                && thing.position.is_within(px(170), here)
        };
        let monsters =
            Vec::from_iter(sight.things.iter().filter(is_in_the_way).map(|thing| thing.position));
        self.input.heading = Some(swerve(here, wanted, &monsters, px(80), observation.map));
        let body = &sight.runner.body;
        self.input.sprint =
            body.sprinting || body.stamina == Body::full_stamina(observation.tuning);
        self.input
    }

    /// Chooses the nearest chest, or monster that is shown as a fair fight while the team is healthy.
    /// Once the portals are open, the player heads for neither.
    fn choose_aim(&mut self, observation: &Observation) -> Option<Thing> {
        let here = observation.position();
        let team = &self.inventory.team;
        let is_wanted = |thing: &&Thing| match thing.kind {
            _ if !observation.sight.portals.is_empty() || self.tried.contains(&thing.id) => false,
            _ if self.aim != Some(thing.id) && !is_on_screen(thing, here) => false,
            ThingKind::Chest => true,
            ThingKind::Monster { level, mood, .. } => {
                let threat = self.survey.threat(thing.id, level, team);
                health_pct(team) >= HURT_PCT && mood != Mood::Fighting && threat == Threat::Fair
            }
            ThingKind::Player { .. } | ThingKind::Chain { .. } => false,
        };
        let wanted = observation.sight.things.iter().filter(is_wanted);
        let aim =
            wanted.min_by_key(|thing| (self.aim != Some(thing.id), thing.position.distance(here)));
        let before = std::mem::replace(&mut self.aim, aim.map(|thing| thing.id));
        self.tried.extend(before.filter(|_| before != self.aim));
        aim.copied()
    }

    fn throw_at(&mut self, thing: &Thing, observation: &Observation) {
        let runner = &observation.sight.runner;
        let origin = observation.position();
        let aim = (thing.position - origin).angle().turned(self.rng.random_range(-10..=10));
        let chain = Throw { origin, aim, chain_kind: runner.chain_kind }.kind(observation.content);
        if thing.kind != ThingKind::Chest
            && runner.can_throw()
            && thing.position.is_within(px(chain.range_px.into()), origin)
        {
            self.input.aim = aim;
            self.input.primary_presses = self.input.primary_presses.wrapping_add(1);
        }
    }

    fn along_the_trail(&mut self, observation: &Observation) -> Option<Angle> {
        let Observation { sight, briefing, tuning, .. } = *observation;
        let survey = &self.survey;
        let targets = TrailContext { sight, survey, team: &self.inventory.team, briefing, tuning }
            .trail_targets();
        self.trail.aim_at(targets, observation.map);
        self.trail.follow(observation).map(|(_, way)| way)
    }

    /// Walks straight on, and turns at random before a wall or a deeper part of the cave.
    fn wander(&mut self, observation: &Observation) -> Angle {
        let here = observation.position();
        let depth = observation.briefing.depth;
        let ahead = here + self.wandering.vector(px(120));
        if !is_straight_path_clear(observation.map, here, ahead)
            || depth.pct(ahead) > depth.pct(here).max(10)
        {
            self.wandering = Angle(self.rng.random());
        }
        self.wandering
    }
}
