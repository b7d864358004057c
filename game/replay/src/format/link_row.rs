//! The columns of a tick that describe the player's link, as the server saw it.

use std::time::Duration;

use gloam_netcode::PlayerInput;
use gloam_protocol::{Controls, SentSnapshot};
use gloam_rules::Angle;

use super::columns::Columns;

#[derive(Clone, Copy, Default)]
pub struct LinkRow {
    pub snapshot_bytes: u32,
    /// The UDP payload that the server has sent and received on this connection.
    pub down_bytes: u64,
    pub up_bytes: u64,
    pub round_trip: Duration,
    /// Where the player aimed in their newest command.
    pub aim: Angle,
    /// The *view lag* of the newest command: how far in the past other things were drawn, compared
    /// with the player's own body.
    pub view_lag_quarter_ticks: u8,
    /// How many commands wait for their ticks. Below zero, ticks wait for their commands.
    pub buffer_depth_ticks: i32,
    /// A running count, which wraps.
    pub late_inputs: u32,
    /// Whether any input has arrived. The next two fields mean nothing until one has.
    pub has_input: bool,
    /// How far the newest tick in any input is ahead of this tick.
    pub client_lead_ticks: i32,
    /// How many ticks the client had spent waiting for the link by then.
    pub client_forfeited_ticks: i32,
}

impl LinkRow {
    /// The seven columns that change most often come first, so that the mask is usually one byte.
    pub fn visit(&mut self, columns: &mut Columns) {
        columns.number(&mut self.snapshot_bytes);
        columns.number(&mut self.down_bytes);
        columns.number(&mut self.up_bytes);
        columns.duration(&mut self.round_trip);
        columns.number(&mut self.aim.0);
        columns.number(&mut self.buffer_depth_ticks);
        columns.number(&mut self.client_lead_ticks);
        columns.number(&mut self.view_lag_quarter_ticks);
        columns.number(&mut self.late_inputs);
        columns.number(&mut self.client_forfeited_ticks);
        columns.flag(&mut self.has_input);
    }

    /// Moves the row on to the next snapshot. If no command has arrived, the aim and the view lag
    /// stay as they were.
    pub fn update(&mut self, snapshot: &SentSnapshot) {
        let SentSnapshot { path, inputs, .. } = snapshot;
        self.snapshot_bytes = snapshot.datagram_bytes as u32;
        self.down_bytes = path.sent_bytes;
        self.up_bytes = path.received_bytes;
        self.round_trip = path.round_trip;
        self.buffer_depth_ticks = inputs.buffer_depth_ticks;
        self.late_inputs = inputs.late_inputs;
        if let Some(client_tick) = inputs.newest_client_tick {
            self.has_input = true;
            self.client_lead_ticks = client_tick - snapshot.stamp.tick;
            self.client_forfeited_ticks = inputs.client_forfeited_ticks;
        }
        if let Some((input, view_lag_quarter_ticks)) = inputs.newest_command {
            let Controls(input) = Controls::unpack(input);
            self.aim = input.aim;
            self.view_lag_quarter_ticks = view_lag_quarter_ticks;
        }
    }
}
