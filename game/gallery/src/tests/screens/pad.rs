//! Playing with nothing but a gamepad.

use std::collections::{HashMap, HashSet, VecDeque};

use egui::{Id, Rect};
use glam::Vec2;
use gloam_client::Run;
use gloam_engine::PadButton::{self, *};
use gloam_engine::{PadEvent, Stick};
use gloam_rules::extraction::{Temper, ThingKind};
use gloam_rules::taming::{SpeciesId, Wild};
use gloam_rules::{Map, Tile};

use super::*;
use crate::screens::{self, tour};
use gloam_frontend::in_pixels;

impl ScreenDriver {
    fn focus(&self) -> Option<(Id, Rect)> {
        let id = self.window.egui().memory(|memory| memory.focused())?;
        Some((id, self.window.egui().read_response(id)?.rect))
    }

    /// Moves the focus with the d-pad, as a player would, and presses.
    #[track_caller]
    pub fn choose(&mut self, label: &str) -> &mut Self {
        for _ in 0..20 {
            let found = self.texts.iter().rev().find(|(text, _)| text == label);
            let wanted = found.expect(label).1.center();
            let focus = self.focus().unwrap().1;
            let step = match wanted {
                _ if wanted.y < focus.top() => Up,
                _ if wanted.y > focus.bottom() => Down,
                _ if wanted.x < focus.left() => Left,
                _ if wanted.x > focus.right() => Right,
                _ => return self.tap(South).settle(),
            };
            self.tap(step);
        }
        panic!("the d-pad does not reach {label:?}");
    }

    fn tilt(&mut self, stick: Stick, toward: Vec2) -> &mut Self {
        self.input.handle_pad(PadEvent::Tilted(stick, toward.normalize_or_zero()));
        self.idle(1)
    }

    fn position(&self) -> gloam_rules::Vec2 {
        self.client().sight::<Run>().unwrap().runner.body.position
    }
}

/// The tile to go to next, on a shortest way.
fn next_tile(map: &Map, from: Tile, goal: Tile) -> Tile {
    let mut toward_goal = HashMap::from([(goal, goal)]);
    let mut frontier = VecDeque::from([goal]);
    while let Some(tile) = frontier.pop_front() {
        for next in [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(dx, dy)| tile.offset(dx, dy)) {
            if map.is_walkable(next) && !toward_goal.contains_key(&next) {
                toward_goal.insert(next, tile);
                frontier.push_back(next);
            }
        }
    }
    toward_goal[&from]
}

#[test]
fn a_whole_run_is_played_by_gamepad_alone() {
    let config = ScreenDriver::config();
    let tuning = (*config.tuning).clone().with_round_seconds(120).unwrap().into();
    let mut driver = driver_at(Config { tuning, ..config });
    driver.recent_servers = Some(Vec::new());
    assert_eq!(driver.settle().tap(South).command.take(), Some(MenuCommand::PlaySolo));

    driver.recent_servers = None;
    driver.settle().tap(South).choose("K").choose("i").choose("x").tap(West).choose("t").tap(Start);
    assert_eq!(driver.settle().client().character_name(), Some("Kit"));
    driver.tap(Right).tap(South).settle().choose("Take Dripfin");
    assert_eq!(driver.profile().team[0].species.as_str(), "dripfin");
    assert!(driver.tap(RightBumper).sees("you have met"));
    assert!(driver.tap(LeftBumper).sees("in this order"));

    driver.tap(Start).reach(is_round);
    let map = driver.client().round::<Run>().unwrap().map.clone();
    let here = driver.position();
    let middle = map.nearest_floor(map.middle()).unwrap();
    let near = (0..2).scan(here.tile(), |tile, _| {
        *tile = next_tile(&map, *tile, middle);
        Some(tile.centre())
    });
    let near = near.filter(|&there| map.is_clear_between(here, there)).last().unwrap();
    let wounds = Content::built_in()[SpeciesId(0)].stats.health.at(1) - 1;
    let wild = Wild { wounds, ..Wild::new(SpeciesId(0), 1) };
    driver.round().unwrap().stage().add_monster(wild, Temper::Placid, near);
    let seen = driver.idle(2).client().sight::<Run>().unwrap().things;
    let target = seen.iter().find(|thing| matches!(thing.kind, ThingKind::Monster { .. })).unwrap();
    driver.tilt(Stick::Right, in_pixels(target.position - here)).tap(RightTrigger);
    assert!(driver.wait_to_see("Flee: ").settle().fight().you_act_first, "the throw hit");
    while driver.fight().outcome.is_none() {
        driver.tap(West).idle(10);
    }
    driver.tap(South).tilt(Stick::Right, Vec2::ZERO);

    let centre =
        map.nearest_floor(driver.client().round::<Run>().unwrap().briefing.zone.centre).unwrap();
    while let Some(sight) = driver.client().sight::<Run>() {
        let here = driver.position();
        let goal = sight.portals.first().map_or(centre, |portal| portal.tile());
        driver.tilt(Stick::Left, in_pixels(next_tile(&map, here.tile(), goal).centre() - here));
    }
    assert!(driver.tilt(Stick::Left, Vec2::ZERO).reach(is_results).idle(8).sees("Extracted"));
    assert_eq!(driver.tap(South).client().stage(), &Stage::Camp);
    assert_eq!(driver.profile().vault.len(), 1, "the catch came home");
}

