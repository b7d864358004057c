//! Picking a character, or making one.

use egui::{Color32, Id, Rect, ScrollArea, Ui, Vec2, vec2};
use gloam_client::ClientFrame;
use gloam_protocol::Request;
use gloam_rules::taming::{CampRefusal, CharacterSummary, Content, Name};

use super::MenuCommand;
use super::portraits::Portraits;
use super::server_label::server_label;
use crate::art::creature::MonsterLook;
use crate::controls::InputAction;
use crate::screens::theme::{
    self, Button, Card, GAP, MUTED, PARCHMENT, Pen, TEAL, TextField, body, bold,
};

const ROW_HEIGHT: f32 = 68.0;

/// What a player who has brought a solo character reads when the host ends the game.
pub const TRAVELLER_HOME: &str = "The host ended the game, and you lost nothing. A run in progress \
    is void, and your tamer is saved on this computer.";

/// Where a listed character is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Keeper {
    /// The server keeps every listed character, so no row needs to say so.
    Server,
    Host,
    Player,
}

#[derive(Default)]
pub struct Characters {
    new_name: String,
}

impl Characters {
    pub fn show(
        &mut self,
        ui: &Ui,
        portraits: &mut Portraits,
        client: &ClientFrame,
        requests: &mut Vec<Request>,
        where_saved: &str,
    ) -> Option<MenuCommand> {
        let content = client.rules()?.content;
        let solo = client.solo_characters();
        let others = if solo.is_some() { Keeper::Host } else { Keeper::Server };
        let own = solo.into_iter().flatten().map(|character| (Keeper::Player, character));
        let kept = client.characters().iter().map(|character| (others, character));
        let known = Vec::from_iter(own.chain(kept));
        let where_saved = match solo {
            Some(_) => "A solo tamer, old or new, takes home what it wins or loses here.",
            None => where_saved,
        };
        let mut chosen = None;
        let back = theme::centred_panel(ui, "characters", 560.0, |ui| {
            theme::title(
                ui,
                if known.is_empty() { "Name your tamer" } else { "Who carries the lantern?" },
            );
            theme::note(ui, where_saved);
            let area = ScrollArea::vertical().max_height(ROW_HEIGHT * 3.9).min_scrolled_height(0.0);
            theme::scroll_area(ui, area.content_margin(4), |ui| {
                for (place, &(keeper, character)) in known.iter().enumerate() {
                    if row(ui, portraits, content, character, keeper, place == 0) {
                        let name = character.name.to_string();
                        chosen = Some(match keeper {
                            Keeper::Player => Request::PlayAsTraveller { name },
                            Keeper::Server | Keeper::Host => Request::PlayAs { name },
                        });
                    }
                }
            });
            if let Some(name) = self.name_form(ui, known.is_empty()) {
                chosen = Some(client.play_request(name));
            }
            if client.is_waiting {
                theme::note(ui, "Waiting for the server to open the camp…");
            }
            Button::new("Back to the title").shortcut(InputAction::Back).show(ui)
        });
        requests.extend(chosen.filter(|_| !client.is_waiting));
        back.then_some(MenuCommand::Disconnect)
    }

    fn name_form(&mut self, ui: &mut Ui, is_first: bool) -> Option<String> {
        let form = ui.horizontal(|ui| {
            let width = ui.available_width() - 110.0 - GAP;
            let field = TextField::new("A new tamer’s name", width).default(is_first);
            let submitted = field.show(ui, &mut self.new_name).submitted;
            let create = if is_first { Button::primary("Create") } else { Button::new("Create") };
            create.default(false).width(110.0).show(ui) || submitted
        });
        name_rules(ui, &self.new_name);
        form.inner.then(|| self.new_name.clone())
    }
}

/// Says where the characters are kept. `server` is `None` for the player's own server.
pub fn where_saved(server: Option<&str>, is_hosting: bool) -> String {
    match server {
        Some(server) => format!("Saved on {}", server_label(server)),
        None if is_hosting => {
            "You are hosting, and all tamers are saved on this computer".to_owned()
        }
        None => "Solo play, saved on this computer".to_owned(),
    }
}

/// States the rules for names, or else the one that `typed` breaks.
pub fn name_rules(ui: &mut Ui, typed: &str) {
    match Name::new(typed) {
        Err(error) if !typed.trim().is_empty() => {
            theme::problem(ui, CampRefusal::BadName(error).to_string());
        }
        _ => theme::note(ui, format!("Up to {} letters, in any language.", Name::MAX_CHARS)),
    }
}

fn row(
    ui: &mut Ui,
    portraits: &mut Portraits,
    content: &Content,
    character: &CharacterSummary,
    keeper: Keeper,
    is_first: bool,
) -> bool {
    let CharacterSummary { name, team, purse } = character;
    let card = Card::new(name.as_str()).id(Id::unique((keeper, name.as_str()))).default(is_first);
    let card = card.show(ui, vec2(ui.available_width(), ROW_HEIGHT));
    let painter = &card.painter;
    let left = card.rect.left_center();
    let room = card.rect.width() - 24.0 - 60.0 * team.len() as f32;
    let mark = match keeper {
        Keeper::Server => None,
        Keeper::Host => Some(("Kept on the host’s computer", MUTED)),
        Keeper::Player => Some(("Your solo tamer, on this computer", TEAL)),
    };
    let top = left + vec2(16.0, if mark.is_some() { -19.0 } else { -11.0 });
    let line_height = if mark.is_some() { 21.0 } else { 25.0 };
    Pen::new(bold(20.0), PARCHMENT).within(room).write(painter, top, name);
    let wealth = format!("{} gold, {} essence", purse.gold, purse.essence);
    Pen::new(body(14.0), MUTED).write(painter, top + vec2(0.0, line_height), wealth);
    if let Some((words, colour)) = mark {
        Pen::new(body(14.0), colour).within(room).write(painter, top + vec2(0.0, 38.0), words);
    }
    for (from_right, monster) in team.iter().rev().enumerate() {
        let centre = card.rect.right_center() - vec2(38.0 + 60.0 * from_right as f32, 2.0);
        let picture = Rect::from_center_size(centre, Vec2::splat(64.0));
        portraits.still(painter, MonsterLook::of(monster, content), picture, Color32::WHITE);
    }
    card.pressed
}
