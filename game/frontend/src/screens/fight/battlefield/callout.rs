//! The words and numbers that hang over a monster.

use egui::Color32;
use gloam_rules::taming::{FightEvent, Happening, Who};

use crate::screens::theme::{
    AMBER, DANGER, GOOD, MUTED, PARCHMENT, SKY, TEAL, VIOLET, status_colour,
};

/// The monster over which an event's text is shown. A miss is shown over its target, and so never
/// beside the attacker's own damage.
pub(super) fn place_of(event: &FightEvent) -> Who {
    if event.happening == Happening::Missed { event.other } else { event.who }
}

/// The text for an event, with its colour and size.
pub(super) fn words_for(happening: &Happening) -> Option<(String, Color32, f32)> {
    Some(match happening {
        Happening::Hit { damage, critical: true, .. } => {
            (format!("-{damage} critical!"), AMBER, 54.0)
        }
        Happening::Hit { damage, element_pct: 101.., .. } => {
            (format!("-{damage} strong!"), AMBER, 54.0)
        }
        Happening::Hit { damage, element_pct: ..=99, .. } => {
            (format!("-{damage} resisted"), MUTED, 36.0)
        }
        Happening::Hit { damage, .. } => (format!("-{damage}"), PARCHMENT, 54.0),
        Happening::Suffered { status, damage, .. } => {
            (format!("-{damage}"), status_colour(*status), 36.0)
        }
        Happening::Afflicted(status) | Happening::LostTurn(status) => {
            (status.adjective().to_owned(), status_colour(*status), 36.0)
        }
        Happening::Missed => ("Dodged".to_owned(), MUTED, 36.0),
        Happening::Caught(_) => ("Caught!".to_owned(), TEAL, 54.0),
        Happening::BrokeFree => ("Broke free".to_owned(), DANGER, 36.0),
        Happening::CouldNotFlee => ("No escape".to_owned(), DANGER, 36.0),
        Happening::Earned { xp, .. } => (format!("+{xp} XP"), VIOLET, 36.0),
        Happening::LevelledUp(level) => (format!("Level {level}!"), AMBER, 54.0),
        Happening::WindsUp { .. } => ("Winding up!".to_owned(), DANGER, 36.0),
        Happening::Blocked => ("Blocked".to_owned(), SKY, 36.0),
        Happening::Healed { health, .. } => (format!("+{health}"), GOOD, 36.0),
        Happening::Shifted(shift) if shift.is_up => (format!("{} up", shift.stat()), AMBER, 36.0),
        Happening::Shifted(shift) => (format!("{} down", shift.stat()), VIOLET, 36.0),
        Happening::Showed(innate) => (format!("{}!", innate.name()), TEAL, 36.0),
        Happening::Stung { damage, by, .. } => {
            (format!("-{damage} {}", by.name().to_lowercase()), DANGER, 36.0)
        }
        _ => return None,
    })
}
