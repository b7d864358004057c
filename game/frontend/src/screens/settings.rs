//! The settings screen. A change applies at once, and the shell saves it.

mod hubs;
mod identity;
mod rebinding;

use std::collections::BTreeSet;

use egui::{Align, Layout, Ui, Vec2, vec2};

use super::User;
use crate::controls::{Bindings, Hold, InputAction};
use crate::screens::theme::{self, AMBER, Button, DANGER, GAP, OptionRow, Pen, body, display};
use crate::settings::{PlayerSettings, Quality, TurnTimer, VOLUME_PCT};
use hubs::HubsPage;
pub use identity::{IdentityPage, KeyTask};
use rebinding::Rebinding;

const LARGEST: Vec2 = vec2(820.0, 590.0);
const FPS_LIMITS: [u16; 6] = [30, 60, 120, 144, 240, 0];
const TEXT_SCALES_PCT: [u8; 6] = [80, 100, 130, 150, 175, 200];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Picture,
    Sound,
    Comfort,
    Controls,
    Identity,
    Hubs,
}

const TABS: [(Tab, &str); 6] = [
    (Tab::Picture, "Picture"),
    (Tab::Sound, "Sound"),
    (Tab::Comfort, "Comfort"),
    (Tab::Controls, "Controls"),
    (Tab::Identity, "Identity"),
    (Tab::Hubs, "Hubs"),
];

#[derive(Default)]
pub struct SettingsScreen {
    is_open: bool,
    tab: Tab,
    rebinding: Rebinding,
    hubs: HubsPage,
}

impl SettingsScreen {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Shows the button that opens the settings. `shape` sets the button's size.
    pub fn offer(&mut self, ui: &mut Ui, shape: impl FnOnce(Button<'static>) -> Button<'static>) {
        self.is_open |= shape(Button::new("Settings").shortcut(InputAction::Settings)).show(ui);
    }

    pub fn show(&mut self, ui: &mut Ui, user: &mut User<'_>, reminder: Option<&str>) {
        self.rebinding.listen(ui, user);
        let mut panel = theme::full_panel(ui, "settings", LARGEST);
        let inner = panel.max_rect();
        let (header, rest) = inner.split_top_bottom_at_y(inner.top() + 42.0);
        let (page, footer) = rest.split_top_bottom_at_y(rest.bottom() - 46.0);

        let middle = header.center().y - 3.0;
        let title = Pen::new(display(30.0), AMBER).write(
            panel.painter(),
            egui::pos2(header.left(), middle),
            "Settings",
        );
        if let Some(reminder) = self.rebinding.side_effect().or(reminder) {
            let pen = Pen::new(body(16.0), DANGER)
                .leftward()
                .within(header.right() - title.right() - GAP);
            pen.write(panel.painter(), egui::pos2(header.right(), middle), reminder);
        }
        let mut page = theme::region(&mut panel, "page", page, Layout::top_down(Align::Min));
        theme::tabbed_page(&mut page, &mut self.tab, &TABS, |ui, tab| {
            theme::scrolling(ui, |ui| match tab {
                Tab::Picture => picture(ui, user.settings, user.gpus),
                Tab::Sound => sound(ui, user.settings),
                Tab::Comfort => comfort(ui, user.settings),
                Tab::Controls => self.rebinding.table(ui, user),
                Tab::Identity => user.identity.show(ui),
                Tab::Hubs => self.hubs.show(ui, &mut user.settings.hubs),
            });
        });

        let mut footer =
            theme::region(&mut panel, "footer", footer, Layout::right_to_left(Align::Max));
        let done = Button::primary("Done").default(false).shortcut(InputAction::Back);
        if done.width(200.0).show(&mut footer) {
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
    let about = format!("{} switches it too.", theme::prompt(ui, InputAction::FullScreen));
    row("Full screen", &about).switch(ui, &mut settings.full_screen);
    row("Vertical sync", "Off answers a little sooner, and may tear.")
        .switch(ui, &mut settings.vsync);
    let presets = [(Quality::Auto, "Auto"), (Quality::Low, "Low"), (Quality::High, "High")];
    let presets = presets.map(|(preset, name)| (preset, name.to_owned()));
    row("Quality", "Auto is low without a graphics card, and high with one.").choice(
        ui,
        &mut settings.quality,
        &presets,
    );
    // The settings file may hold a size between those that are offered.
    let mut sizes = BTreeSet::from(TEXT_SCALES_PCT);
    sizes.insert(settings.text_scale_pct);
    let sizes = Vec::from_iter(sizes.into_iter().map(|pct| (pct, format!("{pct}%"))));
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
    let timers = TurnTimer::ALL.map(|timer| match timer {
        TurnTimer::Off => (timer, "Off".to_owned()),
        _ => (timer, format!("{} s", timer.ticks() / gloam_rules::TICK_HZ)),
    });
    row("Turn timer in solo play", "From your next run. The cave’s clock runs on.").choice(
        ui,
        &mut settings.turn_timer,
        &timers,
    );
    let ways = [(false, "Hold".to_owned()), (true, "Toggle".to_owned())];
    for hold in Hold::ALL {
        let mut is_toggle = settings.toggles.contains(&hold);
        row(hold.describe(), "A toggle stays on until you press it again.").choice(
            ui,
            &mut is_toggle,
            &ways,
        );
        if is_toggle {
            settings.toggles.insert(hold);
        } else {
            settings.toggles.remove(&hold);
        }
    }
}
