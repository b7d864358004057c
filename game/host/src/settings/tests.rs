//! Reading the config file, and laying flags over it.

use std::fs;
use std::path::Path;
use std::time::Duration;

use clap::{Args, Command, FromArgMatches};
use gloam_rules::Biome;
use gloam_rules::robots::Arena;
use gloam_server::Config;

use super::*;

fn parse(text: &str) -> Settings {
    Settings::parse("a.toml".as_ref(), text).unwrap()
}

fn error_for(text: &str) -> String {
    Settings::parse("a.toml".as_ref(), text).err().expect("it was accepted").to_string()
}

#[test]
fn a_file_from_windows_with_comments_and_any_script_is_read() {
    let text = "\u{feff}# Höhle 🦇\r\n\r\npassword = ' пароль ' # secret\r\nfill = 7\r\n\
                duels = false\r\ncountdown = 0\r\nmodes = ['Robots']\r\n[limits]\r\nrooms = 3\r\n\
                [tuning.movement]\r\nwalk_px_per_s = 250\r\n\
                [tuning.biomes.swamp]\r\nname = \"沼\"\r\n";
    let config = parse(text).server_config().unwrap();
    assert_eq!(config.password.unwrap(), "пароль");
    assert_eq!(config.fill, 7);
    assert_eq!(config.max_rooms, 3);
    assert_eq!(config.countdown, Duration::ZERO);
    assert_eq!(config.modes, [gloam_server::Mode::Robots]);

    let swamp = &config.tuning.biomes[Biome::Swamp];
    assert_eq!(swamp.name.as_str(), "沼");
    assert_eq!(swamp.speed_pct, 72);
    let mut expected = Tuning { biomes: config.tuning.biomes.clone(), ..Tuning::default() };
    expected.movement.walk_px_per_s = 250;
    expected.throw.duels = false;
    assert_eq!(*config.tuning, expected);
}

#[test]
fn every_tunable_is_set_by_its_name_and_refused_on_its_line() {
    for tunable in
        Tuning::default().tunables().into_iter().filter(|tunable| tunable.bounds != (0..=1))
    {
        let file = |value| format!("fill = 1\n\ntuning.{} = {value}", tunable.name);
        assert_eq!(parse(&file(tunable.value)).tuning, Tuning::default());
        let error = error_for(&file(tunable.bounds.end() + 1));
        assert!(error.starts_with("a.toml, line 3: "), "{error}");
    }
}

#[test]
fn a_mistake_is_refused_with_its_line_and_a_suggestion() {
    for (text, expected) in [
        ("# é\r\nfil = 3", "line 2: \"fil\" is not known here; did you mean \"fill\"?"),
        ("Round-Seconds = 60", "did you mean \"round_seconds\"?"),
        ("[limit]\nrooms = 1", "line 1: \"limit\" is not known here; did you mean \"limits\"?"),
        ("[limits]\n\nfill = 3", "line 3: \"fill\" is not known here; move it above the first"),
        ("[limits]\nzebra = 3", "choose from connections, connections_per_address, "),
        ("[tuning.movement]\nwalk_px = 3", "did you mean \"walk_px_per_s\"?"),
        ("[tuning.biomes.swmap]\nspeed_pct = 80", "did you mean \"swamp\"?"),
        ("\nfill = 17", "line 2: choose a whole number from 0 to 16"),
        ("fill = \"3\"", "from 0 to 16, with no quotes"),
        ("fill = 1\nfill = 2", "line 2: this is not TOML: duplicate key"),
        ("\nlisten = 7733", "line 2: write this value as text, in quotes"),
        ("listen = \"7733\"", "such as 127.0.0.1:7733"),
        ("\n\nduels = \"no\"", "line 3: invalid type: string \"no\", expected a boolean"),
        ("modes = []", "list at least one of"),
        ("\nmodes = ['robot']", "line 2: there is no mode \"robot\"; choose extraction or robots"),
        ("password = ''", "leave it out to let anyone join"),
        ("[tuning.map]\n\nside_tiles = 5", "line 3: map.side_tiles is 5; choose a value from 32"),
        ("\n[tuning.biomes.swamp]\nspeed_pct = 1", "line 3: biomes.swamp.speed_pct is 1"),
        ("\n[tuning.round]\nlength_ticks = 900", "line 2: round.zone_start_ticks is 9000"),
    ] {
        assert!(error_for(text).contains(expected), "{text:?} gave {}", error_for(text));
    }
}

#[test]
fn a_file_that_would_be_costly_to_parse_is_refused_by_its_shape() {
    let deep = format!("fill = 1\n{}a = 1", "a.".repeat(70));
    assert!(error_for(&deep).contains("line 2: keys and brackets may nest at most 8 deep"));
    let wide = String::from_iter((0..3000).map(|number| format!("a{number}.b = 1\n")));
    assert!(error_for(&wide).contains("line 2001: the file may open at most 2000 tables"));
}

#[test]
fn no_error_holds_a_password() {
    for text in [
        "password = 31337",
        "password = x31337",
        "password = \"31337",
        "pasword = \"31337\"",
        "database = \"postgres://ann:1/31337@db/saves\"",
        "database = postgres://ann:31337@db/saves",
    ] {
        assert!(!error_for(text).contains("31337"), "{}", error_for(text));
    }
}

