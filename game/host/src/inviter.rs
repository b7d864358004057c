//! Holds a server's invite, and replaces it.

use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};

use gloam_connect::{InviteSecret, ServerAddress, TrustError, invite_file};
use gloam_quic::ServerEnd;
use parking_lot::Mutex;

use crate::hosted_server::HostedServer;
use crate::loop_queue::LoopHandle;

pub struct Inviter {
    /// The invite without its secret.
    address: ServerAddress,
    /// Whether `address` stands for a socket that listens on every address.
    lacks_own_address: bool,
    /// The data folder that keeps the secret, or `None` if the invite ends with the server.
    folder: Option<PathBuf>,
    /// `None` until an invite is first needed.
    secret: Mutex<Option<InviteSecret>>,
    loop_handle: LoopHandle,
}

impl Inviter {
    /// Loads the secret that `folder` keeps, or else makes one if one is needed from the start.
    pub fn open(
        address: ServerAddress,
        lacks_own_address: bool,
        folder: Option<&Path>,
        loop_handle: LoopHandle,
    ) -> Result<Self, TrustError> {
        let mut secret = match folder {
            Some(folder) => invite_file::load(folder)?,
            None => Some(InviteSecret::random()),
        };
        if secret.is_none() && address.hub.is_some() {
            secret = Some(new_secret(folder)?);
        }
        let folder = folder.map(Path::to_owned);
        Ok(Self { address, lacks_own_address, folder, secret: Mutex::new(secret), loop_handle })
    }

    /// Gives the secret to a server whose loop has not started.
    pub fn prepare(&self, end: &mut ServerEnd<HostedServer>) {
        if let Some(secret) = self.secret() {
            apply(end, secret);
        }
    }

    pub fn secret(&self) -> Option<InviteSecret> {
        *self.secret.lock()
    }

    /// Makes a new secret, which revokes the old one and its token at the hub. Players who are
    /// connected stay.
    pub fn replace(&self) -> Result<(), TrustError> {
        let mut current = self.secret.lock();
        let secret = new_secret(self.folder.as_deref())?;
        *current = Some(secret);
        self.loop_handle.post(move |end, _| apply(end, secret));
        Ok(())
    }

    /// Returns the invite. A server that has no other address is named by this machine's `own_ip`.
    pub fn invite(&self, own_ip: Option<IpAddr>) -> ServerAddress {
        let mut invite = ServerAddress { secret: self.secret(), ..self.address.clone() };
        if let Some(ip) = own_ip.filter(|_| self.lacks_own_address) {
            invite.host_port = SocketAddr::new(ip, invite.port()).into();
        }
        invite
    }
}

fn new_secret(folder: Option<&Path>) -> Result<InviteSecret, TrustError> {
    let secret = InviteSecret::random();
    if let Some(folder) = folder {
        invite_file::store(folder, secret)?;
    }
    Ok(secret)
}

fn apply(end: &mut ServerEnd<HostedServer>, secret: InviteSecret) {
    end.app.lifecycle.server.set_invite_secret(secret.reveal());
    end.set_invite_token(secret.token());
}
