//! No screen of the tour cuts a label short, in any window and at any text size.

use std::collections::BTreeSet;

use egui::{Key, Label, Rect, Ui, pos2, vec2};
use glam::uvec2;
use gloam_engine::{Device, KeyCode, Offscreen, PadEvent, Stick};

use gloam_rules::taming::Name;

use crate::painted_text::PaintedText;
use crate::screen_driver::ScreenDriver;
use crate::screens::{driver, tour};

/// Glyphs overhang their line by up to this many points.
const SLACK: f32 = 2.0;
const MAX_PAGES: usize = 40;

/// Describes each label that is elided, runs out of its button or the window, or covers another.
fn faults(texts: &[PaintedText], window: Rect) -> Vec<String> {
    let mut faults = Vec::new();
    for (index, label) in texts.iter().enumerate() {
        let ink = label.rect.shrink(SLACK);
        let room = label.clip.intersect(window);
        // Whether scrolling shows a label whole is checked apart.
        let scrolls = label.clip.height() < window.height() - SLACK;
        let mut note = |is_faulty: bool, fault: &str| {
            faults.extend(is_faulty.then(|| format!("{:?} {fault}", label.text)));
        };
        note(label.is_elided, "is elided");
        note(ink.left() < room.left() || ink.right() > room.right(), "is clipped at the side");
        note(!scrolls && !room.contains_rect(ink), "leaves the window");
        if label.is_callout {
            continue;
        }
        note(label.frame.is_some_and(|frame| !frame.contains_rect(ink)), "overflows its frame");

        for other in
            texts[..index].iter().filter(|other| other.layer == label.layer && !other.is_callout)
        {
            // A shadow is the same text drawn again.
            let shared = label.visible().zip(other.visible()).map(|(a, b)| a.intersect(b));
            let covers = shared.is_some_and(|shared| shared.size().min_elem() > 2.0 * SLACK);
            note(covers && other.text != label.text, &format!("covers {:?}", other.text));
        }
    }
    faults
}

impl ScreenDriver {
    /// Pages through the screen while no time passes, and returns its faults. A label of the
    /// frontmost dialog, or else of any layer, that never shows whole is one too.
    fn legibility_faults(&mut self) -> BTreeSet<String> {
        let context = self.window.egui().clone();
        let window = context.content_rect();
        let dialog = context.memory(|memory| memory.top_modal_layer());
        let mut found = BTreeSet::new();
        let mut painted = BTreeSet::new();
        let mut read = BTreeSet::new();
        let devices = self.input.clone();
        for key in [KeyCode::PageDown, KeyCode::PageUp] {
            for _ in 0..MAX_PAGES {
                found.extend(faults(&self.painted, window));
                for label in
                    self.painted.iter().filter(|label| dialog.is_none_or(|top| top == label.layer))
                {
                    painted.insert(label.text.clone());
                    if label.clip.intersect(window).contains_rect(label.rect.shrink(SLACK)) {
                        read.insert(label.text.clone());
                    }
                }
                let before = self.texts.clone();
                self.input.set(key, true);
                self.input.set(key, false);
                if devices.device() == Device::Pad {
                    // A touch of the stick keeps the screen as it is for a gamepad.
                    self.input.handle_pad(PadEvent::Tilted(Stick::Right, glam::Vec2::X));
                }
                if self.show(Vec::new()).show(Vec::new()).show(Vec::new()).texts == before {
                    break;
                }
            }
        }
        self.input = devices;
        found.extend(
            painted.difference(&read).map(|text| format!("{text:?} cannot be scrolled to")),
        );
        found
    }
}

