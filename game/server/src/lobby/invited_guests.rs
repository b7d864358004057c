//! Puts each guest who came with a host's invite in that host's party.

use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{Presence, Reply, Whereabouts};

use super::Lobby;

impl Lobby {
    /// Notes that `guest` has logged in with the invite of `host`.
    pub fn expect_guest(&mut self, guest: Identity, host: Identity) {
        self.invited_guests.insert(guest, host);
    }

    /// Moves the expected guests into the host's party. A guest waits until both have a character
    /// and the host has a party or can form one. A guest who is already in a party stays in it.
    pub fn seat_invited_guests(
        &mut self,
        now: Duration,
        presence_of: &dyn Fn(Identity) -> Option<Presence>,
    ) {
        for (guest, host) in std::mem::take(&mut self.invited_guests) {
            if self.party(guest).is_some() {
                continue;
            }
            let in_camp = presence_of(guest).filter(|presence| {
                matches!(presence.whereabouts, Whereabouts::Camp | Whereabouts::Ready(_))
            });
            if let Some(guest_presence) = in_camp
                && let Some(host_presence) = presence_of(host)
                && let Ok(party) = self.ensure_party(now, host, host_presence)
            {
                let code = party.code.clone();
                if let Err(refusal) = self.join(now, guest, guest_presence, code, None) {
                    self.replies.push_back((guest, Reply::Announcement(refusal)));
                }
            } else {
                self.invited_guests.insert(guest, host);
            }
        }
    }
}
