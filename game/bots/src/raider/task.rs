//! Chooses what a bot should be doing for its team.

use gloam_rules::robots::{CoreState, Group, Kit, Thing, ThingKind};
use gloam_rules::{SeededRng, Vec2};
use rand::RngExt;

use super::raid_observation::{RaidObservation, is_carrier};

/// A bot this close to a stolen or dropped core leaves its task and goes to the core.
const CORE_RESPONSE_PX: i32 = 1700;
/// At most this many bots go to one core, so that the rest of the team goes on raiding.
const SQUAD_SIZE: usize = 4;
const RESUPPLY_DETOUR_PX: i32 = 1200;
const PICKUP_DETOUR_PX: i32 = 600;
/// A thief with less health than this stops charging, and runs with the points that the core holds.
const FLEE_HEALTH_PCT: u32 = 60;
const LOW_AMMO_BOLTS: u8 = 15;
/// A pursuer heads for where the carrier will be this many ticks later.
const CUT_OFF_TICKS: i32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Destroy the enemy's robots that have no shield.
    Raid,
    /// Pick up Power Cores or scrap.
    Collect,
    /// Reach the enemy's Reactor Core, at home or dropped, and charge or lift it.
    Steal,
    /// Carry the stolen core home.
    Carry,
    /// Stay near the teammate who carries the stolen core.
    Escort,
    /// Watch over the team's robots or its Reactor.
    Defend,
    /// Stand in the way of a thief.
    Block,
    /// Fetch ammo from the spawn room.
    Resupply,
}

impl Task {
    pub const ALL: [Self; 8] = [
        Self::Raid,
        Self::Collect,
        Self::Steal,
        Self::Carry,
        Self::Escort,
        Self::Defend,
        Self::Block,
        Self::Resupply,
    ];
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Attacker,
    Thief,
    Defender,
}

/// The role that a bot plays for a while.
#[derive(Clone, Copy)]
pub(super) struct Intent {
    role: Role,
    /// The bot charges a stolen core to this many points before it runs.
    wanted_points: u16,
}

type Plan = (Task, Vec2);

impl Intent {
    pub fn draw(kit: Kit, rng: &mut SeededRng) -> Self {
        let (thief_pct, defender_pct) = match kit {
            Kit::Striker => (5, 42),
            Kit::Leaper => (0, 35),
            Kit::Phaser => (20, 25),
            Kit::Shade => (35, 5),
        };
        let role = match rng.random_range(0..100) {
            roll if roll < thief_pct => Role::Thief,
            roll if roll < thief_pct + defender_pct => Role::Defender,
            _ => Role::Attacker,
        };
        Self { role, wanted_points: rng.random_range(30..=70) }
    }

    /// The most urgent task, and the place at which to do it.
    pub fn plan(self, observation: &RaidObservation) -> Plan {
        (self.with_core(observation))
            .or_else(|| fetch_dropped_core(observation))
            .or_else(|| collect(observation))
            .or_else(|| resupply(observation))
            .or_else(|| self.stop_thief(observation))
            .or_else(|| escort(observation))
            .or_else(|| self.steal(observation))
            .or_else(|| raid(observation).filter(|_| self.role != Role::Defender))
            .unwrap_or_else(|| defend(observation))
    }

    fn with_core(self, observation: &RaidObservation) -> Option<Plan> {
        let ours = observation.sight.ours();
        let theirs = observation.sight.theirs();
        let to_win = observation.tuning.reactor.target_points.saturating_sub(ours.score);
        let wants_more = theirs.core == CoreState::Charging
            && theirs.score > 0
            && theirs.core_points < self.wanted_points.min(to_win)
            && observation.health_pct() >= FLEE_HEALTH_PCT;
        if !observation.me().carrying {
            None
        } else if wants_more {
            Some((Task::Steal, observation.their_point()))
        } else {
            Some((Task::Carry, observation.our_point()))
        }
    }

    fn stop_thief(self, observation: &RaidObservation) -> Option<Plan> {
        let core = observation.core_of(observation.me().team);
        let is_called = self.role == Role::Defender || observation.is_near(CORE_RESPONSE_PX, core);
        match observation.sight.ours().core {
            CoreState::Charging if is_called => Some((Task::Defend, core)),
            CoreState::Carried if is_called => {
                let ahead = |carrier: &Thing| carrier.position + carrier.velocity * CUT_OFF_TICKS;
                let carrier = observation.enemies().find(|enemy| is_carrier(enemy));
                Some((Task::Block, carrier.map_or(core, ahead)))
            }
            // The nearest bot stands on the core, and the next few guard it.
            CoreState::Dropped => match rank_in_squad(core, observation)? {
                0 => Some((Task::Block, core)),
                _ => Some((Task::Defend, core)),
            },
            _ => None,
        }
    }

