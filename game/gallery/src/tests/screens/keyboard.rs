//! Playing with nothing but a keyboard, and with time to think.

use gloam_client::Run;
use gloam_engine::KeyCode;
use gloam_frontend::{Hold, InputAction, Slot, TurnTimer, in_pixels};
use gloam_rules::extraction::Temper;
use gloam_rules::taming::{SpeciesId, Wild};

use super::*;

#[test]
fn a_throw_by_key_hits_the_monster_ahead_wherever_the_pointer_is_parked() {
    let mut driver = driver();
    driver.input.move_pointer(glam::Vec2::ZERO);
    let mut driver = driver.in_camp(healed);
    let here = driver.enter_cave().client().sight::<Run>().unwrap().runner.body.position;
    let map = driver.client().round::<Run>().unwrap().map.clone();
    // Each place is about 20 degrees off its key's direction.
    let places = [
        (KeyCode::KeyL, 110, 40),
        (KeyCode::KeyK, -40, 110),
        (KeyCode::KeyJ, -110, 40),
        (KeyCode::KeyI, 40, -110),
    ];
    let places = places.map(|(key, x, y)| (key, here + gloam_rules::Vec2::from_px(x, y)));
    let (key, place) =
        places.into_iter().find(|(_, place)| map.is_clear_between(here, *place)).unwrap();
    driver.round().unwrap().stage().add_monster(Wild::new(SpeciesId(0), 1), Temper::Placid, place);
    driver.idle(2).input.set(key, true);
    driver.idle(1).press(Key::Space).idle(10);
    assert!(driver.sees("Flee: ") && driver.fight().you_act_first, "the throw hit");
}

#[test]
fn the_aim_keys_mark_a_place_on_a_map_that_is_toggled_open() {
    let mut driver = driver().in_camp(healed);
    driver.presenter.settings.toggles.insert(Hold::Map);
    driver.enter_cave().press(Key::M).input.set(KeyCode::KeyL, true);
    driver.idle(4).input.set(KeyCode::KeyL, false);
    driver.idle(1);
    driver.window.render(|frame| driver.presenter.draw(frame)).unwrap();
    let run = driver.press(Key::Space).client().round::<Run>().unwrap();
    let offset = in_pixels(run.survey.mark.unwrap() - run.map.middle());
    assert!(offset.x > offset.y.abs(), "{offset} is east of the middle");
}

#[test]
fn rebound_keys_work_menus_and_fights_and_the_old_ones_do_not() {
    let mut driver = driver().in_camp(healed);
    let rebound = [
        (InputAction::Confirm, KeyCode::KeyZ),
        (InputAction::MenuDown, KeyCode::KeyN),
        (InputAction::Back, KeyCode::Backspace),
        (InputAction::Swap, KeyCode::KeyU),
        (InputAction::Choice4, KeyCode::KeyO),
    ];
    for (action, key) in rebound {
        driver.presenter.settings.bindings.bind(action, Slot::First, key.into());
    }
    assert!(driver.press(Key::Enter).press(Key::Escape).sees("Backspace"));
    assert_eq!(driver.client().stage(), &Stage::Camp);
    driver.press(Key::R).type_text("Ash").press(Key::Backspace).press(Key::Enter);
    assert_eq!(driver.profile().team[0].nickname.as_ref().unwrap().as_str(), "As");
    driver.press(Key::Num2).press(Key::X).press(Key::ArrowDown).press(Key::Z);
    assert_eq!(driver.profile().vault.len(), 1, "the arrow left the focus on Keep it");
    assert_eq!(driver.press(Key::X).press(Key::N).press(Key::Z).profile().vault.len(), 0);

    driver.enter_cave().meet("flarefox", u16::MAX);
    assert!(!driver.press(Key::X).sees("Who steps up?"));
    assert!(driver.texts.iter().any(|(text, _)| text == "U"));
    assert_eq!(driver.press(Key::U).press(Key::O).fight().active, 3);
}

#[test]
fn page_down_scrolls_a_monster_s_details() {
    let mut driver = driver();
    driver.presenter.settings.text_scale_pct = 130;
    let mut driver = driver.in_camp(healed);
    let top = driver.settle().height_of("force ");
    assert!(driver.press(Key::PageDown).height_of("force ") < top);
    assert_eq!(driver.press(Key::PageUp).height_of("force "), top);
}

#[test]
fn only_a_solo_game_lengthens_its_turns_and_the_clock_runs_on() {
    let cases =
        [(true, TurnTimer::Off, 1), (true, TurnTimer::Double, 2), (false, TurnTimer::Off, 3)];
    for (solo, timer, turn) in cases {
        let mut driver = driver_at(Config { solo, ..ScreenDriver::config() }).in_camp(healed);
        driver.presenter.settings.turn_timer = timer;
        driver.settle().enter_cave().meet("kilnback", u16::MAX).idle(300);
        assert_eq!(driver.fight().turn, turn, "{timer:?}");
        assert!(driver.client().sight::<Run>().unwrap().elapsed_ticks > 30 * gloam_rules::TICK_HZ);
    }
}
