//! How a cave's character and the player's next badge are shown.

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Face, Quad, TextStyle};
use gloam_rules::extraction::{LandmarkKind, Survey};
use gloam_rules::taming::{CaveCharacter, Guardian};
use gloam_rules::units::secs;

use super::ExtractionView;
use crate::art::atmosphere::Atmosphere;
use crate::art::palette::{AMBER, MUTED, PARCHMENT};
use crate::art::sound::{Cue, Sounds};
use crate::modes::hud::minimap::MapView;
use crate::modes::hud::{Banner, Hud, LABEL, SMALL};
use crate::world::Weather;

/// The next badge is named once the opening banner has gone.
const BADGE_NAMED_AT_TICK: u32 = secs(8);
const PANEL_WIDTH: f32 = 226.0;
const PANEL_MARGIN: f32 = 14.0;

pub fn opening(character: &CaveCharacter) -> Banner {
    let Some(atmosphere) = Atmosphere::of(character) else {
        let goal = "Tame what you find. When the storm comes, leave through a portal.";
        return Banner::new("Into the gloam", goal, AMBER);
    };
    Banner::new(&character.name, &character.description, atmosphere.colour())
}

impl ExtractionView {
    pub(super) fn character(&self) -> &CaveCharacter {
        self.content.cave(self.briefing.cave)
    }

    /// How far the server lets the player see in this cave.
    pub(super) fn sight_px(&self) -> f32 {
        self.character().sight_px(self.tuning.view.radius_px) as f32
    }

    /// The weather of the cave's character, before the storm is added.
    pub(super) fn calm_weather(&self) -> Weather {
        let Some(atmosphere) = Atmosphere::of(self.character()) else { return Weather::FAIR };
        let dusk_tint = Colour::WHITE.mix(atmosphere.colour().shaded(1.5), 0.4);
        let sight_px = if atmosphere == Atmosphere::Fog { self.sight_px() } else { f32::INFINITY };
        Weather { dusk_tint, sight_px, atmosphere: Some(atmosphere), ..Weather::FAIR }
    }

    /// The guardian of the next badge, with its level if it stands in this cave now.
    fn next_badge(&self, survey: &Survey) -> Option<(&Guardian, Option<u8>)> {
        let guardian = self.content.guardians.get(usize::from(survey.next_guardian?))?;
        let level = survey.landmarks.iter().find_map(|landmark| match landmark.kind {
            LandmarkKind::Hoard(Some(keeper)) if survey.has_next_badge(landmark.kind) => {
                Some(keeper.level)
            }
            _ => None,
        });
        Some((guardian, level))
    }

    /// Names the next badge's guardian soon after the run starts.
    pub(super) fn announce_next_badge(&mut self, before_tick: u32, sounds: &mut Sounds) {
        let is_due = (before_tick..self.scene.sight.elapsed_ticks).contains(&BADGE_NAMED_AT_TICK);
        let next = is_due.then(|| self.next_badge(&self.survey)).flatten();
        let Some((guardian, Some(level))) = next else { return };
        let name = &guardian.name;
        if guardian.is_last {
            let detail = format!("It waits at the centre, at level {level}. Beat it, and get out.");
            self.round.banner = Banner::new(format!("{name} has woken"), detail, AMBER);
            self.round.effects.shake(8.0);
            sounds.play(Cue::Roar);
        } else {
            let detail = format!("It is level {level}, and on your map. Beat it, and get out.");
            self.round.banner = Banner::new(format!("Next badge: {name}"), detail, AMBER);
        }
    }

    /// Tells a player that the guardian of their next badge, which another had beaten, is back.
    pub(super) fn announce_rising(&mut self, before: &Survey, sounds: &mut Sounds) {
        if before.next_guardian == self.survey.next_guardian
            && matches!(self.next_badge(before), Some((_, None)))
            && let Some((guardian, Some(_))) = self.next_badge(&self.survey)
        {
            let headline = format!("{} rises again", guardian.name);
            let detail = "Another tamer beat it first, but you can still win its badge.";
            self.round.banner = Banner::new(headline, detail, AMBER);
            sounds.play(Cue::Surfacing);
        }
    }

    /// Rings the next badge's hoard on either map, and names its guardian on the large one.
    pub(super) fn mark_next_badge(&self, hud: &mut Hud<'_, '_>, at: Vec2) {
        hud.add(Quad::glow(at, 26.0 + 8.0 * hud.pulse(1.0), AMBER.faded(0.7)));
        hud.add(Quad::circle(at, 16.5, PARCHMENT).outline(2.0));
        if self.round.shows_map
            && let Some((guardian, _)) = self.next_badge(&self.survey)
        {
            hud.text(guardian.name.as_str(), at - vec2(0.0, 28.0), LABEL.coloured(AMBER));
        }
    }

    /// Describes the cave and the next badge, on the side of the large map that the legend leaves.
    pub(super) fn draw_cave_panel(&self, hud: &mut Hud<'_, '_>, map_view: &MapView) {
        let heading = |colour| TextStyle::centred(Face::Display, 19.0, colour);
        let character = self.character();
        let mut paragraphs = Vec::new();
        if let Some(atmosphere) = Atmosphere::of(character) {
            paragraphs.push((character.name.clone(), heading(atmosphere.colour())));
            paragraphs.push((character.description.clone(), SMALL.coloured(PARCHMENT)));
        }
        if let Some((guardian, level)) = self.next_badge(&self.survey) {
            let title = if guardian.is_last { "Last guardian" } else { "Next badge" };
            let name = &guardian.name;
            let trick = guardian.trick.describe(&self.tuning.taming.traits);
            let detail = match level {
                Some(level) => format!("{name}, level {level}. {trick}."),
                None => {
                    format!("{name} is not on the map now. If it was beaten, it will rise again.")
                }
            };
            paragraphs.push((title.to_owned(), heading(AMBER)));
            paragraphs.push((detail, SMALL.coloured(PARCHMENT)));
        }
        let x = map_view.centre.x - map_view.radius - 24.0 - PANEL_WIDTH / 2.0;
        draw_panel(
            hud,
            vec2(x.max(PANEL_WIDTH / 2.0 + 8.0), map_view.centre.y - 30.0),
            &paragraphs,
        );
    }
}

fn draw_panel(hud: &mut Hud<'_, '_>, centre: Vec2, paragraphs: &[(String, TextStyle)]) {
    // A heading's line is taller than its letters need, which parts the paragraphs.
    let line_height = |style: TextStyle| if style.size > SMALL.size { 34.0 } else { 17.0 };
    let mut lines = Vec::new();
    for (text, style) in paragraphs {
        lines.extend(wrap(hud, text, *style).into_iter().map(|line| (line, *style)));
    }
    if lines.is_empty() {
        return;
    }
    let height: f32 = lines.iter().map(|&(_, style)| line_height(style)).sum();
    hud.panel(centre, vec2(PANEL_WIDTH, height + 2.0 * PANEL_MARGIN), MUTED);
    let mut top = centre - vec2(0.0, height / 2.0);
    for (line, style) in lines {
        hud.text(&line, top + vec2(0.0, line_height(style) / 2.0), style);
        top.y += line_height(style);
    }
}

/// Breaks text at its spaces into lines that fit the panel.
fn wrap(hud: &mut Hud<'_, '_>, text: &str, style: TextStyle) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        if let Some(line) = lines.last_mut() {
            let longer = format!("{line} {word}");
            if hud.canvas.text_width(&longer, style) <= PANEL_WIDTH - 2.0 * PANEL_MARGIN {
                *line = longer;
                continue;
            }
        }
        lines.push(word.to_owned());
    }
    lines
}