    fn steal(self, observation: &RaidObservation) -> Option<Plan> {
        let theirs = observation.sight.theirs();
        let point = observation.their_point();
        let is_worth_it = matches!(theirs.core, CoreState::Home | CoreState::Charging)
            && theirs.score + theirs.core_points >= observation.tuning.reactor.least_points;
        let has_nothing_to_raid = self.role == Role::Attacker && theirs.front_group().is_none();
        let task = if observation.me().kit.can_steal() { Task::Steal } else { Task::Escort };
        (is_worth_it && (self.role == Role::Thief || has_nothing_to_raid)).then_some((task, point))
    }
}

fn fetch_dropped_core(observation: &RaidObservation) -> Option<Plan> {
    let core = observation.core_of(observation.me().team.other());
    let task = if observation.me().kit.can_steal() { Task::Steal } else { Task::Escort };
    let is_dropped = observation.sight.theirs().core == CoreState::Dropped;
    (is_dropped && observation.is_near(CORE_RESPONSE_PX, core)).then_some((task, core))
}

fn collect(observation: &RaidObservation) -> Option<Plan> {
    let me = observation.me();
    let wanted = observation.things(|kind| match kind {
        ThingKind::PowerCore { team, .. } => team == me.team,
        ThingKind::Scrap => me.ammo < observation.tuning.raider.ammo_bolts / 2,
        _ => false,
    });
    let place = observation.nearest(wanted)?.position;
    let is_robbing = observation.sight.theirs().core == CoreState::Charging
        && observation
            .is_near(observation.tuning.reactor.capture_point_px, observation.their_point());
    (observation.is_near(PICKUP_DETOUR_PX, place) && !is_robbing).then_some((Task::Collect, place))
}

fn resupply(observation: &RaidObservation) -> Option<Plan> {
    let me = observation.me();
    let room = &observation.arena.base(observation.me().team).spawn_room;
    let place = room[room.len() / 2].centre();
    let is_low = me.ammo < LOW_AMMO_BOLTS.min(observation.tuning.raider.ammo_bolts);
    let is_robbing = observation.is_near(PICKUP_DETOUR_PX, observation.their_point());
    let must_go =
        (me.ammo == 0 && !is_robbing) || (is_low && observation.is_near(RESUPPLY_DETOUR_PX, place));
    must_go.then_some((Task::Resupply, place))
}

fn escort(observation: &RaidObservation) -> Option<Plan> {
    let theirs = observation.sight.theirs();
    let carrier = observation.raiders_of(observation.me().team).find(|friend| is_carrier(friend));
    let place = carrier.map_or(theirs.core_position, |carrier| carrier.position);
    let is_needed =
        theirs.core == CoreState::Carried && rank_in_squad(place, observation).is_some();
    is_needed.then_some((Task::Escort, place))
}

/// How many teammates are nearer to a place than this bot. Returns `None` if the place is out of
/// sight, or if enough teammates are nearer.
fn rank_in_squad(place: Vec2, observation: &RaidObservation) -> Option<usize> {
    let distance = observation.position().distance_squared(place);
    let friends = observation.raiders_of(observation.me().team);
    let nearer =
        friends.filter(|teammate| teammate.position.distance_squared(place) < distance).count();
    (nearer < SQUAD_SIZE && observation.is_near(observation.tuning.view.radius_px, place))
        .then_some(nearer)
}

fn raid(observation: &RaidObservation) -> Option<Plan> {
    let base = observation.arena.base(observation.me().team.other());
    let area = base.area(observation.sight.theirs().front_group()?);
    Some((
        Task::Raid,
        observation.nearest(observation.open_robots()).map_or(area, |robot| robot.position),
    ))
}

/// The plan when nothing else applies. A bot near the enemy's base waits where the enemy's robots
/// will return. Any other bot guards its team's exposed robots, or else the Reactor.
fn defend(observation: &RaidObservation) -> Plan {
    let team = observation.me().team;
    let first_area = observation.arena.base(team.other()).area(Group::A);
    if observation.sight.theirs().front_group().is_none()
        && observation.is_near(CORE_RESPONSE_PX, first_area)
    {
        return (Task::Raid, first_area);
    }
    let robots = observation
        .sight
        .ours()
        .front_group()
        .map(|group| observation.arena.base(team).area(group));
    (Task::Defend, robots.unwrap_or(observation.our_point()))
}