/// Everything that Tab visits can be reached with the d-pad too.
#[test]
fn the_d_pad_reaches_every_button_of_every_menu() {
    let mut driver = screens::driver(glam::uvec2(1280, 720)).unwrap();
    tour(&mut driver, &mut |driver, screen, _| {
        // These screens change before every button could be visited.
        let is_passing = [
            "queue",
            "fight-",
            "evolution-growing",
            "stalled",
            "party-fight",
            "party-following",
            "reconnecting",
        ]
        .iter()
        .any(|prefix| screen.starts_with(prefix));
        let Some((start, _)) = driver.focus().filter(|_| !is_passing) else { return };
        let settings = driver.presenter.settings.clone();
        let input = driver.input.clone();
        driver.input.handle_pad(PadEvent::Tilted(Stick::Right, Vec2::X));
        let mut step_from = |from: Id, button: Option<PadButton>| {
            driver.window.egui().memory_mut(|memory| memory.request_focus(from));
            for down in [true, false] {
                button.into_iter().for_each(|button| driver.input.set(button, down));
            }
            let tab = button.is_none().then(|| ScreenDriver::key_events(Key::Tab));
            driver.show(tab.unwrap_or_default()).show(Vec::new());
            driver.focus().map(|(id, _)| id)
        };
        let mut reachable = |buttons: &[Option<PadButton>]| {
            let mut reached = HashSet::from([start]);
            let mut frontier = vec![start];
            while let Some(from) = frontier.pop() {
                let next = buttons.iter().filter_map(|&button| step_from(from, button));
                frontier.extend(next.filter(|&id| reached.insert(id)));
            }
            reached
        };
        let by_tab = reachable(&[None]);
        let by_pad = reachable(&[Up, Down, Left, Right].map(Some));
        let missed: Vec<_> = by_tab
            .difference(&by_pad)
            .map(|&id| driver.window.egui().read_response(id).map(|response| response.rect))
            .collect();
        assert_eq!(missed, [], "on {screen}");
        driver.presenter.settings = settings;
        driver.input = input;
        driver.window.egui().memory_mut(|memory| memory.request_focus(start));
        driver.idle(2);
    });
}

#[test]
fn the_right_stick_scrolls_a_monsters_details() {
    let mut driver = driver();
    driver.presenter.settings.text_scale_pct = 130;
    let mut driver = driver.in_camp(healed);
    let top = driver.settle().height_of("force ");
    let mut push = |toward| {
        driver.tilt(Stick::Right, toward).idle(30);
        driver.tilt(Stick::Right, Vec2::ZERO).settle().height_of("force ")
    };
    assert!(push(Vec2::Y) < top);
    assert_eq!(push(Vec2::NEG_Y), top);
}

#[test]
fn a_held_stick_repeats_in_a_menu_but_not_in_a_fight_that_it_ran_into() {
    let mut driver = driver().in_camp(healed);
    driver.tap(Select).tap(RightBumper).tilt(Stick::Left, Vec2::NEG_X).idle(2);
    assert_eq!(driver.presenter.settings.master_volume_pct, 75);
    assert_eq!(driver.idle(40).presenter.settings.master_volume_pct, 0);

    driver.tilt(Stick::Left, Vec2::ZERO).tap(East).tap(Start).reach(is_round);
    let focus = driver.tilt(Stick::Left, Vec2::X).meet("flarefox", u16::MAX).focus().unwrap();
    assert!(focus.1.right() < driver.place_of("Flee: ").x, "the focus is still on a move");
    assert!(driver.tap(Start).sees("Paused") && !driver.tap(East).sees("Paused"));
}

#[test]
fn unplugging_stops_the_player_and_hands_a_half_typed_name_to_the_keyboard() {
    let mut driver = driver();
    driver.tap(South).choose("A").input.handle_pad(PadEvent::Unplugged);
    driver.settle().type_text("sh").press(Key::Enter);
    assert_eq!(driver.client().character_name(), Some("Ash"));

    let start = driver.enter_cave().position();
    driver.input.handle_pad(PadEvent::Pressed(LeftTrigger));
    let inward = in_pixels(driver.client().round::<Run>().unwrap().map.middle() - start);
    driver.tilt(Stick::Left, inward).input.handle_pad(PadEvent::Unplugged);
    let stopped = driver.settle().position();
    assert!(stopped != start && driver.idle(10).position() == stopped);
    assert!(driver.press(Key::Escape).sees("W A S D"));
}
