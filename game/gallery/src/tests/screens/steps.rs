//! Steps for tests of the screens. Unlike the gallery's own steps, each panics if it does not
//! succeed.

use egui::{Key, Pos2};
use gloam_client::{Run, Stage};
use gloam_rules::taming::{FightView, Profile};

use super::{ScreenDriver, is_round};

impl ScreenDriver {
    pub fn in_camp(mut self, prepare_profile: fn(&mut Profile)) -> Self {
        self.prepare_profile = prepare_profile;
        self.type_text("Ísafold").press(Key::Enter);
        assert_eq!(self.client().stage(), &Stage::Camp);
        if self.profile().journal.may_choose_first {
            self.press(Key::Enter).press(Key::Enter);
        }
        self
    }

    pub fn enter_cave(&mut self) -> &mut Self {
        self.press(Key::G).reach(is_round)
    }

    #[track_caller]
    pub fn reach(&mut self, is_reached: impl Fn(&Stage) -> bool) -> &mut Self {
        let stage = self.wait_for(&is_reached).client().stage();
        assert!(is_reached(stage), "stuck in {stage:?}");
        self
    }

    pub fn profile(&self) -> &Profile {
        self.client().profile().unwrap()
    }

    pub fn fight(&self) -> &FightView {
        self.client().round::<Run>().unwrap().fight.as_ref().unwrap()
    }

    pub fn holds_controls(&self) -> bool {
        self.presenter.screens.holds_controls()
    }

    /// Text that is painted beyond the window's edge.
    pub fn overflow(&self) -> Vec<&str> {
        let window = self.window.egui().content_rect();
        let outside = self.texts.iter().filter(|(_, rect)| !window.contains_rect(*rect));
        outside.map(|(text, _)| text.as_str()).collect()
    }

    /// Where the frontmost text that starts with `label` is.
    #[track_caller]
    pub fn place_of(&self, label: &str) -> Pos2 {
        self.find(label).unwrap_or_else(|| panic!("no {label:?} in {:?}", self.texts))
    }

    /// How far down the first text that starts with `label` is, even if it is scrolled out of sight.
    #[track_caller]
    pub fn height_of(&self, label: &str) -> f32 {
        self.painted.iter().find(|painted| painted.text.starts_with(label)).unwrap().rect.top()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        self.click_at(self.place_of(label))
    }
}
