//! One room of the replicon server: a Bevy app that replicates a recording and takes inputs.
//!
//! No game is simulated. A thing is one entity, which is hidden from the clients that did not see
//! it, and a player's own state is an entity that is hidden from everyone else.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FilterBit;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::replication::registry::ReplicationRegistry;
use bevy_replicon_renet::netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};
use bevy_replicon_renet::renet::ConnectionConfig;
use bevy_replicon_renet::{RenetChannelsExt, RenetServer, RepliconRenetPlugins};
use gloam_peers::server_socket;
use serde::{Deserialize, Serialize};

use crate::layout::{self, Layout};
use crate::recording::Frame;

pub const SEATS: usize = 16;
pub const PROTOCOL_ID: u64 = 1;
/// About the size of Gloamrun's inputs.
pub const INPUT_BYTES: usize = 8;
/// A room that has clients and takes no input for this long is not doing the work that is measured.
const MAX_TICKS_WITHOUT_INPUT: u32 = 150;

#[derive(Message, Component, Clone, Copy, Serialize, Deserialize)]
struct Input([u8; INPUT_BYTES]);

#[derive(Resource, Default, Deref, DerefMut)]
struct TicksWithoutInput(u32);

pub struct Room {
    pub address: SocketAddr,
    app: App,
    clients: QueryState<Entity, With<ClientVisibility>>,
    visibility_bit: FilterBit,
    /// The entities of the clients, by seat.
    seats: Vec<Entity>,
    /// The entities that hold the players' own state, by seat.
    players: Vec<Replica>,
    /// By the things' ids.
    things: BTreeMap<u32, Replica>,
}

/// A replicated entity, with one bit for each seat that it is hidden from.
struct Replica {
    entity: Entity,
    hidden_from: u16,
}

/// Builds a dedicated server's app, with no socket yet.
pub fn server_app() -> App {
    let replicon = RepliconPlugins
        .set(RepliconSharedPlugin { auth_method: AuthMethod::None })
        .set(ServerPlugin::new(PostUpdate))
        .disable::<ClientPlugin>()
        .disable::<ClientMessagePlugin>();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, replicon, RepliconRenetPlugins))
        .add_client_message::<Input>(Channel::Unreliable)
        .init_resource::<TicksWithoutInput>()
        .register_required_components_with::<ConnectedClient, Input>(|| Input([0; INPUT_BYTES]))
        .add_systems(Update, take_inputs);
    layout::register(&mut app);
    app.finish();
    app
}

pub fn connection_config(app: &App) -> ConnectionConfig {
    let channels = app.world().resource::<RepliconChannels>();
    ConnectionConfig {
        server_channels_config: channels.server_configs(),
        client_channels_config: channels.client_configs(),
        ..Default::default()
    }
}

/// Keeps each client's newest input on its entity.
fn take_inputs(
    mut arrivals: MessageReader<FromClient<Input>>,
    mut inputs: Query<&mut Input>,
    mut ticks_without_input: ResMut<TicksWithoutInput>,
) {
    **ticks_without_input += u32::from(!inputs.is_empty());
    for arrival in arrivals.read() {
        if let Some(client) = arrival.client_id.entity()
            && let Ok(mut input) = inputs.get_mut(client)
        {
            *input = arrival.message;
            **ticks_without_input = 0;
        }
    }
}

impl Room {
    pub fn open() -> Result<Self> {
        let socket = server_socket()?;
        let address = socket.local_addr()?;
        let config = ServerConfig {
            current_time: SystemTime::UNIX_EPOCH.elapsed()?,
            max_clients: SEATS,
            protocol_id: PROTOCOL_ID,
            public_addresses: vec![address],
            // Packets are encrypted all the same. This only does without a server for tokens.
            authentication: ServerAuthentication::Unsecure,
        };
        let mut app = server_app();
        app.insert_resource(RenetServer::new(connection_config(&app)));
        app.insert_resource(NetcodeServerTransport::new(config, socket)?);

        let world = app.world_mut();
        let visibility_bit = world.resource_scope(|world, mut filters: Mut<FilterRegistry>| {
            world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
                filters.register_scope::<Entity>(world, &mut registry, ScopeLifetime::WhileVisible)
            })
        });
        Ok(Self {
            address,
            clients: world.query_filtered(),
            visibility_bit,
            seats: Vec::new(),
            players: (0..SEATS).map(|_| Replica::spawn(world)).collect(),
            things: BTreeMap::new(),
            app,
        })
    }

    pub fn tick(&mut self, frame: &Frame) -> Result<()> {
        self.seat_newcomers();
        self.write(frame);
        self.app.update();
        let ticks_without_input = **self.app.world().resource::<TicksWithoutInput>();
        ensure!(ticks_without_input < MAX_TICKS_WITHOUT_INPUT, "the clients' inputs do not arrive");
        Ok(())
    }

    fn seat_newcomers(&mut self) {
        if self.seats.len() == SEATS {
            return;
        }
        for client in self.clients.iter(self.app.world()) {
            if !self.seats.contains(&client) {
                self.seats.push(client);
            }
        }
    }

    /// Makes the world equal to the frame, touching only what has changed.
    fn write(&mut self, frame: &Frame) {
        let world = self.app.world_mut();
        for (seat, (player, view)) in std::iter::zip(&mut self.players, &frame.views).enumerate() {
            layout::write_own(world, player.entity, view);
            player.show_to(1 << seat, &self.seats, self.visibility_bit, world);
        }
        for (_, gone) in self.things.extract_if(.., |id, _| !frame.things.contains_key(id)) {
            world.despawn(gone.entity);
        }
        for (&id, seen) in &frame.things {
            let replica = self.things.entry(id).or_insert_with(|| Replica::spawn(world));
            Layout::SameFields.write_thing(world, replica.entity, 0, seen.thing);
            replica.show_to(seen.viewers, &self.seats, self.visibility_bit, world);
        }
    }
}

impl Replica {
    fn spawn(world: &mut World) -> Self {
        Self { entity: world.spawn(Replicated).id(), hidden_from: 0 }
    }

    /// Hides the entity from all clients but the `viewers`. Replicon is told only of changes.
    fn show_to(&mut self, viewers: u16, seats: &[Entity], bit: FilterBit, world: &mut World) {
        let changed = self.hidden_from ^ !viewers;
        if changed == 0 {
            return;
        }
        for (seat, &client) in seats.iter().enumerate() {
            let mask = 1 << seat;
            if changed & mask != 0
                && let Some(mut visibility) = world.get_mut::<ClientVisibility>(client)
            {
                visibility.set(self.entity, bit, viewers & mask != 0);
                self.hidden_from ^= mask;
            }
        }
    }
}
