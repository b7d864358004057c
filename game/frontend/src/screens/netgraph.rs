//! The net graph: plots of what the link is doing, and controls that change the link during play.

mod controls;
mod knob_cursor;
mod knobs;
mod link_history;

use egui::{Area, Color32, Id, Order, Rect, ScrollArea, Sense, Ui, pos2, vec2};
use gloam_client::figures::ScreenMeter;
use gloam_client::{ClientFrame, Raid, Run, Stage};

use crate::controls::InputAction;
use crate::modes::robots::may_choose_kit;
use crate::screens::theme::{
    self, AMBER, DANGER, MUTED, Panel, Pen, SKY, TEAL, VIOLET, body, bold,
};
pub(super) use controls::chip;
use controls::{labelled_row, switch};
use knob_cursor::KnobCursor;
pub use knobs::Knobs;
use knobs::show_knobs;
use link_history::{Figure, LinkHistory, SLICES};

const WIDTH: f32 = 340.0;
const SPACING: f32 = 3.0;
/// The graph is on the right, between the map and the panel below it. The left side has health,
/// friends and kits.
const TOP: f32 = 236.0;
const BELOW: f32 = 180.0;
/// Steady figures are averaged over this many slices, which is one second. Rare events are averaged
/// over the whole graph.
const LATELY: usize = 5;

struct Plot {
    figure: Figure,
    label: &'static str,
    unit: &'static str,
    decimals: usize,
    slices: usize,
    /// The least value that the top of the plot stands for.
    ceiling: f32,
    colour: Color32,
}

const fn steady(
    figure: Figure,
    label: &'static str,
    unit: &'static str,
    ceiling: f32,
    colour: Color32,
) -> Plot {
    Plot { figure, label, unit, decimals: 0, slices: LATELY, ceiling, colour }
}

const fn rare(figure: Figure, label: &'static str, unit: &'static str, ceiling: f32) -> Plot {
    Plot { figure, label, unit, decimals: 1, slices: SLICES, ceiling, colour: DANGER }
}

const PLOTS: [Plot; 21] = [
    steady(Figure::RoundTripMs, "Round trip", " ms", 250.0, TEAL),
    steady(Figure::JitterMs, "Jitter", " ms", 30.0, TEAL),
    rare(Figure::LossUpPct, "Loss up", "%", 50.0),
    rare(Figure::LossDownPct, "Loss down", "%", 50.0),
    steady(Figure::UpBytesPerS, "Bytes up", " B/s", 3000.0, SKY),
    steady(Figure::DownBytesPerS, "Bytes down", " B/s", 3000.0, SKY),
    Plot { decimals: 1, ..steady(Figure::BufferTicks, "Input buffer", " ticks", 6.0, VIOLET) },
    steady(Figure::ViewDelayMs, "View delay", " ms", 200.0, VIOLET),
    steady(Figure::WorldAgeMs, "World age", " ms", 400.0, VIOLET),
    rare(Figure::LateInputsPct, "Late inputs", "%", 50.0),
    rare(Figure::CorrectionsPerMin, "Corrections", "/min", 600.0),
    rare(Figure::JumpsPerMin, "Jumps", "/min", 600.0),
    rare(Figure::JumpPx, "Jump size", " px", 20.0),
    rare(Figure::HeldPct, "Held frames", "%", 100.0),
    rare(Figure::OthersErrorPx, "Others' error", " px", 20.0),
    rare(Figure::StutterPct, "Others' stutter", "%", 20.0),
    rare(Figure::DodgedHitsPct, "Dodged hits", "%", 100.0),
    rare(Figure::PhantomHitsPct, "Phantom hits", "%", 100.0),
    Plot { slices: SLICES, ..steady(Figure::WarningMs, "Warning", " ms", 600.0, TEAL) },
    Plot { slices: SLICES, ..steady(Figure::HarmfulHitsPct, "Harmful hits", "%", 100.0, TEAL) },
    rare(Figure::UnseenHitsPct, "Unseen hits", "%", 100.0),
];

#[derive(Default)]
pub struct NetGraph {
    open: bool,
    /// Whether only the title shows. The graph folds by itself when a menu comes up, so as not to
    /// cover the menu.
    folded: bool,
    menu_is_up: bool,
    ghosts: bool,
    cursor: KnobCursor,
    meter: ScreenMeter,
    history: LinkHistory,
}

impl NetGraph {
    pub fn new(open: bool) -> Self {
        Self { open, ..Self::default() }
    }

    pub fn shows_ghosts(&self) -> bool {
        self.open && self.ghosts
    }

    /// Records a frame's figures. Call it once for each frame, also while the graph is closed.
    pub fn note(&mut self, client: &ClientFrame) {
        client.snapshot_stats.iter().for_each(|stats| self.history.note_snapshot(stats));
        if let Some(status) = client.status {
            self.history.note_frame(status);
        }
        self.history.note_hits(client.round::<Raid>().map(|raid| raid.hits).unwrap_or_default());
        self.history.note_screen(&self.meter.read(client));
        self.history.note_totals(client.now, client.path);
    }

