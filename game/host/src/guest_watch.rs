//! Keeps a game that a player hosts up to date: the server learns which networks are the player's
//! own, and the player learns who is there.

use std::io;
use std::sync::Weak;
use std::thread;
use std::time::{Duration, Instant};

use gloam_connect::InviteSecret;
use gloam_discovery::{HostingStatus, Interfaces};
use gloam_netcode::transport::Identity;
use gloam_server::{GuestPolicy, Server};
use parking_lot::Mutex;

use crate::loop_queue::LoopHandle;
use crate::serve::Host;

const GUESTS_PERIOD: Duration = Duration::from_millis(250);
const NETWORKS_PERIOD: Duration = Duration::from_secs(2);

pub struct GuestWatch {
    /// The player who hosts, and so is no guest.
    pub host_player: Identity,
    pub is_open_to_internet: bool,
    pub secret: InviteSecret,
    /// The watch ends once the server and its owner have dropped this.
    pub status: Weak<Mutex<HostingStatus>>,
}

impl GuestWatch {
    /// Call it before the host runs, so that the policy holds from the first packet.
    pub fn start(self, host: &mut Host) -> io::Result<()> {
        let policy = self.read_networks(&host.outreach.status);
        host.server().set_guest_policy(policy);
        let game = host.loop_handle();
        thread::Builder::new().name("guests".to_owned()).spawn(move || self.run(&game)).map(drop)
    }

    fn run(self, game: &LoopHandle) {
        let host_player = self.host_player;
        let mut networks_due = Instant::now() + NETWORKS_PERIOD;
        while let Some(status) = self.status.upgrade() {
            if Instant::now() >= networks_due {
                networks_due = Instant::now() + NETWORKS_PERIOD;
                let policy = self.read_networks(&status);
                game.post(|end, _| end.app.server.set_guest_policy(policy));
            }
            _ = game.run(move |end, _| note_guests(&end.app.server, host_player, &status));
            thread::sleep(GUESTS_PERIOD);
        }
    }

    /// If the networks cannot be listed, only this computer counts as the host's own. The
    /// announcement has then failed too, and the host is shown why.
    fn read_networks(&self, status: &Mutex<HostingStatus>) -> GuestPolicy {
        let interfaces = Interfaces::list().ok();
        let interfaces = interfaces.as_ref();
        status.lock().lan_ip = interfaces.and_then(Interfaces::lan_ip);
        GuestPolicy {
            is_open_to_internet: self.is_open_to_internet,
            invite_secret: self.secret.reveal(),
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
