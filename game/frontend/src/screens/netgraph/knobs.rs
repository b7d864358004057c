//! The panel that changes the link and the netcode during play.

use egui::{Area, Id, Order, RichText, Sense, Ui, pos2, vec2};
use gloam_client::ClientFrame;
use gloam_link::{LinkSpec, PRESETS};
use gloam_netcode::Switches;

use super::controls::{keyed_chip, slider, switch};
use super::knob_cursor::KnobCursor;
use super::{SPACING, panel_top, panel_width};
use crate::controls::InputAction;
use crate::screens::theme::{self, MUTED, Panel, body};

/// The panel starts below a full feed of kills, and below the list of a full party.
const TOP: f32 = 172.0;

/// What a tester may change under a live client.
pub struct Knobs<'a> {
    /// The link conditions that are simulated on top of the real link.
    pub lag: &'a mut LinkSpec,
    /// Is set to the new switches when the tester changes one.
    pub switches: &'a mut Option<Switches>,
}

/// Shows the panel on the left, so that both it and the plots fit a small window.
pub(super) fn show_knobs(
    ui: &Ui,
    cursor: &mut KnobCursor,
    client: &ClientFrame,
    Knobs { lag, switches }: Knobs<'_>,
) {
    let area = Area::new(Id::unique("net knobs")).order(Order::Foreground).sense(Sense::CLICK);
    area.fixed_pos(pos2(10.0, panel_top(ui, TOP))).show(ui.ctx(), |ui| {
        Panel::SMALL.margin(egui::Margin::symmetric(10, 8)).show(ui, |ui| {
            ui.set_width(panel_width(ui));
            ui.spacing_mut().item_spacing = vec2(SPACING, 1.0);
            link_controls(ui, cursor, lag);
            theme::rule(ui);
            *switches = netcode_switches(ui, cursor, client.switches).or(*switches);
            name_keys(ui);
        });
    });
}

fn name_keys(ui: &mut Ui) {
    use InputAction::{KnobDown, KnobUp, NextKnob, PreviousKnob};
    let keys = [PreviousKnob, NextKnob, KnobDown, KnobUp].map(|key| theme::button_name(ui, key));
    if let [Some(previous), Some(next), Some(down), Some(up)] = keys {
        let text = format!("{previous} and {next} choose. {down} and {up} change.");
        ui.label(RichText::new(text).font(body(13.0)).color(MUTED));
    }
}

/// Shows the switches, and returns them if one was changed.
fn netcode_switches(ui: &mut Ui, cursor: &mut KnobCursor, before: Switches) -> Option<Switches> {
    let mut switches = before;
    let width = (ui.available_width() / 2.0 - SPACING).floor();
    ui.horizontal_wrapped(|ui| {
        switch(ui, cursor, "Prediction", &mut switches.prediction, width);
        switch(ui, cursor, "Reconciliation", &mut switches.reconciliation, width);
        switch(ui, cursor, "Interpolation", &mut switches.interpolation, width);
        switch(ui, cursor, "Delta coding", &mut switches.delta_coding, width);
    });
    (switches != before).then_some(switches)
}

fn link_controls(ui: &mut Ui, cursor: &mut KnobCursor, link: &mut LinkSpec) {
    let width = theme::cell_width(ui, 5, 62.0);
    ui.horizontal_wrapped(|ui| {
        for (name, preset) in PRESETS {
            let preset = LinkSpec { seed: link.seed, ..preset };
            if keyed_chip(ui, cursor, name, *link == preset, width) {
                *link = preset;
            }
        }
        if keyed_chip(ui, cursor, "copy flag", false, width) {
            ui.ctx().copy_text(format!("--lag {link}"));
        }
    });
    let LinkSpec { up, down, .. } = link;
    if let Some(rtt_ms) =
        slider(ui, cursor, "Add round trip", up.rtt_ms.midpoint(down.rtt_ms), 0.0..=800.0, " ms")
    {
        up.rtt_ms = rtt_ms;
        down.rtt_ms = rtt_ms;
    }
    if let Some(jitter_ms) =
        slider(ui, cursor, "Add jitter", up.jitter_ms.midpoint(down.jitter_ms), 0.0..=100.0, " ms")
    {
        up.jitter_ms = jitter_ms;
        down.jitter_ms = jitter_ms;
    }
    for (label, path) in [("Add loss up", &mut *up), ("Add loss down", &mut *down)] {
        path.loss_pct =
            slider(ui, cursor, label, path.loss_pct, 0.0..=50.0, "%").unwrap_or(path.loss_pct);
    }
    if let Some(burst) =
        slider(ui, cursor, "Loss burst", up.burst.midpoint(down.burst), 1.0..=10.0, " in a row")
    {
        up.burst = burst;
        down.burst = burst;
    }
    ui.label(RichText::new(format!("--lag {link}")).font(body(13.0)).color(MUTED));
}
