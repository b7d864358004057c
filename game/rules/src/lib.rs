//! The rules of the game. Pure and seeded.
