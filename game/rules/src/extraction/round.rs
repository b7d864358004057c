//! The state of a round, and the order of its tick.

mod chest;
mod encounter;
mod guardians;
mod items;
mod progress;
mod sites;
mod staging;
mod stepping;
#[cfg(test)]
mod tests;
mod throwing;
mod viewing;
mod visits;

use std::sync::Arc;

use rand::RngExt;

use self::chest::Chest;
use self::encounter::Encounter;
use self::guardians::Lair;
use self::sites::LandmarkSite;
pub use self::staging::Staging;
use self::throwing::FlyingChain;
use super::layout::Layout;
use super::player::{Activity, Player, TeamSummary};
use super::portal::Portals;
use super::wilds::{Prey, Wilds};
use super::zone::Danger;
use super::{Action, Briefing, Event, Inventory, Notice, Refusal, RoundContext, Step, Zone};
use crate::chance::{SeededRng, seeded};
use crate::input::{Input, MAX_SEATS, Seat};
use crate::map::Map;
use crate::taming::{BuiltIn, Content, Expedition, Resolver, RunEnd};
use crate::thing::ThingIds;
use crate::tuning::Tuning;
use crate::verdict::Verdict;

pub struct Round {
    context: RoundContext,
    layout: Layout,
    zone: Zone,
    portals: Portals,
    players: Vec<Player>,
    wilds: Wilds,
    chests: Vec<Chest>,
    sites: Vec<LandmarkSite>,
    lairs: Vec<Lair>,
    geodes_surfaced: u8,
    chains: Vec<FlyingChain>,
    encounters: Vec<Encounter>,
    /// No fight starts and no chest opens. The `roam` and `crowd` scenarios of `nettest` play such
    /// rounds, so that every player keeps moving for the whole measurement.
    is_peaceful: bool,
    elapsed_ticks: u32,
    ids: ThingIds,
    rng: SeededRng,
    events: Vec<Event>,
    verdicts: Vec<Verdict>,
    /// A buffer that is reused whenever monsters move.
    prey: Vec<Prey>,
}

impl Round {
    /// Starts a round in which no player has a party.
    pub fn new(
        map: Arc<Map>,
        tuning: Arc<Tuning>,
        content: Arc<Content>,
        secret_seed: u64,
        entrants: Vec<Expedition>,
    ) -> Self {
        let alone = (0..).map(Seat).zip(entrants).collect();
        Self::with_parties(map, tuning, content, secret_seed, alone)
    }

    /// Starts a round, and seats the entrants in order from seat 0. Each entrant is paired with the
    /// first seat of their party. People come before bots, since the first seats have the first
    /// claim to their next guardians. The cave has the character of its map.
    ///
    /// # Panics
    ///
    /// With more than [`MAX_SEATS`] entrants, or a map without floor.
    pub fn with_parties(
        map: Arc<Map>,
        tuning: Arc<Tuning>,
        content: Arc<Content>,
        secret_seed: u64,
        entrants: Vec<(Seat, Expedition)>,
    ) -> Self {
        assert!(entrants.len() <= MAX_SEATS, "a round seats at most {MAX_SEATS}");
        let context = RoundContext::new(map, tuning, content);
        let mut rng = seeded(secret_seed);
        let ids = ThingIds::default();
        let layout = Layout::survey(&context.map, &context.tuning, &mut rng);
        let parties = Vec::from_iter(entrants.iter().map(|entrant| entrant.0));
        let spawns = layout.party_spawns(&parties, &context.tuning);
        let players = ((0..).map(Seat).zip(&spawns).zip(entrants))
            .map(|((seat, &spawn), (party, entrant))| {
                Player::new(seat, party, spawn, entrant, &context)
            })
            .collect();
        let mut round = Self {
            zone: Zone::place(&context.map, layout.floor(), &mut rng),
            portals: Portals::new(rng.random()),
            wilds: Wilds::none(&context.map),
            context,
            layout,
            players,
            chests: Vec::new(),
            sites: Vec::new(),
            lairs: Vec::new(),
            geodes_surfaced: 0,
            chains: Vec::new(),
            encounters: Vec::new(),
            is_peaceful: false,
            elapsed_ticks: 0,
            ids,
            rng,
            events: Vec::new(),
            verdicts: Vec::new(),
            prey: Vec::with_capacity(MAX_SEATS),
        };
        round.place_landmarks(&spawns);
        let landmarks = Vec::from_iter(round.sites.iter().map(|site| site.position));
        let Self { wilds, context, layout, ids, rng, .. } = &mut round;
        wilds.populate(context, layout, &spawns, &landmarks, ids, rng);
        round.scatter_chests();
        for seat in round.seats() {
            round.announce_inventory(seat);
            round.announce_survey(seat);
        }
        round
    }

