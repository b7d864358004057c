//! Which guardians a cave holds, for whom they stand, and who wins their badges.

use rand::seq::SliceRandom;

use super::Round;
use super::sites::deeper;
use crate::extraction::player::Player;
use crate::extraction::seat_set::SeatSet;
use crate::extraction::wilds::{Creature, Territory};
use crate::extraction::{GuardianRank, HoardGuardian, LandmarkKind, Temper, ThingId};
use crate::geometry::{Angle, Vec2};
use crate::input::Seat;
use crate::taming::{Guardian, Wild};
use crate::units::px;

const LAIRS_TRIED: usize = 16;
/// Hoards drift less than other landmarks, so that a guardian's depth still fits its level.
const DRIFT_DIVISOR: i32 = 3;

/// A hoard's guardian, through all the times that it is beaten and rises again.
pub(super) struct Lair {
    /// The index of the hoard among the landmarks.
    site: usize,
    /// The id changes each time that the guardian rises.
    pub keeper: HoardGuardian,
    /// The players who know of the hoard. That is everyone, except for the last guardian's.
    known_to: SeatSet,
    /// The players for whom the guardian stands now.
    stands_for: SeatSet,
    rises_at_tick: Option<u32>,
}

impl Round {
    pub(super) fn place_hoards(&mut self, spawns: &[Vec2]) {
        self.wake_last_guardian();
        for index in self.choose_guardians() {
            let rank = GuardianRank::of(index, &self.context.content);
            if let Some(position) = self.find_lair(rank, spawns) {
                self.add_hoard(index, rank.level(&self.context.tuning), position, SeatSet::ALL);
            }
        }
    }

    /// Chooses each player's next guardian in the order of their seats, then the strongest, and
    /// then others at random, until every hoard has one.
    fn choose_guardians(&mut self) -> Vec<u8> {
        let content = &self.context.content;
        let is_ranked = |&index: &u8| GuardianRank::of(index, content) != GuardianRank::Last;
        let mut others = Vec::from_iter((0..content.guardians.len() as u8).filter(is_ranked));
        let strongest = others.last().copied();
        others.shuffle(&mut self.rng);
        let next = self.players.iter().filter_map(|player| self.next_guardian(player));
        let mut chosen = Vec::new();
        for index in next.filter(is_ranked).chain(strongest).chain(others) {
            if !chosen.contains(&index) {
                chosen.push(index);
            }
        }
        let hoards = self.context.tuning.landmark.hoards;
        let mut chosen = Vec::from_iter(chosen.into_iter().cycle().take(hoards.into()));
        chosen.sort_unstable();
        chosen
    }

    /// Puts the last guardian at the centre, for the parties in which someone has every badge. If
    /// all who woke it have beaten it before, it comes back at the highest level.
    fn wake_last_guardian(&mut self) {
        let content = &self.context.content;
        let Some(index) = content.guardians.iter().position(|guardian| guardian.is_last) else {
            return;
        };
        let has_woken = |player: &&Player| player.expedition.journal.has_every_badge(content);
        let wakers = Vec::from_iter(self.players.iter().filter(has_woken));
        if wakers.is_empty() {
            return;
        }
        let tuning = &self.context.tuning;
        let is_rematch =
            wakers.iter().all(|waker| waker.expedition.journal.has_reached_ending(content));
        let level = if is_rematch {
            tuning.taming.rewards.max_level
        } else {
            GuardianRank::Last.level(tuning)
        };
        let parties =
            self.seats_of(|player| wakers.iter().any(|waker| waker.party == player.party));
        self.add_hoard(index as u8, level, self.layout.heart(&self.context.map), parties);
    }

    /// Finds a site for a hoard whose guardian stands as far from the spawns as any monster must.
    /// Each failed try looks a little deeper, away from the spawns.
    fn find_lair(&mut self, rank: GuardianRank, spawns: &[Vec2]) -> Option<Vec2> {
        let clearance = px(self.context.tuning.wild.spawn_clearance_px);
        let drift_pct = self.roll_drift_pct() / DRIFT_DIVISOR;
        (0..LAIRS_TRIED as i32).find_map(|tries| {
            let site = self.find_site(deeper(rank.depths_pct(), drift_pct + tries), spawns)?;
            let post = self.post_before(site);
            spawns.iter().all(|spawn| !spawn.is_within(clearance, post)).then_some(site)
        })
    }

    fn post_before(&self, hoard: Vec2) -> Vec2 {
        self.beside(hoard, Angle::SOUTH, 90)
    }

    /// Adds a hoard, with its guardian standing in front of it.
    pub(super) fn add_hoard(&mut self, guardian: u8, level: u8, position: Vec2, known_to: SeatSet) {
        self.lairs.push(Lair {
            site: self.sites.len(),
            keeper: HoardGuardian { id: ThingId(0), guardian, level },
            known_to,
            stands_for: SeatSet::default(),
            rises_at_tick: None,
        });
        self.add_site(LandmarkKind::Hoard(None), position);
        self.raise_guardian(self.lairs.len() - 1, known_to);
    }