/// Walks the tour, so that it covers any screen that is added there.
fn assert_legible(width: u32, height: u32, text_scale_pct: u8, zoom: f32) {
    let mut driver = driver(uvec2(width, height)).unwrap();
    driver.presenter.settings.text_scale_pct = text_scale_pct;
    let mut faults = Vec::new();
    tour(&mut driver, &mut |driver, screen, words| {
        faults.extend((!driver.sees(words)).then(|| format!("{screen}: {words:?} is missing")));
        faults.extend(driver.legibility_faults().iter().map(|fault| format!("{screen}: {fault}")));
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(driver.window.egui().zoom_factor(), zoom);
}

#[test]
fn every_label_is_whole_in_a_small_window() {
    assert_legible(960, 540, 100, 0.95);
}

#[test]
fn every_label_is_whole_with_text_at_130_pct() {
    assert_legible(1280, 800, 130, 1.3);
}

#[test]
fn every_label_is_whole_with_text_at_200_pct() {
    assert_legible(1280, 800, 200, 2.0);
}

#[test]
fn every_label_is_whole_in_the_least_room_on_a_dense_display() {
    assert_legible(3840, 2160, 200, 3.0);
}

#[test]
fn every_label_of_growth_is_whole_in_a_small_window_and_with_text_at_200_pct() {
    for (size, text_scale_pct) in [(uvec2(960, 540), 100), (uvec2(1280, 720), 200)] {
        let mut driver = ScreenDriver::new(size, ScreenDriver::config()).unwrap();
        driver.presenter.settings.text_scale_pct = text_scale_pct;
        let mut faults = Vec::new();
        crate::growth::tour(&mut driver, &mut |driver, screen, words| {
            let is_missing = !words.is_empty() && !driver.sees(words);
            faults.extend(is_missing.then(|| format!("{screen}: {words:?} is missing")));
            let found = driver.legibility_faults();
            faults.extend(found.iter().map(|fault| format!("{screen}: {fault}")));
        });
        assert!(faults.is_empty(), "at {text_scale_pct}%:\n{}", faults.join("\n"));
    }
}

#[test]
fn the_longest_names_are_whole_in_camp_and_in_a_fight() {
    for text_scale_pct in [130, 200] {
        let mut driver = super::driver();
        driver.presenter.settings.text_scale_pct = text_scale_pct;
        let mut driver = driver.in_camp(|profile| {
            super::healed(profile);
            for monster in profile.team.iter_mut().chain(&mut profile.vault) {
                monster.nickname = Some(Name::new("Bartholomew the Second of Gloams").unwrap());
            }
        });
        let mut faults = driver.legibility_faults();
        faults.extend(driver.press(Key::Num2).legibility_faults());
        faults.extend(driver.enter_cave().meet("dripfin", u16::MAX).legibility_faults());
        faults.extend(driver.press(Key::X).legibility_faults());
        assert_eq!(faults, BTreeSet::new(), "at {text_scale_pct}%");
    }
}

#[test]
fn each_kind_of_fault_is_found() {
    let mut window = Offscreen::new(200, 100).unwrap();
    let mut faults_of = |paint: &dyn Fn(&mut Ui)| {
        let mut found = Vec::new();
        window.run_menus(Vec::new(), |ui| {
            paint(ui);
            found = faults(&PaintedText::all(ui.ctx()), ui.ctx().content_rect());
        });
        found.join(", ")
    };
    let write = |ui: &Ui, x: f32, y: f32, text: &str| {
        let (font, colour) = (egui::FontId::default(), egui::Color32::WHITE);
        ui.painter().text(pos2(x, y), egui::Align2::LEFT_TOP, text, font, colour);
    };
    assert_eq!(faults_of(&|ui| write(ui, 10.0, 10.0, "Rename")), "");
    let elided = |ui: &mut Ui| _ = ui.add_sized(vec2(30.0, 20.0), Label::new("Rename").truncate());
    assert_eq!(faults_of(&elided), "\"Rename\" is elided");
    assert!(faults_of(&|ui| write(ui, 180.0, 10.0, "Rename")).contains("clipped at the side"));
    assert!(faults_of(&|ui| write(ui, 10.0, 95.0, "Rename")).contains("leaves the window"));
    let overflowing = |ui: &mut Ui| {
        let button = Rect::from_min_size(pos2(20.0, 5.0), vec2(30.0, 30.0));
        ui.painter().rect_stroke(
            button,
            0.0,
            (1.0, egui::Color32::WHITE),
            egui::StrokeKind::Inside,
        );
        write(ui, 10.0, 10.0, "Rename");
    };
    assert_eq!(faults_of(&overflowing), "\"Rename\" overflows its frame");
    let both =
        |ui: &mut Ui| ["Rename", "Lock"].into_iter().for_each(|text| write(ui, 10.0, 10.0, text));
    assert_eq!(faults_of(&both), "\"Lock\" covers \"Rename\"");
}
