//! Finding, sorting, dragging, locking and releasing.

use egui::{Event, Modifiers, PointerButton};
use gloam_rules::taming::Monster;

use super::*;

fn in_vault() -> ScreenDriver {
    let mut driver = driver().in_camp(|profile| {
        let kept = [(91, "wickmoth", 3), (92, "kilnback", 8), (93, "gongram", 5)];
        profile.vault =
            kept.map(|(id, key, level)| Monster::new(MonsterId(id), key.into(), level)).into();
        profile.last_id = 93;
    });
    driver.press(Key::Num2);
    driver
}

fn order(driver: &ScreenDriver) -> Vec<u32> {
    driver.profile().vault.iter().map(|monster| monster.id.0).collect()
}

#[test]
fn the_vault_is_dragged_sorted_and_filtered() {
    let mut driver = in_vault();
    for (label, pressed) in [("Gongram", true), ("Kilnback", false)] {
        let pos = driver.place_of(label);
        let button = PointerButton::Primary;
        let modifiers = Modifiers::NONE;
        driver.frame(vec![Event::PointerMoved(pos)]).idle(1);
        driver.frame(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
    }
    assert_eq!(order(driver.settle()), [91, 93, 92]);
    assert_eq!(order(driver.click("Element")), [93, 92, 91]);
    driver.click("Name or element").type_text("FIRE").settle();
    assert!(driver.sees("Kilnback") && !driver.sees("Gongram"));
}

#[test]
fn several_are_released_at_once_but_not_one_that_is_locked() {
    let mut driver = in_vault();
    assert!(driver.press(Key::L).press(Key::X).sees("is locked"));
    driver.click("Kilnback").press(Key::P).click("Gongram").press(Key::P).press(Key::X);
    assert!(driver.sees("The 2 monsters"));
    assert_eq!(order(driver.press(Key::ArrowDown).press(Key::Enter)), [91]);
}
