use proptest::prelude::*;

use super::*;

#[test]
fn any_script_is_accepted_as_typed() {
    for typed in [
        "Wren",
        "火花",
        "Ολυμπία",
        "می\u{200C}رود",
        "अनिरुद्ध",
        "👩\u{200D}🚀",
        "<b>x</b>",
        "O'Hara 2",
    ] {
        assert_eq!(Name::new(typed).unwrap().as_str(), typed);
    }
}

#[test]
fn spacing_and_composition_are_normalised() {
    assert_eq!(Name::new(" Zoe\u{308} \u{A0} Ash\r\n").unwrap().as_str(), "Zoë Ash");
}

#[test]
fn length_is_counted_in_characters_after_composing() {
    assert!(Name::new(&"e\u{301}".repeat(Name::MAX_CHARS)).is_ok());
    assert_eq!(Name::new(&"é".repeat(Name::MAX_CHARS + 1)), Err(NameError::TooLong));
}

#[test]
fn controls_and_invisible_names_are_refused() {
    for control in ['\0', '\n', '\t', '\u{1B}', '\u{85}', '\u{2028}', '\u{202E}', '\u{2066}'] {
        assert_eq!(Name::new(&format!("a{control}b")), Err(NameError::Control(control.into())));
    }
    for blank in ["", "  ", "\u{200B}", "\u{3164}", "\u{301} \u{200D}"] {
        assert_eq!(Name::new(blank), Err(NameError::Empty));
    }
}

proptest! {
    #![proptest_config(properties::seeded_cases(2000))]

    /// Otherwise a stored name could fail to load.
    #[test]
    fn an_accepted_name_is_accepted_again_unchanged(typed in "\\PC{0,12}") {
        if let Ok(name) = Name::new(&typed) {
            prop_assert_eq!(Name::new(name.as_str()), Ok(name));
        }
    }
}
