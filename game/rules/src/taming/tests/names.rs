//! Tests of which names are accepted, and which look alike.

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

#[test]
fn look_alikes_are_valid_names_that_resemble_each_other() {
    let resemble = |a: &str, b: &str| {
        let [a, b] = [a, b].map(|typed| Likeness::of(Name::new(typed).unwrap().as_str()));
        a.resembles(&b)
    };
    for twin in [
        "ADA",
        "Ada\u{200B}",
        "\u{410}da",
        "\u{391}d\u{430}",
        "Ａｄａ",
        "𝐀𝐝𝐚",
        "A\u{FE0F}da\u{3164}",
    ] {
        assert!(resemble("Ada", twin), "{twin:?}");
    }
    for (a, b) in
        [("Ian", "lan"), ("Ian", "ian"), ("Tom", "T0rn"), ("Bea", "\u{412}ea"), ("Вера", "вера")]
    {
        assert!(resemble(a, b), "{a} and {b}");
    }
    for (a, b) in [("Ada", "Adam"), ("Ada", "Ida"), ("Zoe", "Zoë"), ("火花", "火山"), ("🦊", "🐺")]
    {
        assert!(!resemble(a, b), "{a} and {b}");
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
