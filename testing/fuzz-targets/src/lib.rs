//! What is fuzzed. `tests/decoders.rs` runs the same code on a few seeded inputs.

mod files;
mod replay;
mod session;
mod wire;
mod words;

pub struct Target {
    pub name: &'static str,
    /// Panics at a fault. Says whether the input was accepted.
    pub run: fn(&[u8]) -> bool,
    /// Inputs that are all accepted, for a fuzzer to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub const TARGETS: [Target; 5] = [
    Target { name: "wire", run: wire::run, seeds: wire::seeds },
    Target { name: "session", run: session::run, seeds: session::seeds },
    Target { name: "words", run: words::run, seeds: words::seeds },
    Target { name: "files", run: files::run, seeds: files::seeds },
    Target { name: "replay", run: replay::run, seeds: replay::seeds },
];

/// One of the decoders that share a target.
struct Decoder<T: ?Sized> {
    run: fn(&T) -> bool,
    seeds: fn() -> Vec<Vec<u8>>,
}

/// An input's first byte chooses the decoder.
fn choose<'a, T: ?Sized>(
    decoders: &'a [Decoder<T>],
    input: &'a [u8],
) -> Option<(&'a Decoder<T>, &'a [u8])> {
    let (choice, rest) = input.split_first()?;
    Some((&decoders[usize::from(*choice) % decoders.len()], rest))
}

fn run_on_text(decoders: &[Decoder<str>], input: &[u8]) -> bool {
    choose(decoders, input).is_some_and(|(it, rest)| (it.run)(&String::from_utf8_lossy(rest)))
}

fn seeds_of<T: ?Sized>(decoders: &[Decoder<T>]) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    for (choice, decoder) in (0..).zip(decoders) {
        all.extend((decoder.seeds)().into_iter().map(|seed| [vec![choice], seed].concat()));
    }
    all
}

fn texts(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

/// A refusal must be able to explain itself.
fn accepted<T>(result: Result<T, impl ToString>) -> Option<T> {
    result.map_err(|error| assert!(!error.to_string().is_empty())).ok()
}

/// Splits an input into pieces, each after a byte that gives its length.
fn pieces(mut input: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = input.split_first()?;
        let piece;
        (piece, input) = rest.split_at(rest.len().min(usize::from(*length)));
        Some(piece)
    })
}

fn joined(pieces: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let with_length = |piece: Vec<u8>| [vec![u8::try_from(piece.len()).unwrap()], piece].concat();
    pieces.into_iter().flat_map(with_length).collect()
}
