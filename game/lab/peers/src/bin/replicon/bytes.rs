//! Counts the bytes that replicon needs for a recording, with a real client and no transport.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};

use crate::layout::{self, Layout, Writer};
use crate::recording::{Recording, View};

/// The recording's round trip of 100 ms.
const ROUND_TRIP_TICKS: usize = 3;
/// The first views create every entity. Gloamrun's figure leaves its start out too.
const UNCOUNTED_TICKS: usize = 10;

/// Prints the bytes a tick of Gloamrun, and of replicon with each layout.
pub fn compare(recording: &Recording) {
    // Replicon has no transport of its own, so it is charged the overhead of Gloamrun's packets.
    let overhead_bytes = recording.wire_bytes - recording.snapshot_bytes;
    let print = |name: &str, bytes: f64| {
        let ratio = bytes / recording.snapshot_bytes;
        let wire = bytes + overhead_bytes;
        let wire_ratio = wire / recording.wire_bytes;
        println!(
            "  {name:<48}{bytes:>6.1} B ({ratio:.1}x), on the wire {wire:>6.1} B ({wire_ratio:.1}x)"
        );
    };
    print("Gloamrun", recording.snapshot_bytes);
    for layout in Layout::ALL {
        let total: f64 = recording.clients.iter().map(|views| bytes_a_tick(layout, views)).sum();
        print(&format!("bevy_replicon, {}", layout.name()), total / recording.clients.len() as f64);
    }
}

fn new_app() -> App {
    let mut app = App::new();
    let replicon = RepliconPlugins.set(ServerPlugin::new(PostUpdate));
    app.add_plugins((MinimalPlugins, StatesPlugin, replicon));
    layout::register(&mut app);
    app.finish();
    app
}

/// Counts replicon's messages alone, with nothing for a transport's framing or channel numbers.
fn bytes_a_tick(layout: Layout, views: &[View]) -> f64 {
    let mut server = new_app();
    let mut client = new_app();
    server.connect_client(&mut client);
    let peer = **client.world().resource::<TestClientEntity>();

    let mut writer = Writer::new(layout);
    let mut acks = VecDeque::new();
    let mut bytes = 0;
    for (tick, view) in views.iter().enumerate() {
        writer.write(server.world_mut(), tick as u16, view);
        server.update();
        let mut outbox = server.world_mut().resource_mut::<ServerMessages>();
        let mut inbox = client.world_mut().resource_mut::<ClientMessages>();
        for (_, channel, message) in outbox.drain_sent() {
            bytes += if tick < UNCOUNTED_TICKS { 0 } else { message.len() };
            inbox.insert_received(channel, message);
        }
        client.update();
        layout::assert_received(layout, client.world_mut(), tick as u16, view);

        let mut replies = client.world_mut().resource_mut::<ClientMessages>();
        acks.push_back(replies.drain_sent().collect::<Vec<_>>());
        if acks.len() == ROUND_TRIP_TICKS {
            for (channel, message) in acks.pop_front().unwrap_or_default() {
                outbox.insert_received(peer, channel, message);
            }
        }
    }
    bytes as f64 / (views.len() - UNCOUNTED_TICKS) as f64
}
