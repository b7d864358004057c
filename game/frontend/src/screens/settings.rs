//! The settings screen. A change applies at once, and the shell saves it.

mod identity;
mod rebinding;

use egui::{Align, Key, Layout, Rect, Ui, Vec2, vec2};
use gloam_engine::PadButton;

use super::User;
use crate::controls::Bindings;
use crate::screens::theme::{self, AMBER, Button, DANGER, OptionRow, Panel, Pen, body, display};
use crate::settings::{PlayerSettings, Quality, TEXT_SCALE_PCT, VOLUME_PCT};
pub use identity::{IdentityPage, KeyTask};
use rebinding::Rebinding;

const LARGEST: Vec2 = vec2(820.0, 590.0);
const FPS_LIMITS: [u16; 6] = [30, 60, 120, 144, 240, 0];
const TEXT_SCALE_STEP_PCT: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Picture,
    Sound,
    Comfort,
    Controls,
    Identity,
}

const TABS: [(Tab, &str); 5] = [
    (Tab::Picture, "Picture"),
    (Tab::Sound, "Sound"),
    (Tab::Comfort, "Comfort"),
    (Tab::Controls, "Controls"),
    (Tab::Identity, "Identity"),
];

#[derive(Default)]
pub struct SettingsScreen {
    is_open: bool,
    tab: Tab,
    rebinding: Rebinding,
}

impl SettingsScreen {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Shows the button that opens the settings. `shape` sets the button's size.
    pub fn offer(&mut self, ui: &mut Ui, shape: impl FnOnce(Button<'static>) -> Button<'static>) {
        self.is_open |= shape(Button::new("Settings").key(Key::S).pad(PadButton::Select)).show(ui);
    }

    pub fn show(&mut self, ui: &mut Ui, user: &mut User<'_>, reminder: Option<&str>) {
        self.rebinding.listen(ui, user);
        let window = theme::window(ui);
        let outer =
            Rect::from_center_size(window.center(), LARGEST.min(window.size() - Vec2::splat(22.0)));
        Panel::LARGE.paint(ui.painter(), outer);
        let inner = outer.shrink2(vec2(22.0, 16.0));
        let (header, rest) = inner.split_top_bottom_at_y(inner.top() + 48.0);
        let (tabs, rest) = rest.split_top_bottom_at_y(rest.top() + 50.0);
        let (page, footer) = rest.split_top_bottom_at_y(rest.bottom() - 50.0);

        let left = header.left_center() - vec2(0.0, 4.0);
        Pen::new(display(30.0), AMBER).write(ui.painter(), left, "Settings");
        if let Some(reminder) = self.rebinding.side_effect().or(reminder) {
            Pen::new(body(16.0), DANGER).leftward().write(
                ui.painter(),
                header.right_center(),
                reminder,
            );
        }
        let mut tabs = theme::region(ui, "tabs", tabs, Layout::left_to_right(Align::Min));
        theme::tabs(&mut tabs, &mut self.tab, &TABS);
        let name = TABS[self.tab as usize].1;
        let page = page.expand2(vec2(4.0, 0.0));
        theme::scrolling(&mut theme::region(ui, name, page, Layout::top_down(Align::Min)), |ui| {
            match self.tab {
                Tab::Picture => picture(ui, user.settings, user.gpus),
                Tab::Sound => sound(ui, user.settings),
                Tab::Comfort => comfort(ui, user.settings),
                Tab::Controls => self.rebinding.table(ui, user),
                Tab::Identity => user.identity.show(ui),
            }
        });

        let mut footer = theme::region(ui, "footer", footer, Layout::right_to_left(Align::Max));
        if Button::primary("Done").default(false).key(Key::Escape).width(200.0).show(&mut footer) {
            self.is_open = false;
        }
        if self.tab == Tab::Controls {
            let is_usual = user.settings.bindings == Bindings::default();
            if Button::new("Restore the usual buttons").dimmed(is_usual).show(&mut footer) {
                user.settings.bindings = Bindings::default();
            }
        }
    }
}

fn row<'a>(name: &'a str, about: &'a str) -> OptionRow<'a> {
    OptionRow { name, about }
}

fn picture(ui: &mut Ui, settings: &mut PlayerSettings, gpus: &[String]) {
    row("Full screen", "F11 switches it too.").switch(ui, &mut settings.full_screen);
    row("Vertical sync", "Off answers a little sooner, and may tear.")
        .switch(ui, &mut settings.vsync);
    let presets = [(Quality::Auto, "Auto"), (Quality::Low, "Low"), (Quality::High, "High")];
    let presets = presets.map(|(preset, name)| (preset, name.to_owned()));
    row("Quality", "Auto is low without a graphics card, and high with one.").choice(
        ui,
        &mut settings.quality,
        &presets,
    );
    let sizes: Vec<_> =
        TEXT_SCALE_PCT.step_by(TEXT_SCALE_STEP_PCT).map(|pct| (pct, format!("{pct}%"))).collect();
    row("Text size", "Of menus and the HUD, as far as the window allows.").choice(
        ui,
        &mut settings.text_scale_pct,
        &sizes,
    );
    let limits =
        FPS_LIMITS.map(|fps| (fps, if fps == 0 { "None".into() } else { fps.to_string() }));
    row("Frame limit", "Fewer frames a second keep a laptop cool.").choice(
        ui,
        &mut settings.max_fps,
        &limits,
    );
    row("Rest in the background", "Draw slowly while another window is in use.")
        .switch(ui, &mut settings.slow_when_unfocused);
    let names: Vec<_> =
        ["The fastest"].into_iter().chain(gpus.iter().map(String::as_str)).collect();
    let place = gpus.iter().position(|name| *name == settings.gpu).map_or(0, |place| place + 1);
    if let Some(place) = row("Graphics card", "Which one draws the game.").cycle(ui, place, &names)
    {
        settings.gpu = place.checked_sub(1).map(|place| gpus[place].clone()).unwrap_or_default();
    }
}

fn sound(ui: &mut Ui, settings: &mut PlayerSettings) {
    let volumes = [
        (row("Volume", "Of everything."), &mut settings.master_volume_pct),
        (row("Effects", "Throws, hits, voices and menus."), &mut settings.effects_volume_pct),
        (row("Music", "It tightens as time runs out."), &mut settings.music_volume_pct),
        (
            row("Ambience", "The sound of each biome, and the storm."),
            &mut settings.ambience_volume_pct,
        ),
    ];
    for (row, pct) in volumes {
        row.percentage(ui, pct, VOLUME_PCT);
    }
}

fn comfort(ui: &mut Ui, settings: &mut PlayerSettings) {
    row("Shake", "Hits and warnings jolt the picture.").switch(ui, &mut settings.shake);
    row("Flashes", "Hits flash white, and warnings blink.").switch(ui, &mut settings.flashes);
    let hints = row("Hints", "Switch them off and on to see them all again.");
    if hints.switch(ui, &mut settings.hints) && settings.hints {
        settings.learned.clear();
    }
}
