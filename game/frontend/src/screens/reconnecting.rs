//! The banner that shows while the link has stalled or is down.

use egui::{Align, Align2, Area, Id, Layout, Order, Ui, vec2};
use gloam_client::{ClientFrame, Stage};

use super::MenuCommand;
use crate::controls::InputAction;
use crate::modes::hud::clock_text;
use crate::screens::theme::{self, AMBER, Button, GAP, MUTED, Panel, Pen, body, bold, icons};

const LOST: &str = "Connection lost. Reconnecting…";
const STALLED: &str = "Your link has stalled";

/// Shows the banner at `top`, and moves `top` below it.
pub fn show(ui: &Ui, client: &ClientFrame, top: &mut f32) -> Option<MenuCommand> {
    // In a round Escape opens the menu, which asks before it leaves. A follower has no menu.
    let is_in_round =
        matches!(client.stage(), Stage::Round | Stage::Loading) && !client.is_following();
    let (headline, advice) = match client.reconnecting.map(|left| clock_text(left.as_secs_f32())) {
        Some(left) if is_in_round => {
            (LOST, format!("If the round goes on, your place is kept. Trying for {left} more."))
        }
        Some(left) => (LOST, format!("Trying for {left} more.")),
        None if client.is_stalled => {
            (STALLED, "The round goes on. You move again as soon as it clears.".to_owned())
        }
        None => return None,
    };
    let area = Area::new(Id::unique("reconnecting")).order(Order::Tooltip);
    let area = area.interactable(!is_in_round).anchor(Align2::CENTER_TOP, vec2(0.0, *top));
    let shown = area.show(ui.ctx(), |ui| {
        Panel::SMALL.rim(AMBER).show(ui, |ui| {
            let (_, row) = ui.allocate_space(vec2(500.0, 44.0));
            let painter = ui.painter();
            let left = row.left_center();
            icons::at(painter, left + vec2(16.0, 0.0), 18.0).waiting();
            Pen::new(bold(19.0), AMBER).write(painter, left + vec2(50.0, -11.0), headline);
            Pen::new(body(15.0), MUTED).write(painter, left + vec2(50.0, 13.0), advice);
            let mut end = theme::region(ui, "end", row, Layout::right_to_left(Align::Center));
            !is_in_round
                && client.reconnecting.is_some()
                && Button::new("Give up").shortcut(InputAction::Back).show(&mut end)
        })
    });
    *top = shown.response.rect.bottom() + GAP;
    shown.inner.then_some(MenuCommand::Disconnect)
}
