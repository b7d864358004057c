//! The widgets for a party: its list of members, an invitation, and the banner shown while
//! following a member.

use egui::{Align, Align2, Area, Color32, Id, Layout, Order, Ui, vec2};
use gloam_client::{ClientFrame, Intents, Raid, Run, Stage};
use gloam_protocol::{Mode, PartyMember, PartyRequest, Request, RunSummary, Whereabouts};
use gloam_rules::taming::RunEnd;

use super::components::counted;
use crate::controls::InputAction;
use crate::modes::hud::clock_text;
use crate::screens::theme::{
    self, AMBER, Button, DANGER, GOOD, MUTED, PARCHMENT, Panel, Pen, TEAL, body, bold,
};

const ROW_HEIGHT: f32 = 32.0;

pub fn describe(whereabouts: Whereabouts) -> (&'static str, Color32) {
    match whereabouts {
        Whereabouts::Camp => ("In camp", MUTED),
        Whereabouts::Ready(Mode::Extraction) => ("Ready for the cave", GOOD),
        Whereabouts::Ready(Mode::Robots) => ("Ready for robots", GOOD),
        Whereabouts::Playing(Mode::Extraction) => ("In the cave", AMBER),
        Whereabouts::Playing(Mode::Robots) => ("In a match", AMBER),
        Whereabouts::Following => ("Following", AMBER),
        Whereabouts::Away => ("Link lost", DANGER),
    }
}

/// A name and a few words about it, with `buttons` laid from the right.
pub fn person_row(
    ui: &mut Ui,
    name: &str,
    (about, colour): (&str, Color32),
    buttons: impl FnOnce(&mut Ui),
) {
    let (id, row) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let mut right =
        theme::region(ui, &format!("{id:?}"), row, Layout::right_to_left(Align::Center));
    buttons(&mut right);
    let room = right.min_rect().left() - row.left() - theme::GAP;
    let name = Pen::new(bold(17.0), PARCHMENT).within(room * 0.45).write(
        ui.painter(),
        row.left_center(),
        name,
    );
    let pen = Pen::new(body(15.0), colour).within(room - name.width() - 12.0);
    pen.write(ui.painter(), name.right_center() + vec2(12.0, 1.0), about);
}

pub fn row_button(label: &str) -> Button<'_> {
    Button::new(label).height(ROW_HEIGHT)
}

/// Shows a row's button, which has the second label for a moment after it is pressed. Returns
/// whether it was pressed.
pub fn acknowledging(ui: &mut Ui, labels: [&str; 2], shortcut: Option<InputAction>) -> bool {
    let memo = ui.scope_id().with(labels[0]);
    let now_s = ui.input(|input| input.time);
    let was_pressed =
        ui.data(|data| data.get_temp::<f64>(memo)).is_some_and(|at_s| now_s < at_s + 3.0);
    let is_pressed = row_button(labels[usize::from(was_pressed)]).shortcut(shortcut).show(ui);
    if is_pressed {
        ui.data_mut(|data| data.insert_temp(memo, now_s));
    }
    is_pressed
}

/// Lists the party's members with where each is, or with `shows_runs` how each one's last run went.
pub fn members(ui: &mut Ui, client: &ClientFrame, requests: &mut Vec<Request>, shows_runs: bool) {
    let social = client.social();
    let Some(party) = &social.party else { return };
    let leads = party.members.first().map(|leader| leader.presence.id) == social.own_id;
    let mut has_shortcut = true;
    for PartyMember { presence, last_run } in &party.members {
        let is_own = Some(presence.id) == social.own_id;
        let is_in_cave = presence.whereabouts == Whereabouts::Playing(Mode::Extraction);
        let (place, colour) = describe(presence.whereabouts);
        let (about, colour) = match (last_run.filter(|_| shows_runs), party.round_ends_in_s) {
            (Some(run), _) => tell(run),
            (_, Some(left_s)) if is_in_cave => {
                (format!("{place}, {} left", clock_text(left_s as f32)), colour)
            }
            _ => (place.to_owned(), colour),
        };
        person_row(ui, &presence.name, (&about, colour), |ui| {
            let may_remove = presence.whereabouts == Whereabouts::Away
                || (leads && *client.stage() == Stage::Camp);
            if !is_own && may_remove && row_button("Remove").show(ui) {
                requests.push(Request::Party(PartyRequest::Remove(presence.id)));
            }
            if is_own || !is_in_cave {
                return;
            }
            let is_first = std::mem::take(&mut has_shortcut);
            if row_button("Follow").shortcut(is_first.then_some(InputAction::Follow)).show(ui) {
                requests.extend(
                    matches!(client.stage(), Stage::Queue(_)).then_some(Request::LeaveQueue),
                );
                requests.push(Request::Follow(presence.id));
            }
        });
    }
    if party.bots > 0 && !shows_runs {
        person_row(ui, &counted(party.bots, "bot"), ("Always ready", GOOD), |_| {});
    }
}

fn tell(RunSummary { end, gold, catches }: RunSummary) -> (String, Color32) {
    let colour = if end == RunEnd::Extracted { TEAL } else { DANGER };
    let fate = end.label();
    (format!("{fate}, with {gold} gold and {} caught", counted(catches, "monster")), colour)
}

/// Shows a pending invitation, and returns whether the player accepted it.
pub fn offer_invitation(ui: &Ui, client: &ClientFrame, intents: &mut Intents) -> bool {
    let Some(invitation) = &client.social().invitation else { return false };
    let answer = theme::dialog(ui, "An invitation", |ui| {
        ui.label(format!("{} asks you to join their party.", invitation.from.name));
        // Join is not the default button, since an Enter meant for the screen behind could land
        // here.
        let joins = Button::primary("Join")
            .default(false)
            .shortcut(InputAction::Accept)
            .width(280.0)
            .show(ui);
        let declines = Button::new("No, thanks").shortcut(InputAction::Back).width(280.0).show(ui);
        (joins || declines).then_some(joins)
    });
    let Some(joins) = answer.unwrap_or(Some(false)) else { return false };
    intents.answers_invitation = true;
    intents
        .requests
        .extend(joins.then(|| Request::Party(PartyRequest::Join(invitation.code.clone()))));
    joins
}

pub fn following_banner(ui: &Ui, client: &ClientFrame, requests: &mut Vec<Request>) {
    let seat = client.round::<Run>().map(|run| run.briefing.seat);
    let seat = seat.or(client.round::<Raid>().map(|raid| raid.seat));
    let Some(friend) = seat.and_then(|seat| client.roster().get(seat.index())?.as_ref()) else {
        return;
    };
    let area = Area::new(Id::unique("following")).order(Order::Foreground);
    // The banner stands above what the HUD has at the bottom centre: both scores, or the stamina.
    let lift = if client.round::<Raid>().is_some() { 116.0 } else { 40.0 };
    area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -lift)).show(ui.ctx(), |ui| {
        Panel::SMALL.rim(TEAL).show(ui, |ui| {
            ui.set_width(420.0);
            person_row(ui, "Following", (&friend.name, TEAL), |ui| {
                if row_button("Stop")
                    .shortcut(InputAction::Menu)
                    .shortcut(InputAction::Back)
                    .show(ui)
                {
                    requests.push(Request::LeaveRun);
                }
            });
        });
    });
}
