//! The line under a run's results that says what to do next.

use gloam_rules::Tuning;
use gloam_rules::extraction::GuardianRank;
use gloam_rules::taming::{Content, Evolution, Monster, Profile};

/// One thing that waits in camp, if any does, and then the next goal in the cave.
pub fn advice(profile: &Profile, content: &Content, tuning: &Tuning) -> String {
    let in_camp = waiting_in_camp(profile, content);
    Vec::from_iter(in_camp.into_iter().chain([goal_in_cave(profile, content, tuning)])).join(" ")
}

fn waiting_in_camp(profile: &Profile, content: &Content) -> Option<String> {
    let can_evolve = |monster: &&Monster| {
        let is_met = |evolution: &Evolution| {
            let material = evolution.material.as_ref();
            monster.level >= evolution.level
                && material.is_none_or(|material| profile.stash.count(material) > 0)
        };
        content.evolutions_of(&monster.species).any(|(_, evolution)| is_met(evolution))
    };
    if let Some(monster) = profile.team.iter().find(can_evolve) {
        Some(format!("{} is ready to evolve in camp.", monster.name(content)))
    } else if profile.unclaimed_milestones(content).next().is_some() {
        Some("A reward waits in your bestiary.".to_owned())
    } else {
        (profile.journal.runs == 1).then(|| "Camp now has contracts for you.".to_owned())
    }
}

fn goal_in_cave(profile: &Profile, content: &Content, tuning: &Tuning) -> String {
    let has_been_out = |monster: &Monster| monster.history.runs_survived > 0;
    if profile.journal.badges.is_empty() && !profile.monsters().any(has_been_out) {
        return "Pick easy fights, and leave by the first portal that you can reach.".to_owned();
    }
    let next = profile.journal.next_guardian(content);
    let Some((index, guardian)) = (0..).zip(&content.guardians).find(|(_, one)| Some(*one) == next)
    else {
        return "The hardest contracts are open to you.".to_owned();
    };
    let name = &guardian.name;
    let level = GuardianRank::of(index, content).level(tuning);
    if guardian.is_last {
        format!("{name}, level {level}, is awake at the centre of the cave.")
    } else {
        format!("Beat {name}, level {level}, and get out to win its badge.")
    }
}
