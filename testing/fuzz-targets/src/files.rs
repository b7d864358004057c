//! The `files` target: the decoders of text files, and of a language model's answers.

use std::sync::LazyLock;

use gloam_connect::known_servers;
use gloam_host::Settings;
use gloam_model::{ruling_in, species_in};
use gloam_rules::robots::Arena;
use gloam_rules::seeded;
use gloam_rules::taming::*;
use serde_json::{Value, json};

use super::session::CONFIG;
use super::{Decoder, accepted, run_on_text, seeds_of, texts};

const BUILT_IN: ContentFiles = ContentFiles::BUILT_IN;

const DECODERS: &[Decoder<str>] = &[
    Decoder {
        run: |text| accepted(known_servers::search(text, "cave.example:7733")).is_some(),
        seeds: || texts(&[&format!("# met\r\ncave.example {:064} # new\n[::1]:7 ca", 7)]),
    },
    Decoder {
        run: |text| accepted(Arena::parse(text)).is_some(),
        seeds: || texts(&[Arena::built_in().source()]),
    },
    Decoder {
        run: |chains| accepted(Content::parse(ContentFiles { chains, ..BUILT_IN })).is_some(),
        seeds: || texts(&[BUILT_IN.chains]),
    },
    Decoder {
        run: |text| accepted(CONFIG.content.with_pack("pack.toml", text)).is_some(),
        seeds: || texts(&[include_str!("../../../game/rules/src/taming/tests/pack-format-1.toml")]),
    },
    Decoder {
        run: |text| accepted(Settings::parse("gloamrun.toml".as_ref(), text)).is_some(),
        seeds: || texts(&[SETTINGS]),
    },
    #[cfg(feature = "gui")]
    Decoder {
        run: |text| accepted(gloam_frontend::parse_settings(text)).is_some(),
        seeds: || texts(&[include_str!("../../../game/frontend/src/settings/format-1.toml")]),
    },
    Decoder {
        run: |body| accepted(ruling_in(body.as_bytes(), &QUESTION)).is_some(),
        seeds: || {
            let hit = json!({ "damage": 9, "status": "none" });
            vec![completion(json!({ "narration": "Dust falls.", "first_hit": hit }))]
        },
    },
    Decoder {
        run: |body| accepted(species_in(body.as_bytes(), &CONFIG.content)).is_some(),
        seeds: || vec![completion(design())],
    },
];

const SETTINGS: &str = "listen = '[::]:7733' # hall\r\npassword = 'Sésame'\nmodes = ['robots']
    database = 'postgres://a:b@localhost/c'\npublic_address = 'cave.example:7'\nfill = 4
    [judge]\nurl = 'http://127.0.0.1:8080'\nmodel = 'local'\nmax_calls = 2
    [limits]\nrooms = 9\n[tuning.movement]\nwalk_px_per_s = 210";

/// What the judge is asked about a turn in which the first monster hits the second.
static QUESTION: LazyLock<Question> = LazyLock::new(|| {
    /// Keeps the question that it is asked, and gives no ruling.
    struct Keeper {
        question: Option<Question>,
    }
    impl Resolver for Keeper {
        fn rule(&mut self, question: &Question) -> Option<Ruling> {
            self.question = Some(question.clone());
            None
        }
    }
    let rules = Rules::new(&CONFIG.tuning, &CONFIG.content);
    let mut keeper = Keeper { question: None };
    let team = Expedition::begin(&Profile::new(rules, &mut seeded(1)), rules);
    let mut fight = Fight::wild(team, &[Wild::new(SpeciesId(1), 3)], Opening::Thrown, 1, 0, rules);
    let blow = FightAction::Attack(MoveChoice::Known(0));
    fight.choose(Corner::First, fight.turn(), blow, rules).unwrap();
    fight.tick(rules.tuning.combat.turn_ticks, rules, &mut keeper);
    let mut question = keeper.question.unwrap();
    question.attacks[0].as_mut().unwrap().bounds =
        Some(HitBounds { damage: 8..=12, inflicts: vec![None] });
    question
});

/// Returns the body of a chat completion that holds `answer`.
fn completion(answer: Value) -> Vec<u8> {
    let choice = json!({ "finish_reason": "stop", "message": { "content": answer.to_string() } });
    json!({ "choices": [choice], "usage": { "total_tokens": 300 } }).to_string().into()
}

/// Returns a valid design of a species.
fn design() -> Value {
    let own_move = json!({
        "name": "Mire Peal", "description": "A low note.", "kind": "strength", "effect": "none",
    });
    json!({
        "name": "Bogbell", "lore": "It rings.", "element": "neutral", "biomes": ["swamp"],
        "own_move": own_move, "light_move": "Bump", "medium_move": "Rake", "heavy_move": "Rockfall",
        "talents": {
            "health": 1, "strength": 2, "defence": 3, "speed": 4, "power": 5, "energy": 3, "luck": 3,
        },
        "genes": CONFIG.content.species[0].genes,
    })
}

pub fn run(input: &[u8]) -> bool {
    run_on_text(DECODERS, input)
}

pub fn seeds() -> Vec<Vec<u8>> {
    seeds_of(DECODERS)
}
