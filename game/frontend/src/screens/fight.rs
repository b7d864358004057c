//! The fight, drawn over the round and under its clock and danger meter.

mod battlefield;
mod cavern;
mod choices;
mod moments;
mod other_tamer;
mod playback;

use egui::{Align, Event, Layout, Painter, Rect, RichText, Ui, UiBuilder, Vec2, vec2};
use gloam_client::{ClientFrame, Run, Stage};
use gloam_protocol::Request;
use gloam_rules::TICK_HZ;
use gloam_rules::extraction::{Action, Inventory};
use gloam_rules::taming::{FightAction, FightView, Happening, TraitTuning, Who};

use super::hints::Hint;
use super::portraits::Portraits;
use super::{User, components};
use crate::art::sound::Cue;
use crate::controls::InputAction;
use crate::screens::theme::{
    self, AMBER, DANGER, PARCHMENT, Panel, Pen, body, bold, display, icons,
};
use battlefield::Battlefield;
use choices::{ChoicePage, Choices};
use moments::{Gain, Moments};
use other_tamer::OtherTamer;
use playback::Playback;

const LARGEST: Vec2 = vec2(1140.0, 740.0);
const PANEL_HEIGHT: f32 = 196.0;
const LOG_LINES: usize = 4;
/// Unless a moment waits for the player, the screen closes this long before the shortest grace
/// ends, even if it has more to show.
const HEAD_START_S: f32 = 0.4;
/// Input is ignored for this long, so that a click or key meant as one more throw does not choose a
/// move.
const OPENING_S: f32 = 0.3;
const HURRY_S: f32 = 4.0;

#[derive(Default)]
pub struct FightScreen {
    playback: Option<Playback>,
    page: ChoicePage,
    /// The view from when a chain was thrown. It is shown during the catch's animation, since the
    /// newer view would reveal the result.
    view_at_throw: Option<FightView>,
    opened_at_s: f32,
    /// Whether this player made the fight's choices on this screen. A spectator did not, nor did
    /// one who has reconnected since it ended.
    was_fought_here: bool,
    /// What the player carried into the fight. It is kept until the server has said what they carry
    /// out of it.
    carried_in: Option<Inventory>,
    ending: Option<Ending>,
    dismissed: bool,
}

struct Ending {
    moments: Moments,
    /// The round's tick at which the fight ended. Unlike `at_s`, it stands still in a pause.
    tick: u32,
    at_s: f32,
}

impl FightScreen {
    pub fn is_showing(&self) -> bool {
        self.playback.is_some() && !self.dismissed
    }