#[test]
fn paths_are_relative_to_the_file_and_an_unfit_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let refusal = || Settings::load(&path).err().unwrap().to_string();
    assert!(refusal().contains("a.toml"));
    fs::write(&path, b"fill = 1\n# H\xf6hle").unwrap();
    assert!(refusal().contains("line 2 is not UTF-8"));
    fs::write(&path, "#".repeat(1024 * 1024 + 1)).unwrap();
    assert!(refusal().contains("larger than 1 MiB"));

    fs::write(&path, "data_dir = 'saves'\ndatabase = 'sqlite:a.db'\npacks = ['b.toml']").unwrap();
    let settings = Settings::load(&path).unwrap();
    assert_eq!(settings.data_dir.unwrap(), folder.path().join("saves"));
    assert_eq!(settings.packs, [folder.path().join("b.toml")]);
    let Text(database) = settings.database.unwrap();
    assert_eq!(Path::new(&database.to_string()), folder.path().join("a.db"));
}

#[test]
fn an_arena_file_replaces_the_built_in_one_or_is_refused_by_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("arena.txt");
    let settings = Settings { arena: Some(path.clone()), ..Settings::default() };
    let drawing = Arena::built_in().source().to_owned() + "\n";
    fs::write(&path, &drawing).unwrap();
    assert_eq!(settings.server_config().unwrap().arena.source(), drawing);
    fs::write(&path, "##?#").unwrap();
    assert!(settings.server_config().err().unwrap().to_string().contains("arena.txt, line 1"));
}

#[test]
fn the_example_file_is_valid_as_it_stands_and_with_every_line_in_use() {
    let example = include_str!("../../../../deploy/gloamrun.toml");
    assert_eq!(parse(example).server_config().unwrap().fill, 8);
    let enable = |line: &'static str| line.strip_prefix('#').filter(|rest| !rest.starts_with(' '));
    let lines = Vec::from_iter(example.lines().map(|line| enable(line).unwrap_or(line)));
    let text = lines.join("\n").replace("IDENTITY", &"ab".repeat(32));
    assert!(parse(&text).server_config().unwrap().password.is_some());
}

#[test]
fn servers_that_share_a_seed_do_not_share_a_nonce() {
    let [first, second] = [(); 2].map(|()| parse("seed = 1").server_config().unwrap());
    assert!(first.seed == second.seed && first.nonce != second.nonce);
}

#[test]
fn a_flag_overrides_the_file_and_a_reload_names_the_keys_that_it_hides() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    fs::write(&path, "fill = 3\ncountdown = 9\nchat = true\nmin_players = 2").unwrap();
    let words = "serve --fill 7 --countdown 9 --no-chat --no-duels".split(' ');
    let matches = Settings::augment_args(Command::new("serve")).get_matches_from(words);
    let settings = Settings::from_arg_matches(&matches).unwrap().over_file(&path).unwrap();

    let config = settings.server_config().unwrap();
    assert_eq!(config.fill, 7);
    assert_eq!(config.min_players, 2);
    assert!(!config.chat && !config.tuning.throw.duels);
    let (_, overridden) = settings.read_again().unwrap();
    assert_eq!(overridden, ["fill", "chat"]);
}

#[test]
fn every_declared_default_is_a_valid_value_of_its_key() {
    for (key, default) in Settings::DEFAULTS {
        assert_eq!(parse(&format!("{key} = {default}")).differences(&Settings::default()), [*key]);
    }
}

#[test]
fn a_dedicated_server_has_the_defaults_that_solo_play_and_the_lab_run_with() {
    let settings = Settings::default();
    let Text(Socket(listen)) = settings.listen();
    assert_eq!(listen.port(), gloam_connect::DEFAULT_PORT);

    let dedicated = settings.server_config().unwrap();
    let built_in = Config::new(0);
    assert_eq!(dedicated.name, built_in.name);
    assert_eq!(dedicated.modes, built_in.modes);
    assert_eq!(dedicated.chat, built_in.chat);
    assert_eq!(dedicated.fill, built_in.fill);
    assert_eq!(dedicated.countdown, built_in.countdown);
    assert_eq!(dedicated.min_players, built_in.min_players);
    assert_eq!(dedicated.queue_patience, built_in.queue_patience);
}

#[test]
fn a_host_chooses_the_characters_of_caves_and_an_unknown_one_is_named() {
    let config = parse("tuning.caves = ['Fog', 'flood']").server_config().unwrap();
    assert_eq!(config.content.allowed_caves(&config.tuning).count(), 2);
    let error = parse("tuning.caves = ['frog']").server_config().err().unwrap().to_string();
    assert!(error.contains("\"frog\"") && error.contains("choose from plain, fog, "), "{error}");
}

#[test]
fn house_rules_shape_the_rounds_and_cannot_move_a_player_s_saves() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rules.toml");
    std::fs::write(&file, "duels = false\n[tuning.wild]\nmonsters = 3").unwrap();
    let tuning = Settings::load_house_rules(&file).unwrap().server_config().unwrap().tuning;
    assert_eq!((tuning.throw.duels, tuning.wild.monsters), (false, 3));

    std::fs::write(&file, "duels = false\ndata_dir = 'elsewhere'").unwrap();
    let refusal = Settings::load_house_rules(&file).err().unwrap().to_string();
    assert!(refusal.contains("data_dir is only for `serve`"), "{refusal}");
}
