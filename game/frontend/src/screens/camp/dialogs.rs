//! The questions that the camp asks before it acts.

use egui::{Rect, Ui, Vec2, vec2};
use gloam_protocol::Mode;
use gloam_rules::robots::Kit;
use gloam_rules::taming::{CampAction, Key, Monster, MonsterId};

use super::move_draft::MoveDraft;
use super::{CampCommand, CampView, column_width};
use crate::controls::InputAction;
use crate::screens::theme::{self, Button, Card, MUTED, PARCHMENT, Pen, TextField, body, display};
use crate::screens::{characters, components, modes};

pub const BUTTON_WIDTH: f32 = 300.0;
const KITS_WIDTH: f32 = 820.0;
const MOVES_WIDTH: f32 = 880.0;
const CARDS_WIDTH: f32 = 620.0;

pub enum Dialog {
    Confirm {
        verb: &'static str,
        question: String,
        action: CampAction,
    },
    Rename {
        monster: MonsterId,
        typed: String,
    },
    /// Asks which monster of a full team to swap with this monster from the vault.
    Exchange(MonsterId),
    NameFirst {
        species: Key,
        typed: String,
    },
    Moves(MoveDraft),
    Evolve(MonsterId),
    /// Asks which duplicate to bond to this monster.
    Bond(MonsterId),
    /// Asks which charm this monster should hold.
    Charm(MonsterId),
    /// Asks which monster should hold this charm.
    Holder(Key),
    HurtTeam(Mode),
    /// Asks which kit to take into a match.
    Kit,
}

