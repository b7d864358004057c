//! The buttons that change what a monster is, and the dialogs for its evolution, bond and charm.

use egui::{Painter, Pos2, Rect, Ui, vec2};
use gloam_rules::taming::{
    CampAction, Content, Evolution, Familiarity, ItemKind, Key, Monster, Species,
};

use super::dialogs::cancel;
use super::info_card::{CardPicture, InfoCard, card_grid};
use super::{CampCommand, CampView, Dialog};
use crate::art::creature::MonsterLook;
use crate::art::emblem::Emblem;
use crate::controls::InputAction;
use crate::screens::components;
use crate::screens::theme::{self, AMBER, Button, INK, Pen, TEAL, bold};

pub const BUTTON_HEIGHT: f32 = 34.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Raising {
    Moves,
    Evolve,
    Charm,
    Bond,
}

impl<'a> CampView<'a> {
    /// The ways to raise this monster that are of any use yet.
    pub(super) fn raisings(&self, monster: &Monster) -> Vec<Raising> {
        let content = self.rules.content;
        let has_spare_move = monster.known_moves(content).len() > monster.moves(content).len();
        let evolves = content.evolutions_of(&monster.species).next().is_some();
        let useful = [
            (Raising::Moves, has_spare_move),
            (Raising::Evolve, evolves && self.has_played()),
            (Raising::Charm, monster.charm.is_some() || self.spare_charms().next().is_some()),
            (Raising::Bond, self.duplicates(monster).next().is_some()),
        ];
        useful.into_iter().filter(|(_, is_useful)| *is_useful).map(|(way, _)| way).collect()
    }

    pub(super) fn raising_buttons(&mut self, ui: &mut Ui, monster: &Monster, ways: &[Raising]) {
        let width = theme::column_width(ui, ways.len().clamp(1, 2));
        for &way in ways {
            let (label, shortcut) = match way {
                Raising::Moves if self.has_new_move(monster) => ("New move", InputAction::Moves),
                Raising::Moves => ("Moves", InputAction::Moves),
                Raising::Evolve if self.can_evolve(monster) => ("Evolve now", InputAction::Evolve),
                Raising::Evolve => ("Next form", InputAction::Evolve),
                Raising::Charm => ("Charm", InputAction::Charm),
                Raising::Bond => ("Bond", InputAction::Bond),
            };
            if Button::new(label).shortcut(shortcut).width(width).height(BUTTON_HEIGHT).show(ui) {
                let dialog = match way {
                    Raising::Moves => Dialog::Moves(self.draft_moves(monster)),
                    Raising::Evolve => Dialog::Evolve(monster.id),
                    Raising::Charm => Dialog::Charm(monster.id),
                    Raising::Bond => Dialog::Bond(monster.id),
                };
                self.open(ui, dialog);
            }
        }
    }

    /// Marks a monster's card if the monster can evolve, or else if it has a new move.
    pub(super) fn news_tag(&self, painter: &Painter, centre: Pos2, monster: &Monster) {
        let (text, fill) = match () {
            () if self.can_evolve(monster) => ("Can evolve", AMBER),
            () if self.has_new_move(monster) => ("New move", TEAL),
            () => return,
        };
        let pen = Pen::new(bold(13.0), INK).centred();
        let size = vec2(pen.width_of(painter, text) + 14.0, 18.0);
        painter.rect_filled(Rect::from_center_size(centre, size), 9.0, fill);
        pen.write(painter, centre, text);
    }

    fn has_new_move(&self, monster: &Monster) -> bool {
        !self.seen_moves.new_moves(monster, self.rules.content).is_empty()
    }

    pub(super) fn can_evolve(&self, monster: &Monster) -> bool {
        let mut forms = self.rules.content.evolutions_of(&monster.species);
        forms.any(|(form, needs)| {
            monster.level >= needs.level && self.allows(&evolve(monster, form))
        })
    }

