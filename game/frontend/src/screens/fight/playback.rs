//! Plays a fight's events one at a time, although a whole turn arrives at once.

use std::collections::VecDeque;

use gloam_rules::taming::{
    CombatModifiers, Content, Element, FightEvent, FightView, Happening, Key, MonsterView,
    MoveEffect, Ruling, Status, Who,
};

use crate::art::sound::Cue;
use crate::screens::components;

/// How many played events are kept, which is enough for the log and for all running animations.
const MAX_PLAYED: usize = 12;
/// The time from a move to its hit.
pub const STRIKE_S: f32 = 0.3;
/// The time from the throw of a chain until it holds or breaks.
pub const STRUGGLE_S: f32 = 0.9;

/// The state of one side, as of the events played so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    pub name: String,
    pub species: Key,
    pub has_rare_colouring: bool,
    pub level: u8,
    pub hp: u16,
    pub max_hp: u16,
    /// The health before the last change, and the time of that change.
    pub last_change: Option<(u16, f32)>,
    pub status: Option<Status>,
    pub modifiers: CombatModifiers,
    /// Whether the monster has fainted, fled or been caught.
    pub gone: bool,
}

pub struct PlayedEvent {
    pub event: FightEvent,
    pub at_s: f32,
    /// The element of the last move that was used. `effect` belongs to that move too.
    pub element: Element,
    pub effect: Option<MoveEffect>,
}

pub struct Playback {
    /// Indexed by [`Who`].
    sides: [Side; 3],
    /// Whether a friend has joined. Their place on screen then stays to the end.
    pub has_ally: bool,
    pending: VecDeque<FightEvent>,
    /// The events that have been played, oldest first.
    pub played: VecDeque<PlayedEvent>,
    /// What the judge said of the newest turn.
    pub narration: Option<String>,
    /// When a catch's animation began. It is set only until the result is shown.
    pub chained_at_s: Option<f32>,
    next_number: u32,
    next_at_s: f32,
    turn: u16,
    was_over: bool,
}

impl Playback {
    pub fn new(view: &FightView, content: &Content) -> Option<Self> {
        Some(Self {
            sides: sides_in(view, content)?.map(|side| Side { gone: true, ..side }),
            has_ally: false,
            pending: VecDeque::new(),
            played: VecDeque::new(),
            narration: None,
            chained_at_s: None,
            next_number: 0,
            next_at_s: 0.0,
            turn: view.turn,
            was_over: false,
        })
    }

    /// Whether `view` shows a later moment of this fight, and not a new one.
    pub fn continues(&self, view: &FightView) -> bool {
        let reopened = self.was_over && view.outcome.is_none();
        let events = view.log.last().map_or(0, |last| last.number.saturating_add(1));
        !reopened && view.turn >= self.turn && events >= self.next_number
    }

    /// Plays the next event if it is due, and returns its sound.
    pub fn advance(&mut self, view: &FightView, content: &Content, now_s: f32) -> Option<Cue> {
        let fresh: Vec<_> =
            view.log.iter().filter(|event| event.number >= self.next_number).collect();
        if let Some(last) = fresh.last() {
            self.next_number = last.number.saturating_add(1);
            // If a new turn arrives, the rest of the previous one is skipped, so a quick player is
            // not kept waiting.
            while !self.pending.is_empty() {
                self.play_next(view, content, f32::NEG_INFINITY);
            }
            self.narration = None;
            for event in fresh {
                match &event.happening {
                    Happening::Narration(text) => {
                        self.narration = Some(components::plain(text, Ruling::MAX_NARRATION_CHARS));
                    }
                    _ => self.pending.push_back(event.clone()),
                }
            }
        }
        self.has_ally |= view.ally.is_some();
        self.turn = view.turn;
        self.was_over = view.outcome.is_some();
        if now_s < self.next_at_s {
            return None;
        }
        let Some(next) = self.pending.front() else {
            if let Some(sides) = sides_in(view, content).filter(|_| !self.was_over) {
                for (side, now) in self.sides.iter_mut().zip(sides) {
                    *side =
                        Side { last_change: side.last_change.filter(|_| side.hp == now.hp), ..now };
                }
            }
            return None;
        };
        if is_verdict(next) && self.chained_at_s.is_none() {
            self.chained_at_s = Some(now_s);
            self.next_at_s = now_s + STRUGGLE_S;
            return Some(Cue::ChainShake);
        }
        let cue = cue_of(next);
        self.play_next(view, content, now_s);
        cue
    }

