//! The dialog in which a player chooses a monster's four moves.

use egui::Ui;
use gloam_rules::taming::{
    CampAction, Content, Key, LearnedMove, Monster, MonsterId, MoveKind, outfitting,
};

use super::info_card::{CardPicture, InfoCard, card_grid};
use super::{CampCommand, CampView};
use crate::controls::InputAction;
use crate::screens::components;
use crate::screens::theme::{self, Button};

const COLUMNS: usize = 3;

/// Four moves that are not yet saved.
pub struct MoveDraft {
    pub monster: MonsterId,
    moves: [Key; 4],
    /// The place that the next move to be pressed takes.
    slot: usize,
    new_moves: Vec<Key>,
}

impl MoveDraft {
    /// A move that already has a place changes places, so the four stay different.
    fn put(&mut self, key: &Key) {
        match self.moves.iter().position(|chosen| chosen == key) {
            Some(old_slot) => self.moves.swap(old_slot, self.slot),
            None => self.moves[self.slot] = key.clone(),
        }
    }
}

impl CampView<'_> {
    /// Starts a draft from the monster's moves, after which none of them is news.
    pub(super) fn draft_moves(&mut self, monster: &Monster) -> MoveDraft {
        let content = self.rules.content;
        let draft = MoveDraft {
            monster: monster.id,
            moves: monster.moves(content).clone(),
            slot: 0,
            new_moves: self.seen_moves.new_moves(monster, content),
        };
        self.seen_moves.see(monster, content);
        draft
    }

    /// Returns whether the player cancelled.
    pub(super) fn moves_dialog(
        &mut self,
        ui: &mut Ui,
        monster: &Monster,
        draft: &mut MoveDraft,
    ) -> bool {
        let content = self.rules.content;
        let name = monster.name(content);
        theme::note(ui, format!("{name} fights with these four. Pick one, then its replacement."));
        let width = theme::cell_width(ui, draft.moves.len(), 190.0);
        ui.horizontal_wrapped(|ui| {
            for (slot, key) in draft.moves.iter().enumerate() {
                let button = Button::new(&content.move_of(key).name).width(width).default(true);
                if button.shortcut(InputAction::CHOICES[slot]).selected(slot == draft.slot).show(ui)
                {
                    draft.slot = slot;
                }
            }
        });
        let is_cancelled = ui.horizontal(|ui| self.draft_buttons(ui, monster, draft)).inner;
        theme::rule(ui);

        let mut known = monster.known_moves(content);
        known.sort_by_key(|key| !draft.new_moves.contains(key));
        let mut cards = Vec::new();
        for key in &known {
            let slot = draft.moves.iter().position(|chosen| chosen == *key);
            let status = match slot {
                Some(slot) => format!("Move {}", slot + 1),
                None if draft.new_moves.contains(key) => "New".to_owned(),
                None => "Spare".to_owned(),
            };
            let card = self.move_card(monster, key, &status);
            cards.push(InfoCard { is_selected: slot.is_some(), ..card });
        }
        for lesson in lessons_ahead(monster, content) {
            let status = format!("At level {}", lesson.level);
            cards.push(self.move_card(monster, &lesson.known, &status).only_shown());
        }
        if let Some(index) = card_grid(ui, self.portraits, &cards, COLUMNS) {
            draft.put(known[index]);
        }
        is_cancelled
    }

    fn draft_buttons(&mut self, ui: &mut Ui, monster: &Monster, draft: &mut MoveDraft) -> bool {
        let width = theme::column_width(ui, 3);
        if Button::primary("Save").shortcut(InputAction::SaveMoves).width(width).show(ui) {
            let moves = draft.moves.clone();
            let action = CampAction::SetMoves { monster: monster.id, moves };
            self.command = Some(CampCommand::Act(action));
        }
        if Button::new("Suggest four").shortcut(InputAction::SuggestMoves).width(width).show(ui) {
            draft.moves = outfitting::best_moves(monster, self.rules);
        }
        Button::new("Cancel").shortcut(InputAction::Back).width(width).show(ui)
    }

    fn move_card(&self, monster: &Monster, key: &Key, status: &str) -> InfoCard {
        let content = self.rules.content;
        let known = content.move_of(key);
        let stat = match known.kind {
            MoveKind::Strength => "strength",
            MoveKind::Power => "power",
        };
        let force = format!("Force {} from {stat}", known.force);
        let summary = components::move_summary(known, &force, monster.innate(content), self.rules);
        let mut text = format!("{}.", components::capitalised(&summary));
        if known.strikes()
            && let Some(foes) = components::strong_against(known.element, self.rules)
        {
            text += &format!(" Strong against {foes}.");
        }
        let status = format!("{status} · {} energy", known.energy);
        InfoCard::new(CardPicture::Element(known.element), &known.name, status, text)
    }
}

/// The moves that a monster has yet to learn in its present form, soonest first.
pub(super) fn lessons_ahead<'a>(monster: &Monster, content: &'a Content) -> Vec<&'a LearnedMove> {
    let known = monster.known_moves(content);
    let mut lessons =
        Vec::from_iter(content.forms_of(&monster.species).flat_map(|form| &form.learns));
    lessons.sort_by_key(|lesson| lesson.level);
    let mut ahead: Vec<&LearnedMove> = Vec::new();
    for lesson in lessons {
        let is_listed = ahead.iter().any(|listed| listed.known == lesson.known);
        if !is_listed && !known.contains(&&lesson.known) {
            ahead.push(lesson);
        }
    }
    ahead
}
