//! Plays a fight's events one at a time, although a whole turn arrives at once.

use std::collections::VecDeque;

use gloam_rules::taming::{Content, Event, FightView, Happening, Key, Status, Who};

const LOG_LINES: usize = 12;

/// One side, as far as the events played so far have told.
#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    pub name: String,
    pub species: Key,
    pub level: u8,
    pub hp: u16,
    pub max_hp: u16,
    pub status: Option<Status>,
    /// It has fainted, fled or been caught.
    pub gone: bool,
}

pub struct Playback {
    /// Yours, then the foe's.
    sides: [Side; 2],
    pending: VecDeque<Event>,
    /// With the time at which each was played, oldest first.
    pub played: VecDeque<(Event, f64)>,
    next_number: u32,
    next_at_s: f64,
    turn: u16,
    was_over: bool,
}

impl Playback {
    pub fn new(view: &FightView, content: &Content) -> Option<Self> {
        Some(Self {
            sides: sides_in(view, content)?.map(|side| Side { gone: true, ..side }),
            pending: VecDeque::new(),
            played: VecDeque::new(),
            next_number: 0,
            next_at_s: 0.0,
            turn: view.turn,
            was_over: false,
        })
    }

    /// Whether `view` shows a later moment of this fight, and not a new one.
    pub fn continues(&self, view: &FightView) -> bool {
        let reopened = self.was_over && view.outcome.is_none();
        let events = view.log.last().map_or(0, |last| last.number + 1);
        !reopened && view.turn >= self.turn && events >= self.next_number
    }

    pub fn advance(&mut self, view: &FightView, content: &Content, now_s: f64) {
        let fresh: Vec<_> =
            view.log.iter().filter(|event| event.number >= self.next_number).collect();
        if let Some(last) = fresh.last() {
            self.next_number = last.number + 1;
            // A player who chooses quickly is not kept watching the turn before.
            while !self.pending.is_empty() {
                self.play_next(view, content, f64::NEG_INFINITY);
            }
            self.pending.extend(fresh.into_iter().cloned());
        }
        (self.turn, self.was_over) = (view.turn, view.outcome.is_some());
        if now_s < self.next_at_s {
            return;
        }
        if !self.pending.is_empty() {
            self.play_next(view, content, now_s);
        } else if let Some(sides) = sides_in(view, content).filter(|_| !self.was_over) {
            self.sides = sides;
        }
    }

    pub fn side(&self, who: Who) -> &Side {
        &self.sides[who as usize]
    }

    /// How long ago the last event finished, once all have been played.
    pub fn idle_s(&self, now_s: f64) -> Option<f64> {
        self.pending.is_empty().then_some(now_s - self.next_at_s)
    }

    fn play_next(&mut self, view: &FightView, content: &Content, now_s: f64) {
        let Some(event) = self.pending.pop_front() else { return };
        let hp_on_entry = self.hp_before_pending(event.who, view, content);
        let side = &mut self.sides[event.who as usize];
        match &event.happening {
            Happening::Entered { species, level } => {
                let max_hp = content.species_of(species).stats.health.at(*level);
                let (name, species, hp) =
                    (event.monster.clone(), species.clone(), hp_on_entry.min(max_hp));
                *side =
                    Side { name, species, level: *level, hp, max_hp, status: None, gone: false };
            }
            Happening::Hit { hp_left, .. } | Happening::Suffered { hp_left, .. } => {
                side.hp = *hp_left
            }
            Happening::Afflicted(status) => side.status = Some(*status),
            Happening::Recovered(_) => side.status = None,
            Happening::LevelledUp(level) => side.level = *level,
            Happening::Fainted | Happening::Caught(_) | Happening::Fled => side.gone = true,
            _ => {}
        }
        self.next_at_s = now_s + pause_after_s(&event.happening);
        if self.played.len() == LOG_LINES {
            self.played.pop_front();
        }
        self.played.push_back((event, now_s));
    }

    /// The health of a side's monster before the blows that are still to be played.
    fn hp_before_pending(&self, who: Who, view: &FightView, content: &Content) -> u16 {
        let mut later = self.pending.iter().filter(|event| event.who == who);
        let before_next_blow = later.find_map(|event| match event.happening {
            Happening::Hit { damage, hp_left, .. }
            | Happening::Suffered { damage, hp_left, .. } => Some(hp_left.saturating_add(damage)),
            _ => None,
        });
        before_next_blow
            .or(sides_in(view, content).map(|sides| sides[who as usize].hp))
            .unwrap_or(0)
    }
}

fn sides_in(view: &FightView, content: &Content) -> Option<[Side; 2]> {
    let (own, foe) = (view.fighter()?, &view.foe);
    let own = Side {
        name: own.monster.name(content).to_owned(),
        species: own.monster.species.clone(),
        level: own.monster.level,
        hp: own.hp(),
        max_hp: own.stats.health,
        status: own.status,
        gone: false,
    };
    let foe = Side {
        name: foe.name.clone(),
        species: foe.species.clone(),
        level: foe.level,
        hp: foe.hp,
        max_hp: foe.max_hp,
        status: foe.status,
        gone: false,
    };
    Some([own, foe])
}

fn pause_after_s(happening: &Happening) -> f64 {
    match happening {
        Happening::Entered { .. } | Happening::Used { .. } => 0.2,
        Happening::Caught(_) | Happening::BrokeFree => 0.8,
        _ => 0.4,
    }
}
