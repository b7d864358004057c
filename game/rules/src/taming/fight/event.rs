//! The events of a fight. A screen animates them, and prints them as its log.

use std::{cmp::Ordering, fmt};

use serde::{Deserialize, Serialize};

use super::StatShift;
use crate::taming::{Element, Key, MoveEffect, Purse, Shelter, Status, Trait};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Who {
    You,
    Foe,
    /// A friend in the same fight.
    Ally,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FightEvent {
    /// Counts from 0 in each fight, so a screen can tell which events are new.
    pub number: u32,
    pub turn: u16,
    /// The side that did or suffered this.
    pub who: Who,
    /// The side that this was done to, or by.
    pub other: Who,
    /// The name of the monster that this side had out.
    pub monster: String,
    pub happening: Happening,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Happening {
    Entered {
        species: Key,
        level: u8,
        has_rare_colouring: bool,
    },
    Used {
        name: String,
        element: Element,
        effect: Option<MoveEffect>,
    },
    Missed,
    /// The monster was hit.
    Hit {
        damage: u16,
        hp_left: u16,
        critical: bool,
        element_pct: u16,
    },
    Afflicted(Status),
    Suffered {
        status: Status,
        damage: u16,
        hp_left: u16,
    },
    LostTurn(Status),
    Recovered(Status),
    Fainted,
    Caught(Shelter),
    BrokeFree,
    Earned {
        xp: u32,
        loot: Purse,
    },
    LevelledUp(u8),
    Fled,
    CouldNotFlee,
    TookChains(u16),
    Forfeited,
    Stalemate,
    Narration(String),
    WindsUp {
        name: String,
        element: Element,
    },
    /// The monster's guard reduces the hit that follows.
    Blocked,
    Healed {
        health: u16,
        hp_left: u16,
    },
    Shifted(StatShift),
    Showed(Trait),
    /// The monster was hurt by the trait of the monster that it hit.
    Stung {
        by: Trait,
        damage: u16,
        hp_left: u16,
    },
    /// The tamer took this many monsters from a beaten rival's satchel.
    TookCatches(u16),
    /// The tamer spent the item of this name.
    SpentItem(String),
}

impl fmt::Display for FightEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (subject, tamer) = match self.who {
            Who::You => (format!("Your {}", self.monster), "You"),
            Who::Foe if self.monster.starts_with("The ") => (self.monster.clone(), "Your rival"),
            Who::Foe => (format!("The foe {}", self.monster), "Your rival"),
            Who::Ally => (format!("Your friend’s {}", self.monster), "Your friend"),
        };
        match &self.happening {
            Happening::Entered { level, .. } => write!(f, "{subject} (level {level}) steps up."),
            Happening::Used { name, .. } => write!(f, "{subject} uses {name}."),
            Happening::Missed => write!(f, "{subject} misses."),
            Happening::Hit { damage, critical, element_pct, .. } => {
                let critical = if *critical { " A critical hit!" } else { "" };
                let element = match element_pct.cmp(&100) {
                    Ordering::Greater => " It is weak to that.",
                    Ordering::Less => " It resists that.",
                    Ordering::Equal => "",
                };
                write!(f, "{subject} loses {damage} HP.{critical}{element}")
            }
            Happening::Afflicted(status) => write!(f, "{subject} is {}.", status.adjective()),
            Happening::Suffered { status, damage, .. } => {
                write!(f, "{subject} is {} and loses {damage} HP.", status.adjective())
            }
            Happening::LostTurn(status) => {
                write!(f, "{subject} is {} and cannot attack.", status.adjective())
            }
            Happening::Recovered(status) => {
                write!(f, "{subject} is no longer {}.", status.adjective())
            }
            Happening::Fainted => write!(f, "{subject} faints."),
            Happening::Caught(_) if self.other == Who::Ally => {
                write!(f, "Your friend catches {}!", self.monster)
            }
            Happening::Caught(Shelter::Team) => {
                write!(f, "{} is caught, and joins your team!", self.monster)
            }
            Happening::Caught(Shelter::Vault) => {
                write!(f, "{} is caught, and goes in your satchel!", self.monster)
            }
            Happening::BrokeFree => write!(f, "{subject} slips the chain."),
            Happening::Earned { xp: 0, loot: Purse { gold, essence } } => {
                write!(f, "{tamer} found {gold} gold and {essence} essence.")
            }
            Happening::Earned { xp, loot } if *loot == Purse::default() => {
                write!(f, "{subject} gains {xp} XP.")
            }
            Happening::Earned { xp, loot: Purse { gold, essence } } => {
                write!(
                    f,
                    "{subject} gains {xp} XP. {tamer} found {gold} gold and {essence} essence."
                )
            }
            Happening::LevelledUp(level) => write!(f, "{subject} reaches level {level}!"),
            Happening::Fled => write!(f, "{tamer} got away."),
            Happening::CouldNotFlee => write!(f, "{tamer} could not get away."),
            Happening::TookChains(1) => write!(f, "{tamer} took 1 chain as spoils."),
            Happening::TookChains(count) => write!(f, "{tamer} took {count} chains as spoils."),
            Happening::TookCatches(1) => write!(f, "{tamer} took the satchel, with 1 monster."),
            Happening::TookCatches(count) => {
                write!(f, "{tamer} took the satchel, with {count} monsters.")
            }
            Happening::SpentItem(name) => write!(f, "{tamer} used {name}."),
            Happening::Forfeited => write!(f, "{tamer} left the fight."),
            Happening::Stalemate => write!(f, "Both sides are worn out, and part."),
            Happening::Narration(text) => f.write_str(text),
            Happening::WindsUp { name, .. } => write!(f, "{subject} winds up {name}!"),
            Happening::Blocked => write!(f, "{subject} takes it on its guard."),
            Happening::Healed { health, .. } => write!(f, "{subject} regains {health} HP."),
            Happening::Shifted(shift) => {
                write!(
                    f,
                    "{subject}’s {} {}.",
                    shift.stat(),
                    if shift.is_up { "rises" } else { "falls" }
                )
            }
            Happening::Showed(Trait::Undying) => write!(f, "{subject} rises again!"),
            Happening::Showed(Trait::Shifting) => {
                write!(f, "{subject} shifts to resist that element.")
            }
            Happening::Showed(Trait::Barked) => write!(f, "{subject} hardens its bark."),
            Happening::Showed(Trait::Sapping) => write!(f, "{subject} saps its foe’s energy."),
            Happening::Showed(_) => write!(f, "{subject} holds on!"),
            Happening::Stung { damage, .. } => {
                write!(f, "{subject} takes {damage} damage in return.")
            }
        }
    }
}
