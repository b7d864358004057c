//! What a Robot Destruction bot knows, and the queries that it makes on that knowledge.

use gloam_rules::robots::{Arena, Raider, RobotState, Sight, Team, Thing, ThingKind};
use gloam_rules::units::px;
use gloam_rules::{Map, Tuning, Vec2};

/// All that a client knows at one tick.
#[derive(Clone, Copy)]
pub struct RaidObservation<'a> {
    pub arena: &'a Arena,
    pub tuning: &'a Tuning,
    pub sight: &'a Sight,
}

impl<'a> RaidObservation<'a> {
    pub(super) fn me(&self) -> &'a Raider {
        &self.sight.raider
    }

    pub(super) fn position(&self) -> Vec2 {
        self.me().body.position
    }

    pub(super) fn map(&self) -> &'a Map {
        self.arena.map_for(self.me().team)
    }

    pub(super) fn is_near(&self, distance_px: i32, place: Vec2) -> bool {
        self.position().is_within(px(distance_px), place)
    }

    pub(super) fn health_pct(&self) -> u32 {
        u32::from(self.sight.health_points) * 100 / u32::from(self.tuning.raider.health_points)
    }

    pub(super) fn our_point(&self) -> Vec2 {
        self.arena.base(self.me().team).capture_point
    }

    pub(super) fn their_point(&self) -> Vec2 {
        self.arena.base(self.me().team.other()).capture_point
    }

    /// The position of a team's Reactor Core, which is exact only if the core is in sight.
    pub(super) fn core_of(&self, team: Team) -> Vec2 {
        let seen = self.things(move |kind| kind == ThingKind::ReactorCore { team }).next();
        seen.map_or(self.sight.standings[team.index()].core_position, |core| core.position)
    }

    pub(super) fn things(
        &self,
        is_wanted: impl Fn(ThingKind) -> bool,
    ) -> impl Iterator<Item = &'a Thing> {
        self.sight.things.iter().filter(move |thing| is_wanted(thing.kind))
    }

    pub(super) fn raiders_of(&self, side: Team) -> impl Iterator<Item = &'a Thing> {
        self.things(move |kind| matches!(kind, ThingKind::Raider { team, .. } if team == side))
    }

    pub(super) fn enemies(&self) -> impl Iterator<Item = &'a Thing> {
        self.raiders_of(self.me().team.other())
    }

    /// The enemy's robots that can be hurt now.
    pub(super) fn open_robots(&self) -> impl Iterator<Item = &'a Thing> {
        let ours = self.me().team;
        self.things(move |kind| {
            matches!(kind, ThingKind::Robot { team, state, shielded: false, .. }
                if team != ours && state != RobotState::Dying)
        })
    }

    pub(super) fn nearest(&self, things: impl Iterator<Item = &'a Thing>) -> Option<&'a Thing> {
        things.min_by_key(|thing| thing.position.distance_squared(self.position()))
    }

    /// Whether a bolt would reach a thing, with some range to spare in case the thing moves away.
    pub(super) fn can_shoot(&self, thing: &Thing) -> bool {
        self.is_near(self.tuning.raider.bolt_range_px * 5 / 6, thing.position)
            && self.map().is_clear_between(self.position(), thing.position)
    }
}

pub(super) fn is_carrier(thing: &Thing) -> bool {
    matches!(thing.kind, ThingKind::Raider { carrying: true, .. })
}
