//! The datagram that a client sends on each tick.
//!
//! The packet repeats every command that the server is not known to have, so a lost packet needs
//! no retransmission. Each command is coded against the next newer command, and takes one bit if
//! the player's controls did not change.

use crate::bits::{Code, Malformed, Reader, Writer};
use crate::game::PackedInput;
use crate::tick::Tick;

/// The most steps that a client may have unconfirmed, and so the most commands in one packet.
pub(crate) const MAX_COMMANDS_PER_PACKET: usize = 96;

/// The client's tick and its count of forfeited ticks travel as this many low bits. That is enough
/// for a packet that is up to 2,047 ticks away from the server's own counts.
const COUNTER_BITS: u32 = 12;
const COMMAND_COUNT: Code = Code { order: 2 };
const ACK_AGE: Code = Code { order: 3 };
/// The view lag of the newest command, which has no other command to be coded against.
const VIEW_LAG: Code = Code { order: 5 };
const SMALL_CHANGE: Code = Code { order: 0 };

/// A [`Command`](crate::Command) as it is sent, which names its snapshot only by tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WireCommand {
    pub input: PackedInput,
    /// The tick of the newest snapshot that the client had when the step began.
    pub seen_tick: Tick,
    pub view_lag_quarter_ticks: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct InputPacket {
    /// The newest tick that has ended on the client.
    pub tick: Tick,
    /// How many of the client's ticks have had no step.
    pub forfeited_ticks: i32,
    /// The commands from the newest back to the oldest that the server is not known to have.
    pub commands: Vec<WireCommand>,
    /// The tick of the newest snapshot that the client has decoded.
    pub acked_snapshot: Tick,
    /// Asks the server not to use delta compression.
    pub wants_full_snapshots: bool,
}

impl InputPacket {
    /// Lists each command with the number of its step, oldest first.
    pub fn steps(&self) -> impl Iterator<Item = (Tick, &WireCommand)> {
        let newest_step = self.tick - self.forfeited_ticks;
        let commands = self.commands.iter().enumerate().rev();
        commands.map(move |(age, command)| (newest_step - age as i32, command))
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        let forfeited_ticks = Tick(self.forfeited_ticks.cast_unsigned());
        writer.fixed(COUNTER_BITS, self.tick.low_bits(COUNTER_BITS));
        writer.fixed(COUNTER_BITS, forfeited_ticks.low_bits(COUNTER_BITS));
        // The acknowledgement is an age and not low bits, because after a long blackout low bits
        // could name a snapshot that the client never received.
        writer.signed(ACK_AGE, self.tick - self.acked_snapshot);
        writer.flag(self.wants_full_snapshots);

        writer.unsigned(COMMAND_COUNT, self.commands.len() as u32);
        let mut newer = self.reference_command();
        for (index, &command) in self.commands.iter().enumerate() {
            let expected = newer.expected_predecessor();
            writer.flag(command != expected);
            if command != expected {
                command.write_change(&mut writer, expected, view_lag_code(index));
            }
            newer = command;
        }
        writer.into_bytes()
    }

    /// Replaces this packet with the packet in `datagram`, and reuses the memory of its commands.
    /// `near_tick` and `near_forfeited_ticks` are the receiver's own counts, which supply the high
    /// bits that the packet leaves out. After an error, the contents of `self` mean nothing.
    pub fn decode_from(
        &mut self,
        datagram: &[u8],
        near_tick: Tick,
        near_forfeited_ticks: i32,
    ) -> Result<(), Malformed> {
        let mut reader = Reader::new(datagram);
        self.read_header(&mut reader, near_tick, near_forfeited_ticks)?;
        let max_count = MAX_COMMANDS_PER_PACKET as u32;
        let count = reader.at_most(COMMAND_COUNT, max_count, "count of commands")?;
        self.commands.clear();
        let mut command = self.reference_command();
        for index in 0..count as usize {
            command = command.expected_predecessor();
            let has_changed = reader.flag()?;
            if has_changed {
                command.read_change(&mut reader, view_lag_code(index))?;
            }
            self.commands.push(command);
        }
        reader.finish()
    }

    /// Reads every field but the commands.
    pub fn read_header(
        &mut self,
        reader: &mut Reader,
        near_tick: Tick,
        near_forfeited_ticks: i32,
    ) -> Result<(), Malformed> {
        self.tick = near_tick.nearest_with(COUNTER_BITS, reader.fixed(COUNTER_BITS)?);
        let Tick(forfeited_ticks) = Tick(near_forfeited_ticks.cast_unsigned())
            .nearest_with(COUNTER_BITS, reader.fixed(COUNTER_BITS)?);
        self.forfeited_ticks = forfeited_ticks.cast_signed();
        self.acked_snapshot = self.tick - reader.signed(ACK_AGE)?;
        self.wants_full_snapshots = reader.flag()?;
        Ok(())
    }

    /// Returns the imaginary command that the newest real command is coded against.
    fn reference_command(&self) -> WireCommand {
        WireCommand { input: [0; _], seen_tick: self.acked_snapshot, view_lag_quarter_ticks: 0 }
    }
}

/// Returns the code for the view lag of the command at `index` in a packet.
fn view_lag_code(index: usize) -> Code {
    if index == 0 { VIEW_LAG } else { SMALL_CHANGE }
}

impl WireCommand {
    /// Returns the likeliest command for the step before: the same, but one snapshot earlier.
    fn expected_predecessor(self) -> Self {
        Self { seen_tick: self.seen_tick - 1, ..self }
    }

    fn write_change(self, writer: &mut Writer, expected: Self, view_lag_code: Code) {
        writer.signed(SMALL_CHANGE, self.seen_tick - expected.seen_tick);
        let lag_change = self.view_lag_quarter_ticks.wrapping_sub(expected.view_lag_quarter_ticks);
        writer.signed(view_lag_code, lag_change.cast_signed().into());
        writer.flag(self.input != expected.input);
        if self.input != expected.input {
            for (byte, expected_byte) in self.input.into_iter().zip(expected.input) {
                writer.flag(byte != expected_byte);
                if byte != expected_byte {
                    writer.fixed(u8::BITS, byte.into());
                }
            }
        }
    }

    /// Turns the expected command into the command that was sent.
    fn read_change(&mut self, reader: &mut Reader, view_lag_code: Code) -> Result<(), Malformed> {
        self.seen_tick = self.seen_tick + reader.signed(SMALL_CHANGE)?;
        let lag_change = reader.signed(view_lag_code)? as u8;
        self.view_lag_quarter_ticks = self.view_lag_quarter_ticks.wrapping_add(lag_change);
        let input_has_changed = reader.flag()?;
        if input_has_changed {
            for byte in &mut self.input {
                let byte_has_changed = reader.flag()?;
                if byte_has_changed {
                    *byte = reader.fixed(u8::BITS)? as u8;
                }
            }
        }
        Ok(())
    }
}