    /// Offers each next form, and returns whether the player cancelled.
    pub(super) fn evolve_dialog(&mut self, ui: &mut Ui, monster: &Monster) -> bool {
        let content = self.rules.content;
        let forms = Vec::from_iter(content.evolutions_of(&monster.species));
        let name = monster.name(content);
        let keeps = "It keeps its name, colouring, moves and history, and cannot turn back.";
        theme::note(ui, format!("{name} is at level {}. {keeps}", monster.level));
        let card = |&(form, needs): &(&Species, &Evolution)| self.form_card(monster, form, needs);
        let cards = Vec::from_iter(forms.iter().map(card));
        if let Some(index) = card_grid(ui, self.portraits, &cards, 1) {
            self.command = Some(CampCommand::Act(evolve(monster, forms[index].0)));
        }
        cancel(ui)
    }

    fn form_card(&self, monster: &Monster, form: &Species, needs: &Evolution) -> InfoCard {
        let content = self.rules.content;
        let look = MonsterLook::new(form, monster.individual.has_rare_colouring);
        let is_known = self.profile.bestiary.get(&form.key) == Some(&Familiarity::Caught);
        let picture =
            if is_known { CardPicture::Monster(look) } else { CardPicture::Silhouette(look) };
        let is_ready = self.allows(&evolve(monster, form));
        let material = needs.material.as_ref();
        let status = match material {
            _ if !is_ready => format!("Needs {}", requirements(needs, content)),
            Some(key) => format!("Evolve, and use up 1 {}", item_name(key, content)),
            None => "Evolve".to_owned(),
        };
        let grown = Monster { species: form.key.clone(), ..monster.clone() }.stats(content);
        let stats = monster.stats(content).named().into_iter().zip(grown.named());
        let changes = stats.filter(|(now, then)| now != then).map(|((stat, now), (_, then))| {
            format!("{:+} {stat}", i32::from(then) - i32::from(now))
        });
        let mut text = format!("{}. {}.", form.element.name(), Vec::from_iter(changes).join(", "));
        if let Some(key) = material {
            let count = self.profile.stash.count(key);
            text += &format!("\n{} in your stash: {count}.", item_name(key, content));
        }
        InfoCard::new(picture, &form.name, status, text)
    }

