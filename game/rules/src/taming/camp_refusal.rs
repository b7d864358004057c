//! The reasons for which an action in camp is refused.

use serde::{Deserialize, Serialize};

use super::NameError;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum CampRefusal {
    #[error("That monster is no longer yours.")]
    NoSuchMonster,
    #[error("That chain is no longer yours.")]
    NoSuchChain,
    #[error("The shop does not sell that.")]
    NotForSale,
    #[error("You need {missing} more gold. Win fights and extract to earn it.")]
    NotEnoughGold { missing: u32 },
    #[error("You need {missing} more essence. Each fight that you win gives some.")]
    NotEnoughEssence { missing: u32 },
    #[error("That chain cannot be lifted any higher.")]
    NotCraftable,
    #[error("That upgrade is at its highest level.")]
    FullyUpgraded,
    #[error("Your team is full. Exchange two monsters, or move one to the vault first.")]
    TeamFull,
    #[error("Your vault is full. Release a monster first.")]
    VaultFull,
    #[error("You cannot carry more chains. Discard one first.")]
    TooManyChains,
    #[error("You cannot release your last monster.")]
    LastMonster,
    #[error("Your team needs at least one monster. Bring another from the vault first.")]
    LastOfTeam,
    #[error("That monster is locked. Unlock it first.")]
    Locked,
    #[error("You cannot discard your last chain.")]
    LastChain,
    #[error("No monster in your team can fight. Visit the Healer, who is free.")]
    NoneCanFight,
    #[error("Badges still needed: {missing}. Beat a guardian and get out to earn one.")]
    NotEnoughBadges { missing: u8 },
    #[error("That is not on offer.")]
    NotOffered,
    #[error("You have not earned that, or have claimed it already.")]
    NotEarned,
    #[error("That monster has not learned that move.")]
    UnknownMove,
    #[error("Choose four different moves.")]
    RepeatedMove,
    #[error("That monster cannot take that form.")]
    CannotEvolve,
    #[error("It must reach level {needed} first.")]
    LevelTooLow { needed: u8 },
    #[error("You lack the material. Look in chests and hoards, and carry it out.")]
    NoMaterial,
    #[error("Only monsters of one line can bond.")]
    NotKin,
    #[error("A starter has nothing to pass on. Bond a monster that you caught.")]
    Gift,
    #[error("That monster has reached its full potential.")]
    FullPotential,
    #[error("You no longer have that item.")]
    NoSuchItem,
    #[error("Your bag is full. Take something out first.")]
    BagFull,
    #[error("That item does nothing from the bag.")]
    NoUseInCave,
    #[error("A monster can hold only a charm.")]
    NotACharm,
    #[error("That name cannot be used: {0}.")]
    BadName(#[from] NameError),
}
