//! What the server relies on, checked on the store in memory, on SQLite and on PostgreSQL.

use super::*;

fn on_every_store(test: impl Fn(&mut dyn Ask)) {
    test(&mut MemoryStore::default());
    on_both_databases(|store| test(store));
}

#[test]
fn a_save_comes_back_whole_and_replaces_the_last() {
    on_every_store(|store| {
        let new = store.open_character(OWNER, "Wren");
        assert_eq!((new.revision, new.state.profile.team.len()), (0, 1));
        assert_eq!(store.save(&veteran_save(&new)), Ok(Answer::Saved { revision: 1 }));
        let saved = store.open_character(OWNER, "Wren");
        assert_eq!((saved.id, saved.revision, &saved.state), (new.id, 1, &veteran()));

        store.save(&Save { state: new.state.clone(), ..veteran_save(&saved) }).unwrap();
        assert_eq!(store.open_character(OWNER, "Wren").state, new.state);
    });
}

#[test]
fn a_save_that_changes_one_part_keeps_the_others() {
    let changes: [fn(&mut Profile); 13] = [
        |profile| profile.vault.push(monster(1, "tinmite")),
        |profile| profile.vault[1].is_locked = true,
        |profile| drop(profile.vault.remove(0)),
        |profile| profile.team[0].charm = None,
        |profile| profile.vault[0].individual.potential_pct = 2,
        |profile| std::mem::swap(&mut profile.team[0], &mut profile.vault[1]),
        |profile| profile.chains.reverse(),
        |profile| profile.bestiary.clear(),
        |profile| profile.bag.rotate_left(1),
        |profile| profile.stash.add("amber".into()),
        |profile| profile.journal.badges.clear(),
        |profile| profile.journal.contracts.clear(),
        |profile| profile.journal.milestones.clear(),
    ];
    on_both_databases(|store| {
        let mut wren = store.create_veteran();
        for change in changes {
            let mut state = wren.state.clone();
            change(&mut state.profile);
            store.save(&Save { state: state.clone(), ..veteran_save(&wren) }).unwrap();
            wren = store.open_character(OWNER, "Wren");
            assert_eq!(wren.state, state);
        }
    });
}

#[test]
fn a_vault_with_a_gap_from_an_edit_is_saved_whole() {
    on_both_databases(|store| {
        store.create_veteran();
        store.execute("DELETE FROM monsters WHERE in_vault = 1 AND place = 0");
        let wren = store.open_character(OWNER, "Wren");
        let mut state = wren.state.clone();
        state.profile.vault.push(monster(1, "tinmite"));
        store.save(&Save { state: state.clone(), ..veteran_save(&wren) }).unwrap();
        assert_eq!(store.open_character(OWNER, "Wren").state, state);
    });
}

#[test]
fn a_retry_applies_once_and_succeeds() {
    on_every_store(|store| {
        let save = veteran_save(&store.open_character(OWNER, "Wren"));
        for _ in 0..3 {
            assert_eq!(store.save(&save), Ok(Answer::Saved { revision: 1 }));
        }
        assert_eq!(store.totals(), Totals { characters: 1, monsters: 4, runs_recorded: 1 });
    });
}

#[test]
fn a_character_is_found_by_its_newest_save_alone_and_only_for_its_owner() {
    on_every_store(|store| {
        let first = veteran_save(&store.open_character(OWNER, "Wren"));
        store.save(&first).unwrap();
        let wren = store.open_character(OWNER, "Wren");
        let query = |owner| Query::LastSavedBy { owner, operation: first.operation };
        assert_eq!(store.ask(query(OWNER)), Ok(Answer::Character(Box::new(wren.clone()))));
        assert_eq!(store.ask(query(MODERATOR)), Ok(Answer::Done));
        store.save(&veteran_save(&wren)).unwrap();
        assert_eq!(store.ask(query(OWNER)), Ok(Answer::Done));
    });
}