    pub fn map(&self) -> &Arc<Map> {
        &self.context.map
    }

    pub fn elapsed_ticks(&self) -> u32 {
        self.elapsed_ticks
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        (0..self.players.len() as u8).map(Seat)
    }

    pub fn briefing(&self, seat: Seat) -> Briefing {
        let terrain_seed = self.context.map.terrain_seed();
        let cave = self.context.map.cave();
        Briefing { seat, terrain_seed, cave, zone: self.zone, depth: self.layout.depth }
    }

    pub fn are_friends(&self, one: Seat, other: Seat) -> bool {
        let party = |seat: Seat| self.players.get(seat.index()).map(|player| player.party);
        party(one) == party(other)
    }

    /// How a player's run ended, or `None` while it goes on.
    pub fn outcome(&self, seat: Seat) -> Option<RunEnd> {
        self.players.get(seat.index())?.run_end()
    }

    /// Whether a fight, or the end of their run, holds the player still.
    pub fn is_held(&self, seat: Seat) -> bool {
        self.players.get(seat.index()).is_some_and(|player| player.runner.held)
    }

    pub fn is_over(&self) -> bool {
        self.players.iter().all(|player| player.run_end().is_some())
    }

    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }

    /// The verdicts of the last tick.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// An input with which a player stands and presses nothing.
    pub fn idle_input(&self, seat: Seat) -> Input {
        let primary_presses =
            self.players.get(seat.index()).map_or(0, |player| player.runner.presses_seen);
        Input { primary_presses, ..Input::default() }
    }

    /// Advances one tick in which no input is late. `inputs` is indexed by seat, and players beyond
    /// its end stand still.
    pub fn tick(&mut self, inputs: &[Input]) {
        let input =
            |seat: usize| inputs.get(seat).copied().unwrap_or(self.idle_input(Seat(seat as u8)));
        let steps: [Step; MAX_SEATS] = std::array::from_fn(|seat| input(seat).into());
        self.advance(|seat| &steps[seat.index()..][..1], &mut BuiltIn, |_| false);
    }

    /// Advances one tick. `steps` returns the steps that have arrived for a seat, oldest first.
    /// `judge` resolves the fights in which a person takes part.
    pub fn advance<'a>(
        &mut self,
        steps: impl Fn(Seat) -> &'a [Step],
        judge: &mut dyn Resolver,
        is_person: impl Fn(Seat) -> bool,
    ) {
        self.elapsed_ticks += 1;
        self.verdicts.clear();
        self.open_due_portals();
        self.surface_due_geode();
        self.raise_due_guardians();
        for seat in self.seats() {
            self.move_player(seat, steps(seat));
        }
        self.move_monsters();
        self.play_fights(judge, is_person);
        // Runs end before fights start, so that a monster cannot bar a portal that was reached.
        for seat in self.seats() {
            self.note_progress(seat);
            self.check_run_end(seat, 0);
        }
        self.fly_chains();
        for seat in self.seats() {
            if self.players[seat.index()].timeline.late_ticks() == 0 {
                self.handle_contacts(seat, 0);
            }
        }
    }

    /// Carries out a player's choice. One that is refused changes nothing.
    pub fn act(&mut self, seat: Seat, action: Action) -> Result<(), Refusal> {
        let player = self.players.get_mut(seat.index()).ok_or(Refusal::RunOver)?;
        match (player.activity(), action) {
            (Activity::Done(_), _) => return Err(Refusal::RunOver),
            (_, Action::Fight { turn, action }) => return self.choose_in_fight(seat, turn, action),
            (_, Action::Mark(Some(place))) if !self.context.map.is_walkable(place.tile()) => {
                return Err(Refusal::NoWay);
            }
            (_, Action::Mark(mark)) => {
                player.mark = mark;
                self.announce_survey(seat);
                return Ok(());
            }
            (Activity::Fighting, _) => return Err(Refusal::Fighting),
            (Activity::Roaming, Action::NextChain) => player.expedition.next_chain(),
            (Activity::Roaming, Action::HoldChain(id)) => {
                if !player.expedition.chains.iter().any(|carried| carried.chain.id == id) {
                    return Err(Refusal::NoSuchChain);
                }
                player.expedition.hold_chain(id);
            }
            (Activity::Roaming, Action::Lead(id)) => player.expedition.set_lead(id)?,
            (Activity::Roaming, Action::UseItem { item, patient }) => {
                self.use_item(seat, item, patient)?
            }
            (Activity::Roaming, Action::DropItem(item)) => player.expedition.drop_item(&item)?,
            (Activity::Roaming, Action::FreeCatch(id)) => player.expedition.free_catch(id)?,
        }
        self.announce_inventory(seat);
        Ok(())
    }

    /// Resets a player's press counters. Call it for a new connection, which counts its presses
    /// from zero.
    pub fn restart_presses(&mut self, seat: Seat) {
        if let Some(player) = self.players.get_mut(seat.index()) {
            player.timeline.forget_input();
            player.runner.presses_seen = 0;
        }
    }

    /// Ends a run as a disconnect, unless it has already ended.
    pub fn leave(&mut self, seat: Seat) {
        if seat.index() < self.players.len() {
            self.end_run(seat, RunEnd::Disconnect);
        }
    }

    fn open_due_portals(&mut self) {
        let tuning = &self.context.tuning;
        let had_none = self.portals.positions().is_empty();
        self.portals.open_due(self.elapsed_ticks, &self.zone, &self.layout, tuning);
        if had_none && !self.portals.positions().is_empty() {
            // Marks are cleared, since one that the player has forgotten would keep the trail from
            // leading to a portal.
            for seat in self.seats() {
                if self.players[seat.index()].mark.take().is_some() {
                    self.announce_survey(seat);
                }
            }
        }
    }

    /// Ends a player's run if one of its end conditions holds. `late_ticks` is the age of the step
    /// that is checked, or 0 for the present.
    fn check_run_end(&mut self, seat: Seat, late_ticks: u32) {
        let rules = &self.context.tuning.round;
        let player = &self.players[seat.index()];
        let danger = if late_ticks == 0 { self.danger_now(player) } else { player.danger };
        let at_portal = self.portals.any_within(rules.portal_reach_px, player.position());
        if player.team.is_wiped {
            self.end_run(seat, RunEnd::Wipe);
        } else if at_portal && player.is_roaming() {
            self.end_run(seat, RunEnd::Extracted);
        } else if danger.is_full(rules) {
            self.end_run(seat, RunEnd::Zone);
        } else if self.elapsed_ticks >= rules.length_ticks + late_ticks {
            self.end_run(seat, RunEnd::Timeout);
        }
    }

    /// A player's danger at the present tick. The storm does not wait for late steps, so the player
    /// counts as having stood still since the newest one.
    fn danger_now(&self, player: &Player) -> Danger {
        let tuning = &self.context.tuning;
        let mut danger = player.danger;
        for ticks_ago in (0..player.timeline.late_ticks()).rev() {
            let radius_px =
                self.zone.radius_px(self.elapsed_ticks.saturating_sub(ticks_ago), tuning);
            danger.tick(self.zone.contains(radius_px, player.position()), &tuning.round);
        }
        danger
    }

    /// Ends a run, unless it has already ended. Every ending goes through here.
    fn end_run(&mut self, seat: Seat, end: RunEnd) {
        if self.outcome(seat).is_some() {
            return;
        }
        self.forfeit_fight(seat);
        let player = &mut self.players[seat.index()];
        player.set_activity(Activity::Done(end));
        let expedition = Box::new(player.expedition.clone());
        self.events.push(Event::RunEnded { seat, end, expedition });
    }

    fn zone_radius_px(&self) -> i32 {
        self.zone.radius_px(self.elapsed_ticks, &self.context.tuning)
    }

    fn notify(&mut self, seat: Seat, notice: Notice) {
        self.events.push(Event::Notice { seat, notice });
    }

    /// Sends a player their inventory. Call it after every change to what they carry.
    fn announce_inventory(&mut self, seat: Seat) {
        let player = &mut self.players[seat.index()];
        player.team = TeamSummary::of(&player.expedition);
        player.update_hand(&self.context.content);
        let inventory = Inventory::of(&player.expedition, self.context.rules());
        self.notify(seat, Notice::Inventory(inventory));
    }
}
