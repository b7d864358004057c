//! The forge: asks the model for species, and keeps those that the rules accept.

mod design;
mod fit;
mod upbringing;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gloam_packs::{PackError, PackFile};
use gloam_rules::taming::balance::SpeciesTally;
use gloam_rules::taming::{Content, Genes, Pack, Species};
use tokio::{runtime, time};

use self::design::{Design, DesignRequest};
use crate::chat::ChatClient;
use crate::completion::Completion;
use crate::failure::MAX_BAD_ANSWERS;
use crate::{AnswerOptions, ApiKey, Endpoint, Failure, ModelError};

/// A small model on a slow machine needs minutes for a species.
const TIMEOUT: Duration = Duration::from_secs(300);
const STOP_CHECK_PERIOD: Duration = Duration::from_millis(50);
/// Species are given these rarities in turn, so that a pack of any size has more common species
/// than rare ones.
const RARITIES: [u8; 10] = [1, 2, 3, 1, 4, 2, 5, 1, 3, 2];

#[derive(Debug, thiserror::Error)]
pub enum ForgeError {
    #[error(transparent)]
    Start(#[from] ModelError),
    #[error(transparent)]
    Pack(#[from] PackError),
    #[error(transparent)]
    Endpoint(#[from] Failure),
    #[error("no usable species came of {tries} tries; in the last, {0}", tries = Forge::TRIES)]
    GaveUp(String),
    #[error(
        "the model ran out of tokens {MAX_BAD_ANSWERS} times in a row; reasoning counts too, so \
         raise --max-answer-tokens or lower --reasoning-effort"
    )]
    OutOfTokens,
    #[error("the forge was interrupted")]
    Interrupted,
}

/// A failed try, which the forge reports before it tries again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FailedTry {
    /// The number of the try, from 1.
    pub tries: u32,
    pub cause: String,
}

pub struct Forge {
    chat: ChatClient,
    theme: String,
    file: PackFile,
    built_in: Content,
    /// The built-in content with the pack so far.
    content: Content,
    tokens: u64,
}

impl Forge {
    /// The most tries for each species.
    pub const TRIES: u32 = 8;
    /// The default token limit, which is enough for a species but leaves none for reasoning.
    pub const DESIGN_TOKENS: u32 = 1000;

    /// Creates the pack file, or validates the existing one, before any token is spent.
    pub fn open(
        endpoint: &Endpoint,
        model: &str,
        key: ApiKey,
        options: AnswerOptions,
        theme: &str,
        file: PackFile,
    ) -> Result<Self, ForgeError> {
        Ok(Self {
            chat: ChatClient::new(endpoint, model, key, options, TIMEOUT)?,
            theme: theme.to_owned(),
            content: file.append(&Pack::default())?,
            file,
            built_in: Content::built_in(),
            tokens: 0,
        })
    }

    /// All species in the pack, including those that were there before.
    pub fn species(&self) -> &[Species] {
        &self.content.species[self.built_in.species.len()..]
    }

    /// How many more species a server could hold.
    pub fn room(&self) -> usize {
        Content::MAX_SPECIES - self.content.species.len()
    }

    pub fn tokens(&self) -> u64 {
        self.tokens
    }

    /// Adds one species to the pack file, and returns its results in simulated fights.
    pub fn add_species(
        &mut self,
        stop: &AtomicBool,
        on_failed_try: impl FnMut(FailedTry),
    ) -> Result<SpeciesTally, ForgeError> {
        let stopped = async {
            while !stop.load(Ordering::Relaxed) {
                time::sleep(STOP_CHECK_PERIOD).await;
            }
        };
        let runtime = runtime::Builder::new_current_thread().enable_all().build();
        runtime.map_err(ModelError::from)?.block_on(async {
            tokio::select! {
                biased;
                () = stopped => Err(ForgeError::Interrupted),
                result = self.keep_trying(on_failed_try) => result,
            }
        })
    }

    async fn keep_trying(
        &mut self,
        mut on_failed_try: impl FnMut(FailedTry),
    ) -> Result<SpeciesTally, ForgeError> {
        let rarity = RARITIES[self.species().len() % RARITIES.len()];
        let mut complaint = None;
        let mut outages = 0;
        let mut truncations = 0;
        for tries in 1..=Self::TRIES {
            let theme = &self.theme;
            let made = self.species();
            let design_request =
                DesignRequest { theme, rarity, made, tries, complaint: complaint.as_deref() };
            let request = self.chat.request(&design::prompt(&design_request, &self.built_in));
            let reply = self.chat.send::<Design>(request).await;
            self.tokens += reply.tokens;
            let is_truncated = matches!(reply.answer, Err(Failure::Truncated));
            truncations = if is_truncated { truncations + 1 } else { 0 };
            if truncations == MAX_BAD_ANSWERS {
                return Err(ForgeError::OutOfTokens);
            }
            let cause = match reply.answer.map(|design| self.build_and_balance(&design, rarity)) {
                Ok(Ok((pack, record))) => {
                    self.content = self.file.append(&pack)?;
                    return Ok(record);
                }
                Ok(Err(cause)) => cause,
                Err(failure) if !failure.is_endpoint_failure() => failure.to_string(),
                Err(failure) => {
                    outages += 1;
                    if tries == Self::TRIES || !failure.is_worth_waiting_out(outages) {
                        return Err(failure.into());
                    }
                    let pause = failure.pause(outages);
                    let cause = format!("{failure}; waiting {} s", pause.as_secs());
                    on_failed_try(FailedTry { tries, cause });
                    time::sleep(pause).await;
                    continue;
                }
            };
            on_failed_try(FailedTry { tries, cause: cause.clone() });
            complaint = Some(cause);
        }
        Err(ForgeError::GaveUp(complaint.unwrap_or_default()))
    }

    /// Builds and balances a design. An error is a message that is shown to both the host and the
    /// model.
    fn build_and_balance(
        &self,
        design: &Design,
        rarity: u8,
    ) -> Result<(Pack, SpeciesTally), String> {
        let mut pack = design.build(rarity, &self.built_in)?;
        let new = &pack.species[0];
        let outline =
            |Genes { body, limbs, crest, tail, wings, .. }| (body, limbs, crest, tail, wings);
        for known in &self.content.species {
            if known.name.to_lowercase() == new.name.to_lowercase() {
                return Err(format!("the name {} is taken", known.name));
            }
            if outline(known.genes) == outline(new.genes) {
                return Err(format!("it has the same body parts as {}", known.name));
            }
        }
        let record = fit::balance(&mut pack, design.talents, &self.built_in)?;
        Ok((pack, record))
    }
}

/// Parses a response's body as the forge would, without the call or the fights. It is the entry
/// point for fuzzing.
pub fn species_in(body: &[u8], built_in: &Content) -> Result<Pack, Failure> {
    let key = &ApiKey::default();
    let design: Design = Completion::parse(body, key)?.answer(key)?;
    design.build(1, built_in).map_err(Failure::Invalid)
}
