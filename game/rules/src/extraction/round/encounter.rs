//! Connects fights and duels to the round: who takes part in each, and what happens to them
//! afterwards.

use rand::RngExt;

use super::Round;
use crate::extraction::player::Activity;
use crate::extraction::wilds::Creature;
use crate::extraction::{Mood, Notice, Refusal};
use crate::input::Seat;
use crate::taming::{
    BuiltIn, Corner, Fight, FightAction, FightOutcome, FightView, Opening, Resolver, Wild,
    health_pct,
};
use crate::units::px;
use crate::verdict::{HazardKind, Judgement, Verdict};

pub(super) struct Encounter {
    fight: Fight,
    /// The players who are still in the fight.
    tamers: Vec<Tamer>,
    /// The party of the player who began the fight.
    party: Seat,
    /// The wild monsters' indices in the cave, in the order in which they fight.
    pub(super) foes: Vec<usize>,
    /// A fight spends most ticks waiting for a choice, and is not looked at before this tick.
    idle_until_tick: u32,
}

struct Tamer {
    seat: Seat,
    corner: Corner,
    revision_shown: Option<u32>,
}

impl Encounter {
    pub(super) fn corner_of(&self, seat: Seat) -> Option<Corner> {
        self.tamers.iter().find(|tamer| tamer.seat == seat).map(|tamer| tamer.corner)
    }
}

impl Round {
    /// Starts a fight with the nearest monster in reach. Monsters are rewound to the tick of the
    /// player's step.
    pub(super) fn meet_monster_in_reach(&mut self, seat: Seat, late_ticks: u32) {
        let player = &mut self.players[seat.index()];
        let tuning = &self.context.tuning;
        let tick = self.elapsed_ticks.saturating_sub(late_ticks);
        if !player.can_be_attacked(tick) {
            return;
        }
        let reach = px(tuning.wild.encounter_px);
        let here = player.position();
        player.last_foes.retain(|&index| self.wilds[index].position.is_within(reach, here));
        let moved_since =
            if late_ticks == 0 { 0 } else { Creature::top_speed(tuning) * late_ticks as i32 };
        let nearest = (self.wilds.near(player.position(), reach + moved_since))
            .filter(|(_, creature)| creature.mood != Mood::Fighting && creature.is_there_for(seat))
            .filter(|(index, _)| !player.last_foes.contains(index))
            .map(|(index, creature)| (index, creature.position_at(tick)))
            .filter(|(_, then_at)| then_at.is_within(reach, player.position()))
            .min_by_key(|(_, then_at)| then_at.distance_squared(player.position()));
        if let Some((index, _)) = nearest {
            self.start_fight(seat, vec![index], Opening::WalkedInto);
        }
    }

    /// A player joins by reaching their friend, or a monster that the friend is fighting.
    pub(super) fn join_friend_in_reach(&mut self, seat: Seat) {
        let player = &self.players[seat.index()];
        let reach = px(self.context.tuning.wild.encounter_px);
        let is_reached = |encounter: &Encounter| {
            let friend = &self.players[encounter.tamers[0].seat.index()];
            let foes = encounter.foes.iter().map(|&index| self.wilds[index].position);
            friend.party == player.party
                && player.can_be_attacked(self.elapsed_ticks)
                && encounter.fight.may_be_joined()
                && foes
                    .chain([friend.position()])
                    .any(|position| position.is_within(reach, player.position()))
        };
        let Some(index) = self.encounters.iter().position(is_reached) else { return };
        let mut encounter = self.encounters.remove(index);
        encounter.fight.join(player.expedition.clone(), self.elapsed_ticks, self.context.rules());
        self.enlist(&mut encounter, seat, Corner::Third);
        self.sync_encounter(encounter);
    }

    pub(super) fn start_fight(&mut self, seat: Seat, foes: Vec<usize>, opening: Opening) {
        let judgement =
            if opening == Opening::WalkedInto { Judgement::Struck } else { Judgement::Harmless };
        for &index in &foes {
            let hazard = self.wilds[index].id;
            self.verdicts.push(Verdict {
                player: seat,
                hazard,
                kind: HazardKind::Monster,
                judgement,
            });
        }
        let wilds: Vec<Wild> = foes.iter().map(|&index| self.wilds.enter_fight(index)).collect();
        let expedition = self.players[seat.index()].expedition.clone();
        let seed = self.rng.random();
        let now = self.elapsed_ticks;
        let rules = self.context.rules();
        self.open_encounter(
            Fight::wild(expedition, &wilds, opening, seed, now, rules),
            &[seat],
            foes,
        );
    }

    pub(super) fn start_duel(&mut self, thrower: Seat, rival: Seat) {
        let [first, second] = [(thrower, rival), (rival, thrower)].map(|(seat, opponent)| {
            let player = &mut self.players[seat.index()];
            player.has_duelled[opponent.index()] = true;
            player.expedition.clone()
        });
        let seed = self.rng.random();
        let now = self.elapsed_ticks;
        let rules = self.context.rules();
        let fight = Fight::duel(first, second, seed, now, rules);
        self.open_encounter(fight, &[thrower, rival], Vec::new());
    }

    fn open_encounter(&mut self, fight: Fight, seats: &[Seat], foes: Vec<usize>) {
        let party = self.players[seats[0].index()].party;
        let mut encounter =
            Encounter { fight, tamers: Vec::new(), party, foes, idle_until_tick: 0 };
        for (&seat, corner) in seats.iter().zip(Corner::BOTH) {
            self.enlist(&mut encounter, seat, corner);
        }
        self.sync_encounter(encounter);
    }

    fn enlist(&mut self, encounter: &mut Encounter, seat: Seat, corner: Corner) {
        self.players[seat.index()].set_activity(Activity::Fighting);
        encounter.tamers.push(Tamer { seat, corner, revision_shown: None });
    }