    pub fn forget(&mut self) {
        self.meter = ScreenMeter::default();
        self.history = LinkHistory::default();
    }

    pub fn toggle(&mut self) {
        self.open = !self.open || self.folded;
        self.folded = false;
    }

    /// Shows the graph. `knobs` is `None` in a replay, whose link cannot be changed.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        client: &ClientFrame,
        knobs: Option<Knobs<'_>>,
        has_dialog: bool,
    ) {
        let fighting = client.round::<Run>().is_some_and(Run::is_fighting);
        let menu_is_up = has_dialog || fighting || *client.stage() != Stage::Round;
        if menu_is_up != self.menu_is_up {
            self.menu_is_up = menu_is_up;
            self.folded = menu_is_up;
        }
        if theme::pressed(ui, InputAction::NetGraph) {
            self.toggle();
        }
        if !self.open {
            return;
        }

        self.cursor.begin(ui);
        let window = theme::window(ui);
        let top = panel_top(ui, TOP);
        let width = panel_width(ui);
        let below = if theme::is_compact(ui) { 80.0 } else { BELOW };
        let corner =
            if self.folded { pos2(2.0, 2.0) } else { pos2(window.right() - width - 30.0, top) };
        let tallest = window.height() - top - below;
        let area = Area::new(Id::unique(("net graph", self.folded)))
            .order(Order::Foreground)
            .sense(Sense::CLICK);
        area.fixed_pos(corner).show(ui.ctx(), |ui| {
            let margin = egui::Margin::symmetric(10, if self.folded { 1 } else { 8 });
            Panel::SMALL.margin(margin).show(ui, |ui| {
                ui.set_width(width);
                ui.spacing_mut().item_spacing = vec2(SPACING, SPACING);
                self.title(ui);
                if !self.folded {
                    theme::scroll_area(
                        ui,
                        ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest),
                        |ui| {
                            ui.spacing_mut().item_spacing.y = 1.0;
                            // A replay does not record the route.
                            if !client.is_replay() {
                                labelled_row(ui, "Route", &client.path.route.to_string());
                            }
                            PLOTS.iter().for_each(|plot| self.plot(ui, plot));
                        },
                    );
                    switch(ui, &mut self.cursor, "Ghosts", &mut self.ghosts, WIDTH / 3.0);
                }
            });
        });
        if let Some(knobs) = knobs
            && !self.folded
            && !shows_kits(client)
        {
            show_knobs(ui, &mut self.cursor, client, knobs);
        }
    }

    fn title(&self, ui: &mut Ui) {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), 18.0));
        Pen::new(bold(14.0), AMBER).write(ui.painter(), row.left_center(), "Net graph");
        let key = theme::prompt(ui, InputAction::NetGraph);
        let hint = if self.folded {
            format!("Round trip {}. {key} unfolds", self.reading(&PLOTS[0]))
        } else {
            format!("Last 10 s. {key} closes")
        };
        Pen::new(body(13.0), MUTED).leftward().write(ui.painter(), row.right_center(), hint);
    }

    fn reading(&self, plot: &Plot) -> String {
        match self.history.mean(plot.figure, plot.slices) {
            Some(value) => format!("{value:.*}{}", plot.decimals, plot.unit),
            None => "none".to_owned(),
        }
    }

    fn plot(&self, ui: &mut Ui, plot: &Plot) {
        let rect = labelled_row(ui, plot.label, &self.reading(plot));
        ui.painter().rect_filled(rect, 2.0, theme::SLATE);
        let series = self.history.series(plot.figure);
        let ceiling =
            series.clone().flatten().fold(plot.ceiling, |most, value| most.max(value.abs()));
        let width = rect.width() / SLICES as f32;
        for (age, value) in series.enumerate() {
            let Some(value) = value.filter(|&value| value != 0.0) else { continue };
            let height = (value.abs() / ceiling * rect.height()).max(1.0);
            let corner = rect.right_bottom() - vec2(width * (age + 1) as f32, height);
            let colour = if value < 0.0 { DANGER } else { plot.colour };
            ui.painter().rect_filled(Rect::from_min_size(corner, vec2(width, height)), 0.0, colour);
        }
    }
}

/// Whether the cards of the kits are on screen, in the place of the knobs.
fn shows_kits(client: &ClientFrame) -> bool {
    let raid = client.round::<Raid>().zip(client.scene::<Raid>());
    raid.is_some_and(|(raid, scene)| may_choose_kit(&scene.sight.raider, &raid.arena))
}

/// The width of the plots and of the knobs, which must fit side by side.
fn panel_width(ui: &Ui) -> f32 {
    WIDTH.min(theme::window(ui).width() / 2.0 - 34.0)
}

/// The top of a panel. A compact window has no room to leave the HUD above it in view.
fn panel_top(ui: &Ui, usual: f32) -> f32 {
    if theme::is_compact(ui) { 10.0 } else { usual }
}