#[test]
fn an_impossible_value_makes_only_its_own_character_unplayable() {
    for sql in [
        "UPDATE monsters SET level = 0 WHERE character_id = 1",
        "UPDATE monsters SET potential_pct = 200 WHERE character_id = 1",
        "UPDATE monsters SET other_trait = 'lucky' WHERE character_id = 1",
        "UPDATE monsters SET chosen_moves = '[' WHERE character_id = 1",
        "UPDATE stash SET quantity = -1",
        "UPDATE bag SET item = hex(zeroblob(40))",
        "UPDATE characters SET last_id = 4294967295 WHERE id = 1",
        "UPDATE characters SET revision = 4294967295 WHERE id = 1",
        "UPDATE characters SET matches_won = -1 WHERE id = 1",
    ] {
        let folder = folder_with(FORMAT_7);
        let mut store = open_store(folder.path());
        let ash = store.open_character(OWNER, "Ash");
        store.execute(sql);
        assert_eq!(store.ask(open_query(OWNER, "Wren")), Err(StoreError::Unreadable), "{sql}");
        assert_eq!(store.open_character(OWNER, "Ash"), ash);
    }
}

#[test]
fn a_save_from_any_other_revision_changes_nothing() {
    on_every_store(|store| {
        let first = veteran_save(&store.open_character(OWNER, "Wren"));
        store.save(&first).unwrap();
        let stale = Save { operation: OperationId(1), state: CharacterState::default(), ..first };
        let too_new = Save { from_revision: 2, ..stale.clone() };
        let of_nobody = Save { character: CharacterId(99), ..stale.clone() };
        for save in [stale, too_new, of_nobody] {
            assert_eq!(store.save(&save), Err(StoreError::Conflict));
        }
        assert_eq!(store.open_character(OWNER, "Wren").state, veteran());
        assert_eq!(store.totals().runs_recorded, 1);
    });
}

#[test]
fn characters_belong_to_one_identity_and_letter_case_makes_no_second_one() {
    on_every_store(|store| {
        let zoe = store.open_character(OWNER, "Zoë");
        store.open_character(OWNER, "Ash");
        store.save(&veteran_save(&zoe)).unwrap();
        assert_eq!(store.open_character(OWNER, " ZOE\u{308} ").name, zoe.name);
        assert_ne!(store.open_character(Identity([8; 32]), "Zoë").id, zoe.id);

        let Ok(Answer::Characters(list)) = store.ask(Query::List { owner: OWNER }) else {
            panic!()
        };
        let Profile { team, purse, .. } = veteran().profile;
        assert_eq!(list[0], CharacterSummary { name: zoe.name, team, purse });
        assert_eq!((list.len(), list[1].name.as_str()), (2, "Ash"));
    });
}

#[test]
fn an_identity_has_a_limited_number_of_characters() {
    on_every_store(|store| {
        for number in 0..MAX_CHARACTERS {
            store.open_character(OWNER, &number.to_string());
        }
        assert_eq!(store.ask(open_query(OWNER, "More")), Err(StoreError::TooManyCharacters));
        assert_eq!(store.open_character(OWNER, "0").name.as_str(), "0");
    });
}

#[test]
fn the_largest_profile_that_tuning_allows_is_kept() {
    on_every_store(|store| {
        let mut save = veteran_save(&store.open_character(OWNER, "Wren"));
        save.state.profile.vault = (10..1010).map(|id| monster(id, "tinmite")).collect();
        save.state.profile.last_id = 1009;
        store.save(&save).unwrap();
        assert_eq!(store.open_character(OWNER, "Wren").state, save.state);
    });
}