    pub(super) fn play_fights(
        &mut self,
        judge: &mut dyn Resolver,
        is_person: impl Fn(Seat) -> bool,
    ) {
        let mut encounters = std::mem::take(&mut self.encounters);
        encounters.retain_mut(|encounter| {
            if self.elapsed_ticks < encounter.idle_until_tick {
                return true;
            }
            let seats = || encounter.tamers.iter().map(|tamer| tamer.seat);
            let judged = seats().any(&is_person) && seats().all(|seat| self.can_wait(seat));
            let resolver: &mut dyn Resolver = if judged { judge } else { &mut BuiltIn };
            encounter.fight.tick(self.elapsed_ticks, self.context.rules(), resolver);
            self.apply_changes(encounter);
            !encounter.fight.is_over()
        });
        self.encounters = encounters;
    }

    /// Whether a player's fight may wait for the judge. Outside the circle and in the last minute,
    /// waiting could cost the run.
    fn can_wait(&self, seat: Seat) -> bool {
        let tuning = &self.context.tuning;
        let hurry_ticks = tuning.round.length_ticks * tuning.taming.combat.resolver_hurry_pct / 100;
        self.elapsed_ticks < tuning.round.length_ticks - hurry_ticks
            && self.zone.contains(self.zone_radius_px(), self.players[seat.index()].position())
    }

    /// The choice shows in the player's view on the next tick.
    pub(super) fn choose_in_fight(
        &mut self,
        seat: Seat,
        turn: u16,
        action: FightAction,
    ) -> Result<(), Refusal> {
        let (index, corner) = self.encounter_of(seat).ok_or(Refusal::NotFighting)?;
        let encounter = &mut self.encounters[index];
        encounter.idle_until_tick = 0;
        Ok(encounter.fight.choose(corner, turn, action, self.context.rules())?)
    }

    /// Takes a player out of their fight, if they are in one.
    pub(super) fn forfeit_fight(&mut self, seat: Seat) {
        if let Some((index, corner)) = self.encounter_of(seat) {
            let mut encounter = self.encounters.remove(index);
            encounter.fight.forfeit(corner, self.context.rules());
            self.sync_encounter(encounter);
        }
    }

    fn encounter_of(&self, seat: Seat) -> Option<(usize, Corner)> {
        let mut encounters = self.encounters.iter().enumerate();
        encounters.find_map(|(index, encounter)| Some((index, encounter.corner_of(seat)?)))
    }

    /// Applies a fight's changes, and puts the fight back in the list unless it is over.
    fn sync_encounter(&mut self, mut encounter: Encounter) {
        self.apply_changes(&mut encounter);
        if !encounter.fight.is_over() {
            self.encounters.push(encounter);
        }
    }

    /// Sends the players any change in their view, and returns to the cave every player and monster
    /// that has left the fight.
    fn apply_changes(&mut self, encounter: &mut Encounter) {
        let Encounter { fight, tamers, party, foes, idle_until_tick } = encounter;
        *idle_until_tick = fight.waits_until_tick().unwrap_or(0);
        // A fight has one tamer or two.
        let seats = [tamers.first(), tamers.get(1)].map(|tamer| Some(tamer?.seat));
        for tamer in tamers.iter_mut() {
            if let Some(expedition) = fight.expedition(tamer.corner) {
                self.players[tamer.seat.index()].team.health_pct = health_pct(&expedition.team);
            }
            let revision = fight.revision(tamer.corner);
            if tamer.revision_shown.replace(revision) != Some(revision)
                && let Some(view) = fight.view(tamer.corner, self.context.rules())
            {
                let other_tamer = seats.into_iter().flatten().find(|&seat| seat != tamer.seat);
                self.notify(tamer.seat, Notice::Fight(Box::new(FightView { other_tamer, ..view })));
            }
        }
        for tamer in tamers.extract_if(.., |tamer| fight.outcome(tamer.corner).is_some()) {
            self.release(&tamer, fight, foes);
        }
        if !fight.is_over() {
            return;
        }
        for (&index, survivor) in foes.iter().zip(fight.survivors()) {
            self.wilds.leave_fight(index, survivor);
            if survivor.is_none() {
                self.remove_from_maps(self.wilds[index].id);
                self.note_beaten(index, *party);
            }
        }
    }

    /// Returns a player to the cave. If the team was wiped out, the run is ended later in the same
    /// tick.
    fn release(&mut self, &Tamer { seat, corner, .. }: &Tamer, fight: &Fight, foes: &[usize]) {
        let player = &mut self.players[seat.index()];
        let tuning = &self.context.tuning;
        if let Some(expedition) = fight.expedition(corner) {
            player.expedition.clone_from(expedition);
        }
        if fight.outcome(corner) == Some(FightOutcome::Won) && !fight.is_duel() {
            player.expedition.mend_standing(tuning.taming.rewards.win_mends_hp_pct);
        }
        player.set_activity(Activity::Roaming);
        let veiled_until = player.expedition.veiled_until_tick;
        player.grace_until = veiled_until.max(self.elapsed_ticks + tuning.wild.grace_ticks);
        player.rest_until = self.elapsed_ticks + tuning.wild.rest_ticks;
        foes.clone_into(&mut player.last_foes);
        if fight.outcome(corner) == Some(FightOutcome::Fled) {
            foes.iter().for_each(|&index| self.wilds.lose_interest(index));
        }
        if fight.is_duel() {
            player.truce_until =
                veiled_until.max(self.elapsed_ticks + tuning.throw.duel_truce_ticks);
        }
        if !player.shared_victories.is_empty() {
            self.claim_shared_victories(seat);
            self.announce_survey(seat);
        }
        self.announce_inventory(seat);
    }
}
