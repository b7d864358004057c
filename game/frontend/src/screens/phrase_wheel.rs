//! The wheel of set phrases: hold its key, point, and let go.

use std::f32::consts::{FRAC_PI_2, TAU};

use egui::{Rect, Ui, Vec2, vec2};
use gloam_protocol::{ChatChannel, Phrase, Request, Utterance};

use crate::controls::{AimDevice, LocalControls};
use crate::screens::theme::{self, AMBER, EDGE, PARCHMENT, Panel, Pen, bold};

/// Pointing nearer to the player than this chooses nothing.
const DEAD_ZONE_PX: f32 = 50.0;

#[derive(Default)]
pub struct PhraseWheel {
    chosen: Option<Phrase>,
}

impl PhraseWheel {
    pub fn show(&mut self, ui: &Ui, requests: &mut Vec<Request>, controls: &LocalControls) {
        if !controls.shows_phrases {
            let said = self.chosen.take().map(Utterance::Phrase);
            requests.extend(said.map(|said| Request::Say(ChatChannel::Team, said)));
            return;
        }
        let pointed = Vec2::from(controls.pointed_px.to_array());
        let spokes = (0u8..).map(|place| {
            Vec2::angled(TAU * f32::from(place) / Phrase::ALL.len() as f32 - FRAC_PI_2)
        });
        let spokes = Phrase::ALL.into_iter().zip(spokes);
        let nearest = spokes.clone().max_by(|a, b| a.1.dot(pointed).total_cmp(&b.1.dot(pointed)));
        self.chosen = nearest.filter(|_| pointed.length() > DEAD_ZONE_PX).map(|(phrase, _)| phrase);

        let painter = ui.painter();
        if controls.aim_device == AimDevice::Keys {
            let keys = controls.aim_label();
            let left =
                theme::window(ui).center() + vec2(-theme::cap_width(painter, &keys) / 2.0, 40.0);
            theme::key_cap(painter, left, &keys);
        }
        for (phrase, spoke) in spokes {
            let (rim, ink) =
                if self.chosen == Some(phrase) { (AMBER, AMBER) } else { (EDGE, PARCHMENT) };
            let centre = theme::window(ui).center() + spoke * vec2(170.0, 120.0);
            Panel::SMALL.rim(rim).paint(painter, Rect::from_center_size(centre, vec2(150.0, 44.0)));
            Pen::new(bold(18.0), ink).centred().write(painter, centre, phrase.text());
            if self.chosen == Some(phrase) {
                painter.add(theme::gem(centre + vec2(0.0, 22.0), 6.0, AMBER));
            }
        }
    }
}
