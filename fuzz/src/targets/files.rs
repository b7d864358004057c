//! What is read from files, and from other programs.

use gloam_quic::search_known_servers;
use gloam_rules::robots::Arena;
use gloam_rules::taming::{Content, ContentFiles};

use super::{Decoder, accepted, run_on_text, seeds_of, texts};

const BUILT_IN: ContentFiles = ContentFiles::BUILT_IN;

const DECODERS: &[Decoder<str>] = &[
    Decoder {
        run: |text| accepted(search_known_servers(text, "cave.example:7733")).is_some(),
        seeds: || texts(&[&format!("# met\r\ncave.example {:064} # new\n[::1]:7 ca", 7)]),
    },
    Decoder {
        run: |text| accepted(Arena::parse(text)).is_some(),
        seeds: || texts(&[Arena::built_in().source()]),
    },
    Decoder {
        run: |chains| accepted(Content::parse(ContentFiles { chains, ..BUILT_IN })).is_some(),
        seeds: || texts(&[BUILT_IN.chains]),
    },
];

pub fn run(input: &[u8]) -> bool {
    run_on_text(DECODERS, input)
}

pub fn seeds() -> Vec<Vec<u8>> {
    seeds_of(DECODERS)
}
