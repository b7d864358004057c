//! The fight, drawn over the round and under its clock and danger meter.

mod choices;
mod playback;
mod stage;

use egui::{Align, Color32, Direction, Event, Layout, Painter, Rect, Shape, Ui, Vec2, vec2};
use gloam_client::Client;
use gloam_rules::TICK_HZ;
use gloam_rules::extraction::Action;
use gloam_rules::taming::{FightOutcome, FightView, Who};

use super::pieces;
use super::portraits::Portraits;
use crate::theme::{self, AMBER, DANGER, INK, MUTED, PARCHMENT, Pen, TEAL, body, bold, display};
use choices::{Choices, Page};
use playback::Playback;
use stage::Stage;

const LARGEST: Vec2 = vec2(1140.0, 740.0);
const PANEL_HEIGHT: f32 = 196.0;
/// The clock and the danger meter take this much of the window's top.
const HUD_HEIGHT: f32 = 100.0;
/// How long the end of a fight stays up. The cave has moved on, so any key closes it sooner.
const FAREWELL_S: f64 = 0.9;
/// A click or key meant as one more throw must not choose a move.
const OPENING_S: f64 = 0.3;
const HURRY_S: f32 = 4.0;

#[derive(Default)]
pub struct FightScreen {
    playback: Option<Playback>,
    page: Page,
    opened_at_s: f64,
    dismissed: bool,
}

impl FightScreen {
    pub fn is_showing(&self) -> bool {
        self.playback.is_some() && !self.dismissed
    }

    pub fn show(&mut self, ui: &mut Ui, portraits: &mut Portraits, client: &mut Client) {
        let (Some(run), Some(rules)) = (client.run(), client.rules()) else { return };
        let Some(view) = &run.fight else { return };
        let now_s = ui.input(|input| input.time);
        if !self.playback.as_ref().is_some_and(|playback| playback.continues(view)) {
            let playback = Playback::new(view, rules.content);
            *self = Self { playback, opened_at_s: now_s, ..Self::default() };
        }
        let Some(playback) = self.playback.as_mut().filter(|_| !self.dismissed) else { return };

        playback.advance(view, rules.content, now_s);

        let window = ui.ctx().content_rect();
        veil(ui.painter(), window);
        let whole =
            Rect::from_center_size(window.center(), LARGEST.min(window.size() - Vec2::splat(28.0)));
        let (rect, panel) = whole.split_top_bottom_at_y(whole.bottom() - PANEL_HEIGHT);
        let stage =
            Stage { painter: ui.painter(), rect, playback, view, content: rules.content, now_s };
        stage.paint(portraits);
        let middle = stage.middle().with_min_y(window.top() + HUD_HEIGHT + 20.0).shrink(12.0);
        log(ui, playback, middle);
        ui.painter().add(theme::panel().inner_margin(0).paint(panel));

        if let Some(outcome) = view.outcome {
            let idle_s = playback.idle_s(now_s);
            farewell(ui.painter(), panel, outcome, view.duel);
            self.dismissed =
                idle_s > Some(FAREWELL_S) || ui.input(|input| input.events.iter().any(is_press));
            return;
        }
        let (header, buttons) = panel.shrink(14.0).split_top_bottom_at_y(panel.top() + 44.0);
        let ticks_left = view
            .deadline_tick
            .zip(client.sight())
            .map(|(deadline, sight)| deadline.saturating_sub(sight.elapsed_ticks));
        prompt(
            ui.painter(),
            header.with_max_y(header.bottom() - 10.0),
            view,
            self.page,
            ticks_left,
            rules.tuning.combat.turn_ticks,
        );
        let mut choices =
            Choices { page: &mut self.page, view, content: rules.content, portraits, chosen: None };
        choices.show(ui, buttons);
        let may_choose =
            view.awaits_choice() && !client.is_waiting() && now_s > self.opened_at_s + OPENING_S;
        if let Some(action) = choices.chosen.filter(|_| may_choose) {
            self.page = Page::Moves;
            client.act(Action::Fight { turn: view.turn, action });
        }
    }
}

