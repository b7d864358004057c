//! Tests of content packs.

use super::*;

/// Every later release must read this file as it is.
const FORMAT_1: &str = include_str!("pack-format-1.toml");
const EVERY_TABLE: &str = include_str!("pack-every-table.toml");

fn read(text: &str) -> Result<Pack, String> {
    let mut content = CONTENT.with_pack("bog.toml", text).map_err(|error| error.to_string())?;
    let species = content.species.split_off(CONTENT.species.len());
    let moves = content.moves.split_off(CONTENT.moves.len());
    assert_eq!(content, *CONTENT);
    Ok(Pack { species, moves })
}

#[test]
fn a_pack_of_format_1_is_read_whole_and_written_back_the_same() {
    let pack = read(FORMAT_1).unwrap();
    assert_eq!((pack.species[0].stats.at(20).health, pack.moves[0].force), (134, 56));
    assert!(format!("{}{pack}", Pack::HEADER).lines().eq(FORMAT_1.lines()));
}

#[test]
fn any_prose_is_written_so_that_it_stays_prose() {
    let mut pack = read(FORMAT_1).unwrap();
    pack.species[0].lore = r#"Says "hi", '''ho''' and \n """ # [[moves]] 苔"#.to_owned();
    pack.species[0].starter = true;
    assert_eq!(read(&format!("{}{pack}", Pack::HEADER)), Ok(pack));
}

#[test]
fn a_pack_reads_the_same_however_a_person_saves_or_types_it() {
    for (from, to) in [
        ("\n", " \r\n\r\n"),
        ("# A Gloamrun", "\u{FEFF}# A Gloamrun"),
        ("\"water\"", "' Water '"),
        ("\"drip-shot\"", "\n\t\"DRIP-SHOT\""),
        ("\"Bogbell\"", "\"Bogbell \" # ding"),
        ("b = 1.00", "b=1"),
    ] {
        assert_eq!(read(&FORMAT_1.replace(from, to)), read(FORMAT_1), "{to}");
    }
}

#[test]
fn a_mistake_in_a_pack_is_named_with_its_line() {
    for (from, to, line, cause) in [
        ("format = 1", "format = 2\nnew = 0", 2, "reads packs of format 1, not 2"),
        ("format = 1", "", 1, "missing field `format`"),
        ("bogbell-51c3", "dripfin", 5, "used twice"),
        ("bogbell-51c3", "veiled", 5, "used twice"),
        ("\"Bogbell\"", "“Bogbell”", 6, "quoted"),
        ("rarity = 2\n", "", 4, "missing field `rarity`"),
        ("rarity = 2", "rarity = 0", 9, "rarity must be from 1 to 5, not 0"),
        ("\"swamp\"", "\"bog\"", 10, "unknown variant `bog`"),
        ("\"undertow\"", "\"undertow\", \"bump\"", 11, "four moves, not 5"),
        ("\"undertow\"", "\n\"undertoe\"", 12, "no move has the key \"undertoe\""),
        ("base = 19", "base = 1001", 15, "stats.speed.base must be from 1 to 1000"),
        ("eye_count = 3", "eye_count = 7", 31, "genes.eye_count must be from 1 to 6"),
        ("force = 56", "force = 201", 41, "force must be from 1 to 200"),
        ("chance_pct = 25", "chance_pct = 0", 44, "chance_pct must be from 1 to 100"),
    ] {
        let error = read(&FORMAT_1.replacen(from, to, 1)).unwrap_err();
        let place = format!("bog.toml, line {line}: ");
        assert!(error.starts_with(&place) && error.contains(cause), "{to}: {error}");
    }
}

#[test]
fn a_server_holds_1100_species_and_names_the_first_one_too_many() {
    let bogbells = |count: usize, lore: &str| {
        let Pack { species, moves } = read(FORMAT_1).unwrap();
        let key = |number| Key(format!("bogbell-{number}"));
        let copy = |number| Species { key: key(number), lore: lore.into(), ..species[0].clone() };
        let pack = Pack { species: (0..count).map(copy).collect(), moves };
        read(&format!("{}{pack}", Pack::HEADER))
    };
    let room = Content::MAX_SPECIES - CONTENT.species.len();
    assert_eq!(bogbells(room, &"x".repeat(200)).unwrap().species.len(), room);
    let error = bogbells(room + 9, "x").unwrap_err();
    assert!(
        error
            .contains(&format!("\"bogbell-{room}\": with this entry there are more than the 1100"))
    );
    assert!(bogbells(room, &"🔔".repeat(200)).unwrap_err().contains("the limit is 811008"));
}

