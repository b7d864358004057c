//! Connects a player to a server, with the key and the known servers of their data folder.

use std::error::Error;
use std::io;
use std::path::PathBuf;

use gloam_link::LinkSpec;
use gloam_netcode::transport::ClientApp;
use gloam_quic::Dial;
use gloam_quic::udp::ClientHandle;

use crate::server_address::ServerAddress;
use crate::{known_servers, player_key};

/// Which server a player connects to, and how.
#[derive(Clone, Debug)]
pub struct ConnectOptions {
    pub address: ServerAddress,
    /// The folder that holds the player's key and the known servers.
    pub data_dir: PathBuf,
    /// Whether to use the file of known servers. It is false for a server that has a new key at
    /// each start, whose fingerprint is in the address.
    pub remember_server: bool,
    /// The network conditions to emulate.
    pub link: LinkSpec,
}

impl ConnectOptions {
    /// Runs `app` on a network thread, which also reads the files and looks up the server's name.
    pub fn connect<A: ClientApp + Send + 'static>(self, app: A) -> io::Result<ClientHandle<A>> {
        ClientHandle::spawn(app, self.link.clone(), move || self.prepare_dial())
    }

    fn prepare_dial(&self) -> Result<Dial, Box<dyn Error>> {
        let trust = if self.remember_server {
            known_servers::load_trust(&self.address, &self.data_dir)?
        } else {
            self.address.trust()
        };
        Ok(self.address.dial(player_key::load_or_create(&self.data_dir)?, trust)?)
    }
}