    fn raise_guardian(&mut self, lair: usize, stands_for: SeatSet) {
        let Lair { site, keeper, .. } = self.lairs[lair];
        let Some(wild) = Wild::guardian(keeper.guardian, keeper.level, &self.context.content)
        else {
            return;
        };
        let post = self.post_before(self.sites[site].position);
        let roam_px = self.context.character().guardian_roam_px;
        let temper = if roam_px > 0 { Temper::Chaser } else { Temper::Placid };
        let hunted = self.seats_of(|player| {
            stands_for.contains(player.seat)
                && !player.expedition.journal.is_newcomer(self.context.rules())
        });
        let mut creature = Creature::new(self.ids.fresh(), wild, temper, post);
        creature.territory = Some(Box::new(Territory { post, roam_px, stands_for, hunted }));
        self.lairs[lair].keeper.id = creature.id;
        self.lairs[lair].stands_for = stands_for;
        self.wilds.add(creature);
    }

    /// Raises the beaten guardians whose time has come, but only for the players who can still win
    /// their badges. So nobody loses a badge to whoever came first, and nobody is paid twice.
    pub(super) fn raise_due_guardians(&mut self) {
        let now = self.elapsed_ticks;
        for lair in 0..self.lairs.len() {
            if self.lairs[lair].rises_at_tick.take_if(|tick| *tick <= now).is_none() {
                continue;
            }
            let guardian = self.guardian_of(lair);
            let wanted_by = self.seats_of(|player| {
                player.run_end().is_none()
                    && player.expedition.wants_badge_of(guardian, &self.context.content)
                    && !player.shared_victories.contains(&lair)
            });
            if !wanted_by.is_empty() {
                self.raise_guardian(lair, wanted_by);
                self.announce_lair(lair);
            }
        }
    }

    /// If the monster that a party has beaten was a guardian, opens its hoard, and shares the
    /// victory with the party's members who are near.
    pub(super) fn note_beaten(&mut self, monster: usize, party: Seat) {
        let &Creature { id, position, .. } = &self.wilds[monster];
        let Some(lair) = self.lairs.iter().position(|lair| lair.keeper.id == id) else { return };
        let numbers = &self.context.tuning.landmark;
        self.lairs[lair].stands_for = SeatSet::default();
        self.lairs[lair].rises_at_tick = Some(self.elapsed_ticks + numbers.guardian_rise_ticks);
        let reach = px(numbers.badge_share_px);
        for seat in self.seats() {
            let player = &mut self.players[seat.index()];
            // A player who stands at the hoard arrives at it anew, now that it is open.
            player.at_site.take_if(|site| *site == self.lairs[lair].site);
            let is_near =
                player.run_end().is_none() && player.position().is_within(reach, position);
            if player.party == party && is_near {
                player.shared_victories.push(lair);
                if player.is_roaming() {
                    self.claim_shared_victories(seat);
                    self.announce_inventory(seat);
                }
            }
        }
        self.announce_lair(lair);
    }

    /// Call this only outside a fight, since a fight has its own copy of the expedition.
    pub(super) fn claim_shared_victories(&mut self, seat: Seat) {
        let player = &mut self.players[seat.index()];
        for lair in player.shared_victories.drain(..) {
            let HoardGuardian { guardian, level, .. } = self.lairs[lair].keeper;
            let guardian = &self.context.content.guardians[usize::from(guardian)];
            player.expedition.note_guardian_beaten(guardian, level);
            // The way out leads through the strongest wild monsters, so the winners are healed.
            if guardian.is_last && !player.expedition.is_wiped() {
                player.expedition.mend_team(100);
            }
        }
    }

    fn announce_lair(&mut self, lair: usize) {
        let known_to = self.lairs[lair].known_to;
        for seat in self.seats().filter(|&seat| known_to.contains(seat)) {
            self.announce_survey(seat);
        }
    }

    /// What a landmark is to one player, or `None` if they do not know of it.
    pub(super) fn kind_for(&self, site: usize, seat: Seat) -> Option<LandmarkKind> {
        let Some(lair) = self.lair_at(site) else { return Some(self.sites[site].kind) };
        let keeper = lair.stands_for.contains(seat).then_some(lair.keeper);
        lair.known_to.contains(seat).then_some(LandmarkKind::Hoard(keeper))
    }

    pub(super) fn lair_at(&self, site: usize) -> Option<&Lair> {
        self.lairs.iter().find(|lair| lair.site == site)
    }

    /// The weakest guardian whose badge a player can still win in this run.
    pub(super) fn next_guardian(&self, player: &Player) -> Option<u8> {
        let content = &self.context.content;
        let is_wanted = |guardian| player.expedition.wants_badge_of(guardian, content);
        content.guardians.iter().position(is_wanted).map(|index| index as u8)
    }

    fn guardian_of(&self, lair: usize) -> &Guardian {
        &self.context.content.guardians[usize::from(self.lairs[lair].keeper.guardian)]
    }

    fn seats_of(&self, is_chosen: impl Fn(&Player) -> bool) -> SeatSet {
        self.players.iter().filter(|player| is_chosen(player)).map(|player| player.seat).collect()
    }
}
