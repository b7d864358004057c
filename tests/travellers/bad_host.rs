//! A host that sends a traveller what no honest host would. Its replies are put straight into the
//! real client.

use std::time::Duration;

use gloam_netcode::transport::{ClientApp, ClientEvent};
use gloam_protocol::{
    Camp, Message, Mode, PlayerId, Record, Reply, TravelReply, TripId, TripResult,
};
use gloam_rules::Tuning;
use gloam_rules::taming::*;

use super::evening::{Evening, NAME, veteran};

impl Evening {
    fn forge(&mut self, reply: Reply) -> &mut Self {
        let now = self.net.client_now(self.id);
        self.client().handle(now, ClientEvent::Message(&reply.encode()));
        self.net.run(Duration::from_millis(100));
        self
    }

    /// Ends the trip that the guest's newest save began, if it began one.
    fn forge_result(&mut self, result: TripResult) -> &mut Self {
        let id = self.guest.disk.lock().saves.last().map_or(0, |save| save.operation.0);
        self.forge(Reply::Travel(TravelReply::Ended(TripId(id), result)))
    }
}

/// The outcome of a run in which the veteran did nothing, after `change`.
fn outcome(end: RunEnd, change: impl FnOnce(&mut RunOutcome)) -> TripResult {
    let tuning = Tuning::default();
    let content = Content::built_in();
    let mut outcome =
        RunOutcome::of(Expedition::begin(&veteran(), Rules::new(&tuning, &content)), end);
    change(&mut outcome);
    TripResult::Run(Box::new(outcome))
}

fn one_match() -> Record {
    Record { matches: 1, ..Record::default() }
}

#[test]
fn an_impossible_result_is_void_and_the_player_is_told() {
    let runs: [fn(&mut RunOutcome); 6] = [
        |outcome| outcome.team.clear(),
        |outcome| outcome.team.extend(veteran().vault),
        |outcome| outcome.satchel = veteran().vault,
        |outcome| outcome.satchel = outcome.team.clone(),
        |outcome| outcome.team.push(outcome.team[0].clone()),
        |outcome| outcome.loot.gold = u32::MAX,
    ];
    let mut results = vec![
        (Mode::Extraction, TripResult::Match(one_match())),
        (Mode::Robots, outcome(RunEnd::Wipe, |_| ())),
        (Mode::Robots, TripResult::Match(Record { wins: 9, ..one_match() })),
        (Mode::Robots, TripResult::Match(Record { extractions: 1, ..one_match() })),
        (Mode::Robots, TripResult::Match(Record { kills: u64::MAX, ..one_match() })),
    ];
    for change in runs {
        for end in [RunEnd::Extracted, RunEnd::Wipe] {
            results.push((Mode::Extraction, outcome(end, change)));
        }
    }
    for (mode, result) in results {
        let mut evening = Evening::new(1);
        evening.bring().client().queue(mode);
        let refusal = evening.settle().forge_result(result.clone()).client().take_refusal();
        assert!(refusal.is_some_and(|refusal| refusal.contains("you lost nothing")), "{result:?}");
        let state = evening.stored().state;
        assert!(state.profile == veteran() && !state.is_in_run, "{result:?}");
        assert!(evening.guest.disk.lock().saves.iter().all(|save| save.finished.is_none()));
    }
}

#[test]
fn a_host_cannot_empty_the_vault_with_defeats_in_runs_that_the_player_never_began() {
    let defeat = || outcome(RunEnd::Wipe, |_| ());
    let mut evening = Evening::new(1);
    evening.forge_result(defeat()).bring().forge_result(defeat());
    evening.client().camp(CampAction::Heal);
    evening.settle().forge_result(defeat());
    evening.enter_cave().forge(Reply::Travel(TravelReply::Ended(TripId(7), defeat())));
    assert_eq!(evening.stored().state.profile, veteran());

    let trip = TripId(evening.guest.disk.lock().saves.last().unwrap().operation.0);
    for _ in 0..3 {
        // Each of these is the defeat of the team that has come from the vault by then.
        let team = evening.stored().state.profile.team;
        let defeat = outcome(RunEnd::Wipe, |outcome| outcome.team = team);
        evening.forge(Reply::Travel(TravelReply::Ended(trip, defeat.clone())));
        evening.forge(Reply::Travel(TravelReply::Resuming(Some(trip)))).forge_result(defeat);
    }
    let profile = evening.stored().state.profile;
    assert!(profile.monsters().eq(&veteran().vault), "only the team that was carried is lost");
}

#[test]
fn a_whole_character_from_the_host_is_neither_stored_nor_shown() {
    let mut evening = Evening::new(1);
    let name = NAME.parse().unwrap();
    let profile = Profile { vault: Vec::new(), ..veteran() };
    let camp = Camp { player: PlayerId([0; 8]), name, revision: 1, profile, unseen_report: None };
    evening.bring().forge(Reply::Camp(camp.clone().into())).forge(Reply::Resuming(camp.into()));
    assert_eq!([evening.profile(), evening.stored().state.profile], [veteran(), veteran()]);
}

#[test]
fn what_only_other_tuning_or_packs_allow_is_cut_to_the_guest_s_own_limits() {
    let generous = outcome(RunEnd::Extracted, |outcome| {
        outcome.team[0].level = 255;
        outcome.team[1].level = 1;
        outcome.team[2].species = "tinmite".into();
        outcome.team[3].charm = Some("forged".into());
        for id in 100..400 {
            let species = if id % 2 == 0 { "tinmite" } else { "from-a-pack" };
            let mut catch = Monster::new(MonsterId(id), species.into(), 0);
            catch.individual.potential_pct = 255;
            catch.individual.other_trait = Some(Trait::Undying);
            outcome.team.push(catch);
            let kind = if id % 2 == 0 { "copper" } else { "from-a-pack" };
            let chain = Chain { id: ChainId(id), kind: kind.into(), charges: 255 };
            outcome.chains.push(CarriedChain { chain, throws: 1, found: true });
            outcome.bag.extend(["from-a-pack".into(), "moss-salve".into()]);
        }
        outcome.chains[0].chain.charges = 255;
        outcome.seen.insert("from-a-pack".into());
        outcome.feats.guardians_beaten.insert("from-a-pack".into());
    });
    let mut evening = Evening::new(1);
    let profile = evening.bring().enter_cave().forge_result(generous).stored().state.profile;
    let tuning = Tuning::default().taming;
    assert_eq!(profile.check(), Ok(()));
    let text = format!("{profile:?}");
    assert!(["from-a-pack", "forged", "Undying", ": 255"].iter().all(|bad| !text.contains(bad)));
    let levels = Vec::from_iter(profile.team.iter().map(|monster| monster.level));
    assert_eq!(levels, [tuning.rewards.max_level, 10, 10, 10]);
    assert!(profile.team.iter().all(|monster| monster.species.as_str() == "pebblepup"));
    assert!(profile.vault.starts_with(&veteran().vault));
    assert_eq!(profile.vault.len(), usize::from(tuning.camp.vault_size));
    assert_eq!(profile.chains.len(), usize::from(tuning.camp.max_chains));
    assert_eq!(profile.bag.len(), usize::from(tuning.growth.bag_slots));
}