#[test]
fn a_record_counts_each_result_once_and_each_leaderboard_lists_the_best_of_its_mode() {
    on_every_store(|store| {
        let tamer = store.open_character(OWNER, "Wren");
        store.save(&veteran_save(&tamer)).unwrap();
        let gain = |wins| Record {
            matches: 9,
            wins,
            cores: 1,
            captures: 2,
            robots: 3,
            kills: 4,
            deaths: 5,
            ..Record::default()
        };
        for wins in 0..=LEADERS as u64 {
            for _ in 0..2 {
                let raider = store.open_character(OWNER, &wins.to_string());
                let save =
                    Save { finished: Some(Finished::Match(gain(wins))), ..veteran_save(&raider) };
                store.save(&save).unwrap();
                // A retry must not count the match again.
                store.save(&save).unwrap();
            }
        }
        let Records { own, tamers, raiders } = store.records(&tamer);
        assert_eq!((own.runs, tamers), (1, vec![Leader { name: "Wren".into(), record: own }]));
        let leader =
            |wins: u64| Leader { name: wins.to_string(), record: gain(wins).plus(gain(wins)) };
        assert_eq!(raiders, Vec::from_iter((1..=LEADERS as u64).rev().map(leader)));
    });
}

/// Has a moderator take `measure` against a player who has no character open.
fn moderate(store: &mut dyn Ask, target: Identity, measure: Measure) -> Result<Answer, StoreError> {
    store.ask(Query::RecordAction(Box::new(ModeratorAction {
        operation: OperationId(rand::random()),
        by: MODERATOR,
        by_name: "Ida".into(),
        target,
        character: None,
        measure,
        reason: "rude".into(),
    })))
}

#[test]
fn a_moderator_can_lengthen_or_lift_a_sanction_and_cannot_shorten_it() {
    on_every_store(|store| {
        let ban = |minutes| Measure::Ban { minutes: Some(minutes) };
        let mute = |minutes| Measure::Mute { minutes };
        for (measure, refusal) in [
            (ban(60), None),
            (Measure::Ban { minutes: None }, None),
            (ban(600), Some(StoreError::LongerSanction)),
            (mute(60), None),
            (mute(10), Some(StoreError::LongerSanction)),
            (Measure::Unmute, None),
            (mute(10), None),
            (Measure::Unban, None),
            (Measure::Unban, Some(StoreError::NoSanction)),
        ] {
            assert_eq!(moderate(store, OWNER, measure.clone()).err(), refusal, "{measure:?}");
        }
    });
}

#[test]
fn a_banned_player_is_on_neither_leaderboard_until_the_ban_is_lifted() {
    on_every_store(|store| {
        let champion = store.open_character(OWNER, "Wren");
        store.save(&veteran_save(&champion)).unwrap();
        let finished = Some(Finished::Match(Record { matches: 1, wins: 1, ..Record::default() }));
        store.save(&Save { finished, from_revision: 1, ..veteran_save(&champion) }).unwrap();
        for (measure, listed) in [(Measure::Ban { minutes: None }, 0), (Measure::Unban, 1)] {
            moderate(store, OWNER, measure).unwrap();
            let records = store.records(&champion);
            assert_eq!([records.tamers.len(), records.raiders.len()], [listed; 2]);
        }
    });
}

#[test]
fn a_search_finds_a_part_of_a_name_and_an_empty_one_the_sanctioned() {
    on_every_store(|store| {
        store.open_character(OWNER, "Big ZOË");
        store.open_character(Identity([8; 32]), "100% Ash");
        moderate(store, OWNER, Measure::Mute { minutes: 10 }).unwrap();
        let mut find = |text: &str| match store.ask(Query::Find { text: text.into() }) {
            Ok(Answer::Players(players)) => players,
            other => panic!("{other:?}"),
        };
        let zoe = [StoredPlayer {
            owner: OWNER,
            name: "Big ZOË".into(),
            is_banned: false,
            is_muted: true,
        }];
        assert_eq!(find("g zoË"), zoe);
        assert_eq!(find(""), zoe);
        assert_eq!([find("%").len(), find("_").len(), find("'").len()], [1, 0, 0]);
    });
}
