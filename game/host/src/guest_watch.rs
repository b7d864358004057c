//! A thread for a game that a player hosts. It tells the server which networks are the player's
//! own, and tells the player which guests have joined.

use std::io;
use std::sync::Weak;
use std::thread;
use std::time::{Duration, Instant};

use gloam_discovery::{HostingStatus, Interfaces};
use gloam_netcode::transport::Identity;
use gloam_server::{GuestPolicy, Server};
use parking_lot::Mutex;

use crate::host::Host;
use crate::loop_queue::LoopHandle;

/// How often the list of guests is read from the server.
const GUESTS_PERIOD: Duration = Duration::from_millis(250);
/// How often this computer's networks are listed again.
const NETWORKS_PERIOD: Duration = Duration::from_secs(2);

pub struct GuestWatch {
    /// The player who hosts, and who is left out of the list of guests.
    pub host_player: Identity,
    pub is_open_to_internet: bool,
    /// What the hosting player is shown. The thread ends once this has been dropped.
    pub status: Weak<Mutex<HostingStatus>>,
}

impl GuestWatch {
    /// Gives the server its first guest policy, which says who may join from where, and starts the
    /// thread. Call this before the host runs, so that the policy applies from the first packet.
    pub fn start(self, host: &mut Host) -> io::Result<()> {
        let policy = self.read_networks(&host.announcer.status);
        host.server().set_guest_policy(policy);
        let loop_handle = host.loop_handle();
        thread::Builder::new().name("guests".to_owned()).spawn(move || self.run(&loop_handle))?;
        Ok(())
    }

    fn run(self, loop_handle: &LoopHandle) {
        let host_player = self.host_player;
        let mut networks_due = Instant::now() + NETWORKS_PERIOD;
        while let Some(status) = self.status.upgrade() {
            if Instant::now() >= networks_due {
                networks_due = Instant::now() + NETWORKS_PERIOD;
                let policy = self.read_networks(&status);
                loop_handle.post(|end, _| end.app.lifecycle.server.set_guest_policy(policy));
            }
            // This fails only if the server is stopping or stuck, and the old list then stays.
            let _ = loop_handle
                .run(move |end, _| note_guests(&end.app.lifecycle.server, host_player, &status));
            thread::sleep(GUESTS_PERIOD);
        }
    }

    /// Returns the policy for this computer's present networks, and notes its LAN address.
    ///
    /// If the networks cannot be listed, only this computer counts as local. The announcement on the
    /// LAN has then failed too, and the hosting player is shown why.
    fn read_networks(&self, status: &Mutex<HostingStatus>) -> GuestPolicy {
        let interfaces = Interfaces::list().ok();
        let interfaces = interfaces.as_ref();
        status.lock().lan_ip = interfaces.and_then(Interfaces::lan_ip);
        GuestPolicy {
            is_open_to_internet: self.is_open_to_internet,
            host_player: self.host_player,
            own_networks: interfaces.map(Interfaces::own_networks).unwrap_or_default(),
            routers: interfaces.map(Interfaces::routers).unwrap_or_default(),
        }
    }
}

fn note_guests(server: &Server, host_player: Identity, status: &Mutex<HostingStatus>) {
    let guests = server.players().into_iter().filter(|player| player.identity != host_player);
    let names = guests.map(|guest| guest.name).collect();
    let mut status = status.lock();
    status.guests = names;
    status.rooms = server.status().rooms;
}
