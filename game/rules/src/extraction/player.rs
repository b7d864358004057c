//! One player's state in a round.

use super::zone::Danger;
use super::{RoundContext, Runner, Sighting, Thing, ThingId, ThingKind};
use crate::geometry::Vec2;
use crate::input::{MAX_SEATS, Seat};
use crate::movement::Body;
use crate::rewind::PositionHistory;
use crate::taming::{Content, Expedition, RunEnd, Special, health_pct, mean_level};
use crate::timeline::Timeline;

/// A player does one thing at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Activity {
    Roaming,
    Fighting,
    Done(RunEnd),
}

/// What every tick asks about a player's team. It is worked out only when the team changes.
#[derive(Clone, Copy)]
pub(super) struct TeamSummary {
    /// This follows a fight turn by turn. The other fields change only once the fight is over.
    pub health_pct: u8,
    pub level: u8,
    pub is_wiped: bool,
}

impl TeamSummary {
    pub fn of(expedition: &Expedition) -> Self {
        Self {
            health_pct: health_pct(&expedition.team),
            level: mean_level(&expedition.team),
            is_wiped: expedition.is_wiped(),
        }
    }
}

pub(super) struct Player {
    pub seat: Seat,
    /// The first seat of the player's party, or the player's own seat if they came alone.
    pub party: Seat,
    /// The state after the newest step that has arrived. `danger` is as of that step too.
    pub runner: Runner,
    pub timeline: Timeline,
    /// The recent positions of the body that others are shown, for lag compensation.
    pub history: PositionHistory,
    pub danger: Danger,
    /// What the player carries. During a fight this is out of date, and the fight has the current
    /// copy.
    pub expedition: Expedition,
    pub team: TeamSummary,
    /// The last tick on which nothing may attack this player.
    pub grace_until: u32,
    /// Until this tick, the grace restarts on each tick. It is 0 once the player has moved on.
    pub rest_until: u32,
    /// The last tick on which this player may not duel.
    pub truce_until: u32,
    /// The monsters of the last fight, which chains pass through until the grace ends. They start
    /// no fight by contact until the player has been out of their reach.
    pub last_foes: Vec<usize>,
    /// Whether this player has duelled the player in each seat. Two players duel at most once in a
    /// round.
    pub has_duelled: [bool; MAX_SEATS],
    /// The chest that this player stands at. The player is told only once what is left in it.
    pub at_chest: Option<ThingId>,
    /// The index of the landmark that this player stands at.
    pub at_site: Option<usize>,
    pub sightings: Vec<Sighting>,
    pub mark: Option<Vec2>,
    /// The lairs whose guardians the player's party has beaten nearby while the player was in
    /// another fight. They are added to the expedition when that fight ends.
    pub shared_victories: Vec<usize>,
    is_newcomer: bool,
    activity: Activity,
}

impl Player {
    pub fn new(
        seat: Seat,
        party: Seat,
        spawn: Vec2,
        expedition: Expedition,
        context: &RoundContext,
    ) -> Self {
        Self {
            seat,
            party,
            runner: Runner { body: Body::at(spawn, &context.tuning), ..Runner::default() },
            timeline: Timeline::default(),
            history: PositionHistory::new(spawn),
            danger: Danger::default(),
            team: TeamSummary::of(&expedition),
            is_newcomer: expedition.journal.is_newcomer(context.rules()),
            expedition,
            grace_until: 0,
            rest_until: 0,
            truce_until: 0,
            last_foes: Vec::new(),
            has_duelled: [false; MAX_SEATS],
            at_chest: None,
            at_site: None,
            sightings: Vec::new(),
            mark: None,
            shared_victories: Vec::new(),
            activity: Activity::Roaming,
        }
    }

    pub fn position(&self) -> Vec2 {
        self.runner.body.position
    }

    /// The body as others see it, extrapolated over the steps that are late.
    pub fn shown(&self) -> Body {
        self.timeline.shown(self.runner.body)
    }

    pub fn as_thing(&self, friend_health_pct: Option<u8>) -> Thing {
        let Body { position, velocity, .. } = self.shown();
        let satchel_count = self.expedition.satchel.len().min(ThingKind::MAX_SATCHEL_COUNT.into());
        let kind = ThingKind::Player {
            seat: self.seat,
            busy: !self.is_roaming(),
            level: self.team.level,
            friend_health_pct,
            is_stalled: self.timeline.is_stalled(),
            satchel_count: satchel_count as u8,
            is_newcomer: self.is_newcomer,
        };
        Thing { id: self.seat.into(), position, velocity, kind }
    }

    pub fn activity(&self) -> Activity {
        self.activity
    }

    pub fn set_activity(&mut self, activity: Activity) {
        self.activity = activity;
        self.runner.interrupt(|runner| {
            runner.held = activity != Activity::Roaming;
            runner.body.velocity = Vec2::ZERO;
        });
    }

    pub fn is_roaming(&self) -> bool {
        self.activity == Activity::Roaming
    }

    pub fn run_end(&self) -> Option<RunEnd> {
        match self.activity {
            Activity::Done(end) => Some(end),
            Activity::Roaming | Activity::Fighting => None,
        }
    }

    pub fn can_be_attacked(&self, now: u32) -> bool {
        self.is_roaming() && now > self.grace_until
    }

    /// Copies the kind and the throws of the chain in hand to the runner. After an ordinary throw
    /// the runner already has these values, so no interruption is counted.
    pub fn update_hand(&mut self, content: &Content) {
        let (chain_kind, throws_left) = self.expedition.chain_in_hand().map_or((0, 0), |carried| {
            let kind = content.chain_of(&carried.chain.kind);
            let index = content.chains.iter().position(|other| other.key == kind.key);
            let throws = match kind.special {
                Some(Special::Endless) => Runner::ENDLESS_THROWS,
                _ => carried.throws.min(Runner::ENDLESS_THROWS - 1),
            };
            (index.unwrap_or(0) as u8, throws)
        });
        self.runner.interrupt(|runner| *runner = Runner { chain_kind, throws_left, ..*runner });
    }
}
