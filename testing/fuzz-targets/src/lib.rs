//! The fuzz targets, which feed arbitrary bytes to every decoder of the game.
//!
//! `fuzz/run` runs a target under libFuzzer, and `tests/decoders.rs` runs each on a few seeded inputs.

mod files;
mod hub;
mod replay;
mod session;
mod wire;
mod words;

pub struct FuzzTarget {
    pub name: &'static str,
    /// Decodes an input, and returns whether it was accepted. A panic means that a bug was found.
    pub run: fn(&[u8]) -> bool,
    /// Inputs that are all accepted, for a fuzzer to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub const TARGETS: [FuzzTarget; 6] = [
    FuzzTarget { name: "wire", run: wire::run, seeds: wire::seeds },
    FuzzTarget { name: "session", run: session::run, seeds: session::seeds },
    FuzzTarget { name: "words", run: words::run, seeds: words::seeds },
    FuzzTarget { name: "files", run: files::run, seeds: files::seeds },
    FuzzTarget { name: "replay", run: replay::run, seeds: replay::seeds },
    FuzzTarget { name: "hub", run: hub::run, seeds: hub::seeds },
];

/// One of the decoders that share a target.
struct Decoder<T: ?Sized> {
    run: fn(&T) -> bool,
    seeds: fn() -> Vec<Vec<u8>>,
}

/// Returns the decoder that the input's first byte selects, and the rest of the input.
fn choose<'a, T: ?Sized>(
    decoders: &'a [Decoder<T>],
    input: &'a [u8],
) -> Option<(&'a Decoder<T>, &'a [u8])> {
    let (choice, rest) = input.split_first()?;
    Some((&decoders[usize::from(*choice) % decoders.len()], rest))
}

fn run_on_text(decoders: &[Decoder<str>], input: &[u8]) -> bool {
    let Some((decoder, rest)) = choose(decoders, input) else { return false };
    (decoder.run)(&String::from_utf8_lossy(rest))
}

/// Returns the seeds of all the decoders, each behind the byte that selects its decoder.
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

/// Returns the value, or else checks that the error has a message.
fn accepted<T>(result: Result<T, impl ToString>) -> Option<T> {
    if let Err(error) = &result {
        assert!(!error.to_string().is_empty());
    }
    result.ok()
}

/// Splits an input into pieces, each after a byte that gives its length.
fn pieces(mut input: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = input.split_first()?;
        let (piece, after) = rest.split_at(rest.len().min(usize::from(*length)));
        input = after;
        Some(piece)
    })
}

/// The inverse of [`pieces`].
fn joined(pieces: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let with_length = |piece: Vec<u8>| [vec![u8::try_from(piece.len()).unwrap()], piece].concat();
    pieces.into_iter().flat_map(with_length).collect()
}
