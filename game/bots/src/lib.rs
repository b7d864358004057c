//! Turns a player's view into inputs and choices.
