//! The files of content, and the built-in text of each.

/// The text of the content files.
#[derive(Clone, Copy, Debug)]
pub struct ContentFiles<'a> {
    pub species: &'a str,
    pub moves: &'a str,
    pub chains: &'a str,
    pub items: &'a str,
    pub goals: &'a str,
    pub caves: &'a str,
}

impl ContentFiles<'static> {
    pub const SPECIES: &'static str = "species.toml";
    pub const MOVES: &'static str = "moves.toml";
    pub const CHAINS: &'static str = "chains.toml";
    pub const ITEMS: &'static str = "items.toml";
    pub const GOALS: &'static str = "goals.toml";
    pub const CAVES: &'static str = "caves.toml";

    pub const BUILT_IN: Self = Self {
        species: include_str!("../../../../content/species.toml"),
        moves: include_str!("../../../../content/moves.toml"),
        chains: include_str!("../../../../content/chains.toml"),
        items: include_str!("../../../../content/items.toml"),
        goals: include_str!("../../../../content/goals.toml"),
        caves: include_str!("../../../../content/caves.toml"),
    };
}