/// The first release that read packs left this much room beside its built-in content.
#[test]
fn a_pack_that_once_filled_a_server_still_fits() {
    const SPECIES: usize = 1024 - 36;
    const MOVES: usize = 4096 - 53;
    const TEXT_BYTES: usize = 768 * 1024 - 6055;
    let Pack { species, moves } = read(FORMAT_1).unwrap();
    let key = |number: usize| Key(format!("{number:04}"));
    let [name, lore] = ["x"; 2].map(String::from);
    let kind =
        Species { name: name.clone(), lore, moves: [0, 1, 2, 3].map(key), ..species[0].clone() };
    let species = (0..SPECIES).map(|number| Species { key: key(number), ..kind.clone() });
    // Beside a move's description, a species has 22 bytes of text and a move has 5.
    let description_bytes = TEXT_BYTES - SPECIES * 22 - MOVES * 5;
    let known = |number| Move {
        key: key(number),
        name: name.clone(),
        description: "x".repeat((description_bytes + number) / MOVES),
        ..moves[0].clone()
    };
    let pack = Pack { species: species.collect(), moves: (0..MOVES).map(known).collect() };
    assert_eq!(CONTENT.joined(&pack).validate(), Ok(()));
}

#[test]
fn no_built_in_key_that_is_newer_than_packs_can_be_a_pack_s() {
    let species = CONTENT.species[36..].iter().map(|species| &species.key);
    let moves = CONTENT.moves[53..].iter().map(|known| &known.key);
    for key in species.chain(moves) {
        assert!(key.as_str().starts_with("core."), "{key}");
    }
}

#[test]
fn a_pack_adds_to_every_table_and_branches_a_built_in_species() {
    let content = CONTENT.with_pack("bog.toml", EVERY_TABLE).unwrap();
    let sizes = |content: &Content| {
        let Content { species, moves, guardians, temperaments, items, .. } = content;
        let Content { contracts, milestones, cosmetics, caves, .. } = content;
        let monsters =
            [species.len(), moves.len(), guardians.len(), temperaments.len(), items.len()];
        [&monsters[..], &[contracts.len(), milestones.len(), cosmetics.len(), caves.len()]].concat()
    };
    assert_eq!(sizes(&content), Vec::from_iter(sizes(&CONTENT).iter().map(|size| size + 1)));

    let branches = content.evolutions_of(&"dripfin".into()).map(|(form, _)| form.name.as_str());
    assert_eq!(Vec::from_iter(branches), ["Rillfin", "Peatfin"]);
    let peatfin = Monster::new(MonsterId(1), "peatfin".into(), 14);
    let known = Vec::from_iter(peatfin.known_moves(&content).into_iter().map(Key::as_str));
    assert!(known.contains(&"peat-wallow") && known.contains(&"floodgate"), "{known:?}");
}

#[test]
fn a_mistake_in_any_table_is_named_with_its_line() {
    for (from, to, cause) in [
        ("species = \"dripfin\"", "species = \"dripfun\"", "no species has the key"),
        ("species = \"dripfin\"", "species = \"core.the-gloam\"", "nobody can own that species"),
        ("species = \"dripfin\"", "species = \"core.torrentail\"", "at most two steps"),
        ("material = \"bog-amber\"", "material = \"smoke-pod\"", "not a material"),
        ("body = \"fish\"", "body = \"bird\"", "keeps the body"),
        ("move = \"peat-wallow\"", "move = \"peat\"", "no move has the key"),
        ("lowers = \"luck\"", "lowers = \"health\"", "must be two stats"),
        ("species = \"rimesnail\"", "species = \"peatfin\"", "never met in the wild"),
        ("hue_deg = 30", "hue_deg = 360", "from 0 to 359"),
    ] {
        let error = CONTENT.with_pack("bog.toml", &EVERY_TABLE.replacen(from, to, 1)).unwrap_err();
        let line = EVERY_TABLE.lines().position(|line| line.contains(from)).map(|index| index + 1);
        assert!(error.line == line && error.cause.contains(cause), "{to}: {error}");
    }
}

#[test]
fn the_fullest_pack_is_within_the_limits_on_a_file_s_shape() {
    let Pack { species, moves } = read(FORMAT_1).unwrap();
    let species = vec![species[0].clone(); Content::MAX_SPECIES];
    let pack = Pack { species, moves: vec![moves[0].clone(); Content::MAX_MOVES] };
    assert_eq!(crate::toml_limits::check(&pack.to_string(), Pack::MAX_TABLES), Ok(()));
}

#[test]
fn a_deep_or_sprawling_pack_is_refused_by_its_line_before_it_is_parsed() {
    let keys = |depth: usize, count: usize| {
        let lines = (0..count).map(|line| format!("k{line}{} = 1\n", ".a".repeat(depth - 1)));
        read(&format!("format = 1\n{}", String::from_iter(lines))).unwrap_err()
    };
    assert_eq!(keys(70, 7000), "bog.toml, line 2: keys and brackets may nest at most 8 deep");
    assert!(keys(6, 30_000).contains("line 20002: the file may open at most 100000 tables"));
}

#[test]
fn the_manual_states_the_limits_of_a_pack() {
    use crate::toml_limits::{MAX_DEPTH, MAX_TOKENS};
    let page = include_str!("../../../../../docs/content.md").replace(',', "");
    let entries = [Content::MAX_SPECIES, Content::MAX_MOVES, Content::MAX_TEXT_BYTES];
    for limit in entries.into_iter().chain([Pack::MAX_TABLES, MAX_DEPTH, MAX_TOKENS]) {
        assert!(page.contains(&format!("| {limit} |")), "{limit}");
    }
}