    pub fn side(&self, who: Who) -> &Side {
        &self.sides[who as usize]
    }

    /// The side that threw the chain that is on the foe.
    pub fn thrower(&self) -> Who {
        self.pending.front().map_or(Who::You, |verdict| verdict.other)
    }

    pub fn holds_back_a_catch(&self) -> bool {
        self.pending.iter().any(is_verdict)
    }

    /// Whether any event other than a reward is still to be played.
    pub fn is_in_suspense(&self) -> bool {
        use Happening::{Earned, LevelledUp, TookCatches, TookChains};
        let is_reward = |event: &FightEvent| {
            matches!(
                event.happening,
                Earned { .. } | LevelledUp(_) | TookChains(_) | TookCatches(_)
            )
        };
        !self.pending.iter().all(is_reward)
    }

    /// How long ago the last event finished, once all have been played.
    pub fn idle_s(&self, now_s: f32) -> Option<f32> {
        self.pending.is_empty().then_some(now_s - self.next_at_s)
    }

    fn play_next(&mut self, view: &FightView, content: &Content, now_s: f32) {
        let Some(event) = self.pending.pop_front() else { return };
        let hp_on_entry = self.hp_before_pending(event.who, view, content);
        let side = &mut self.sides[event.who as usize];
        match &event.happening {
            Happening::Entered { species, level, has_rare_colouring } => {
                let max_hp = full_health(&event, species, view)
                    .unwrap_or_else(|| content.species_of(species).stats.health.at(*level));
                let name = event.monster.clone();
                let species = species.clone();
                let hp = hp_on_entry.min(max_hp);
                *side = Side {
                    name,
                    species,
                    has_rare_colouring: *has_rare_colouring,
                    level: *level,
                    hp,
                    max_hp,
                    last_change: None,
                    status: None,
                    modifiers: CombatModifiers::default(),
                    gone: false,
                };
            }
            Happening::Hit { hp_left, .. }
            | Happening::Suffered { hp_left, .. }
            | Happening::Stung { hp_left, .. }
            | Happening::Healed { hp_left, .. } => {
                side.last_change = Some((std::mem::replace(&mut side.hp, *hp_left), now_s));
            }
            Happening::Afflicted(status) => side.status = Some(*status),
            Happening::Shifted(shift) => {
                side.modifiers.shift(*shift, u8::MAX);
            }
            Happening::Used { effect, .. } => {
                side.modifiers.winding_up = None;
                side.modifiers.is_guarding |= *effect == Some(MoveEffect::Guard);
            }
            Happening::Recovered(_) => side.status = None,
            Happening::LevelledUp(level) => side.level = *level,
            Happening::Fainted | Happening::Caught(_) | Happening::Fled | Happening::Forfeited => {
                side.gone = true
            }
            _ => {}
        }
        self.next_at_s = now_s + pause_after_s(&event.happening);
        if self.played.len() == MAX_PLAYED {
            self.played.pop_front();
        }
        let (element, effect) = match event.happening {
            Happening::Used { element, effect, .. } => (element, effect),
            Happening::WindsUp { element, .. } => (element, None),
            _ => self
                .played
                .back()
                .map_or((Element::Neutral, None), |last| (last.element, last.effect)),
        };
        self.chained_at_s = None;
        self.played.push_back(PlayedEvent { event, at_s: now_s, element, effect });
    }

    /// The health of a side's monster before the blows that are still to be played.
    fn hp_before_pending(&self, who: Who, view: &FightView, content: &Content) -> u16 {
        let mut later = self.pending.iter().filter(|event| event.who == who);
        let before_next_blow = later.find_map(|event| match event.happening {
            Happening::Hit { damage, hp_left, .. }
            | Happening::Stung { damage, hp_left, .. }
            | Happening::Suffered { damage, hp_left, .. } => Some(hp_left.saturating_add(damage)),
            Happening::Healed { health, hp_left } => Some(hp_left.saturating_sub(health)),
            _ => None,
        });
        before_next_blow
            .or(sides_in(view, content).map(|sides| sides[who as usize].hp))
            .unwrap_or(0)
    }
}

