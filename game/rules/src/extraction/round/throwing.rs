//! Chains in flight, and what they hit.

use super::Round;
use crate::extraction::player::Player;
use crate::extraction::{Flight, Mood, RoundContext, Thing, ThingId, ThingKind, Throw};
use crate::flight::{Inbound, SPENT_TICKS};
use crate::input::{Input, Seat};
use crate::rewind::ViewLag;
use crate::taming::{Opening, Special};
use crate::units::px;
use crate::verdict::{HazardKind, Judgement, Verdict};

/// The most monsters that a gathering chain brings into one fight, the one it hit included.
const MAX_GATHERED: usize = 3;

pub(super) struct FlyingChain {
    id: ThingId,
    thrower: Seat,
    throw: Throw,
    flight: Flight,
    thrown_at: u32,
    /// The thrower's view lag. For the whole flight, the thrower sees the chain in the present and
    /// rivals in the past.
    lag: ViewLag,
    /// The thrower's client predicts monsters, so they are rewound only by the lateness of the
    /// step.
    monster_lag: ViewLag,
    /// The rival whom the chain struck, and the tick. After that the chain is kept only so that the
    /// rival sees it.
    struck: Option<(Seat, u32)>,
}

enum Target {
    Monster(usize),
    Rival(Seat),
}

impl Round {
    pub(super) fn launch_chain(
        &mut self,
        thrower: Seat,
        throw: Throw,
        input: &Input,
        late_ticks: u32,
    ) {
        self.players[thrower.index()].expedition.spend_throw(self.context.rules());
        self.announce_inventory(thrower);
        let RoundContext { map, tuning, content } = &self.context;
        self.chains.push(FlyingChain {
            id: self.ids.fresh(),
            thrower,
            throw,
            flight: Flight::launch(throw, map, content),
            thrown_at: self.elapsed_ticks,
            lag: ViewLag::of(input, late_ticks, tuning),
            monster_lag: ViewLag::of(&Input::default(), late_ticks, tuning),
            struck: None,
        });
    }

    pub(super) fn fly_chains(&mut self) {
        let mut chains = std::mem::take(&mut self.chains);
        let now = self.elapsed_ticks;
        chains.retain_mut(|chain| match chain.struck {
            Some((_, tick)) => now < tick + SPENT_TICKS,
            None => self.fly(chain) || chain.struck.is_some(),
        });
        self.chains = chains;
    }

    /// The chain as a viewer sees it, or `None` if it has struck someone other than the viewer.
    pub(super) fn chain_as_thing(&self, chain: &FlyingChain, viewer: &Player) -> Option<Thing> {
        let inbound = Inbound::new(chain.thrown_at, chain.lag);
        let inbound = match chain.struck {
            Some((rival, _)) if rival != viewer.seat => return None,
            Some((_, tick)) => Some(Inbound {
                has_hit_viewer: true,
                ended_at_age: Some((tick - chain.thrown_at) as u16),
                ..inbound
            }),
            None => self.may_duel(&self.players[chain.thrower.index()], viewer).then_some(inbound),
        };
        Some(Thing {
            id: chain.id,
            position: chain.flight.on_line(self.elapsed_ticks - chain.thrown_at),
            velocity: chain.flight.velocity(),
            kind: ThingKind::Chain {
                thrower: chain.thrower,
                kind: chain.throw.chain_kind,
                inbound,
            },
        })
    }

    /// Moves a chain on by one tick, and returns whether it is still flying.
    fn fly(&mut self, chain: &mut FlyingChain) -> bool {
        if !self.players[chain.thrower.index()].is_roaming() {
            return false;
        }
        let age_ticks = self.elapsed_ticks - chain.thrown_at;
        match self.first_hit(chain, age_ticks) {
            None => return age_ticks < chain.flight.duration_ticks(),
            Some(Target::Rival(rival)) => {
                self.verdicts.push(Verdict {
                    player: rival,
                    hazard: chain.id,
                    kind: HazardKind::Chain,
                    judgement: Judgement::Struck,
                });
                chain.struck = Some((rival, self.elapsed_ticks));
                self.start_duel(chain.thrower, rival);
            }
            Some(Target::Monster(index)) => {
                let foes = self.foes_drawn_by(chain, index);
                self.start_fight(chain.thrower, foes, Opening::Thrown);
            }
        }
        false
    }

    fn first_hit(&self, chain: &FlyingChain, age_ticks: u32) -> Option<Target> {
        if self.is_peaceful {
            return None;
        }
        let tuning = &self.context.tuning;
        let now = self.elapsed_ticks;
        let thrower = &self.players[chain.thrower.index()];
        let monsters =
            (self.wilds.near(chain.flight.position(age_ticks), px(tuning.view.radius_px)))
                .filter(|&(index, _)| self.may_engage(thrower, index))
                .map(|(index, creature)| {
                    (Target::Monster(index), creature.position_seen(now, chain.monster_lag))
                });
        let rivals = (self.players.iter())
            .filter(|rival| self.may_duel(thrower, rival))
            .map(|rival| (Target::Rival(rival.seat), rival.history.seen(now, chain.lag)));
        chain.flight.first_hit(age_ticks, tuning.throw.hit_px, monsters.chain(rivals))
    }

    fn foes_drawn_by(&self, chain: &FlyingChain, hit: usize) -> Vec<usize> {
        if chain.throw.kind(&self.context.content).special != Some(Special::Gather) {
            return vec![hit];
        }
        let thrower = &self.players[chain.thrower.index()];
        let centre = self.wilds[hit].position;
        let mut foes: Vec<usize> =
            (self.wilds.near(centre, px(self.context.tuning.throw.gather_px)))
                .map(|(index, _)| index)
                .filter(|&index| self.may_engage(thrower, index))
                .filter(|&index| index == hit || self.wilds[index].wild.guardian.is_none())
                .collect();
        foes.sort_by_key(|&foe| (foe != hit, self.wilds[foe].position.distance_squared(centre)));
        foes.truncate(MAX_GATHERED);
        foes
    }

    fn may_engage(&self, thrower: &Player, index: usize) -> bool {
        let creature = &self.wilds[index];
        let just_left =
            self.elapsed_ticks <= thrower.grace_until && thrower.last_foes.contains(&index);
        let eye = thrower.position();
        let sense_px = thrower.expedition.sense_px;
        creature.mood != Mood::Fighting
            && !just_left
            && creature.shows_to(thrower.seat, eye, sense_px, &self.context.tuning)
    }

    fn may_duel(&self, thrower: &Player, rival: &Player) -> bool {
        let rules = &self.context.tuning.throw;
        let now = self.elapsed_ticks;
        let is_fair_game = |player: &Player| {
            now > player.truce_until
                && self.zone.contains(self.zone_radius_px(), player.position())
                && !self.portals.any_within(rules.portal_truce_px, player.position())
        };
        rules.duels
            && now >= rules.first_duel_ticks
            && rival.party != thrower.party
            && rival.can_be_attacked(now)
            && !thrower.has_duelled[rival.seat.index()]
            && is_fair_game(thrower)
            && is_fair_game(rival)
    }
}
