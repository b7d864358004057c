//! Turns a host's ticks (format 2) into frames (format 1), as its file is opened.
//!
//! The frames show the round on the two timelines that the player had. The player, and what a client
//! draws in the player's present, are drawn at the player's *own* time. Everything else is drawn
//! earlier, by the view lag that the client reported. The stamps say when each snapshot arrived, so
//! the frames are starved and held when the player's were.
//!
//! The host's file holds the future too, so nothing is predicted and no rule of the game is run.
//! Hence these frames have no corrections and no errors of dead reckoning.

mod client_timeline;
mod frames;
mod sight_window;
mod tick_log;

pub(super) use self::frames::ticks_to_frames;
