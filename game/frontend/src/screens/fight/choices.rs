//! The buttons of a fight: moves, chains, the team, and flight.

use std::cmp::{Ordering, Reverse};

use egui::{Align, Color32, Layout, Rect, Ui, Vec2, vec2};
use gloam_rules::taming::{
    CatchOption, FightAction, FightRefusal, FightView, MoveChoice, MoveKind, MoveOption, Rules,
};

use crate::art::creature::MonsterLook;
use crate::controls::InputAction;
use crate::screens::components::{self, counted};
use crate::screens::portraits::Portraits;
use crate::screens::theme::{
    self, Button, Card, DANGER, GAP, GOOD, MUTED, PARCHMENT, Pen, SKY, TEAL, body, bold, icons,
};

const SIDE_WIDTH: f32 = 250.0;
const COMPACT_ROW_HEIGHT: f32 = 28.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ChoicePage {
    #[default]
    Moves,
    Chains,
    Team,
}

pub struct Choices<'a> {
    pub page: &'a mut ChoicePage,
    pub view: &'a FightView,
    pub rules: Rules<'a>,
    pub portraits: &'a mut Portraits,
    pub chosen: Option<FightAction>,
}

impl Choices<'_> {
    pub fn show(&mut self, ui: &mut Ui, rect: Rect) {
        // In a compact window the other actions stand in a row under the cards.
        let (main, side) = if theme::is_compact(ui) {
            let (main, side) = rect.split_top_bottom_at_y(rect.bottom() - COMPACT_ROW_HEIGHT);
            (main.with_max_y(main.bottom() - GAP), side)
        } else {
            let (main, side) = rect.split_left_right_at_x(rect.right() - SIDE_WIDTH);
            (main.with_max_x(main.right() - GAP), side)
        };
        let rows = Layout::left_to_right(Align::Min).with_main_wrap(true);
        let mut main = theme::region(ui, &format!("{:?}", self.page), main, rows);
        match self.page {
            ChoicePage::Moves => self.moves(&mut main),
            ChoicePage::Chains => self.chains(&mut main),
            ChoicePage::Team => self.team(&mut main),
        }
        self.other_actions(&mut theme::region(ui, "others", side, rows));
    }

    fn moves(&mut self, ui: &mut Ui) {
        let last_resort =
            self.view.moves.iter().find(|option| option.choice == MoveChoice::LastResort);
        let options = last_resort.map_or(&self.view.moves[..], std::slice::from_ref);
        let size = cell(ui, 2);
        for (option, key) in options.iter().zip(InputAction::CHOICES) {
            self.move_card(ui, option, key, size);
        }
        if last_resort.is_some() {
            theme::note(ui, "There is too little energy for any other move.");
        }
    }

    fn move_card(&mut self, ui: &mut Ui, option: &MoveOption, key: InputAction, size: Vec2) {
        let known = self.rules.content.move_of(&option.key);
        let action = FightAction::Attack(option.choice);
        let card = self.card(&known.name, action, option.affordable).shortcut(key);
        let card = card.tinted(theme::element_colour(known.element));
        let card = card.default(action == self.view.sensible_attack()).show(ui, size);
        let painter = &card.painter;
        let left = card.rect.left_center();
        let right = card.rect.right_center();
        icons::at(painter, left + vec2(50.0, 0.0), 11.0).element(known.element);
        let cost = Pen::new(bold(14.0), if option.affordable { SKY } else { DANGER }).leftward();
        let mut taken =
            cost.write(painter, right + vec2(-12.0, -11.0), format!("{} energy", option.energy));
        if let Some((word, colour)) = advantage(option.element_pct) {
            // A narrow card leaves it to the arrow to say "strong" or "weak".
            let word = if size.x < 320.0 { "" } else { word };
            let text = format!("{word} ×{}", f32::from(option.element_pct) / 100.0);
            let pen = Pen::new(bold(14.0), colour).leftward();
            taken = pen.write(painter, taken.left_center() - vec2(10.0, 0.0), text);
            let arrow = icons::at(painter, taken.left_center() - vec2(9.0, 0.0), 5.5);
            arrow.arrow(option.element_pct > 100, colour);
        }
        let name = Pen::new(bold(18.0), PARCHMENT).within(taken.left() - left.x - 88.0);
        name.write(painter, left + vec2(72.0, -11.0), &known.name);

        let is_wound_up = self
            .view
            .fighter()
            .is_some_and(|fighter| fighter.modifiers.winding_up == Some(option.choice));
        let effect = if is_wound_up {
            format!("{} damage. It is wound up: let it go!", option.damage)
        } else {
            // The kind of a move is named only when the foe's trait punishes that kind.
            let traits = &self.rules.tuning.traits;
            let is_punished = self
                .view
                .foe
                .innate
                .is_some_and(|innate| innate.returned_damage_pct(known.kind, traits).is_some());
            let kind = match known.kind {
                MoveKind::Strength if is_punished => " by strength",
                MoveKind::Power if is_punished => " by power",
                _ => "",
            };
            let innate = self.view.fighter().and_then(|fighter| fighter.innate);
            components::move_summary(
                known,
                &format!("{} damage{kind}", option.damage),
                innate,
                self.rules,
            )
        };
        let pen = Pen::new(body(14.0), MUTED).within(size.x - 80.0);
        pen.write(painter, left + vec2(72.0, 12.0), effect);
        self.choose_if(card.pressed, action);
    }

    /// One chain of each kind with the kind's total charges, the likeliest catch first. Within a
    /// kind, the chain with the fewest charges is used first.
    fn chain_options(&self) -> Vec<(&CatchOption, u32)> {
        let mut options: Vec<_> = self.view.catches.iter().collect();
        options.sort_by_key(|option| {
            (Reverse(option.odds.ok()), &option.chain.kind, option.chain.charges)
        });
        let kinds = options.chunk_by(|a, b| a.chain.kind == b.chain.kind);
        kinds
            .map(|kind| (kind[0], kind.iter().map(|option| u32::from(option.chain.charges)).sum()))
            .collect()
    }

    fn chains(&mut self, ui: &mut Ui) {
        let options = self.chain_options();
        let size = cell(ui, options.len().min(InputAction::CHOICES.len()).div_ceil(2).max(2));
        let mut pressed = None;
        for ((option, charges), key) in options.into_iter().zip(InputAction::CHOICES) {
            let kind = self.rules.content.chain_of(&option.chain.kind);
            let action = FightAction::Catch(option.chain.id);
            let card = self
                .card(&kind.name, action, option.odds.is_ok())
                .shortcut(key)
                .default(true)
                .show(ui, size);
            let painter = &card.painter;
            let left = card.rect.left_center();
            let indent = if size.x > 220.0 { 76.0 } else { 38.0 };
            if size.x > 220.0 {
                icons::at(painter, left + vec2(52.0, 0.0), 14.0).chain(kind);
            }
            Pen::new(bold(17.0), PARCHMENT).within(size.x - indent).write(
                painter,
                left + vec2(indent, -11.0),
                &kind.name,
            );
            let (text, colour) = match option.odds {
                Ok(odds) => (format!("{odds} chance, {}", counted(charges, "charge")), TEAL),
                Err(refusal) => (refusal.to_string(), DANGER),
            };
            Pen::new(body(14.0), colour).within(size.x - indent).write(
                painter,
                left + vec2(indent, 12.0),
                text,
            );
            pressed = pressed.or(card.pressed.then_some(action));
        }
        self.chosen = self.chosen.or(pressed);
    }

    fn team(&mut self, ui: &mut Ui) {
        let size = cell(ui, 2);
        for ((place, fighter), key) in (0..).zip(&self.view.team).zip(InputAction::CHOICES) {
            let name = fighter.monster.name(self.rules.content);
            let species = self.rules.content.species_of(&fighter.monster.species);
            let action = FightAction::Swap(place);
            let able = fighter.can_fight() && place != self.view.active;
            let card = self.card(name, action, able).shortcut(key).default(able).show(ui, size);
            let painter = &card.painter;
            let left = card.rect.left_center();
            let right = card.rect.right_center();
            let picture = Rect::from_center_size(left + vec2(62.0, -2.0), Vec2::splat(size.y));
            let look = MonsterLook::of(&fighter.monster, self.rules.content);
            self.portraits.still(painter, look, picture, Color32::WHITE);
            Pen::new(bold(17.0), PARCHMENT).within(size.x - 208.0).write(
                painter,
                left + vec2(98.0, -11.0),
                name,
            );
            let kind = format!("{}, level {}", species.element.name(), fighter.monster.level);
            Pen::new(body(14.0), theme::element_colour(species.element)).leftward().write(
                painter,
                right + vec2(-12.0, -11.0),
                kind,
            );
            let bar = Rect::from_min_max(left + vec2(98.0, 9.0), right + vec2(-76.0, 16.0));
            components::health_bar(painter, bar, fighter.hp(), fighter.stats.health);
            Pen::new(body(14.0), MUTED).leftward().write(
                painter,
                right + vec2(-12.0, 12.0),
                format!("{} HP", fighter.hp()),
            );
            self.choose_if(card.pressed, action);
        }
    }

    fn other_actions(&mut self, ui: &mut Ui) {
        let size = if theme::is_compact(ui) {
            vec2(theme::column_width(ui, 3), COMPACT_ROW_HEIGHT)
        } else {
            vec2(SIDE_WIDTH, ((ui.max_rect().height() + GAP) / 3.0 - GAP).floor())
        };
        let idle = !self.view.awaits_choice() || self.view.steps_up.is_some();
        let button = |label: &str, shortcut: InputAction, able: bool, selected, ui: &mut Ui| {
            Button::new(label)
                .shortcut(shortcut)
                .dimmed(idle || !able)
                .selected(selected)
                .width(size.x)
                .height(size.y)
                .show(ui)
        };

        let chains = self.chain_options();
        let kinds = chains.len();
        let best = chains.first().map(|(best, _)| (best.chain.id, best.odds));
        let label = match best {
            None if self.view.duel => "No catching in a duel".to_owned(),
            None => "No chain left".to_owned(),
            Some((_, Err(FightRefusal::TooRare))) => "Needs a better chain".to_owned(),
            Some((_, Err(FightRefusal::NoRoom))) => "Your vault is full".to_owned(),
            Some((_, Err(FightRefusal::SatchelFull))) => "Your satchel is full".to_owned(),
            Some((_, Err(FightRefusal::TooStrong))) => "Needs another badge".to_owned(),
            Some((_, Err(_))) => "Cannot catch it".to_owned(),
            Some((_, Ok(odds))) if kinds == 1 => format!("Catch: {odds}"),
            Some((_, Ok(odds))) => format!("Catch: up to {odds}"),
        };
        if button(
            &label,
            InputAction::Catch,
            matches!(best, Some((_, Ok(_)))),
            *self.page == ChoicePage::Chains,
            ui,
        ) {
            match best {
                // No chain helps a full satchel, and the refusal says how to make room.
                Some((chain, odds)) if kinds == 1 || odds == Err(FightRefusal::SatchelFull) => {
                    self.chosen = Some(FightAction::Catch(chain))
                }
                Some(_) => self.toggle(ChoicePage::Chains),
                None => {}
            }
        }
        if button(
            "Swap",
            InputAction::Swap,
            self.view.team.len() > 1,
            *self.page == ChoicePage::Team,
            ui,
        ) {
            self.toggle(ChoicePage::Team);
        }
        let fleeing = self.view.chosen == Some(FightAction::Flee);
        let flee =
            button(&format!("Flee: {}", self.view.flee_odds), InputAction::Flee, true, fleeing, ui);
        self.choose_if(flee, FightAction::Flee);
        if *self.page != ChoicePage::Moves
            && self.view.steps_up.is_none()
            && theme::pressed(ui, InputAction::Back)
        {
            *self.page = ChoicePage::Moves;
        }
    }

    fn card<'n>(&self, name: &'n str, action: FightAction, able: bool) -> Card<'n> {
        let chosen = self.view.chosen == Some(action);
        Card::new(name).selected(chosen).dimmed(!(chosen || able && self.view.awaits_choice()))
    }

    fn toggle(&mut self, page: ChoicePage) {
        *self.page = if *self.page == page { ChoicePage::Moves } else { page };
    }

    fn choose_if(&mut self, pressed: bool, action: FightAction) {
        if pressed {
            self.chosen = Some(action);
        }
    }
}

/// The size of each card in two rows of `columns`.
fn cell(ui: &Ui, columns: usize) -> Vec2 {
    ((ui.max_rect().size() + Vec2::splat(GAP)) / vec2(columns as f32, 2.0) - Vec2::splat(GAP))
        .floor()
}

fn advantage(element_pct: u16) -> Option<(&'static str, Color32)> {
    match element_pct.cmp(&100) {
        Ordering::Greater => Some(("Strong", GOOD)),
        Ordering::Less => Some(("Weak", DANGER)),
        Ordering::Equal => None,
    }
}
