//! The bar of playback controls under a replay, and its keys.

use egui::{Align2, Area, Id, Order, Sense, Ui, vec2};
use gloam_client::FRAMES_PER_S;
use gloam_replay::Replay;

use super::timeline::{self, Pointed};
use crate::controls::InputAction;
use crate::screens::netgraph::{NetGraph, chip};
use crate::screens::theme::{self, MUTED, PARCHMENT, Panel, Pen, body, bold};

const SPEEDS: [(f32, &str); 6] =
    [(0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×"), (8.0, "8×")];
const USUAL_SPEED: usize = 2;
const SKIP_FRAMES: u32 = 5 * FRAMES_PER_S;
/// Going to a mark seeks to this many frames before it.
const RUN_UP_FRAMES: u32 = 2 * FRAMES_PER_S;
/// A replay that plays untouched for this long hides the bar, which covers part of the HUD.
const SHOWN_S: f32 = 3.0;
const WIDEST: f32 = 940.0;
/// The keys that the bar lists, each group with what it does.
const HELP: [(&[InputAction], &str); 5] = [
    (&[InputAction::ReplayPause], "pause"),
    (&[InputAction::SkipBack, InputAction::SkipOn], "5 s"),
    (&[InputAction::Faster, InputAction::Slower], "speed"),
    (&[InputAction::StepBack, InputAction::StepOn], "one frame"),
    (&[InputAction::EarlierMark, InputAction::LaterMark], "marks"),
];

/// The playback state that the viewer has chosen.
pub struct PlaybackControls {
    pub is_paused: bool,
    /// A frame to seek to, which is taken before the next frame is shown.
    pub seek_to: Option<u32>,
    speed: usize,
    touched_at_s: Option<f32>,
}

impl Default for PlaybackControls {
    fn default() -> Self {
        Self { is_paused: false, seek_to: Some(0), speed: USUAL_SPEED, touched_at_s: None }
    }
}

#[derive(Clone, Copy)]
enum PlaybackCommand {
    Pause,
    Skip(i32),
    Step(i32),
    Speed(usize),
    EarlierMark,
    LaterMark,
    Go(u32),
    NetGraph,
    Leave,
}

impl PlaybackControls {
    pub fn speed(&self) -> f32 {
        SPEEDS[self.speed].0
    }

    /// Shows the controls, and returns whether the viewer wants to leave.
    pub fn show(
        &mut self,
        ui: &Ui,
        replay: &Replay,
        frame: u32,
        net_graph: &mut NetGraph,
        now_s: f32,
    ) -> bool {
        let pressed = self.pressed(ui, replay);
        let is_touched = pressed.is_some()
            || ui.input(|input| input.pointer.is_moving() || input.pointer.any_down());
        self.touched_at_s.take_if(|_| is_touched);
        let is_shown = self.is_paused || now_s < *self.touched_at_s.get_or_insert(now_s) + SHOWN_S;
        let clicked = is_shown.then(|| self.bar(ui, replay, frame)).flatten();
        let Some(command) = clicked.or(pressed) else { return false };

        let frame = self.seek_to.unwrap_or(frame);
        let mut starts = replay.marks().iter().map(|mark| mark.frame.saturating_sub(RUN_UP_FRAMES));
        match command {
            PlaybackCommand::Pause if frame + 1 == replay.frames() => {
                self.seek_to = Some(0);
                self.is_paused = false;
            }
            PlaybackCommand::Pause => self.is_paused ^= true,
            PlaybackCommand::Skip(frames) => {
                self.seek_to = Some(frame.saturating_add_signed(frames))
            }
            PlaybackCommand::Step(frames) => {
                self.seek_to = Some(frame.saturating_add_signed(frames));
                self.is_paused = true;
            }
            PlaybackCommand::Speed(speed) => self.speed = speed.min(SPEEDS.len() - 1),
            // A second press must get past the mark that the first went to.
            PlaybackCommand::EarlierMark => {
                self.seek_to = starts.rfind(|start| start + FRAMES_PER_S < frame).or(Some(0))
            }
            PlaybackCommand::LaterMark => self.seek_to = starts.find(|start| *start > frame),
            PlaybackCommand::Go(frame) => self.seek_to = Some(frame),
            PlaybackCommand::NetGraph => net_graph.toggle(),
            PlaybackCommand::Leave => return true,
        }
        false
    }

    /// The command whose key was pressed.
    fn pressed(&self, ui: &Ui, replay: &Replay) -> Option<PlaybackCommand> {
        let skip = SKIP_FRAMES.cast_signed();
        let shortcuts = [
            (InputAction::ReplayPause, PlaybackCommand::Pause),
            (InputAction::SkipBack, PlaybackCommand::Skip(-skip)),
            (InputAction::SkipOn, PlaybackCommand::Skip(skip)),
            (InputAction::Slower, PlaybackCommand::Speed(self.speed.saturating_sub(1))),
            (InputAction::Faster, PlaybackCommand::Speed(self.speed + 1)),
            (InputAction::StepBack, PlaybackCommand::Step(-1)),
            (InputAction::StepOn, PlaybackCommand::Step(1)),
            (InputAction::EarlierMark, PlaybackCommand::EarlierMark),
            (InputAction::LaterMark, PlaybackCommand::LaterMark),
            (InputAction::ToStart, PlaybackCommand::Go(0)),
            (InputAction::ToEnd, PlaybackCommand::Go(replay.frames() - 1)),
            (InputAction::Back, PlaybackCommand::Leave),
        ];
        let pressed = shortcuts.into_iter().find(|(action, _)| theme::pressed(ui, *action));
        pressed.map(|(_, command)| command)
    }

    fn bar(&self, ui: &Ui, replay: &Replay, frame: u32) -> Option<PlaybackCommand> {
        let width = WIDEST.min(theme::window(ui).width() - 50.0);
        let area = Area::new(Id::unique("playback")).order(Order::Tooltip).sense(Sense::CLICK);
        let shown = area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -8.0)).show(ui.ctx(), |ui| {
            Panel::SMALL.margin(egui::Margin::symmetric(14, 7)).show(ui, |ui| {
                ui.set_width(width);
                ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
                let pointed = timeline::show(ui, replay, frame).map(|pointed| match pointed {
                    Pointed::Frame(frame) => PlaybackCommand::Go(frame),
                    Pointed::Mark(frame) => {
                        PlaybackCommand::Go(frame.saturating_sub(RUN_UP_FRAMES))
                    }
                });
                let clicked = ui.horizontal_wrapped(|ui| self.buttons(ui, replay, frame)).inner;
                let (_, mut row) = ui.allocate_space(vec2(width, 18.0));
                Pen::new(body(13.0), MUTED).within(width).write(
                    ui.painter(),
                    row.left_center(),
                    help(ui),
                );
                if theme::is_compact(ui) {
                    row = ui.allocate_space(row.size()).1;
                }
                timeline::legend(ui.painter(), row.right_center(), replay);
                pointed.or(clicked)
            })
        });
        shown.inner
    }

    fn buttons(&self, ui: &mut Ui, replay: &Replay, frame: u32) -> Option<PlaybackCommand> {
        let mut command = None;
        let mut button = |ui: &mut Ui, label: &str, is_lit, width, on_click| {
            if chip(ui, label, is_lit, width) {
                command = Some(on_click);
            }
        };
        button(
            ui,
            if self.is_paused { "Play" } else { "Pause" },
            self.is_paused,
            64.0,
            PlaybackCommand::Pause,
        );
        button(ui, "‹ Frame", false, 64.0, PlaybackCommand::Step(-1));
        button(ui, "Frame ›", false, 64.0, PlaybackCommand::Step(1));
        ui.add_space(10.0);
        for (speed, (_, label)) in SPEEDS.into_iter().enumerate() {
            button(ui, label, speed == self.speed, 34.0, PlaybackCommand::Speed(speed));
        }
        let (_, middle) =
            ui.allocate_space(vec2((ui.available_size_before_wrap().x - 220.0).max(125.0), 22.0));
        let is_cut_short = replay.summary.ending.is_none();
        let clock = format!(
            "{} of {}{}",
            clock(frame),
            clock(replay.frames() - 1),
            if is_cut_short { ", cut short" } else { "" }
        );
        Pen::new(bold(14.0), PARCHMENT).within(middle.width() - 14.0).write(
            ui.painter(),
            middle.left_center() + vec2(14.0, 0.0),
            clock,
        );
        let named = |ui: &Ui, label: &str, action| match theme::button_name(ui, action) {
            Some(name) => format!("{label} ({name})"),
            None => label.to_owned(),
        };
        let label = named(ui, "Net graph", InputAction::NetGraph);
        button(ui, &label, false, 116.0, PlaybackCommand::NetGraph);
        let label = named(ui, "Leave", InputAction::Back);
        button(ui, &label, false, 92.0, PlaybackCommand::Leave);
        command
    }
}

fn help(ui: &Ui) -> String {
    let groups = HELP.map(|(actions, does)| {
        let names = Vec::from_iter(actions.iter().map(|&action| theme::prompt(ui, action)));
        format!("{} {does}", names.join(" / "))
    });
    groups.join(" · ")
}

/// Formats a frame's time to a hundredth of a second, so that no two frames read the same.
fn clock(frame: u32) -> String {
    let hundredths = frame * 100 / FRAMES_PER_S;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}