impl CampView<'_> {
    pub(super) fn open(&mut self, ui: &Ui, dialog: Dialog) {
        // The key that opened the dialog must not also answer it, or be typed into it.
        theme::swallow_keys(ui);
        ui.memory_mut(|memory| memory.stop_text_input());
        self.camp.dialog = Some(dialog);
    }

    /// Like `offer`, but asks for confirmation before acting.
    pub(super) fn offer_to_confirm(
        &mut self,
        ui: &mut Ui,
        button: Button,
        verb: &'static str,
        question: String,
        action: CampAction,
    ) {
        if !self.allows(&action) {
            self.offer(ui, button, action);
        } else if button.show(ui) {
            self.open(ui, Dialog::Confirm { verb, question, action });
        }
    }

    pub(super) fn dialog(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.camp.dialog.take() else { return };
        let cancelled = match &mut dialog {
            Dialog::Confirm { verb, question, action } => {
                theme::dialog(ui, &format!("{verb} it?"), |ui| {
                    ui.label(question.as_str());
                    let keep = Button::primary("Keep it")
                        .shortcut(InputAction::Back)
                        .width(BUTTON_WIDTH)
                        .show(ui);
                    self.offer(ui, Button::dangerous(verb).width(BUTTON_WIDTH), action.clone());
                    keep
                })
            }
            Dialog::Rename { monster, typed } => {
                theme::dialog(ui, "Rename", |ui| self.rename(ui, *monster, typed))
            }
            Dialog::Exchange(monster) => {
                theme::dialog(ui, "Your team is full", |ui| self.exchange(ui, *monster))
            }
            Dialog::NameFirst { species, typed } => {
                theme::dialog(ui, "Give it a name", |ui| self.name_first(ui, species, typed))
            }
            Dialog::Moves(draft) => self.owned(draft.monster).and_then(|monster| {
                theme::wide_dialog(ui, "Choose four moves", MOVES_WIDTH, |ui| {
                    self.moves_dialog(ui, monster, draft)
                })
            }),
            Dialog::Evolve(id) => self.about(ui, "Its next form", *id, Self::evolve_dialog),
            Dialog::Bond(id) => self.about(ui, "Bond a duplicate", *id, Self::bond_dialog),
            Dialog::Charm(id) => self.about(ui, "Choose a charm", *id, Self::charm_dialog),
            Dialog::Holder(charm) => theme::wide_dialog(ui, "Who holds it?", CARDS_WIDTH, |ui| {
                self.holder_dialog(ui, charm)
            }),
            Dialog::Kit => {
                theme::wide_dialog(ui, "Choose your kit", KITS_WIDTH, |ui| self.kits(ui))
            }
            Dialog::HurtTeam(mode) => {
                theme::dialog(ui, "Your team is hurt", |ui| self.hurt_team(ui, *mode))
            }
        };
        if cancelled == Some(false) && self.command.is_none() {
            // The dialog may have opened another in its place.
            self.camp.dialog.get_or_insert(dialog);
        }
    }

    /// Shows a dialog about a monster, which closes if the monster is gone.
    fn about(
        &mut self,
        ui: &Ui,
        heading: &str,
        id: MonsterId,
        add: fn(&mut Self, &mut Ui, &Monster) -> bool,
    ) -> Option<bool> {
        let monster = self.owned(id)?;
        theme::wide_dialog(ui, heading, CARDS_WIDTH, |ui| add(self, ui, monster))
    }

    fn rename(&mut self, ui: &mut Ui, monster: MonsterId, typed: &mut String) -> bool {
        self.name_field(ui, typed, "Save", |name| CampAction::Rename { monster, name });
        cancel(ui)
    }

    /// Shows a field for a monster's name, and the button that acts on the name.
    pub(super) fn name_field(
        &mut self,
        ui: &mut Ui,
        typed: &mut String,
        label: &str,
        action_for: impl FnOnce(String) -> CampAction,
    ) {
        let field = TextField::new("Leave empty for the species’ name", BUTTON_WIDTH);
        let submitted = field.default(true).show(ui, typed).submitted;
        characters::name_rules(ui, typed);
        let action = action_for(typed.clone());
        let allowed = self.allows(&action);
        let save = Button::primary(label).default(false).dimmed(!allowed).width(BUTTON_WIDTH);
        if (save.show(ui) || submitted) && allowed {
            self.command = Some(CampCommand::Act(action));
        }
    }

    fn exchange(&mut self, ui: &mut Ui, newcomer: MonsterId) -> bool {
        let team = &self.profile.team;
        let content = self.rules.content;
        ui.label("Who goes to the vault instead?");
        let size = vec2(column_width(ui, team.len()), 132.0);
        ui.horizontal(|ui| {
            for monster in team {
                let card = Card::new(monster.name(content)).default(true).show(ui, size);
                let caption = format!("Level {}", monster.level);
                components::monster_tile(
                    &card.painter,
                    self.portraits,
                    content,
                    monster,
                    card.rect,
                    &caption,
                    egui::Color32::WHITE,
                );
                if card.pressed {
                    self.command = Some(CampCommand::Act(CampAction::Exchange {
                        first: newcomer,
                        second: monster.id,
                    }));
                }
            }
        });
        cancel(ui)
    }

    fn kits(&mut self, ui: &mut Ui) -> bool {
        ui.label(modes::describe(Mode::Robots).goal);
        let height = if theme::is_compact(ui) { 290.0 } else { 264.0 };
        let size = vec2(column_width(ui, Kit::ALL.len()), height);
        ui.horizontal(|ui| {
            for (kit, choice) in Kit::ALL.into_iter().zip(InputAction::CHOICES) {
                let card =
                    Card::new(kit.name()).shortcut(choice).default(kit == self.kit).show(ui, size);
                let painter = &card.painter;
                let top = card.rect.center_top();
                let picture = Rect::from_center_size(top + vec2(0.0, 84.0), Vec2::splat(144.0));
                modes::raider(painter, self.portraits, kit, None, picture);
                Pen::new(display(24.0), PARCHMENT).centred().write(
                    painter,
                    top + vec2(0.0, 176.0),
                    kit.name(),
                );
                let job = theme::centred_lines(kit.description(), body(15.0), MUTED, size.x - 20.0);
                painter.galley(top + vec2(0.0, 196.0), painter.layout_job(job), MUTED);
                if card.pressed {
                    self.command = Some(CampCommand::Raid(kit));
                }
            }
        });
        theme::note(ui, "You can change it in your spawn room. Your monsters stay safe in camp.");
        cancel(ui)
    }

    fn hurt_team(&mut self, ui: &mut Ui, mode: Mode) -> bool {
        let readiness = self.profile.readiness(self.rules);
        ui.label(match &readiness {
            Ok(_) => "Its wounds go into the cave with it. The Healer is free.".to_owned(),
            Err(refusal) => refusal.to_string(),
        });
        if Button::primary("Heal, then go").width(BUTTON_WIDTH).show(ui) {
            self.command = Some(CampCommand::HealAndQueue(mode));
        }
        if readiness.is_ok() && Button::dangerous("Go hurt").width(BUTTON_WIDTH).show(ui) {
            self.command = Some(CampCommand::Queue(mode));
        }
        cancel(ui)
    }
}

pub fn cancel(ui: &mut Ui) -> bool {
    Button::new("Cancel").shortcut(InputAction::Back).width(BUTTON_WIDTH).show(ui)
}
