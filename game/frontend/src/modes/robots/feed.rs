//! The feed of kills, thefts and captures.

use std::collections::VecDeque;

use glam::vec2;
use gloam_client::Raid;
use gloam_engine::TextStyle;
use gloam_protocol::Roster;
use gloam_rules::Seat;
use gloam_rules::robots::{Deed, Feat};

use crate::art::palette::{AMBER, MUTED, PARCHMENT};
use crate::modes::hud::{Hud, LABEL, MARGIN};

const SHOWN_S: f32 = 7.0;
const MOST_SHOWN: usize = 5;
const MAX_NAME_CHARS: usize = 16;

struct Entry {
    text: String,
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
            Some(Some(player)) => player.name.chars().take(MAX_NAME_CHARS).collect(),
            _ => "Someone".to_owned(),
        };
        let known = self.last_number;
        for &(number, deed @ Deed { by, feat, .. }) in
            raid.feed.iter().filter(|(number, _)| *number > known)
        {
            self.last_number = number;
            let did = match feat {
                Feat::Killed(victim) => format!("knocked out {}", name(victim)),
                Feat::Stole => "took a Reactor Core".to_owned(),
                Feat::Captured(points) => format!("captured {points} points"),
                Feat::Collected | Feat::Wrecked => continue,
            };
            if feat == Feat::Killed(raid.seat) {
                self.killer = Some(name(by));
            }
            let text = format!("{} {did}", name(by));
            let names_viewer = deed.names(raid.seat);
            let entry = Entry { text, names_viewer, until_s: now_s + SHOWN_S };
            gloam_netcode::push_bounded(&mut self.entries, MOST_SHOWN, entry);
        }
        self.entries.retain(|entry| now_s < entry.until_s);
    }

    pub fn draw(&self, hud: &mut Hud<'_, '_>) {
        for (row, entry) in (0u8..).zip(&self.entries) {
            let (ink, rim) = if entry.names_viewer { (AMBER, AMBER) } else { (PARCHMENT, MUTED) };
            let style = TextStyle { size: 13.0, ..LABEL.coloured(ink) };
            let size = vec2(hud.canvas.text_width(&entry.text, style) + 24.0, 26.0);
            let centre = MARGIN + size / 2.0 + vec2(0.0, 30.0 * f32::from(row));
            hud.panel(centre, size, rim);
            hud.text(&entry.text, centre, style);
        }
    }
}