fn sides_in(view: &FightView, content: &Content) -> Option<[Side; 3]> {
    let own = view.fighter()?;
    let own = Side {
        name: own.monster.name(content).to_owned(),
        species: own.monster.species.clone(),
        has_rare_colouring: own.monster.individual.has_rare_colouring,
        level: own.monster.level,
        hp: own.hp(),
        max_hp: own.stats.health,
        last_change: None,
        status: own.status,
        modifiers: own.modifiers,
        gone: !own.can_fight(),
    };
    let side = |seen: &MonsterView| {
        let MonsterView { name, species, level, hp, max_hp, status, modifiers, .. } = seen.clone();
        Side {
            name,
            species,
            has_rare_colouring: seen.has_rare_colouring,
            level,
            hp,
            max_hp,
            last_change: None,
            status,
            modifiers,
            gone: hp == 0,
        }
    };
    let ally = view.ally.as_ref().map_or_else(|| Side { gone: true, ..own.clone() }, side);
    Some([own, side(&view.foe), ally])
}

/// The full health of the monster that has entered, if the view still has that monster. It differs
/// from its species' by potential, temperament and charm, and for a guardian.
fn full_health(event: &FightEvent, species: &Key, view: &FightView) -> Option<u16> {
    let shown = match event.who {
        Who::You => {
            let fighter = view.fighter().filter(|own| own.monster.species == *species);
            return fighter.map(|own| own.stats.health);
        }
        Who::Foe => Some(&view.foe),
        Who::Ally => view.ally.as_ref(),
    };
    shown.filter(|monster| monster.species == *species).map(|monster| monster.max_hp)
}

fn is_verdict(event: &FightEvent) -> bool {
    matches!(event.happening, Happening::Caught(_) | Happening::BrokeFree)
}

fn cue_of(event: &FightEvent) -> Option<Cue> {
    Some(match event.happening {
        Happening::Entered { .. } if event.number > 1 => Cue::Swap,
        Happening::Hit { critical: true, .. } => Cue::CriticalHit,
        Happening::Hit { .. } | Happening::Suffered { .. } => Cue::Hit,
        Happening::Used { effect: Some(MoveEffect::Guard), .. } => Cue::Guard,
        Happening::Used { effect: Some(MoveEffect::Drain), .. } => Cue::Drain,
        Happening::Used { effect: Some(MoveEffect::Quick), .. } => Cue::Dart,
        Happening::Used { effect: Some(MoveEffect::Charge), .. } => Cue::Unleash,
        Happening::WindsUp { .. } => Cue::WindUp,
        Happening::Blocked => Cue::Blocked,
        Happening::Healed { .. } => Cue::Mend,
        Happening::Shifted(shift) if shift.is_up => Cue::StatRises,
        Happening::Shifted(_) => Cue::StatFalls,
        Happening::Showed(_) | Happening::Stung { .. } => Cue::Trait,
        Happening::Missed => Cue::Miss,
        Happening::Afflicted(_) | Happening::LostTurn(_) => Cue::Status,
        Happening::Fainted => Cue::Faint,
        Happening::Caught(_) => Cue::Caught,
        Happening::BrokeFree => Cue::BrokeFree,
        Happening::Earned { .. } if event.who == Who::You => Cue::FightWon,
        Happening::LevelledUp(_) => Cue::LevelUp,
        Happening::SpentItem(_) => Cue::SmokeUsed,
        Happening::Fled => Cue::Fled,
        Happening::CouldNotFlee => Cue::Refused,
        _ => return None,
    })
}

fn pause_after_s(happening: &Happening) -> f32 {
    match happening {
        Happening::Entered { .. } => 0.2,
        Happening::Blocked => 0.0,
        Happening::Used { .. } => STRIKE_S,
        Happening::Caught(_) | Happening::BrokeFree => 0.6,
        _ => 0.4,
    }
}
