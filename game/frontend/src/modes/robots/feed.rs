//! The feed of kills, thefts and captures.

use std::collections::VecDeque;

use glam::vec2;
use gloam_client::Raid;
use gloam_engine::{Colour, Quad, TextStyle};
use gloam_protocol::Roster;
use gloam_rules::Seat;
use gloam_rules::robots::{Deed, Feat, Team};

use super::team_colour;
use crate::art::palette::{AMBER, MUTED, PARCHMENT};
use crate::modes::hud::{Hud, LABEL, MARGIN};

const SHOWN_S: f32 = 7.0;
const MOST_SHOWN: usize = 5;
const MARKER_WIDTH: f32 = 11.0;
const SPACE: f32 = 4.0;

/// A part of a line. A player's name has their team, if that is known.
struct Phrase {
    text: String,
    team: Option<Team>,
}

struct Entry {
    phrases: Vec<Phrase>,
    names_viewer: bool,
    until_s: f32,
}

#[derive(Default)]
pub struct Feed {
    entries: VecDeque<Entry>,
    last_number: u32,
    /// Who last knocked the viewer out.
    pub killer: Option<String>,
}

impl Feed {
    /// Adds the match's new deeds. Names are looked up at once, since a seat may later pass to
    /// another player.
    pub fn follow(&mut self, raid: &Raid, roster: &Roster, now_s: f32) {
        let name = |seat: Seat| match roster.get(seat.index()) {
            Some(Some(player)) => player.name.clone(),
            _ => "Someone".to_owned(),
        };
        let known = self.last_number;
        for &(number, deed) in raid.feed.iter().filter(|(number, _)| *number > known) {
            self.last_number = number;
            let Some(phrases) = phrases_of(deed, name) else { continue };
            if deed.feat == Feat::Killed(raid.seat) {
                self.killer = Some(name(deed.by));
            }
            let names_viewer = deed.names(raid.seat);
            let entry = Entry { phrases, names_viewer, until_s: now_s + SHOWN_S };
            gloam_netcode::push_bounded(&mut self.entries, MOST_SHOWN, entry);
        }
        self.entries.retain(|entry| now_s < entry.until_s);
    }

    pub fn draw(&self, hud: &mut Hud<'_, '_>, own_team: Team) {
        let style = TextStyle { size: 13.0, ..LABEL.left() };
        for (row, entry) in (0u8..).zip(&self.entries) {
            let width_of = |phrase: &Phrase| {
                let marker = if phrase.team.is_some() { MARKER_WIDTH } else { 0.0 };
                marker + hud.canvas.text_width(&phrase.text, style) + SPACE
            };
            let size = vec2(entry.phrases.iter().map(width_of).sum::<f32>() + 20.0, 26.0);
            let centre = MARGIN + size / 2.0 + vec2(0.0, 30.0 * f32::from(row));
            hud.panel(centre, size, if entry.names_viewer { AMBER } else { MUTED });
            let mut at = vec2(MARGIN + 12.0, centre.y);
            for phrase in &entry.phrases {
                let mut ink = if entry.names_viewer { AMBER } else { PARCHMENT };
                if let Some(team) = phrase.team {
                    // The markers are those of the map, so that colour is not the only sign.
                    let marker = at + vec2(3.5, 0.0);
                    if team == own_team {
                        hud.add(Quad::circle(marker, 3.5, team_colour(team)));
                    } else {
                        hud.gem(marker, 6.0, team_colour(team));
                    }
                    at.x += MARKER_WIDTH;
                    ink = team_colour(team).mix(Colour::WHITE, 0.15);
                }
                at.x += hud.text(&phrase.text, at, style.coloured(ink)) + SPACE;
            }
        }
    }
}

/// The feed's line for a deed, or `None` if the deed is not news.
fn phrases_of(deed: Deed, name: impl Fn(Seat) -> String) -> Option<Vec<Phrase>> {
    let plain = |text: &str| Phrase { text: text.to_owned(), team: None };
    let doer = Phrase { text: name(deed.by), team: deed.team };
    Some(match deed.feat {
        Feat::Killed(victim) => {
            let victim = Phrase { text: name(victim), team: deed.team.map(Team::other) };
            vec![doer, plain("knocked out"), victim]
        }
        Feat::Stole => vec![doer, plain("took a Reactor Core")],
        Feat::Captured(points) => vec![doer, plain(&format!("captured {points} points"))],
        Feat::Collected | Feat::Wrecked => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_in_a_kill_has_its_team() {
        let kill = Deed { by: Seat(1), feat: Feat::Killed(Seat(2)), team: Some(Team::Frost) };
        let phrases = phrases_of(kill, |seat| seat.0.to_string()).unwrap();
        let shown = Vec::from_iter(phrases.iter().map(|phrase| (&*phrase.text, phrase.team)));
        assert_eq!(
            shown,
            [("1", Some(Team::Frost)), ("knocked out", None), ("2", Some(Team::Ember))]
        );
    }
}