fn is_press(event: &Event) -> bool {
    matches!(
        event,
        Event::Key { pressed: true, repeat: false, .. }
            | Event::PointerButton { pressed: false, .. }
    )
}

/// Darkens the cave, but not the clock.
fn veil(painter: &Painter, window: Rect) {
    let dusk = INK.gamma_multiply(0.8);
    let (top, rest) = window.split_top_bottom_at_y(window.top() + HUD_HEIGHT * 2.0);
    let fade = top.with_min_y(top.top() + HUD_HEIGHT * 0.7);
    painter.add(Shape::gradient_rect(fade, Direction::TopDown, [Color32::TRANSPARENT, dusk]));
    painter.add(Shape::gradient_rect(rest, Direction::TopDown, [dusk, dusk]));
}

/// The newest line is at the bottom, and the turns before are dimmer.
fn log(ui: &mut Ui, playback: &Playback, rect: Rect) {
    let newest_turn = playback.played.back().map(|(event, _)| event.turn);
    let mut ui = theme::region(ui, "log", rect, Layout::bottom_up(Align::Center));
    ui.spacing_mut().item_spacing.y = 4.0;
    for (event, _) in playback.played.iter().rev() {
        let colour =
            if event.who == Who::You { PARCHMENT } else { DANGER.lerp_to_gamma(PARCHMENT, 0.6) };
        let colour = colour.gamma_multiply(if Some(event.turn) == newest_turn { 1.0 } else { 0.5 });
        let line = ui.painter().layout(event.to_string(), body(16.0), colour, rect.width());
        if line.size().y > ui.available_height() {
            break;
        }
        ui.label(line);
    }
}

fn prompt(
    painter: &Painter,
    rect: Rect,
    view: &FightView,
    page: Page,
    ticks_left: Option<u32>,
    turn_ticks: u32,
) {
    let words = match page {
        _ if view.deadline_tick.is_none() => "Waiting for the turn to be judged…",
        _ if view.chosen.is_some() && view.duel => "Waiting for your rival to choose…",
        Page::Chains => "Which chain? A weaker monster is easier to catch. Esc goes back.",
        Page::Team => "Who steps up? It takes your turn. Esc goes back.",
        Page::Moves if view.you_act_first => "You act first.",
        Page::Moves => "The foe acts first.",
    };
    let kind = if view.duel { "Duel, turn" } else { "Turn" };
    let turn = Pen::new(bold(17.0), AMBER).write(
        painter,
        rect.left_center(),
        format!("{kind} {}", view.turn),
    );
    Pen::new(body(17.0), PARCHMENT).write(painter, turn.right_center() + vec2(14.0, 0.0), words);
    if let Some(ticks) = ticks_left {
        let seconds = ticks as f32 / TICK_HZ as f32;
        let colour = if seconds < HURRY_S { DANGER } else { AMBER };
        let bar = Rect::from_min_max(
            rect.right_center() - vec2(250.0, 4.0),
            rect.right_center() - vec2(40.0, -4.0),
        );
        theme::bar(painter, bar, pieces::share(ticks, turn_ticks), colour);
        Pen::new(bold(16.0), colour).leftward().write(
            painter,
            rect.right_center(),
            format!("{} s", seconds.ceil()),
        );
    }
}

fn farewell(painter: &Painter, panel: Rect, outcome: FightOutcome, duel: bool) {
    let (words, colour) = match outcome {
        FightOutcome::Won if duel => ("You won the duel", TEAL),
        FightOutcome::Won => ("The fight is yours", TEAL),
        FightOutcome::Wiped | FightOutcome::Forfeited => ("Defeated", DANGER),
        FightOutcome::Fled => ("You got away", AMBER),
        FightOutcome::FoeFled => ("Your rival fled", AMBER),
        FightOutcome::Stalemate => ("Neither side gives way", AMBER),
    };
    Pen::new(display(44.0), colour).centred().write(
        painter,
        panel.center() - vec2(0.0, 16.0),
        words,
    );
    Pen::new(body(16.0), MUTED).centred().write(
        painter,
        panel.center() + vec2(0.0, 34.0),
        "Press any key to go on",
    );
}
