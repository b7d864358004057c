//! One game in the list, with its button to make it a favourite.

use egui::{Color32, Id, Ui, vec2};
use gloam_discovery::{Listing, ServerStatus, StatusAnswer};
use gloam_protocol::Mode;

use super::game_filter::{is_full, offers};
use super::game_page::{GameSource, ListedGame};
use crate::screens::server_label::server_label;
use crate::screens::theme::{AMBER, Button, Card, DANGER, GAP, MUTED, PARCHMENT, Pen, body, bold};
use crate::screens::{MenuCommand, components, modes};

const HEIGHT: f32 = 60.0;
const STAR_WIDTH: f32 = 120.0;
/// A stranger's server may give a name or a release of any length, and only this much is shown.
const MAX_NAME_CHARS: usize = 40;
const MAX_RELEASE_CHARS: usize = 16;

pub fn show(ui: &mut Ui, game: &ListedGame, is_favourite: bool) -> Option<MenuCommand> {
    let address = &game.listing.address;
    // Ids come from the address, so the focus stays on its game when the list is reordered.
    let id = Id::unique(("listing", address));
    let row = ui.horizontal(|ui| {
        let joins = card(ui, id, game, is_favourite);
        let star = Button::new("Favourite").id(id.with("favourite")).selected(is_favourite);
        let toggles = star.width(STAR_WIDTH).height(HEIGHT).show(ui);
        let toggle = toggles.then(|| MenuCommand::Favourite(address.clone()));
        joins.then(|| MenuCommand::Connect(address.clone())).or(toggle)
    });
    row.inner
}

/// Shows what is known of the game, and returns whether the player chose it.
fn card(
    ui: &mut Ui,
    id: Id,
    ListedGame { listing, source }: &ListedGame,
    is_favourite: bool,
) -> bool {
    let place = server_label(&listing.address);
    let status = listing.answered().map(|answer| &answer.status);
    let name =
        status.map_or(place.clone(), |status| components::plain(&status.name, MAX_NAME_CHARS));
    let card = Card::new(&name).id(id).default(true);
    let card = card.show(ui, vec2(ui.available_width() - STAR_WIDTH - GAP, HEIGHT));
    let inner = card.rect.shrink2(vec2(16.0, 19.0));
    let painter = &card.painter;

    let (state, colour) = describe_state(listing);
    let half = inner.width() / 2.0 - GAP;
    Pen::new(bold(19.0), PARCHMENT).within(half).write(painter, inner.left_top(), &name);
    Pen::new(bold(15.0), colour).leftward().within(half).write(painter, inner.right_top(), state);
    let origin = match source {
        GameSource::Lan => "On your network",
        _ if is_favourite => "Favourite",
        GameSource::Saved => "Recent",
        GameSource::Hub => "Public",
    };
    let small = Pen::new(body(14.0), MUTED).within(half);
    let whereabouts =
        if status.is_some() { format!("{origin} · {place}") } else { origin.to_owned() };
    small.write(painter, inner.left_bottom(), whereabouts);
    let details = match status {
        Some(status) => describe_offer(status),
        None if listing.is_hub_down => "The server may well be running".to_owned(),
        None => String::new(),
    };
    small.leftward().write(painter, inner.right_bottom(), details);
    card.pressed
}

fn describe_state(listing: &Listing) -> (String, Color32) {
    match &listing.answer {
        None => ("Asking…".to_owned(), MUTED),
        Some(None) if listing.is_hub_down => ("Its hub is down".to_owned(), AMBER),
        Some(None) => ("No answer".to_owned(), DANGER),
        Some(Some(StatusAnswer { status, .. })) if !status.is_compatible() => {
            ("Needs another release".to_owned(), DANGER)
        }
        Some(Some(StatusAnswer { status, .. })) if status.draining => {
            ("About to stop".to_owned(), MUTED)
        }
        Some(Some(StatusAnswer { status, rtt_ms })) => {
            let lock = if status.password { "Password · " } else { "" };
            let full = if is_full(status) { ", full" } else { "" };
            (format!("{lock}{} playing{full} · {rtt_ms:.0} ms", status.players), AMBER)
        }
    }
}

/// Names the server's modes and its release.
fn describe_offer(status: &ServerStatus) -> String {
    let offered = Mode::ALL.into_iter().filter(|&mode| offers(status, mode));
    let modes = Vec::from_iter(offered.map(|mode| modes::describe(mode).name)).join(", ");
    format!("{modes} · {}", components::plain(&status.version, MAX_RELEASE_CHARS))
}