    /// Advances the fight's animation, and returns the sound of an event that has just begun. Call
    /// it once for each frame.
    pub fn follow(&mut self, client: &ClientFrame) -> Option<Cue> {
        let run = client.round::<Run>().filter(|_| *client.stage() == Stage::Round);
        let view = run.and_then(|run| run.fight.as_ref());
        let (Some(run), Some(view), Some(rules)) = (run, view, client.rules()) else {
            *self = Self::default();
            return None;
        };
        let now_s = client.now.as_secs_f32();
        if !self.playback.as_ref().is_some_and(|playback| playback.continues(view)) {
            let playback = Playback::new(view, rules.content);
            *self = Self { playback, opened_at_s: now_s, ..Self::default() };
        }
        let playback = self.playback.as_mut().filter(|_| !self.dismissed)?;
        let cue = playback.advance(view, rules.content, now_s);
        let Some(outcome) = view.outcome else {
            self.was_fought_here = !client.is_only_watching();
            if self.carried_in != run.inventory {
                self.carried_in.clone_from(&run.inventory);
            }
            return cue;
        };

        let (Some(scene), Some(tuning)) = (client.scene::<Run>(), client.tuning()) else {
            return cue;
        };
        let tick = scene.sight.elapsed_ticks;
        let ending = self.ending.get_or_insert_with(|| Ending {
            moments: Moments::after(view, outcome),
            tick,
            at_s: now_s,
        });
        if let Some(after) = &run.inventory
            && let Some(before) = self.carried_in.take_if(|before| before != after)
        {
            let profile = client.profile().filter(|_| self.was_fought_here);
            ending.moments.add(Gain::between(&before, after, view.duel, profile, rules.content));
        }
        let is_resting = tick.saturating_sub(ending.tick) < tuning.wild.rest_ticks;
        // The grace does not keep off the storm.
        let is_in_storm = !scene.sight.is_inside_zone(&run.briefing.zone);
        if !self.was_fought_here || !is_resting || is_in_storm {
            ending.moments.stop_waiting();
        }
        if !playback.is_in_suspense() {
            ending.moments.advance(now_s, playback.idle_s(now_s));
        }
        let grace_s = tuning.wild.grace_ticks as f32 / TICK_HZ as f32;
        let is_overdue = now_s - ending.at_s > (grace_s - HEAD_START_S).max(moments::GLANCE_S);
        self.dismissed = ending.moments.is_empty() || (is_overdue && !ending.moments.will_wait());
        cue
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        portraits: &mut Portraits,
        client: &ClientFrame,
        requests: &mut Vec<Request>,
        user: &User<'_>,
        hint: Option<&Hint>,
    ) {
        let (Some(run), Some(rules)) = (client.round::<Run>(), client.rules()) else { return };
        let Some(view) = &run.fight else { return };
        let now_s = client.now.as_secs_f32();
        let Some(playback) = self.playback.as_ref().filter(|_| !self.dismissed) else { return };
        let window = theme::window(ui);
        let (gap, padding) = if theme::is_compact(ui) { (8.0, 9.0) } else { (28.0, 16.0) };
        let whole =
            Rect::from_center_size(window.center(), LARGEST.min(window.size() - Vec2::splat(gap)));
        let (stage, panel) = whole.split_top_bottom_at_y(whole.bottom() - PANEL_HEIGHT);
        let painter = ui.painter().clone();
        let settings = &*user.settings;
        let shown =
            self.view_at_throw.as_ref().filter(|_| playback.holds_back_a_catch()).unwrap_or(view);
        let other = OtherTamer::in_fight(view, client);
        let sight = client.scene::<Run>().map(|scene| &scene.sight);
        theme::shrunk_to_fit(ui, stage, |ui, window, rect| {
            let painter = ui.painter().clone();
            let battlefield = Battlefield {
                painter: &painter,
                rect,
                playback,
                view: shown,
                rules,
                settings,
                other,
                now_s,
            };
            battlefield.paint_cavern(window);
            cavern::vignette(
                &painter,
                window,
                sight.map_or(0.0, |sight| f32::from(sight.danger_permille) / 1000.0),
            );
            let middle = battlefield
                .middle()
                .with_min_y(window.top() + cavern::HUD_SIZE.y + 4.0)
                .shrink(12.0);
            let mut above = theme::region(ui, "above", middle, Layout::top_down(Align::Center));
            commentary(&mut above, playback, view, hint.filter(|_| !playback.holds_back_a_catch()));
            log(ui, playback, middle.with_min_y(above.cursor().top()));
            battlefield.paint(portraits);
        });

        if let Some(Ending { moments, .. }) = &mut self.ending {
            // The outcome is not announced until its animation has played.
            let is_announced = !playback.is_in_suspense();
            if is_announced {
                moments.show(ui, panel, portraits, rules.content, now_s);
            }
            let scrolls = |&button: &_| {
                let actions = [InputAction::ScrollUp, InputAction::ScrollDown];
                actions.into_iter().any(|action| settings.bindings.has(action, button))
            };
            let is_pressed = ui.input(|input| input.events.iter().any(is_press))
                || !user.input.pressed().iter().all(scrolls);
            if is_pressed && !client.is_replay() {
                moments.press(now_s);
                self.dismissed = moments.is_empty();
            }
            if is_announced {
                return;
            }
        }
        Panel::LARGE.paint(&painter, panel);
        let (header, buttons) =
            panel.shrink(padding).split_top_bottom_at_y(panel.top() + padding + 30.0);
        let has_timer = client
            .tuning()
            .is_some_and(|tuning| tuning.taming.combat.turn_ticks < tuning.round.length_ticks);
        let ticks_left = shown
            .deadline_tick
            .filter(|_| has_timer && !playback.holds_back_a_catch())
            .zip(sight)
            .map(|(deadline, sight)| deadline.saturating_sub(sight.elapsed_ticks));
        // The choice of the next monster waits until the faint has been shown, or a hurried press
        // would make it.
        let steps_up = shown.steps_up == Some(Who::You);
        let is_early = steps_up && playback.is_in_suspense();
        prompt(
            ui.painter(),
            header.with_max_y(header.bottom() - 10.0),
            shown,
            &advice(
                shown,
                if steps_up && !is_early { ChoicePage::Team } else { self.page },
                playback.chained_at_s.is_some(),
                other,
                &rules.tuning.traits,
            ),
            other.name,
            ticks_left,
            rules.tuning.combat.turn_ticks,
        );
        let ui = &mut ui.new_child(UiBuilder::new());
        if client.is_only_watching() {
            ui.disable();
            ui.set_opacity(1.0);
        }
        let mut team_page = ChoicePage::Team;
        let mut choices = Choices {
            page: if steps_up && !is_early { &mut team_page } else { &mut self.page },
            view: shown,
            rules,
            portraits,
            chosen: None,
        };
        choices.show(ui, buttons);
        let may_choose = shown.awaits_choice()
            && !is_early
            && !client.is_waiting
            && now_s > self.opened_at_s + OPENING_S;
        if let Some(action) = choices.chosen.filter(|_| may_choose) {
            self.page = ChoicePage::Moves;
            self.view_at_throw = matches!(action, FightAction::Catch(_))
                .then(|| FightView { chosen: Some(action), ..view.clone() });
            requests.push(Request::in_room(Action::Fight { turn: view.turn, action }));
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

/// Shows a hint for a newcomer, and the judge's status or narration.
fn commentary(ui: &mut Ui, playback: &Playback, view: &FightView, hint: Option<&Hint>) {
    if let Some(hint) = hint {
        hint.show(ui);
    }
    if is_being_judged(view) {
        let (_, rect) = ui.allocate_space(Vec2::splat(44.0));
        icons::at(ui.painter(), rect.center(), 20.0).waiting();
        ui.label(RichText::new("The judge is thinking…").font(display(18.0)).color(AMBER));
    } else if let Some(narration) = &playback.narration {
        ui.label(RichText::new(narration).font(display(17.0)).color(AMBER));
        theme::rule(ui);
    }
}

fn is_being_judged(view: &FightView) -> bool {
    view.deadline_tick.is_none() && view.outcome.is_none()
}

/// Shows the fight's log. The newest line is at the bottom, and earlier turns are dimmer.
fn log(ui: &mut Ui, playback: &Playback, rect: Rect) {
    let newest_turn = playback.played.back().map(|played| played.event.turn);
    let mut ui = theme::region(ui, "log", rect, Layout::bottom_up(Align::Center));
    ui.spacing_mut().item_spacing.y = 4.0;
    for event in playback.played.iter().rev().take(LOG_LINES).map(|played| &played.event) {
        let colour = if event.who != Who::Foe || matches!(event.happening, Happening::Caught(_)) {
            PARCHMENT
        } else {
            DANGER.lerp_to_gamma(PARCHMENT, 0.6)
        };
        let colour = colour.gamma_multiply(if Some(event.turn) == newest_turn { 1.0 } else { 0.5 });
        let job = theme::centred_lines(event, body(16.0), colour, rect.width());
        let line = ui.painter().layout_job(job);
        if line.size().y > ui.available_height() {
            break;
        }
        ui.label(line);
    }
}

fn advice(
    view: &FightView,
    page: ChoicePage,
    is_chained: bool,
    other: OtherTamer<'_>,
    traits: &TraitTuning,
) -> String {
    let other_name = other.name;
    let words = match page {
        _ if is_chained => "Will the chain hold?",
        _ if view.outcome.is_some() => "",
        _ if is_being_judged(view) => "Your timer waits for the judge.",
        _ if view.chosen.is_some() && other.has_lost_link => {
            return format!("{other_name} has lost their link. The timer will choose for them.");
        }
        _ if view.chosen.is_some() && view.other_tamer.is_some() => {
            return format!("Waiting for {other_name} to choose…");
        }
        ChoicePage::Team if view.steps_up == Some(Who::You) => "Who steps up? It costs no turn.",
        _ if view.steps_up == Some(Who::You) => "",
        _ if view.steps_up.is_some() => return format!("{other_name} chooses who steps up…"),
        ChoicePage::Chains => "Which chain? A weaker monster is easier to catch.",
        ChoicePage::Team if view.you_act_first => "Who steps up? It takes your turn.",
        ChoicePage::Team => "Who steps up? It takes your turn, and the foe acts before the swap.",
        ChoicePage::Moves if view.foe.modifiers.winding_up.is_some() => {
            "The foe is winding up! Guard, swap, or finish it first."
        }
        ChoicePage::Moves => {
            let order = if view.you_act_first { "You act first." } else { "The foe acts first." };
            let innate = view
                .foe
                .innate
                .map(|innate| format!("  It is {}: {}.", innate.name(), innate.describe(traits)));
            return format!("{order}{}", innate.unwrap_or_default());
        }
    };
    words.to_owned()
}

fn prompt(
    painter: &Painter,
    rect: Rect,
    view: &FightView,
    words: &str,
    other_name: &str,
    ticks_left: Option<u32>,
    turn_ticks: u32,
) {
    let kind = if view.duel { format!("Duel with {other_name}, turn") } else { "Turn".to_owned() };
    let turn = Pen::new(bold(17.0), AMBER).write(
        painter,
        rect.left_center(),
        format!("{kind} {}", view.turn),
    );
    let timer_width = if rect.width() < 800.0 { 90.0 } else { 250.0 };
    Pen::new(body(17.0), PARCHMENT).within(rect.right() - turn.right() - timer_width - 20.0).write(
        painter,
        turn.right_center() + vec2(14.0, 0.0),
        words,
    );
    if let Some(ticks) = ticks_left {
        let seconds = ticks as f32 / TICK_HZ as f32;
        let colour = if seconds < HURRY_S { DANGER } else { AMBER };
        let bar = Rect::from_min_max(
            rect.right_center() - vec2(timer_width, 4.0),
            rect.right_center() - vec2(40.0, -4.0),
        );
        theme::bar(painter, bar, components::share(ticks, turn_ticks), colour);
        Pen::new(bold(16.0), colour).leftward().write(
            painter,
            rect.right_center(),
            format!("{} s", seconds.ceil()),
        );
    }
}
