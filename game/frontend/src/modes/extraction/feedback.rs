//! Banners, particle effects and sounds for what has just happened in a round.

use glam::{Vec2, vec2};
use gloam_client::extraction::Scene;
use gloam_rules::extraction::{Inventory, LandmarkKind, Mood, Notice, Phase, Survey, ThingKind};
use gloam_rules::taming::RunEnd;

use super::sprites::chain_colour;
use super::{ExtractionView, landmarks};
use crate::art::palette::{AMBER, DANGER, PORTAL, STORM};
use crate::art::sound::{Cue, Sounds};
use crate::coordinates::in_pixels;
use crate::modes::FrameContext;
use crate::modes::hud::Banner;

impl ExtractionView {
    pub(super) fn announce_changes(
        &mut self,
        before: &Scene,
        context: &FrameContext<'_>,
        sounds: &mut Sounds,
    ) {
        self.announce_clock(before, sounds);
        self.announce_next_badge(before.sight.elapsed_ticks, sounds);
        self.announce_things(before, sounds);
        let beats = |seconds: f32| (seconds * if self.danger() > 0.6 { 2.0 } else { 1.0 }).floor();
        if self.is_in_storm()
            && beats(context.seconds) > beats(context.seconds - context.frame_seconds)
        {
            sounds.play(Cue::Heartbeat);
        }
    }

    fn announce_clock(&mut self, before: &Scene, sounds: &mut Sounds) {
        if let Some(&portal) = self.scene.sight.portals.get(before.sight.portals.len()) {
            self.round.effects.burst(in_pixels(portal), 160.0, PORTAL);
            sounds.play(Cue::PortalOpens);
        }
        if self.phase() == Phase::at(before.sight.elapsed_ticks, &self.tuning) {
            return;
        }
        let (headline, detail, colour) = match self.phase() {
            Phase::Exploring => return,
            Phase::Closing => {
                ("The storm is closing in", "Follow the trail to a portal.", STORM.shaded(1.3))
            }
            Phase::LastStretch => {
                ("The last stretch", "Reach a portal, or lose your team.", DANGER)
            }
        };
        self.round.banner = Banner::new(headline, detail, colour);
        // The banner sends the player to a portal, so the trail must lead to one.
        self.contract_trail = None;
        self.round.effects.shake(8.0);
        self.round.effects.flash(colour.faded(0.6));
        sounds.play(Cue::Warning);
    }

    fn announce_things(&mut self, before: &Scene, sounds: &mut Sounds) {
        let kind_in = |scene: &Scene, id| {
            scene.things.iter().find(|seen| seen.thing.id == id).map(|seen| seen.thing.kind)
        };
        let is_lunging =
            |kind| matches!(kind, Some(ThingKind::Monster { mood: Mood::Lunging, .. }));
        for seen in &self.scene.things {
            let at = Vec2::from(seen.position_px);
            let was = kind_in(before, seen.thing.id);
            if matches!(seen.thing.kind, ThingKind::Chain { .. }) && was.is_none() {
                sounds.play_from(Cue::Throw, at - self.position());
            } else if is_lunging(Some(seen.thing.kind)) && !is_lunging(was) {
                self.round.effects.burst(at, 60.0, DANGER);
                self.round.effects.shake(5.0);
                sounds.play_from(Cue::Ambush, at - self.position());
            }
        }
        for gone in
            before.things.iter().filter(|seen| kind_in(&self.scene, seen.thing.id).is_none())
        {
            let (radius, colour) = match gone.thing.kind {
                ThingKind::Chain { kind, .. } => (26.0, chain_colour(self.chain_kind(kind))),
                ThingKind::Player { .. } => (70.0, PORTAL),
                ThingKind::Monster { mood: Mood::Lurking, .. } => continue,
                ThingKind::Monster { .. } | ThingKind::Chest => (60.0, AMBER),
            };
            // A thing that vanished farther away has only left the view.
            if self.position().distance(gone.position_px.into()) < self.sight_px() * 0.8 {
                self.round.effects.burst(gone.position_px.into(), radius, colour);
            }
        }
    }

    pub(super) fn announce_encounter(&mut self, is_guardian: bool, sounds: &mut Sounds) {
        self.round.effects.burst(self.position(), 120.0, AMBER);
        self.round.effects.shake(6.0);
        sounds.play(if is_guardian { Cue::Roar } else { Cue::Encounter });
    }

    pub(super) fn announce_notice(&mut self, notice: &Notice, sounds: &mut Sounds) {
        match notice {
            Notice::Chest { find, taken } => self.announce_find(find, *taken, sounds),
            Notice::UsedItem(item) => self.announce_use(item, sounds),
            Notice::Visited(landmark) => self.announce_visit(landmark.kind, sounds),
            Notice::Inventory(_) | Notice::Fight(_) | Notice::Survey(_) => {}
        }
    }

    fn announce_visit(&mut self, kind: LandmarkKind, sounds: &mut Sounds) {
        let (headline, detail, cue) = match kind {
            LandmarkKind::Spring => {
                ("The spring mends your team", "It does so once for each tamer.", Cue::Spring)
            }
            LandmarkKind::Beacon => (
                "The beacon is lit",
                "Your map shows the chests and monsters around it.",
                Cue::Beacon,
            ),
            LandmarkKind::Hoard(_) => {
                ("The hoard is yours", "Get out alive to keep its chain.", Cue::Hoard)
            }
            LandmarkKind::Geode => (
                "You chip the geode",
                "Rare monsters gather here, and so do other tamers.",
                Cue::Geode,
            ),
        };
        let colour = landmarks::colour_of(kind);
        self.round.banner = Banner::new(headline, detail, colour);
        self.round.effects.burst(
            self.position(),
            if kind == LandmarkKind::Beacon { 420.0 } else { 150.0 },
            colour,
        );
        sounds.play(cue);
    }

    pub(super) fn announce_survey(&mut self, before: &Survey, sounds: &mut Sounds) {
        let newest = self
            .survey
            .landmarks
            .get(before.landmarks.len())
            .filter(|_| !before.landmarks.is_empty());
        if newest.is_some_and(|landmark| landmark.kind == LandmarkKind::Geode) {
            let detail = "It is on everyone’s map. The first there get the pick.";
            let colour = landmarks::colour_of(LandmarkKind::Geode);
            self.round.banner = Banner::new("A geode has surfaced", detail, colour);
            self.round.effects.shake(5.0);
            sounds.play(Cue::Surfacing);
        }
    }

    pub(super) fn announce_loot(&mut self, inventory: &Inventory) {
        let gold = inventory.loot.gold.saturating_sub(self.inventory.loot.gold);
        if gold > 0 {
            self.round.effects.words(
                self.position() - vec2(0.0, 20.0),
                format!("+{gold} gold"),
                AMBER,
            );
        }
    }

    pub(super) fn announce_end(&mut self, end: RunEnd, sounds: &mut Sounds) {
        if self.end.replace(end).is_none() {
            let (cue, colour) = if end == RunEnd::Extracted {
                (Cue::Triumph, PORTAL)
            } else {
                (Cue::Defeat, DANGER)
            };
            self.round.effects.burst(self.position(), 220.0, colour);
            self.round.effects.flash(colour);
            sounds.play(cue);
        }
    }
}
