//! The contracts on the HUD, the choice of one for the trail, and the moment when one is met.

use glam::vec2;
use gloam_engine::TextStyle;
use gloam_protocol::Request;
use gloam_rules::extraction::{Action, Inventory};
use gloam_rules::taming::{Contract, ContractProgress, Goal};

use super::ExtractionView;
use super::contract_trail::ContractTrail;
use crate::art::emblem::Emblem;
use crate::art::palette::{AMBER, GOOD, MUTED, PARCHMENT};
use crate::art::sound::{Cue, Sounds};
use crate::modes::hud::{Banner, Hud, MARGIN, NAME, SMALL};

const ROW_HEIGHT: f32 = 26.0;
const GOAL: TextStyle = TextStyle { size: 13.0, ..NAME };
/// A longer goal is written smaller, so that the panel stays clear of the danger meter.
const MAX_GOAL_WIDTH: f32 = 236.0;

impl ExtractionView {
    /// Points the trail at the next contract that is not yet met. After the last, the game chooses
    /// again.
    pub(super) fn follow_next_contract(
        &mut self,
        sounds: &mut Sounds,
        requests: &mut Vec<Request>,
    ) {
        let unmet = self.inventory.contracts.iter().filter(|progress| !progress.is_met());
        let mut keys = unmet.map(|progress| &progress.contract);
        if let Some(followed) = &self.contract_trail {
            keys.find(|key| **key == followed.contract);
        }
        let next = keys.next().cloned().map(ContractTrail::new);
        if next.is_none() && self.contract_trail.is_none() {
            return;
        }
        self.contract_trail = next;
        if self.survey.mark.is_some() {
            requests.push(Request::in_room(Action::Mark(None)));
        }
        sounds.play(Cue::MenuMove);
    }

    pub(super) fn followed_contract(&self) -> Option<&Contract> {
        self.content.contract_of(&self.contract_trail.as_ref()?.contract)
    }

    /// Notes the contracts that were not met in `before`, and are now.
    pub(super) fn note_met_contracts(&mut self, before: &Inventory) {
        let pairs = self.inventory.contracts.iter().zip(&before.contracts);
        for (progress, _) in pairs.filter(|(now, before)| now.is_met() && !before.is_met()) {
            self.contract_trail.take_if(|trail| trail.contract == progress.contract);
            self.unannounced_contracts.push(progress.contract.clone());
        }
    }

    /// Announces the contracts that have been met, once the player walks. Until then the moments
    /// after a fight may cover the cave.
    pub(super) fn announce_contracts(&mut self, sounds: &mut Sounds) {
        let is_standing = self.scene.sight.runner.body.velocity == gloam_rules::Vec2::ZERO;
        if self.unannounced_contracts.is_empty() || self.in_fight || is_standing {
            return;
        }
        let met = std::mem::take(&mut self.unannounced_contracts);
        let contracts = met.iter().filter_map(|key| self.content.contract_of(key));
        let names = Vec::from_iter(contracts.map(|contract| contract.name.as_str())).join(", ");
        self.round.banner =
            Banner::new("Contract met", format!("{names}. You are paid when you get out."), GOOD);
        self.round.effects.burst(self.round.position, 130.0, GOOD);
        sounds.play(Cue::ContractMet);
    }

    /// Draws the contracts in the top left corner, and returns the height that they take.
    pub(super) fn draw_contracts(&self, hud: &mut Hud<'_, '_>) -> f32 {
        let rows = Vec::from_iter(self.inventory.contracts.iter().filter_map(|progress| {
            let goal = &self.content.contract_of(&progress.contract)?.goal;
            Some((progress, goal, goal.describe(&self.content)))
        }));
        if rows.is_empty() {
            return 0.0;
        }
        let widths = rows.iter().map(|(.., words)| hud.canvas.text_width(words, GOAL));
        let widest = widths.fold(0.0, f32::max);
        let style = TextStyle { size: GOAL.size * (MAX_GOAL_WIDTH / widest).min(1.0), ..GOAL };
        let width = widest.min(MAX_GOAL_WIDTH) + 88.0;
        let size = vec2(width, ROW_HEIGHT * rows.len() as f32 + 10.0);
        hud.panel(size / 2.0 + MARGIN, size, MUTED);
        let followed = self.contract_trail.as_ref().map(|trail| &trail.contract);
        for (row, (progress, goal, words)) in (0_u8..).zip(&rows) {
            let left = vec2(MARGIN, MARGIN + 5.0 + ROW_HEIGHT * (f32::from(row) + 0.5));
            let icon = left + vec2(19.0, 0.0);
            let colour = if progress.is_met() {
                hud.emblem(Emblem::ContractMet, icon, 22.0);
                GOOD
            } else if followed == Some(&progress.contract) {
                hud.arrow(icon, glam::Vec2::X, 20.0, AMBER);
                AMBER
            } else {
                hud.emblem(Emblem::Contract, icon, 22.0);
                PARCHMENT
            };
            hud.text(words, left + vec2(35.0, 0.0), style.coloured(colour));
            let count = SMALL.right().coloured(colour);
            hud.text(&progress_text(progress, goal), left + vec2(width - 10.0, 0.0), count);
        }
        if !self.is_only_watching && rows.iter().any(|(progress, ..)| !progress.is_met()) {
            let action =
                if followed.is_some() { "trail to the next" } else { "trail to a contract" };
            hud.key_hint(
                vec2(MARGIN + 8.0, MARGIN + size.y + 15.0),
                &self.contract_key,
                action,
                0.85,
            );
        }
        size.y + 32.0
    }
}

fn progress_text(progress: &ContractProgress, goal: &Goal) -> String {
    match goal {
        _ if progress.is_met() => "met".to_owned(),
        Goal::ReachDepth { .. } | Goal::Stay { .. } => format!("{}%", progress.done),
        _ => format!("{}/{}", progress.done, progress.needed),
    }
}
