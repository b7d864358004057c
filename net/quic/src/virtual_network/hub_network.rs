//! Gives a [`VirtualNetwork`] a hub, guests behind NATs, and the faults of both.

use std::sync::Arc;

use gloam_hub::{Hub, HubTarget, InviteToken, Registration};
use gloam_link::LinkSpec;
use gloam_netcode::transport::{ClientApp, ServerApp};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::internet::{HUB_ADDRESS, HubPlan, Internet, InternetPacket};
use super::nat::NatKind;
use super::{ClientId, VirtualNetwork};
use crate::client_end::{Dial, HubDial};
use crate::trust::Credentials;

/// Every method but [`add_hub`](Self::add_hub) panics if the network has no hub.
impl<S: ServerApp, C: ClientApp> VirtualNetwork<S, C> {
    /// Starts a hub, at which the server registers with an invite's `token`.
    pub fn add_hub(&mut self, plan: HubPlan, token: InviteToken) {
        self.internet = Some(Internet::new(plan, token, Pcg64Mcg::from_rng(&mut self.rng)));
        self.register_server();
    }

    /// Adds a client with a new key behind `nat`, which dials by the hub with the server's token.
    pub fn add_guest(&mut self, app: C, link: LinkSpec, nat: NatKind) -> ClientId {
        let application = self.server_credentials.application;
        let credentials = Credentials::from_seed(application, self.rng.random());
        let token = Some(self.internet().token);
        self.add_guest_as(app, link, nat, credentials, token)
    }

    /// Like [`add_guest`](Self::add_guest), with a given key, and a given token or none.
    pub fn add_guest_as(
        &mut self,
        app: C,
        link: LinkSpec,
        nat: NatKind,
        credentials: Credentials,
        token: Option<InviteToken>,
    ) -> ClientId {
        let dial = Dial { hub: Some(self.hub_dial(token)), ..self.dial_as(credentials) };
        self.add_dialling(app, link, dial, Some(nat))
    }

    /// Adds a guest who wants the server with the key `wanted`, but whom the hub leads to this one.
    #[cfg(test)]
    pub(crate) fn add_misled_guest(&mut self, app: C, wanted: crate::Fingerprint) -> ClientId {
        let token = Some(self.internet().token);
        let dial = Dial {
            trust: Arc::new(crate::ServerTrust::new(HUB_ADDRESS.into(), Some(wanted))),
            hub: Some(self.hub_dial(token)),
            ..self.dial_as(Credentials::random(self.server_credentials.application))
        };
        self.add_dialling(app, LinkSpec::PERFECT, dial, Some(NatKind::Symmetric))
    }

    fn hub_dial(&self, token: Option<InviteToken>) -> HubDial {
        let key = self.server_credentials.fingerprint().0;
        let target = HubTarget { hub: Arc::new(vec![HUB_ADDRESS]), key, token };
        HubDial { name: HUB_ADDRESS.into(), target }
    }

    /// Replaces the token of the server's invite.
    pub fn set_invite_token(&mut self, token: InviteToken) {
        self.internet().token = token;
        self.server.set_invite_token(token);
        self.server_wake = Some(self.now);
    }

    /// Says whether the hub has accepted the server.
    pub fn registration(&self) -> Registration {
        self.server.registration().expect("the network has a hub")
    }

    /// Returns the hub, unless it is down.
    pub fn hub(&mut self) -> Option<&mut Hub> {
        self.internet().hub.as_mut()
    }

    /// Kills the hub.
    pub fn stop_hub(&mut self) {
        self.internet().hub = None;
    }

    /// Starts a hub that knows nothing of any before it.
    pub fn start_hub(&mut self) {
        let internet = self.internet();
        internet.hub = Some(Hub::new(internet.plan.limits, internet.rng.random()));
    }

    /// Loses every packet between the server and its guests, or lets them pass again.
    pub fn block_direct_paths(&mut self, is_blocked: bool) {
        self.internet().is_direct_blocked = is_blocked;
    }

    /// Has the server's NAT forget its mappings, as a router does when it restarts.
    pub fn reset_host_nat(&mut self) {
        self.internet().host_nat.forget();
    }

    /// Has a guest's NAT forget its mappings. A client that dials without the hub is not affected.
    pub fn reset_nat(&mut self, id: ClientId) {
        if let Some(nat) = &mut self.wake_client(id).nat {
            nat.forget();
        }
    }

    fn internet(&mut self) -> &mut Internet {
        self.internet.as_mut().expect("the network has a hub")
    }

    /// Has the present server register, if there is a hub.
    pub(super) fn register_server(&mut self) {
        let Some(internet) = &mut self.internet else { return };
        let local = *self.server_address.lock();
        self.server.register(Arc::new(vec![HUB_ADDRESS]), local, internet.rng.random());
        self.server.set_invite_token(internet.token);
        self.server_wake = Some(self.now);
    }

    /// Gives each packet that has arrived to the machine whose NAT passes it.
    pub(super) fn deliver_from_internet(&mut self) {
        let now = self.now;
        while let Some(internet) = &mut self.internet
            && let Some(InternetPacket { source, destination, contents }) = internet.receive(now)
        {
            if internet.host_nat.passes(source, destination, *self.server_address.lock()) {
                self.inject(source, contents);
                continue;
            }
            for (index, client) in self.clients.iter_mut().enumerate() {
                if let Some(client) = client
                    && let Some(nat) = &client.nat
                    && nat.passes(source, destination, client.socket)
                {
                    client.end.receive_from(now, source, &contents);
                    self.client_wakes.set_if_earlier(index, Some(now));
                }
            }
        }
    }
}
