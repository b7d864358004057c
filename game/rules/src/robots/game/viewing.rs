//! Builds what each player may know of a match, and hides cloaked and disguised Shades in it.

use super::Match;
use crate::geometry::Vec2;
use crate::input::{MAX_SEATS, Seat};
use crate::robots::disguise::{ApparentIdentity, Disguise};
use crate::robots::member::Member;
use crate::robots::{Raider, Sight, Stance, Standing, Team, Thing, ThingKind};
use crate::units::px;

/// The part of building a [`Sight`] that does not depend on the viewer, done once for all seats.
/// It holds secrets, and is valid only until the match next changes.
#[derive(Default)]
pub struct Overview {
    standings: [Standing; 2],
    raiders: Vec<LivingRaider>,
    /// Everything but the raiders, in order of id.
    objects: Vec<Object>,
}

struct LivingRaider {
    seat: Seat,
    team: Team,
    stance: Stance,
    disguise: Option<Disguise>,
    /// The raider as their own team sees them, but without the id, which differs for each viewer.
    undisguised: Thing,
}

struct Object {
    thing: Thing,
    /// For a bolt, its index in the match. A bolt looks different to each viewer.
    bolt_index: Option<usize>,
}

impl Match {
    /// Builds one player's sight. Returns `None` for an empty seat.
    ///
    /// For many seats, [`Match::fill_overview`] and [`Match::fill_sight`] are faster.
    pub fn sight(&self, seat: Seat) -> Option<Sight> {
        let mut overview = Overview::default();
        self.fill_overview(&mut overview);
        let mut sight = Sight::default();
        self.fill_sight(&overview, seat, &mut sight).then_some(sight)
    }

    /// Overwrites `overview` with the match as it is now.
    pub fn fill_overview(&self, overview: &mut Overview) {
        let now = self.elapsed_ticks;
        overview.standings = self.standings();
        overview.raiders.clear();
        overview.raiders.extend(self.members().filter_map(LivingRaider::of));

        let robots = self.squads.iter().flat_map(|squad| squad.things(now, &self.tuning));
        let cores = Team::BOTH.into_iter().filter_map(|team| self.core_as_thing(team));
        let pickups = self.pickups.iter().map(|pickup| pickup.as_thing(now, &self.tuning));
        overview.objects.clear();
        for thing in robots.chain(cores).chain(pickups) {
            overview.objects.push(Object { thing, bolt_index: None });
        }
        for (index, bolt) in self.bolts.iter().enumerate() {
            overview.objects.push(Object { thing: bolt.as_thing(now), bolt_index: Some(index) });
        }
        overview.objects.sort_unstable_by_key(|object| object.thing.id);
    }

    /// Overwrites `sight` with what the player in `seat` may know, and reuses its memory.
    /// `overview` must be up to date. Returns `false`, and changes nothing, for an empty seat.
    #[must_use]
    pub fn fill_sight(&self, overview: &Overview, seat: Seat, sight: &mut Sight) -> bool {
        let Some(viewer) = self.member(seat) else { return false };
        let mut things = std::mem::take(&mut sight.things);
        things.clear();
        // Raiders have the lowest ids, so they come first.
        self.add_raiders(overview, viewer, &mut things);
        self.add_objects(overview, viewer, &mut things);
        *sight = Sight {
            elapsed_ticks: self.elapsed_ticks,
            raider: viewer.raider,
            health_points: viewer.health.points(),
            respawn_tick: viewer.respawn_tick,
            hits_landed: viewer.hits_landed,
            last_shot_to_strike: viewer.last_shot_to_strike,
            standings: overview.standings,
            winner: self.winner,
            things,
        };
        true
    }

    fn add_raiders(&self, overview: &Overview, viewer: &Member, things: &mut Vec<Thing>) {
        for raider in &overview.raiders {
            if raider.seat != viewer.seat
                && self.can_see(viewer, raider.team, raider.stance, raider.undisguised.position)
                && let Some(thing) = raider.shown_to(viewer)
            {
                things.push(thing);
            }
        }
        things.sort_unstable_by_key(|thing| thing.id);
    }

