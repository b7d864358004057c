//! The `words` target: the parsers of short text, which are those of flags, addresses, names, chat and
//! a server's status.

use std::fmt::{Debug, Display};
use std::str::FromStr;
use std::time::Duration;

use gloam_connect::ServerAddress;
use gloam_discovery::ServerStatus;
use gloam_lab::{Condition, LinkChange, Sweep};
use gloam_link::{Link, LinkSpec};
use gloam_protocol::{MAX_LINE_CHARS, PartyCode, plain_line};
use gloam_rules::taming::{Name, disturbs_text};

use super::{Decoder, accepted, run_on_text, seeds_of, texts};

const DECODERS: &[Decoder<str>] = &[
    Decoder {
        run: link_spec,
        seeds: || {
            texts(&[
                "mobile,down.loss=20%,seed=7",
                "rtt=0.15s, jitter=20ms,burst=3,dup=1%,up.reorder=2%,rate=256kbit,outage=2s/30s",
                "netem delay 100ms 20ms loss 1% duplicate 1% rate 750kbit limit 100",
                "3g,bandwidth=750kbps",
            ])
        },
    },
    Decoder {
        run: address,
        seeds: || {
            texts(&[
                "Cave.Example",
                "192.0.2.1:9",
                &format!("[fe80::1%2]:1#{:064}", 7),
                &format!("cave#{:064}+{:032}", 7, 9),
            ])
        },
    },
    Decoder {
        run: |text| survives_printing::<Name>(text).is_some(),
        seeds: || texts(&["  I\u{301}safold  of 洞窟 🦎"]),
    },
    Decoder {
        run: |text| accepted(text.parse::<Condition>()).is_some(),
        seeds: || texts(&["rtt_ms.p99 >= 260.5"]),
    },
    Decoder {
        run: |text| accepted(text.parse::<Sweep>()).is_some(),
        seeds: || texts(&["down.loss=0%,5%, 10%"]),
    },
    Decoder {
        run: |text| accepted(text.parse::<LinkChange>()).is_some(),
        seeds: || texts(&["20.5s=mobile,loss=1%"]),
    },
    Decoder { run: chat_line, seeds: || texts(&[" 洞窟 <b>%s</b>\r\n\u{202e}🦎"]) },
    Decoder {
        run: |text| survives_printing::<PartyCode>(text).is_some(),
        seeds: || texts(&["ab-12 C"]),
    },
    Decoder {
        run: |text| {
            accepted(ServerStatus::parse(text.as_bytes()))
                .is_some_and(|status| !status.name.contains(disturbs_text))
        },
        seeds: || texts(&[r#"{"name":"a\nb","players":3,"modes":["robots"],"password":true}"#]),
    },
];

pub fn run(input: &[u8]) -> bool {
    run_on_text(DECODERS, input)
}

pub fn seeds() -> Vec<Vec<u8>> {
    seeds_of(DECODERS)
}

/// Parses `text`, and checks that the value is unchanged by printing it and parsing that again.
fn survives_printing<T>(text: &str) -> Option<T>
where
    T: FromStr<Err: Display> + Display + Debug + PartialEq,
{
    let value = accepted(text.parse::<T>())?;
    assert_eq!(accepted(value.to_string().parse()).as_ref(), Some(&value), "{value}");
    Some(value)
}

/// `Display` leaves an invite's secret out, so only `to_invite` can be read back whole.
fn address(text: &str) -> bool {
    let Some(address) = accepted(text.parse::<ServerAddress>()) else { return false };
    assert_eq!(accepted(address.to_invite().parse()).as_ref(), Some(&address), "{address}");
    true
}

fn link_spec(text: &str) -> bool {
    let Some(spec) = survives_printing::<LinkSpec>(text) else { return false };
    let mut link = Link::new(spec, 0, 0);
    for now in (0..4).map(Duration::from_secs) {
        for path in [&mut link.up, &mut link.down] {
            path.send(now, &[0; 100]);
            assert!(path.receive(now).is_none_or(|packet| packet == [0; 100]));
        }
    }
    true
}

fn chat_line(typed: &str) -> bool {
    let Some(line) = accepted(plain_line(typed)) else { return false };
    assert!(line.chars().count() <= MAX_LINE_CHARS && !line.contains(disturbs_text));
    assert_eq!(plain_line(&line), Ok(line));
    true
}
