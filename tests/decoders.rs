//! Runs each fuzz target on a few seeded mutations of its seed inputs. `fuzz/run` fuzzes them for
//! longer.

use std::panic;

use gloam_fuzz_targets::TARGETS;
use gloam_rules::{SeededRng, seeded};
use rand::RngExt;

fn mutate(input: &mut Vec<u8>, dice: &mut SeededRng) {
    // The first byte chooses the decoder, so it is never mutated.
    let at = dice.random_range(1..=input.len());
    let end = input.len().min(at + dice.random_range(1..=8));
    match dice.random_range(0..7) {
        0 => input.truncate(at),
        1 => {
            input.drain(at..end);
        }
        2 => input.insert(at, dice.random()),
        3 => input[at..end].fill(dice.random()),
        4 => input[at..end].fill(b'9'),
        _ => {
            input[at..end].iter_mut().take(1).for_each(|byte| *byte ^= 1 << dice.random_range(0..8))
        }
    }
}

fn survives(name: &str, rounds: usize) {
    let target = TARGETS.iter().find(|target| target.name == name).unwrap();
    let seeds = (target.seeds)();
    let mut dice = seeded(1);
    let mut accepted = 0;
    for seed in &seeds {
        assert!((target.run)(seed), "refused: {}", seed.escape_ascii());
    }
    for mut input in seeds.iter().cycle().take(rounds).cloned() {
        for _ in 0..dice.random_range(1..=3) {
            mutate(&mut input, &mut dice);
        }
        let outcome = panic::catch_unwind(|| (target.run)(&input));
        accepted += usize::from(outcome.unwrap_or_else(|_| panic!("{}", input.escape_ascii())));
    }
    assert!(0 < accepted && accepted < rounds, "{accepted} of {rounds} were accepted");
}

#[test]
fn wire() {
    survives("wire", 10_000);
}

#[test]
fn session() {
    survives("session", 400);
}

#[test]
fn words() {
    survives("words", 20_000);
}

#[test]
fn files() {
    survives("files", 600);
}

#[test]
fn replay() {
    survives("replay", 400);
}

#[test]
fn hub() {
    survives("hub", 2000);
}