    fn add_objects(&self, overview: &Overview, viewer: &Member, things: &mut Vec<Thing>) {
        for Object { thing, bolt_index } in &overview.objects {
            let is_in_view = self.is_in_view(viewer, thing.position);
            if let Some(index) = *bolt_index {
                let bolt = &self.bolts[index];
                if (is_in_view || bolt.has_hurt(viewer.seat))
                    && let Some(kind) = bolt.kind_shown_to(viewer)
                {
                    things.push(Thing { kind, ..*thing });
                }
            } else if is_in_view {
                things.push(*thing);
            }
        }
    }

    /// Returns the score and the objectives of each team.
    pub fn standings(&self) -> [Standing; 2] {
        Team::BOTH.map(|team| {
            let score = self.scores[team.index()];
            let squad = &self.squads[team.index()];
            let reactor = &self.reactors[team.index()];
            Standing {
                score: score.points,
                collected: score.collected,
                captured: score.captured,
                robots_living: squad.living(),
                robots_reset_tick: squad.reset_tick,
                core: reactor.state(score.points),
                core_position: reactor.position.tile().centre(),
                core_points: reactor.points,
                core_return_seconds: reactor.return_seconds(),
            }
        })
    }

    /// Gives an alias to each raider who has come into the sight of `seat`, and takes back the
    /// aliases of the raiders who have left it.
    pub(super) fn update_aliases(&mut self) {
        let shown = self.seats.each_ref().map(|member| member.as_ref().map(Member::shown));
        for seat in super::all_seats() {
            self.update_aliases_of(seat, &shown);
        }
    }

    /// `shown` has each seat's raider as others see it.
    fn update_aliases_of(&mut self, seat: Seat, shown: &[Option<Raider>; MAX_SEATS]) {
        let Some(viewer) = self.member(seat) else { return };
        let mut positions_in_sight = [None; MAX_SEATS];
        for (index, raider) in shown.iter().enumerate() {
            if let Some(Raider { alive: true, team, stance, body, .. }) = raider
                && index != seat.index()
                && self.can_see(viewer, *team, *stance, body.position)
            {
                positions_in_sight[index] = Some(body.position);
            }
        }
        if let Some(viewer) = self.member_mut(seat) {
            viewer.aliases.update(&positions_in_sight);
        }
    }

    /// Returns whether `viewer` can see a living raider who has this team, stance and position.
    fn can_see(&self, viewer: &Member, team: Team, stance: Stance, position: Vec2) -> bool {
        let is_cloaked_enemy = stance == Stance::Cloaked && team != viewer.raider.team;
        !is_cloaked_enemy && self.is_in_view(viewer, position)
    }

    pub(super) fn is_in_view(&self, viewer: &Member, place: Vec2) -> bool {
        viewer.position().is_within(px(self.tuning.view.radius_px), place)
    }
}

impl LivingRaider {
    /// Returns `None` for a member who is dead.
    fn of(member: &Member) -> Option<Self> {
        let Raider { alive, team, stance, carrying, body, .. } = member.shown();
        if !alive {
            return None;
        }
        let ApparentIdentity { seat, kit } = member.identity();
        let kind = ThingKind::Raider {
            seat,
            team,
            kit,
            stance,
            carrying,
            health_pct: member.health.pct(),
            facing: member.facing(),
            is_stalled: member.timeline.is_stalled(),
        };
        let undisguised =
            Thing { id: seat.into(), position: body.position, velocity: body.velocity, kind };
        Some(Self { seat, team, stance, disguise: member.disguise, undisguised })
    }

    /// Returns `None` for a raider who has appeared since the last tick, and so has no alias yet.
    fn shown_to(&self, viewer: &Member) -> Option<Thing> {
        let mut thing = Thing { id: viewer.aliases.of(self.seat)?, ..self.undisguised };
        if self.stance == Stance::Disguised
            && self.team != viewer.raider.team
            && let ThingKind::Raider { seat, team, kit, stance, .. } = &mut thing.kind
        {
            let identity = self.disguise?.shown_to(viewer.seat);
            *seat = identity.seat;
            *kit = identity.kit;
            *team = viewer.raider.team;
            *stance = Stance::Plain;
        }
        Some(thing)
    }
}
