//! The stored types of monsters, chains and fights.

use gloam_rules::taming;

use super::common::Seat;
use super::species::{Biome, Element, Key, MoveEffect, Name, Status, Trait};
use super::{Set, stored_enum, stored_newtype, stored_struct};

stored_newtype!(MonsterId(u32) for taming::MonsterId);
stored_struct!(Monster for taming::Monster {
    id: MonsterId,
    species: Key,
    nickname: Option<Name>,
    level: u8,
    xp: u32,
    wounds: u16,
    #[serde(default)]
    is_locked: bool,
    #[serde(default)]
    individual: Individual,
    #[serde(default)]
    history: History,
    chosen_moves: Option<[Key; 4]>,
    charm: Option<Key>,
});
stored_struct!(#[derive(Default)] Individual for taming::Individual {
    temperament: Option<Key>,
    potential_pct: u8,
    other_trait: Option<Trait>,
    has_rare_colouring: bool,
});
stored_struct!(#[derive(Default)] History for taming::History {
    origin: Origin,
    runs_survived: u32,
    guardians_beaten: Set<Key>,
});
stored_enum!(#[derive(Default)] Origin for taming::Origin {
    #[default]
    Unknown,
    Starter,
    Chosen,
    Caught { biome: Biome, level: u8 },
});
stored_newtype!(ChainId(u32) for taming::ChainId);
stored_struct!(Chain for taming::Chain { id: ChainId, kind: Key, charges: u8 });
stored_struct!(#[derive(Default)] Purse for taming::Purse { gold: u32, essence: u32 });
stored_enum!(Shelter for taming::Shelter { Team, Vault });

stored_struct!(Fighter for taming::Fighter {
    monster: Monster,
    stats: Stats,
    energy: u16,
    status: Option<Status>,
    #[serde(default)]
    innate: Option<Trait>,
    #[serde(default, rename = "footing")]
    modifiers: CombatModifiers,
});
stored_struct!(Stats for taming::Stats {
    health: u16,
    strength: u16,
    defence: u16,
    speed: u16,
    power: u16,
    energy: u16,
    luck: u16,
});
stored_struct!(#[derive(Default)] #[serde(default)] CombatModifiers for taming::CombatModifiers {
    attack_stages: i8,
    defence_stages: i8,
    winding_up: Option<MoveChoice>,
    is_guarding: bool,
    has_just_guarded: bool,
    is_cornered: bool,
    has_held_on: bool,
    has_healed: bool,
    is_wary: bool,
    resists: Option<Element>,
});

stored_struct!(FightView for taming::FightView {
    duel: bool,
    other_tamer: Option<Seat>,
    turn: u16,
    deadline_tick: Option<u32>,
    chosen: Option<FightAction>,
    you_act_first: bool,
    team: Vec<Fighter>,
    active: u8,
    foe: MonsterView,
    ally: Option<MonsterView>,
    #[serde(default)]
    ally_choice: Option<AllyChoice>,
    moves: Vec<MoveOption>,
    catches: Vec<CatchOption>,
    flee_odds: Odds,
    log: Vec<FightEvent>,
    outcome: Option<FightOutcome>,
    steps_up: Option<Who>,
});
stored_enum!(AllyChoice for taming::AllyChoice { Attack(key: Key), Catch, Swap, Flee });
stored_struct!(MonsterView for taming::MonsterView {
    name: String,
    species: Key,
    level: u8,
    hp: u16,
    max_hp: u16,
    status: Option<Status>,
    reserves: u8,
    #[serde(default, rename = "footing")]
    modifiers: CombatModifiers,
    innate: Option<Trait>,
    #[serde(default)]
    is_guardian: bool,
    #[serde(default)]
    has_rare_colouring: bool,
});
stored_struct!(MoveOption for taming::MoveOption {
    choice: MoveChoice,
    key: Key,
    energy: u8,
    affordable: bool,
    element_pct: u16,
    damage: u16,
    worth: u32,
});
stored_struct!(CatchOption for taming::CatchOption {
    chain: Chain,
    odds: Result<Odds, FightRefusal>,
});
stored_newtype!(Odds(u16) for taming::Odds);
stored_enum!(MoveChoice for taming::MoveChoice { Known(slot: u8), LastResort });
stored_enum!(FightAction for taming::FightAction {
    Attack(choice: MoveChoice),
    Catch(chain: ChainId),
    Swap(place: u8),
    Flee,
});
stored_enum!(FightRefusal for taming::FightRefusal {
    Over, WrongTurn, AlreadyChosen, NoSuchMove, NotEnoughEnergy, CannotSwap, NoSuchChain, TooRare,
    NoRoom, NotWild, Guardian, NobodyOut, WindingUp, JustGuarded, AlreadyHealed, SatchelFull,
    TooStrong,
});
stored_enum!(FightOutcome for taming::FightOutcome {
    Won, Wiped, Fled, FoeFled, Stalemate, Forfeited,
});

stored_struct!(FightEvent for taming::FightEvent {
    number: u32,
    turn: u16,
    who: Who,
    other: Who,
    monster: String,
    happening: Happening,
});
stored_enum!(Who for taming::Who { You, Foe, Ally });
stored_enum!(Happening for taming::Happening {
    Entered { species: Key, level: u8, #[serde(default)] has_rare_colouring: bool },
    Used { name: String, element: Element, effect: Option<MoveEffect> },
    Missed,
    Hit { damage: u16, hp_left: u16, critical: bool, element_pct: u16 },
    Afflicted(status: Status),
    Suffered { status: Status, damage: u16, hp_left: u16 },
    LostTurn(status: Status),
    Recovered(status: Status),
    Fainted,
    Caught(shelter: Shelter),
    BrokeFree,
    Earned { xp: u32, loot: Purse },
    LevelledUp(level: u8),
    Fled,
    CouldNotFlee,
    TookChains(count: u16),
    Forfeited,
    Stalemate,
    Narration(text: String),
    WindsUp { name: String, element: Element },
    Blocked,
    Healed { health: u16, hp_left: u16 },
    Shifted(shift: StatShift),
    Showed(innate: Trait),
    Stung { by: Trait, damage: u16, hp_left: u16 },
    TookCatches(count: u16),
    SpentItem(name: String),
});
stored_struct!(StatShift for taming::StatShift { is_attack: bool, is_up: bool });
