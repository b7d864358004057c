//! The datagram that a client sends each tick.

use crate::bits::{Code, Malformed, Reader, Writer};
use crate::game::PackedInput;
use crate::tick::Tick;

/// The most inputs that one packet repeats: about a second's worth.
pub(crate) const MAX_INPUTS_PER_PACKET: usize = 32;

const COUNT: Code = Code { order: 2 };
const ACK_AGE: Code = Code { order: 3 };

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct InputPacket {
    /// The tick of the last of `inputs`.
    pub newest: Tick,
    /// For consecutive ticks, and never empty.
    pub inputs: Vec<PackedInput>,
    /// The newest snapshot decoded. With none, the server sends whole states.
    pub acked_snapshot: Option<Tick>,
}

impl InputPacket {
    pub fn oldest(&self) -> Tick {
        self.newest - (self.inputs.len() as i32 - 1)
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut writer = Writer::new();
        writer.fixed(Tick::WIRE_BITS, self.newest.wire_bits());
        // An age, not low bits: after a long blackout those could name a snapshot never received.
        writer.flag(self.acked_snapshot.is_some());
        if let Some(acked) = self.acked_snapshot {
            writer.unsigned(ACK_AGE, (self.newest - acked).cast_unsigned());
        }
        writer.unsigned(COUNT, self.inputs.len() as u32 - 1);
        let mut previous = PackedInput::default();
        for &input in &self.inputs {
            writer.flag(input != previous);
            if input != previous {
                for (byte, before) in input.into_iter().zip(previous) {
                    writer.flag(byte != before);
                    if byte != before {
                        writer.fixed(u8::BITS, byte.into());
                    }
                }
            }
            previous = input;
        }
        writer.finish()
    }

    pub fn decode(bytes: &[u8], server_tick: Tick) -> Result<Self, Malformed> {
        let mut reader = Reader::new(bytes);
        let newest = server_tick.nearest_with(reader.fixed(Tick::WIRE_BITS)?);
        let ack_age = reader.flag()?.then(|| reader.unsigned(ACK_AGE)).transpose()?;
        let count = 1 + reader.at_most(COUNT, MAX_INPUTS_PER_PACKET as u32 - 1, "input count")?;
        let mut inputs = Vec::with_capacity(count as usize);
        let mut input = PackedInput::default();
        for _ in 0..count {
            if reader.flag()? {
                for byte in &mut input {
                    if reader.flag()? {
                        *byte = reader.fixed(u8::BITS)? as u8;
                    }
                }
            }
            inputs.push(input);
        }
        reader.finish()?;
        Ok(Self { newest, inputs, acked_snapshot: ack_age.map(|age| newest - age.cast_signed()) })
    }
}
