use super::*;
use crate::units::secs;

struct Silent;

impl Resolver for Silent {
    fn rule(&mut self, _: &Question) -> Option<Ruling> {
        None
    }
}

/// Answers with the built-in result, changed.
struct Amending<F>(F);

impl<F: Fn(&mut Ruling)> Resolver for Amending<F> {
    fn rule(&mut self, question: &Question) -> Option<Ruling> {
        let mut ruling = question.built_in.clone();
        self.0(&mut ruling);
        Some(ruling)
    }
}

fn judged(table: &Table, amend: impl Fn(&mut Ruling)) -> Bout<'_> {
    let mut bout = table.single(1);
    bout.choose(Corner::First, ATTACK).unwrap();
    bout.fight.tick(0, bout.rules, &mut Amending(amend));
    bout
}

#[test]
fn the_timer_stops_for_a_slow_resolver_until_the_built_in_result_stands() {
    let table = Table::plain();
    let mut bout = table.single(1);
    bout.choose(Corner::First, ATTACK).unwrap();
    for now in [0, secs(10) - 1] {
        bout.fight.tick(now, bout.rules, &mut Silent);
        assert_eq!((bout.view().deadline_tick, bout.view().foe.hp), (None, 100));
    }
    assert_eq!(bout.choose(Corner::First, ATTACK), Err(FightRefusal::AlreadyChosen));
    bout.fight.tick(secs(10), bout.rules, &mut Silent);
    assert_eq!((bout.view().deadline_tick, bout.view().foe.hp), (Some(secs(25)), 90));
}

#[test]
fn damage_is_taken_only_within_the_band() {
    let table = Table::plain();
    for (ruled, dealt) in [(7, 10), (8, 8), (12, 12), (13, 10)] {
        let blow = Some(Blow { damage: ruled, inflicts: None });
        assert_eq!(100 - judged(&table, |ruling| ruling.blows[0] = blow).view().foe.hp, dealt);
    }
}

#[test]
fn an_answer_that_breaks_a_rule_is_ignored() {
    let table = Table::plain();
    let honest = judged(&table, |_| ()).view();
    let cheats: [fn(&mut Ruling); 4] = [
        |ruling| ruling.blows[1] = None,
        |ruling| ruling.blows[0] = Some(Blow { damage: 10, inflicts: Some(Status::Stun) }),
        |ruling| ruling.narration = Some("Two\nlines".into()),
        |ruling| ruling.narration = Some("x".repeat(Ruling::MAX_NARRATION_CHARS + 1)),
    ];
    for cheat in cheats {
        assert_eq!(judged(&table, cheat).view(), honest);
    }
}

#[test]
fn a_resolver_narrates_and_picks_the_wild_monster_s_next_move_if_it_is_legal() {
    let table = Table::plain();
    for (planned, used) in [(1, "Rake"), (9, "Skull Knock")] {
        let mut bout = judged(&table, |ruling| {
            ruling.wild_next_move = Some(MoveChoice::Known(planned));
            ruling.narration = Some("Dust falls.".into());
        });
        assert_eq!(bout.view().log.last().unwrap().to_string(), "Dust falls.");
        let log = bout.play(ATTACK).log;
        let expected = format!("The foe Tinmite uses {used}.");
        assert!(log.iter().any(|event| event.turn == 2 && event.to_string() == expected));
    }
}
