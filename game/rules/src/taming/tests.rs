//! The tests of fights and the camp, and the helpers that they share.

mod camp;
mod careers;
mod catching;
mod combat;
mod content;
mod duel;
mod effects;
mod goals;
mod items;
mod lines;
mod locks;
mod names;
mod outfitting;
mod packs;
pub(crate) mod properties;
mod raising;
mod reference;
mod resolver;
mod run_end;
mod shared_fights;

use std::sync::LazyLock;

use super::*;
use crate::seeded;

static CONTENT: LazyLock<Content> = LazyLock::new(Content::built_in);

/// Default tuning and the built-in content, for a test to adjust.
struct TestRules {
    tuning: Tuning,
    content: Content,
}

impl TestRules {
    fn built_in() -> Self {
        Self { tuning: Tuning::default(), content: CONTENT.clone() }
    }

    /// Rules with no chance in attacks. Every species is Neutral, with 100 health, no luck and 20
    /// of each other stat, and every move hits for 10 at a cost of 5.
    fn plain() -> Self {
        let mut setup = Self::built_in();
        for species in &mut setup.content.species {
            let [health, strength, defence, speed, power, energy, luck] =
                [100, 20, 20, 20, 20, 20, 1].map(flat);
            species.stats = StatSet { health, strength, defence, speed, power, energy, luck };
            species.element = Element::Neutral;
            species.innate = None;
        }
        setup.species(OURS).moves = ["bump", "rake", "skull-knock", "rockfall"].map(Key::from);
        setup.species(THEIRS).moves = ["bump", "rake", "shrill", "skull-knock"].map(Key::from);
        setup.every_move(|known| {
            known.force = 50;
            known.accuracy_pct = 100;
            known.energy = 5;
            known.inflicts = None;
            known.effect = None;
        });
        setup
    }

    fn rules(&self) -> Rules<'_> {
        Rules::new(&self.tuning, &self.content)
    }

    fn species(&mut self, key: &str) -> &mut Species {
        self.content.species.iter_mut().find(|species| species.key.0 == key).unwrap()
    }

    fn every_move(&mut self, change: impl FnMut(&mut Move)) {
        self.content.moves.iter_mut().for_each(change);
    }

    /// A profile with level 1 [`OURS`] monsters in its team and vault, and one chain.
    fn profile(&self, team: usize, vault: usize, chain: &str) -> Profile {
        let kind = self.content.chain_of(&chain.into());
        let mut profile =
            Profile { chains: vec![Chain::new(CHAIN, kind)], last_id: 1, ..Profile::default() };
        let mut monster = || Monster::new(MonsterId(profile.new_id()), OURS.into(), 1);
        let team = (0..team).map(|_| monster()).collect();
        let vault = (0..vault).map(|_| monster()).collect();
        Profile { team, vault, ..profile }
    }

    fn expedition(&self, team: usize) -> Expedition {
        Expedition::begin(&self.profile(team, 0, "iron"), self.rules())
    }

    fn wild(&self, species: &str, wounds: u16) -> Wild {
        Wild { wounds, ..Wild::new(self.content.species_id(&species.into()).unwrap(), 1) }
    }

    fn fight(&self, player: Expedition, wilds: &[Wild], seed: u64) -> TestFight<'_> {
        let fight = Fight::wild(player, wilds, Opening::Thrown, seed, 0, self.rules());
        TestFight { fight, rules: self.rules() }
    }

    /// A fight of one [`OURS`] against one [`THEIRS`].
    fn single(&self, seed: u64) -> TestFight<'_> {
        self.fight(self.expedition(1), &[self.wild(THEIRS, 0)], seed)
    }
}

const OURS: &str = "pebblepup";
const THEIRS: &str = "tinmite";
const CHAIN: ChainId = ChainId(1);
const ATTACK: FightAction = FightAction::Attack(MoveChoice::Known(0));

fn flat(base: u16) -> Curve {
    Curve { base, a: Hundredths(0), b: Hundredths(0) }
}

/// A fight, played from the first corner.
struct TestFight<'a> {
    fight: Fight,
    rules: Rules<'a>,
}

impl TestFight<'_> {
    fn view(&self) -> FightView {
        self.fight.view(Corner::First, self.rules).unwrap()
    }

    fn choose(&mut self, corner: Corner, action: FightAction) -> Result<(), FightRefusal> {
        self.fight.choose(corner, self.fight.turn(), action, self.rules)
    }

    fn play(&mut self, action: FightAction) -> FightView {
        self.choose(Corner::First, action).unwrap();
        self.fight.tick(0, self.rules, &mut BuiltIn);
        self.view()
    }

    fn expedition(&self) -> &Expedition {
        self.fight.expedition(Corner::First).unwrap()
    }
}

/// Who attacked in a turn, in order.
fn attackers(view: &FightView, turn: u16) -> Vec<Who> {
    let in_turn = view.log.iter().filter(|event| event.turn == turn);
    in_turn
        .filter(|event| matches!(event.happening, Happening::Used { .. }))
        .map(|event| event.who)
        .collect()
}

fn happened(view: &FightView, who: Who, happening: Happening) -> bool {
    view.log.iter().any(|event| event.who == who && event.happening == happening)
}

/// Checks that `trial` is true for `pct` percent of seeds, give or take three.
#[track_caller]
fn assert_frequency(pct: usize, trial: impl Fn(u64) -> bool) {
    let seen = (0..3000).filter(|&seed| trial(seed)).count() / 30;
    assert!(seen.abs_diff(pct) <= 3, "happened {seen}% of the time, not {pct}%");
}