    /// The monsters that can be bonded to this one.
    fn duplicates(&self, keeper: &Monster) -> impl Iterator<Item = &'a Monster> {
        let content = self.rules.content;
        let line = move |monster: &Monster| {
            content.forms_of(&monster.species).last().map(|first| &first.key)
        };
        let own_line = line(keeper);
        let kin = self.profile.monsters().filter(move |other| line(other) == own_line);
        kin.filter(|other| self.allows(&bond(keeper, other)))
    }

    /// Offers each duplicate, and returns whether the player cancelled.
    pub(super) fn bond_dialog(&mut self, ui: &mut Ui, keeper: &Monster) -> bool {
        let content = self.rules.content;
        let growth = &self.rules.tuning.growth;
        let name = keeper.name(content);
        let gain = format!("adds {}% to every stat of {name}", growth.bond_potential_pct);
        let now_pct = keeper.individual.potential_pct;
        let most_pct = growth.highest_potential_pct;
        let potential = format!("\nIts potential is {now_pct}%, of at most {most_pct}%.");
        theme::note(ui, format!("A duplicate leaves for good, and {gain}.{potential}"));
        let duplicates = Vec::from_iter(self.duplicates(keeper));
        let cards = Vec::from_iter(duplicates.iter().map(|other| monster_card(other, content)));
        if let Some(index) = card_grid(ui, self.portraits, &cards, 2) {
            let other = duplicates[index];
            let leaver = format!("{}, at level {},", other.name(content), other.level);
            let question = format!("{leaver} leaves for good, and {gain}.");
            self.open(ui, Dialog::Confirm { verb: "Bond", question, action: bond(keeper, other) });
        }
        cancel(ui)
    }

    fn spare_charms(&self) -> impl Iterator<Item = &'a ItemKind> {
        self.stashed().filter(|kind| kind.effect.charm().is_some())
    }

    /// Offers each charm of the stash to one monster, and returns whether the player cancelled.
    pub(super) fn charm_dialog(&mut self, ui: &mut Ui, monster: &Monster) -> bool {
        let content = self.rules.content;
        let name = monster.name(content);
        theme::note(ui, format!("{name} can hold one charm. A defeat takes the team’s charms."));
        let mut cards = Vec::new();
        let mut charms = Vec::new();
        if let Some(key) = &monster.charm {
            let card = self.item_card(key, "Held now. Take it back".to_owned());
            cards.push(InfoCard { is_selected: true, ..card });
            charms.push(None);
        }
        for kind in self.spare_charms() {
            let status = format!("Give it · you have {}", self.profile.stash.count(&kind.key));
            cards.push(InfoCard::of_item(kind, status));
            charms.push(Some(kind.key.clone()));
        }
        if let Some(index) = card_grid(ui, self.portraits, &cards, 2) {
            let charm = charms.swap_remove(index);
            let action = CampAction::GiveCharm { monster: monster.id, charm };
            self.command = Some(CampCommand::Act(action));
        }
        cancel(ui)
    }

    /// Offers one charm to each monster of the team, and returns whether the player cancelled.
    pub(super) fn holder_dialog(&mut self, ui: &mut Ui, charm: &Key) -> bool {
        let content = self.rules.content;
        if let Some(kind) = content.item_of(charm) {
            theme::note(ui, format!("{}: {}.", kind.name, kind.effect.describe()));
        }
        let team = &self.profile.team;
        let cards = Vec::from_iter(team.iter().map(|monster| monster_card(monster, content)));
        if let Some(index) = card_grid(ui, self.portraits, &cards, 2) {
            let charm = Some(charm.clone());
            let action = CampAction::GiveCharm { monster: team[index].id, charm };
            self.command = Some(CampCommand::Act(action));
        }
        cancel(ui)
    }

    /// The card of an item that the player owns, which may be of a pack that the host has removed.
    pub(super) fn item_card(&self, key: &Key, status: String) -> InfoCard {
        match self.rules.content.item_of(key) {
            Some(kind) => InfoCard::of_item(kind, status),
            None => {
                let text = "This server does not know the item.".to_owned();
                InfoCard::new(CardPicture::Emblem(Emblem::Bag), key.as_str(), status, text)
            }
        }
    }
}

fn evolve(monster: &Monster, form: &Species) -> CampAction {
    CampAction::Evolve { monster: monster.id, into: form.key.clone() }
}

fn bond(keeper: &Monster, duplicate: &Monster) -> CampAction {
    CampAction::Bond { keeper: keeper.id, duplicate: duplicate.id }
}

fn monster_card(monster: &Monster, content: &Content) -> InfoCard {
    let mut facts = vec![format!("Potential {}%", monster.individual.potential_pct)];
    facts.extend(monster.temperament(content).map(|temperament| temperament.name.clone()));
    facts.extend(monster.individual.has_rare_colouring.then(|| "Rare colouring".to_owned()));
    facts.extend(monster.charm.iter().map(|key| format!("Holds {}", item_name(key, content))));
    let picture = CardPicture::Monster(MonsterLook::of(monster, content));
    let level = format!("Level {}", monster.level);
    InfoCard::new(picture, monster.name(content), level, format!("{}.", facts.join(". ")))
}

fn item_name<'a>(key: &'a Key, content: &'a Content) -> &'a str {
    content.item_of(key).map_or(key.as_str(), |kind| &kind.name)
}

/// What an evolution takes, as in "level 22 and 1 Ember Stone".
pub(super) fn requirements(needs: &Evolution, content: &Content) -> String {
    let mut parts = vec![format!("level {}", needs.level)];
    parts.extend(needs.material.iter().map(|key| format!("1 {}", item_name(key, content))));
    components::listed(&parts)
}
