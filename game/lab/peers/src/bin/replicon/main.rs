//! Sends the views that Gloamrun's clients decoded through bevy_replicon.
//!
//! As a peer of the benchmark it runs on renet, and its `WHAT` is the file of a [`Recording`].
//! `bytes FILE` uses no sockets, and prints how many bytes a tick the two libraries need.

mod bytes;
mod clients;
mod layout;
mod recording;
mod room;

use anyhow::Result;
use gloam_peers::{Role, every_tick};

use recording::Recording;
use room::{Room, SEATS};

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [command, file] = &args[..]
        && command == "bytes"
    {
        bytes::compare(&Recording::load(file)?);
        return Ok(());
    }
    match Role::from_args()? {
        Role::Serve { clients, what } => serve(clients, &Recording::load(&what)?),
        Role::Clients { clients, address, .. } => {
            clients::run(clients, &serde_json::from_str::<Vec<_>>(&address)?)
        }
    }
}

/// Each room is a Bevy app with a socket of its own, and one thread updates them all. In a single
/// app, replicon would check every entity of every room for every client in each tick.
fn serve(clients: usize, recording: &Recording) -> Result<()> {
    let frames = recording.frames();
    let mut rooms =
        (0..clients.div_ceil(SEATS)).map(|_| Room::open()).collect::<Result<Vec<_>>>()?;
    let addresses: Vec<_> = rooms.iter().map(|room| room.address).collect();
    println!("{}", serde_json::to_string(&addresses)?);

    let mut tick = 0;
    every_tick(|| {
        let frame = &frames[tick % frames.len()];
        tick += 1;
        rooms.iter_mut().try_for_each(|room| room.tick(frame))
    })
}
