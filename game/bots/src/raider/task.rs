//! Chooses what a raider should be doing for its team.

use gloam_rules::robots::{CoreState, Group, Kit, Thing, ThingKind};
use gloam_rules::{SeededRng, Vec2};
use rand::RngExt;

use super::percept::{RaidPercept, is_carrier};

/// Anyone this close to a stolen core drops what they are doing for it.
const CALL_TO_ARMS_PX: i32 = 1700;
/// How many keep to one core, so that the rest of the team goes on raiding.
const SQUAD_SIZE: usize = 4;
const RESUPPLY_DETOUR_PX: i32 = 1200;
const PICKUP_DETOUR_PX: i32 = 600;
/// A thief who is hurt worse than this runs with what the core holds.
const BOLTING_HEALTH_PCT: u32 = 60;
const LOW_AMMO_BOLTS: u8 = 15;
/// How far ahead of a carrier a pursuer aims to stand.
const CUT_OFF_TICKS: i32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Destroy the enemy's robots that have no shield.
    Raid,
    /// Pick up Power Cores or scrap.
    Collect,
    /// Reach the enemy's Reactor Core, at home or dropped, and charge or lift it.
    Steal,
    /// Bring it home.
    Carry,
    /// Stay by the teammate who has it.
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

/// What a raider means to do for a while.
#[derive(Clone, Copy)]
pub(super) struct Intent {
    role: Role,
    /// How many points it wants in a core before it runs.
    greed_points: u16,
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
        Self { role, greed_points: rng.random_range(30..=70) }
    }

    /// The most pressing task, and the place for it.
    pub fn plan(self, percept: &RaidPercept) -> Plan {
        (self.with_core(percept))
            .or_else(|| fetch_dropped_core(percept))
            .or_else(|| collect(percept))
            .or_else(|| resupply(percept))
            .or_else(|| self.stop_thief(percept))
            .or_else(|| escort(percept))
            .or_else(|| self.steal(percept))
            .or_else(|| raid(percept).filter(|_| self.role != Role::Defender))
            .unwrap_or_else(|| defend(percept))
    }

    fn with_core(self, percept: &RaidPercept) -> Option<Plan> {
        let ours = percept.sight.ours();
        let theirs = percept.sight.theirs();
        let to_win = percept.tuning.reactor.target_points.saturating_sub(ours.score);
        let wants_more = theirs.core == CoreState::Charging
            && theirs.score > 0
            && theirs.core_points < self.greed_points.min(to_win)
            && percept.health_pct() >= BOLTING_HEALTH_PCT;
        percept.me().carrying.then(|| match wants_more {
            true => (Task::Steal, percept.their_point()),
            false => (Task::Carry, percept.our_point()),
        })
    }

    fn stop_thief(self, percept: &RaidPercept) -> Option<Plan> {
        let core = percept.core_of(percept.me().team);
        let is_called = self.role == Role::Defender || percept.is_near(CALL_TO_ARMS_PX, core);
        match percept.sight.ours().core {
            CoreState::Charging if is_called => Some((Task::Defend, core)),
            CoreState::Carried if is_called => {
                let ahead = |it: &Thing| it.position + it.velocity * CUT_OFF_TICKS;
                let carrier = percept.enemies().find(|enemy| is_carrier(enemy));
                Some((Task::Block, carrier.map_or(core, ahead)))
            }
            // The nearest stands on it, and the next few keep watch.
            CoreState::Dropped => match rank_in_squad(core, percept)? {
                0 => Some((Task::Block, core)),
                _ => Some((Task::Defend, core)),
            },
            _ => None,
        }
    }

    fn steal(self, percept: &RaidPercept) -> Option<Plan> {
        let theirs = percept.sight.theirs();
        let point = percept.their_point();
        let is_worth_it = matches!(theirs.core, CoreState::Home | CoreState::Charging)
            && theirs.score + theirs.core_points >= percept.tuning.reactor.least_points;
        let has_nothing_to_raid = self.role == Role::Attacker && theirs.front_group().is_none();
        let task = if percept.me().kit.can_steal() { Task::Steal } else { Task::Escort };
        (is_worth_it && (self.role == Role::Thief || has_nothing_to_raid)).then_some((task, point))
    }
}

