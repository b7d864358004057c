//! The list of games: those on the LAN, and the player's favourite and recent servers.

use egui::{Id, Ui, vec2};
use gloam_discovery::{Listing, StatusAnswer};
use gloam_protocol::Mode;

use super::{MenuCommand, modes};
use crate::controls::InputAction;
use crate::screens::theme::{
    self, AMBER, Button, Card, DANGER, GAP, MUTED, PARCHMENT, Pen, body, bold,
};

const WIDTH: f32 = 860.0;
const ROW_HEIGHT: f32 = 60.0;
const STAR_WIDTH: f32 = 120.0;

pub fn show(
    ui: &Ui,
    listings: &[Listing],
    favourites: &[String],
    problem: Option<&str>,
) -> Option<MenuCommand> {
    theme::centred_panel(ui, "finding", WIDTH, |ui| {
        theme::title(ui, "Find games");
        if let Some(problem) = problem {
            theme::problem(ui, problem);
        }
        if !listings.iter().any(|listing| listing.is_on_lan) {
            theme::note(
                ui,
                "Looking on your network… A friend’s game shows here once they choose Host a game.",
            );
        }
        let mut command = None;
        for listing in listings {
            let chosen =
                ui.horizontal(|ui| row(ui, listing, favourites.contains(&listing.address)));
            command = command.or(chosen.inner);
        }
        let back =
            Button::new("Back to the title").shortcut(InputAction::Back).width(300.0).show(ui);
        back.then_some(MenuCommand::Disconnect).or(command)
    })
}

fn row(ui: &mut Ui, listing: &Listing, is_favourite: bool) -> Option<MenuCommand> {
    let place = listing.address.split('#').next().unwrap_or_default();
    let answer = listing.answer.as_ref().and_then(Option::as_ref);
    let name = answer.map_or(place, |answer| &answer.status.name);
    let card = Card::new(name).id(Id::unique(("listing", &listing.address))).default(true);
    let card = card.show(ui, vec2(ui.available_width() - STAR_WIDTH - GAP, ROW_HEIGHT));
    let inner = card.rect.shrink2(vec2(16.0, 19.0));
    let painter = &card.painter;

    let (state, colour) = match (&listing.answer, answer) {
        (None, _) => ("Asking…".to_owned(), MUTED),
        (_, None) => ("No answer".to_owned(), DANGER),
        (_, Some(StatusAnswer { status, .. })) if !status.is_compatible() => {
            (format!("Needs another release: {}", status.version), DANGER)
        }
        (_, Some(StatusAnswer { status, .. })) if status.draining => {
            ("About to stop".to_owned(), MUTED)
        }
        (_, Some(StatusAnswer { status, rtt_ms })) => {
            let lock = if status.password { "Password · " } else { "" };
            (format!("{lock}{} playing · {rtt_ms:.0} ms", status.players), AMBER)
        }
    };
    let half = inner.width() / 2.0 - GAP;
    Pen::new(bold(19.0), PARCHMENT).within(half).write(painter, inner.left_top(), name);
    Pen::new(bold(15.0), colour).leftward().within(half).write(painter, inner.right_top(), state);
    let origin = if listing.is_on_lan {
        "On your network"
    } else if is_favourite {
        "Favourite"
    } else {
        "Recent"
    };
    let small = Pen::new(body(14.0), MUTED).within(half);
    small.write(painter, inner.left_bottom(), format!("{origin} · {place}"));
    let keys = answer.map_or(&[][..], |answer| &answer.status.modes);
    let offered = Mode::ALL.into_iter().filter(|mode| keys.iter().any(|key| key == mode.key()));
    let modes = Vec::from_iter(offered.map(|mode| modes::describe(mode).name)).join(", ");
    small.leftward().write(painter, inner.right_bottom(), modes);

    let star = Button::new("Favourite").selected(is_favourite).width(STAR_WIDTH).height(ROW_HEIGHT);
    let toggles = star.show(ui).then(|| MenuCommand::Favourite(listing.address.clone()));
    card.pressed.then(|| MenuCommand::Connect(listing.address.clone())).or(toggles)
}
