//! How each server of a fleet is configured for a whole run, including the mistakes of its operator.

use gloam_rules::SeededRng;
use gloam_server::{AccessList, Config};

use crate::choices::pick;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setup {
    Ordinary,
    /// The server takes one player, and redirects the rest to its siblings.
    Small,
    /// The server is part of the fleet, but no player's packet reaches it.
    Firewalled,
    /// The server has a password that no player knows.
    OtherPassword,
    /// The server has an allow-list with nobody on it.
    EmptyAllowList,
}

impl Setup {
    /// Chooses for a fleet of two or three. The first server may be small, and the last may admit
    /// nobody. At least one is ordinary.
    pub fn choose_for_fleet(servers: usize, rng: &mut SeededRng) -> Vec<Self> {
        use Setup::{EmptyAllowList, Firewalled, Ordinary, OtherPassword, Small};
        let closed = [Firewalled, Firewalled, OtherPassword, EmptyAllowList];
        let mut setups = vec![Ordinary; servers];
        setups[servers - 1] = pick(&[[Ordinary; 4], closed].concat(), rng);
        if setups[1] == Ordinary {
            setups[0] = pick(&[Ordinary, Small], rng);
        }
        setups
    }

    pub fn admits_players(self) -> bool {
        matches!(self, Self::Ordinary | Self::Small)
    }

    pub fn applied_to(self, config: Config) -> Config {
        match self {
            Self::Ordinary | Self::Firewalled => config,
            Self::Small => Config { max_players: Some(1), ..config },
            Self::OtherPassword => Config { password: Some("unknown".to_owned()), ..config },
            Self::EmptyAllowList => Config { allowed: Some(AccessList::default()), ..config },
        }
    }
}
