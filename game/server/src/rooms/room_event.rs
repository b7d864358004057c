//! What [`Rooms`](super::Rooms) reports to the rest of the server.

use gloam_netcode::transport::Identity;
use gloam_protocol::{ChatLine, Mode, Reply};

use crate::entrant::Exit;

#[derive(Debug, PartialEq)]
pub(crate) enum RoomEvent {
    Send(Identity, Reply),
    /// The player has entered a room, and now needs [`connect`](super::Rooms::connect). `is_run`
    /// says whether their character is at stake.
    Seated {
        player: Identity,
        mode: Mode,
        is_run: bool,
    },
    /// The player needs [`connect`](super::Rooms::connect) again, because their room's map is
    /// ready, or because they follow and now watch from another seat.
    NeedsLink(Identity),
    Exited(Identity, Exit),
    /// A bot said this line, which is for these players.
    BotSaid(Vec<Identity>, ChatLine),
    /// A room was voided. An `Exited` for each of its players follows.
    Voided,
}