fn fetch_dropped_core(percept: &RaidPercept) -> Option<Plan> {
    let core = percept.core_of(percept.me().team.other());
    let task = if percept.me().kit.can_steal() { Task::Steal } else { Task::Escort };
    let is_dropped = percept.sight.theirs().core == CoreState::Dropped;
    (is_dropped && percept.is_near(CALL_TO_ARMS_PX, core)).then_some((task, core))
}

fn collect(percept: &RaidPercept) -> Option<Plan> {
    let me = percept.me();
    let wanted = percept.things(|kind| match kind {
        ThingKind::PowerCore { team, .. } => team == me.team,
        ThingKind::Scrap => me.ammo < percept.tuning.raider.ammo_bolts / 2,
        _ => false,
    });
    let place = percept.nearest(wanted)?.position;
    let is_robbing = percept.sight.theirs().core == CoreState::Charging
        && percept.is_near(percept.tuning.reactor.capture_point_px, percept.their_point());
    (percept.is_near(PICKUP_DETOUR_PX, place) && !is_robbing).then_some((Task::Collect, place))
}

fn resupply(percept: &RaidPercept) -> Option<Plan> {
    let me = percept.me();
    let room = &percept.arena.base(percept.me().team).spawn_room;
    let place = room[room.len() / 2].centre();
    let is_low = me.ammo < LOW_AMMO_BOLTS.min(percept.tuning.raider.ammo_bolts);
    let is_robbing = percept.is_near(PICKUP_DETOUR_PX, percept.their_point());
    let must_go =
        (me.ammo == 0 && !is_robbing) || (is_low && percept.is_near(RESUPPLY_DETOUR_PX, place));
    must_go.then_some((Task::Resupply, place))
}

fn escort(percept: &RaidPercept) -> Option<Plan> {
    let theirs = percept.sight.theirs();
    let carrier = percept.raiders_of(percept.me().team).find(|friend| is_carrier(friend));
    let place = carrier.map_or(theirs.core_position, |it| it.position);
    let is_needed = theirs.core == CoreState::Carried && rank_in_squad(place, percept).is_some();
    is_needed.then_some((Task::Escort, place))
}

/// How many teammates are nearer to a place in sight, or `None` if they are enough without us.
fn rank_in_squad(place: Vec2, percept: &RaidPercept) -> Option<usize> {
    let distance = percept.position().distance_squared(place);
    let friends = percept.raiders_of(percept.me().team);
    let nearer = friends.filter(|it| it.position.distance_squared(place) < distance).count();
    (nearer < SQUAD_SIZE && percept.is_near(percept.tuning.view.radius_px, place)).then_some(nearer)
}

fn raid(percept: &RaidPercept) -> Option<Plan> {
    let base = percept.arena.base(percept.me().team.other());
    let area = base.area(percept.sight.theirs().front_group()?);
    Some((Task::Raid, percept.nearest(percept.open_robots()).map_or(area, |robot| robot.position)))
}

/// With nothing to raid an attacker waits where the enemy's robots will return, and a defender
/// keeps to the robots that are in danger, or else to the Reactor.
fn defend(percept: &RaidPercept) -> Plan {
    let team = percept.me().team;
    let first_area = percept.arena.base(team.other()).area(Group::A);
    if percept.sight.theirs().front_group().is_none()
        && percept.is_near(CALL_TO_ARMS_PX, first_area)
    {
        return (Task::Raid, first_area);
    }
    let robots = percept.sight.ours().front_group().map(|it| percept.arena.base(team).area(it));
    (Task::Defend, robots.unwrap_or(percept.our_point()))
}
