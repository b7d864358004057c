//! Tests of the bit writer and the bit reader.

use proptest::prelude::*;

use super::*;

#[test]
fn extreme_numbers_survive_every_code() {
    for code in (0..16).map(|order| Code { order }) {
        for value in [0, 1, -1, i32::MAX, i32::MIN] {
            let mut writer = Writer::default();
            writer.signed(code, value);
            assert_eq!(Reader::new(writer.finish()).signed(code), Ok(value));
        }
    }
}

#[test]
fn a_run_of_zeros_is_refused() {
    let code = Code { order: 0 };
    assert_eq!(Reader::new(&[0; 16]).unsigned(code), Err(Malformed::OutOfRange("number")));
    assert_eq!(Reader::new(&[0; 4]).unsigned(code), Err(Malformed::Truncated));
}

#[test]
fn bits_fill_each_byte_from_its_most_significant_end() {
    let mut writer = Writer::default();
    writer.unsigned(Code { order: 1 }, 5); // 0111
    writer.unary(2, 6); // 110
    writer.truncated_binary(5, 4); // 111
    assert_eq!(writer.finish(), [0b0111_1101, 0b1100_0000]);
}

#[test]
fn a_whole_unread_byte_is_refused() {
    let mut reader = Reader::new(&[0xff; 2]);
    reader.fixed(8).unwrap();
    assert_eq!(reader.finish(), Err(Malformed::TrailingBytes));
}

proptest! {
    #![proptest_config(crate::tests::seeded_cases(200))]

    #[test]
    fn numbers_of_any_width_survive_at_any_offset(
        numbers in prop::collection::vec((any::<u32>(), 0..=32u32, 0..16u32), 0..40),
    ) {
        let cut_to = |bits: u32, value: u32| value.unbounded_shr(32 - bits);
        let mut writer = Writer::default();
        for &(value, bits, order) in &numbers {
            writer.fixed(bits, cut_to(bits, value));
            writer.unsigned(Code { order }, cut_to(bits, value));
        }
        let bits_written = writer.bits_written();
        let mut reader = Reader::new(writer.finish());
        for &(value, bits, order) in &numbers {
            prop_assert_eq!(reader.fixed(bits), Ok(cut_to(bits, value)));
            prop_assert_eq!(reader.unsigned(Code { order }), Ok(cut_to(bits, value)));
        }
        prop_assert_eq!(reader.bits_read(), bits_written);
        prop_assert_eq!(reader.finish(), Ok(()));
    }
}
