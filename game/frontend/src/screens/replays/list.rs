//! The player's replays.

use std::path::Path;

use egui::{Id, Ui, vec2};
use gloam_replay::{KEPT_RECENT, ReplayPage, ReplaySummary, ShelvedReplay};

use crate::controls::InputAction;
use crate::modes::hud::clock_text;
use crate::screens::theme::{
    self, AMBER, Button, Card, DANGER, GAP, MUTED, OptionRow, PARCHMENT, Pen, body, bold,
};
use crate::screens::{MenuCommand, components, modes};
use crate::settings::PlayerSettings;

const WIDTH: f32 = 860.0;
const ROW_HEIGHT: f32 = 60.0;
/// The height of the pager, with the gaps around it.
const PAGER_HEIGHT: f32 = 54.0;
const BUTTON_WIDTH: f32 = 104.0;
/// The height of everything on the screen but the rows.
const FRAME_HEIGHT: f32 = 340.0;

/// `page` is `None` while it is being read.
pub fn show(
    ui: &Ui,
    page: Option<&ReplayPage>,
    now_unix_s: u64,
    settings: &mut PlayerSettings,
) -> Option<MenuCommand> {
    let replays = page.map(|page| &page.replays[..]);
    let paged = page.filter(|page| page.pages > 1);
    let pager_height = if paged.is_some() { PAGER_HEIGHT } else { 0.0 };
    let tallest = theme::window(ui).height() - FRAME_HEIGHT - pager_height;
    theme::centred_panel(ui, "replays", WIDTH, |ui| {
        theme::title(ui, "Replays");
        let mut command = None;
        match replays {
            None => theme::note(ui, "Reading…"),
            Some([]) => theme::note(ui, "There are none yet. Play a round, and it shows here."),
            Some(replays) => {
                let rows =
                    egui::ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest);
                let rows = rows.id_salt(page.map(|page| page.index));
                theme::scroll_area(ui, rows.content_margin(4), |ui| {
                    for replay in replays {
                        command = ui
                            .horizontal(|ui| row(ui, replay, now_unix_s))
                            .inner
                            .or(command.take());
                    }
                });
            }
        }
        if let Some(page) = paged {
            let turn_to = theme::pager(ui, ["Newer", "Older"], page.index, page.pages);
            command = turn_to.map(MenuCommand::ReplayPage).or(command);
        }
        let about = format!("The last {KEPT_RECENT} are kept, and all that have a star.");
        OptionRow { name: "Record my rounds", about: &about }
            .switch(ui, &mut settings.record_replays);
        OptionRow { name: "Record chat too", about: "Whoever gets the file can then read it." }
            .switch(ui, &mut settings.chat_in_replays);
        let back = Button::new("Back to the title").shortcut(InputAction::Back).width(300.0);
        let back = back.default(replays.is_some_and(<[_]>::is_empty)).show(ui);
        back.then_some(MenuCommand::Disconnect).or(command)
    })
}

fn row(ui: &mut Ui, replay: &ShelvedReplay, now_unix_s: u64) -> Option<MenuCommand> {
    let file = replay.path.file_name().map(Path::new).unwrap_or(&replay.path).display().to_string();
    let file = components::plain(&file, 80);
    let card = Card::new(&file).id(Id::unique(("replay", &file, replay.is_starred)));
    let size = vec2(ui.available_width() - 2.0 * (BUTTON_WIDTH + GAP), ROW_HEIGHT);
    let card = card.default(true).dimmed(replay.summary.is_err()).show(ui, size);
    let inner = card.rect.shrink2(vec2(16.0, 19.0));
    let painter = &card.painter;
    let [headline, small] = [Pen::new(bold(19.0), PARCHMENT), Pen::new(body(14.0), MUTED)];
    match &replay.summary {
        Ok(summary) => {
            let wide = inner.width() * 0.64;
            let narrow = inner.width() * 0.34;
            let what =
                format!("{}: {}", modes::describe(summary.mode).name, summary.heading.player);
            headline.within(wide).write(painter, inner.left_top(), what);
            Pen::new(bold(15.0), AMBER).leftward().within(narrow).write(
                painter,
                inner.right_top(),
                outcome(summary),
            );
            small.clone().within(wide).write(painter, inner.left_bottom(), &file);
            let age_s = now_unix_s.saturating_sub(summary.heading.recorded_at_unix_s);
            small.leftward().write(painter, inner.right_bottom(), age(age_s));
        }
        Err(problem) => {
            headline.within(inner.width()).write(painter, inner.left_top(), &file);
            let problem = format!("Cannot be played: {problem}");
            Pen::new(body(14.0), DANGER).within(inner.width()).write(
                painter,
                inner.left_bottom(),
                problem,
            );
        }
    }
    let button = |label| Button::new(label).width(BUTTON_WIDTH).height(ROW_HEIGHT);
    let star =
        button(if replay.is_starred { "Starred" } else { "Star" }).selected(replay.is_starred);
    let stars = star.show(ui).then(|| MenuCommand::Star(replay.path.clone()));
    if button("Copy path").show(ui) {
        ui.ctx().copy_text(replay.path.display().to_string());
    }
    card.pressed.then(|| MenuCommand::Watch(replay.path.clone())).or(stars)
}

fn outcome(summary: &ReplaySummary) -> String {
    let words = summary.ending.as_ref().map_or("Cut short", |ending| ending.words());
    format!("{words} · {}", clock_text(summary.seconds() as f32))
}

fn age(seconds: u64) -> String {
    match seconds / 60 {
        0..2 => "Just now".to_owned(),
        minutes @ 2..120 => format!("{minutes} minutes ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / (24 * 60)),
    }
}
