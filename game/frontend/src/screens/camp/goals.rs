//! The contracts on offer, the badges, and the next guardian.

use egui::{Color32, Rect, Ui, Vec2, vec2};
use gloam_rules::extraction::GuardianRank;
use gloam_rules::taming::{CampAction, Contract, Guardian};

use super::friends::heading;
use super::info_card::{CardPicture, InfoCard, card_grid};
use super::{CampView, scrolling};
use crate::art::emblem::Emblem;
use crate::screens::components::{self, counted};
use crate::screens::theme::{self, AMBER, Button, MUTED, PARCHMENT, Pen, body, bold};

const BADGE_SIDE: f32 = 52.0;

impl CampView<'_> {
    pub(super) fn goals(&mut self, ui: &mut Ui) {
        let column = |ui: &mut Ui, index| {
            scrolling(ui, |ui| if index == 0 { self.contracts(ui) } else { self.badges(ui) });
        };
        theme::columns(ui, 2, column);
    }

    fn contracts(&mut self, ui: &mut Ui) {
        heading(ui, "Contracts");
        theme::note(ui, "Meet one within a run, and get out to be paid.");
        for contract in self.profile.journal.offered_contracts(self.rules) {
            ui.horizontal(|ui| {
                let pass_width = 70.0;
                let room = vec2(ui.available_width() - pass_width - theme::GAP, 0.0);
                let card = self.contract_card(contract);
                ui.allocate_ui(room, |ui| {
                    ui.vertical(|ui| card_grid(ui, self.portraits, &[card], 1));
                });
                let pass = CampAction::PassContract { contract: contract.key.clone() };
                self.offer(ui, Button::new("Pass").width(pass_width), pass);
            });
        }
        theme::note(ui, "A contract that you pass makes way for the next, and comes back later.");
    }

    fn contract_card(&self, contract: &Contract) -> InfoCard {
        let content = self.rules.content;
        let pay = format!("Pays {}", components::reward(&contract.reward, content));
        let goal = contract.goal.describe(content);
        InfoCard::new(CardPicture::Emblem(Emblem::Contract), &goal, pay, contract.name.clone())
            .only_shown()
    }

    /// Lists the contracts' goals in one line, above the button that enters the cave.
    pub(super) fn contract_strip(&mut self, ui: &Ui, rect: Rect, contracts: &[&Contract]) {
        let width = rect.width() / contracts.len() as f32;
        for (index, contract) in contracts.iter().enumerate() {
            let left = rect.left_center() + vec2(width * index as f32, 0.0);
            let picture = Rect::from_center_size(left + vec2(12.0, 0.0), Vec2::splat(24.0));
            self.portraits.emblem(ui.painter(), Emblem::Contract, picture, Color32::WHITE);
            let goal = contract.goal.describe(self.rules.content);
            let pen = Pen::new(body(15.0), PARCHMENT).within(width - 40.0);
            pen.write(ui.painter(), left + vec2(30.0, 0.0), goal);
        }
    }

    fn badges(&mut self, ui: &mut Ui) {
        let content = self.rules.content;
        let journal = &self.profile.journal;
        let earned = journal.badge_count(content);
        heading(ui, &format!("Badges · {earned} of {}", content.guardians.len()));
        let width = theme::cell_width(ui, content.guardians.len(), BADGE_SIDE);
        ui.horizontal_wrapped(|ui| {
            for guardian in &content.guardians {
                let (_, rect) = ui.allocate_space(vec2(width, BADGE_SIDE + 20.0));
                let is_earned = journal.badges.contains(&guardian.key);
                let emblem = Emblem::badge(guardian, content, is_earned);
                let middle = rect.center_top() + vec2(0.0, BADGE_SIDE / 2.0);
                let picture = Rect::from_center_size(middle, Vec2::splat(BADGE_SIDE));
                self.portraits.emblem(ui.painter(), emblem, picture, Color32::WHITE);
                let (caption, pen) = match is_earned {
                    true => ("Earned".to_owned(), Pen::new(bold(13.0), AMBER)),
                    false => {
                        let level = self.rank(guardian).level(self.tuning);
                        (format!("Level {level}"), Pen::new(body(13.0), MUTED))
                    }
                };
                let below = rect.center_bottom() - vec2(0.0, 9.0);
                pen.centred().within(width).write(ui.painter(), below, caption);
            }
        });
        let next = journal.next_guardian(content);
        if let Some(guardian) = next {
            let card = self.guardian_card(guardian);
            card_grid(ui, self.portraits, &[card], 1);
        }
        let last = content.guardians.iter().find(|guardian| guardian.is_last);
        let outlook = match last {
            Some(last) if journal.has_reached_ending(content) => format!(
                "You have beaten {}, and reached the ending. The hardest contracts are open.",
                last.name
            ),
            Some(last) if journal.has_every_badge(content) => format!(
                "Beat {} and get out to reach the ending. A party can do it together.",
                last.name
            ),
            Some(_) => "With every other badge, a last guardian wakes at the centre.".to_owned(),
            None => return,
        };
        theme::note(ui, outlook);
    }

    fn rank(&self, guardian: &Guardian) -> GuardianRank {
        let content = self.rules.content;
        let index = content.guardians.iter().position(|other| other.key == guardian.key);
        GuardianRank::of(index.unwrap_or(0) as u8, content)
    }

    fn guardian_card(&self, guardian: &Guardian) -> InfoCard {
        let content = self.rules.content;
        let species = content.species_of(&guardian.species);
        let rank = self.rank(guardian);
        let strength = format!(
            "{}, level {} · your team is level {}",
            species.element.name(),
            rank.level(self.tuning),
            self.profile.team_level()
        );
        let lair = match rank {
            GuardianRank::Last => "It is awake, at the centre of the cave.".to_owned(),
            GuardianRank::Pct(_) => format!(
                "Its hoard lies about {}% of the way to the centre. Beat it and get out for its badge.",
                rank.depths_pct().start()
            ),
        };
        let trick = guardian.trick.describe(&self.rules.tuning.traits);
        let mut text = format!("{trick}. {lair}");
        let opened = self.opened_by_next_badge();
        if !opened.is_empty() {
            text += &format!("\nYour next badge opens {}.", components::listed(&opened));
        }
        let name = format!("Next: {}", guardian.name);
        InfoCard::new(CardPicture::Monster(species.into()), &name, strength, text).only_shown()
    }

    fn opened_by_next_badge(&self) -> Vec<String> {
        let content = self.rules.content;
        let badges = self.profile.journal.badge_count(content).saturating_add(1);
        let chains = content.chains.iter().filter(|kind| kind.badges == badges);
        let mut opened = Vec::from_iter(chains.map(|kind| format!("the {}", kind.name)));
        let items = content.items.iter().filter(|kind| kind.badges == badges).count();
        let contracts = content.contracts.iter().filter(|offer| offer.badges == badges).count();
        for (count, noun) in [(items, "item"), (contracts, "contract")] {
            opened.extend((count > 0).then(|| counted(count as u32, noun)));
        }
        opened
    }
}
