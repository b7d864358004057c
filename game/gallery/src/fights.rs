//! Pictures of each kind of move, and of each guardian in its fight.

use egui::Key;
use glam::UVec2;
use gloam_client::{Run, Stage};
use gloam_engine::Error;
use gloam_rules::extraction::Temper;
use gloam_rules::taming::{
    Content, Fighter, Monster, MonsterId, MoveEffect, Species, SpeciesId, Wild,
};

use super::PictureSink;
use super::screen_driver::ScreenDriver;

const LEVEL: u8 = 10;
const MOVE_KEYS: [Key; 4] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4];

pub fn draw(size: UVec2, keep: PictureSink<'_>) -> Result<(), Error> {
    let content = Content::built_in();
    let mut picture = |name: &str, driver: &mut ScreenDriver| {
        driver.finish_portraits();
        driver.window.draw(|frame| driver.presenter.draw(frame)).map(|image| keep(name, image))
    };
    for effect in MoveEffect::ALL {
        let knows = |species: &Species| {
            species.moves.iter().position(|key| content.move_of(key).effect == Some(effect))
        };
        let Some((species, place)) =
            content.species.iter().find_map(|species| Some((species, knows(species)?)))
        else {
            continue;
        };
        let mut driver = fight(size, species, Wild::new(SpeciesId(8), LEVEL), &content)?;
        let name = format!("{effect:?}").to_lowercase();
        let used = &content.move_of(&species.moves[place]).name;
        // The opening turn leaves wounds to heal, and lets a guard go first.
        driver.press(MOVE_KEYS[usize::from(place == 0)]).idle(40).strike(MOVE_KEYS[place]);
        if effect == MoveEffect::Charge {
            picture("wind-up", driver.wait_to_see("winds up").idle(20))?;
            driver.strike(MOVE_KEYS[place]);
        }
        let frames_to_its_peak = match effect {
            MoveEffect::Quick => 1,
            MoveEffect::Guard | MoveEffect::Charge => 6,
            MoveEffect::Heal | MoveEffect::Rally | MoveEffect::Drain => 8,
            MoveEffect::Harden | MoveEffect::Weaken | MoveEffect::Expose => 12,
        };
        picture(
            &name,
            driver
                .wait_to_see(&format!("Your {} uses {used}", species.name))
                .idle(frames_to_its_peak),
        )?;
    }
    for (place, guardian) in (0..).zip(&content.guardians) {
        let Some(wild) = Wild::guardian(place, LEVEL / 2, &content) else { continue };
        let mut driver = fight(size, &content.species[21], wild, &content)?;
        picture(&format!("guardian-{}", guardian.key), driver.press(Key::Num1).idle(45))?;
    }
    Ok(())
}

fn fight(size: UVec2, own: &Species, wild: Wild, content: &Content) -> Result<ScreenDriver, Error> {
    let mut driver = ScreenDriver::new(size, ScreenDriver::config())?;
    driver.presenter.settings.hints = false;
    driver.settle().type_text("Wren").press(Key::Enter).press(Key::G);
    let client = driver.wait_for(|stage| *stage == Stage::Round).client();
    let place = client.round::<Run>().zip(client.sight::<Run>());
    let place = place.map(|(run, sight)| (run.briefing.seat, sight.runner.body.position));
    if let Some(((seat, here), round)) = place.zip(driver.round()) {
        let fighter = Fighter::new(Monster::new(MonsterId(1), own.key.clone(), LEVEL), content);
        round.stage().equip(seat, |expedition| expedition.team[0] = fighter).add_monster(
            wild,
            Temper::Placid,
            here,
        );
    }
    driver.wait_to_see("Flee: ").idle(15);
    Ok(driver)
}
