//! The events and actions that pass in and out of a round. Unlike inputs and sights, they must be
//! delivered reliably.

use serde::{Deserialize, Serialize};

use super::{Landmark, Survey};
use crate::geometry::Vec2;
use crate::input::Seat;
use crate::taming::{
    CarriedChain, ChainId, ContractProgress, Expedition, FightAction, FightRefusal, FightView,
    Fighter, Find, ItemRefusal, Key, Monster, MonsterId, Purse, Rules, RunEnd,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A notice that is sent only to the player in this seat.
    Notice { seat: Seat, notice: Notice },
    /// The last event of each seat. [`end_run`](crate::taming::end_run) applies it to a profile.
    RunEnded { seat: Seat, end: RunEnd, expedition: Box<Expedition> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notice {
    /// Sent as the round starts, and after each change outside a fight.
    Inventory(Inventory),
    /// Sent on each change. The last view of a fight has its outcome.
    Fight(Box<FightView>),
    /// The player has reached a chest with this in it. If there is no room, `taken` is false and
    /// the find stays in the chest.
    Chest { find: Find, taken: bool },
    /// Sent as the round starts, and after each change.
    Survey(Survey),
    /// The player has just received what this landmark gives.
    Visited(Landmark),
    /// The player has spent this item outside a fight.
    UsedItem(Key),
}

/// What a player carries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inventory {
    pub team: Vec<Fighter>,
    pub chains: Vec<CarriedChain>,
    pub in_hand: Option<ChainId>,
    pub loot: Purse,
    pub satchel: Vec<Monster>,
    pub bag: Vec<Key>,
    pub contracts: Vec<ContractProgress>,
    /// The guardians that were beaten in this run, and whose badges the player still lacks.
    pub badges: Vec<Key>,
    /// The round's tick until which a veil hides the player.
    pub veiled_until_tick: u32,
}

impl Inventory {
    pub fn of(expedition: &Expedition, rules: Rules) -> Self {
        let new_badges = expedition.feats.guardians_beaten.difference(&expedition.journal.badges);
        Self {
            team: expedition.team.clone(),
            chains: expedition.chains.clone(),
            in_hand: expedition.chain_in_hand().map(|carried| carried.chain.id),
            loot: expedition.loot,
            satchel: expedition.satchel.clone(),
            bag: expedition.bag.clone(),
            contracts: expedition.contract_progress(rules),
            badges: new_badges.cloned().collect(),
            veiled_until_tick: expedition.veiled_until_tick,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// A choice in a fight. `turn` is the turn of the view being answered, so that a late or
    /// repeated choice is refused.
    Fight {
        turn: u16,
        action: FightAction,
    },
    HoldChain(ChainId),
    NextChain,
    /// Sets the place to which the trail leads. With `None`, the game chooses again.
    Mark(Option<Vec2>),
    /// Makes a monster the one that begins the next fight.
    Lead(MonsterId),
    /// Spends an item from the bag. A remedy needs a `patient`.
    UseItem {
        item: Key,
        patient: Option<MonsterId>,
    },
    DropItem(Key),
    /// Lets a catch in the satchel go.
    FreeCatch(MonsterId),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    #[error("Your run is over.")]
    RunOver,
    #[error("You are not in a fight.")]
    NotFighting,
    #[error("Finish the fight first.")]
    Fighting,
    #[error("You do not carry that chain.")]
    NoSuchChain,
    #[error("There is no way to that place.")]
    NoWay,
    #[error(transparent)]
    Fight(#[from] FightRefusal),
    #[error(transparent)]
    Item(#[from] ItemRefusal),
}
