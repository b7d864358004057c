//! Tests of when a fight waits for the judge.

use super::*;

/// A resolver that never answers.
struct NeverAnswers;

impl Resolver for NeverAnswers {
    fn rule(&mut self, _: &Question) -> Option<Ruling> {
        None
    }
}

impl Scene {
    /// The player meets a monster at `position`, and chooses an attack.
    fn attack_at(elapsed_ticks: u32, position: fn(&Self) -> Vec2) -> Self {
        let mut scene = Self::at(elapsed_ticks - 1);
        let position = position(&scene);
        let monster = Wild::new(SpeciesId(0), 1);
        scene.round.stage().place(PLAYER, position).add_monster(monster, Temper::Placid, position);
        let action = scene.run(1).fight(PLAYER).unwrap().sensible_attack();
        scene.round.act(PLAYER, Action::Fight { turn: 1, action }).unwrap();
        scene
    }

    /// Whether the first turn is still open after one more tick.
    fn waits_for_the_judge(&mut self, person: Seat) -> bool {
        self.round.advance(|_| &[Step::Forfeited], &mut NeverAnswers, |seat| seat == person);
        !self.round.drain_events().any(|event| {
            matches!(event, Event::Notice { notice: Notice::Fight(view), .. } if view.turn == 2)
        })
    }
}

#[test]
fn nobody_waits_for_the_judge_from_the_first_tick_of_the_last_minute() {
    let mut scene = Scene::attack_at(secs(540) - 2, Scene::centre);
    assert!(scene.waits_for_the_judge(PLAYER));
    assert!(!scene.waits_for_the_judge(PLAYER));
}

#[test]
fn nobody_waits_for_the_judge_outside_the_circle() {
    assert!(Scene::attack_at(secs(290), Scene::outside).waits_for_the_judge(PLAYER));
    assert!(!Scene::attack_at(secs(320), Scene::outside).waits_for_the_judge(PLAYER));
}

#[test]
fn a_fight_with_no_person_in_it_is_not_judged() {
    assert!(!Scene::attack_at(secs(20), Scene::centre).waits_for_the_judge(RIVAL));
}
