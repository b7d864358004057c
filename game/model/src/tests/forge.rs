//! Tests of the forge, against a mock endpoint.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use gloam_rules::{Tuning, seeded};
use tempfile::TempDir;

use super::*;

struct TestForge {
    mock: Mock,
    folder: TempDir,
    stop: Arc<AtomicBool>,
    setbacks: Vec<String>,
}

impl TestForge {
    fn new(respond: impl Fn(&Call, &AtomicBool) -> Response + Send + Sync + 'static) -> Self {
        let stop = Arc::<AtomicBool>::default();
        let flag = stop.clone();
        let mock = Mock::start(move |call| respond(call, &flag));
        Self { mock, folder: tempfile::tempdir().unwrap(), stop, setbacks: Vec::new() }
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("bells.toml")
    }

    fn forge(&mut self, count: usize) -> Result<(), ForgeError> {
        let url = self.mock.url.parse().unwrap();
        let file = PackFile::new(self.path());
        let options = config(&self.mock.url, "max_answer_tokens = 1000").answer_options();
        let mut forge = Forge::open(&url, "mock", key(), options, "drowned bells", file)?;
        for _ in 0..count {
            forge.add_species(&self.stop, |setback| self.setbacks.push(setback.cause))?;
        }
        Ok(())
    }

    fn content(&self) -> Content {
        load_packs(&[self.path()]).unwrap()
    }

    fn names(&self) -> Vec<String> {
        self.content().species.drain(CONTENT.species.len()..).map(|species| species.name).collect()
    }
}

/// The mean of a species' stats, each as a percentage of what is usual for its rarity.
fn budget_pct(species: &Species) -> f64 {
    let peers: Vec<_> =
        CONTENT.species.iter().filter(|peer| peer.rarity == species.rarity).collect();
    let base = |species: &Species, stat: usize| f64::from(species.stats.named()[stat].1.base);
    let usual = |stat| peers.iter().map(|peer| base(peer, stat)).sum::<f64>() / peers.len() as f64;
    (0..7).map(|stat| base(species, stat) / usual(stat)).sum::<f64>() * 100.0 / 7.0
}

#[test]
fn a_species_with_the_best_of_every_talent_still_keeps_to_its_budget_and_wins_half() {
    let mut test_forge = TestForge::new(|call, _| Response::answer(call.design()));
    test_forge.forge(3).unwrap();
    assert!(test_forge.mock.calls()[0].body.to_string().contains("drowned bells"));
    let content = test_forge.content();
    let tuning = Tuning::default();
    let forged = &content.species[CONTENT.species.len()..];
    assert_eq!(forged.iter().map(|species| species.rarity).collect::<Vec<_>>(), [1, 2, 3]);
    for species in forged {
        let record =
            balance::try_species(species, Rules::new(&tuning, &content), 500, &mut seeded(99));
        assert!(record.meets_targets(), "{record:?}");
        assert!((86.0..=114.0).contains(&budget_pct(species)), "{species:?}");
        assert_eq!(content.move_of(&species.moves[0]).name, "Mire Peal");
        let grown = Monster::new(MonsterId(1), species.key.clone(), 40);
        assert_eq!((grown.known_moves(&content).len(), species.other_traits.len()), (8, 2));
    }
}

#[test]
fn a_design_that_fails_is_asked_for_again_with_the_reason() {
    let flaws: [(&str, Edit); 7] = [
        ("the name Dripfin is taken", |design| design["name"] = json!("dripfin")),
        ("genes.eye_count must be from 1 to 6", |design| design["genes"]["eye_count"] = json!(9)),
        ("light_move is not one", |design| design["light_move"] = json!("Noonbreak")),
        ("each talent must be", |design| design["talents"]["health"] = json!(200)),
        ("unknown field `starter`", |design| design["starter"] = json!(true)),
        ("lore must be one line", |design| design["lore"] = json!("Hi\"\n[[species]]")),
        ("too far from half", |design| {
            design["talents"] = json!({
                "health": 1, "strength": 1, "defence": 1, "speed": 1, "power": 5, "energy": 5, "luck": 5,
            });
            design["medium_move"] = json!("Skull Knock");
            design["heavy_move"] = json!("Rockfall");
            design["own_move"]["effect"] = json!("guard");
        }),
    ];
    let mut test_forge = TestForge::new(move |call, _| {
        let mut design = call.design();
        if let Some((_, spoil)) = flaws.get(call.number) {
            spoil(&mut design);
        }
        Response::answer(design)
    });
    test_forge.forge(1).unwrap();
    assert_eq!(test_forge.names(), ["Bogbellh"], "{:#?}", test_forge.setbacks);
    for ((cause, _), next_call) in flaws.iter().zip(&test_forge.mock.calls()[1..]) {
        assert!(next_call.body.to_string().contains(cause), "{cause}: {:#?}", test_forge.setbacks);
    }
}

#[test]
fn the_forge_waits_out_a_rate_limit_but_not_a_wrong_key_or_a_hopeless_model() {
    let mut test_forge = TestForge::new(|call, _| match call.number {
        0 => Response::error(429, "", "Slow down."),
        1 => Response::answer(call.design()),
        2 => Response::error(401, "", "Incorrect API key."),
        _ => Response::answer("{"),
    });
    assert!(test_forge.forge(2).unwrap_err().to_string().contains("check GLOAMRUN_MODEL_KEY"));
    assert!(matches!(test_forge.forge(1), Err(ForgeError::GaveUp(_))));
    assert_eq!(test_forge.mock.calls().len(), 3 + Forge::TRIES as usize);
    assert_eq!(test_forge.names(), ["Bogbellb"]);
}

#[test]
fn an_interrupted_pack_keeps_its_species_and_a_person_s_edits_and_can_be_added_to() {
    let mut test_forge = TestForge::new(|call, stop| {
        stop.store(call.number == 1, Ordering::Relaxed);
        if call.number == 1 {
            Response::Stall(String::new())
        } else {
            Response::answer(call.design())
        }
    });
    assert!(matches!(test_forge.forge(5), Err(ForgeError::Interrupted)));
    let edited =
        fs::read_to_string(test_forge.path()).unwrap().replace("Bogbella", "Ding") + "# mine";
    fs::write(test_forge.path(), &edited).unwrap();
    test_forge.stop.store(false, Ordering::Relaxed);
    test_forge.forge(1).unwrap();
    assert_eq!(test_forge.names(), ["Ding", "Bogbellc"]);
    assert!(fs::read_to_string(test_forge.path()).unwrap().starts_with(&edited));
}

#[test]
fn a_file_that_is_not_a_pack_is_left_alone_and_costs_no_call() {
    let mut test_forge = TestForge::new(|call, _| Response::answer(call.design()));
    fs::write(test_forge.path(), "fill = 16\n").unwrap();
    assert!(test_forge.forge(1).unwrap_err().to_string().contains("missing field `format`"));
    assert_eq!(fs::read_to_string(test_forge.path()).unwrap(), "fill = 16\n");
    assert!(test_forge.mock.calls().is_empty());
}

#[test]
fn a_model_that_always_picks_the_same_place_in_a_list_still_gives_new_outlines() {
    let mut test_forge = TestForge::new(|call, _| Response::answer(call.design()));
    test_forge.forge(4).unwrap();
    assert_eq!(test_forge.names().len(), 4);
}
