//! The views that the benchmark recorded from the clients of one room.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Recording {
    /// The mean size of Gloamrun's snapshots.
    pub snapshot_bytes: f64,
    /// The mean UDP payload that Gloamrun sent for each snapshot.
    pub wire_bytes: f64,
    /// For each client, the views that it decoded, in order.
    pub clients: Vec<Vec<View>>,
}

#[derive(Deserialize)]
pub struct View {
    pub tick: u32,
    pub own: Motion,
    pub values: Vec<i32>,
    pub things: Vec<Thing>,
}

#[derive(Deserialize)]
pub struct Thing {
    pub id: u32,
    pub motion: Motion,
    pub fields: [i32; 4],
}

#[derive(Clone, Copy, Deserialize)]
pub struct Motion {
    pub position: [i32; 2],
    pub velocity: [i32; 2],
}

/// One tick of the whole room, in which each thing appears once however many clients see it.
#[derive(Default)]
pub struct Frame<'a> {
    /// By seat.
    pub views: Vec<&'a View>,
    /// By id.
    pub things: BTreeMap<u32, SeenThing<'a>>,
}

pub struct SeenThing<'a> {
    pub thing: &'a Thing,
    /// One bit for each seat that sees the thing.
    pub viewers: u16,
}

impl Recording {
    pub fn load(file: &str) -> Result<Self> {
        Ok(serde_json::from_slice(&fs::read(file)?)?)
    }

    /// Returns a frame for each tick of which every client has a view.
    pub fn frames(&self) -> Vec<Frame<'_>> {
        let mut frames = BTreeMap::<u32, Frame>::new();
        for (seat, views) in self.clients.iter().enumerate() {
            for view in views {
                let frame = frames.entry(view.tick).or_default();
                frame.views.push(view);
                for thing in &view.things {
                    let unseen = SeenThing { thing, viewers: 0 };
                    frame.things.entry(thing.id).or_insert(unseen).viewers |= 1 << seat;
                }
            }
        }
        frames.into_values().filter(|frame| frame.views.len() == self.clients.len()).collect()
    }
}
