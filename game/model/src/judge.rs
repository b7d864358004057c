//! The judge: a resolver that asks the model from a thread of its own.

mod config;
pub(crate) mod limiter;
mod metrics;
mod prompt;

use std::collections::HashMap;
use std::sync::Arc;
use std::task::Poll;
use std::thread;
use std::time::{Duration, Instant};

use gloam_rules::taming::{Question, Resolver, Ruling};
use parking_lot::Mutex;
use prometheus_client::registry::Registry;
use tokio::runtime;
use tokio::sync::oneshot::{self, error::TryRecvError};

pub use config::JudgeConfig;
pub use limiter::SkipReason;

use self::limiter::{CallLimiter, Permit};
use self::metrics::Metrics;
use crate::chat::{ChatClient, Request};
use crate::completion::Completion;
use crate::{ApiKey, Failure, ModelError};

/// An unclaimed answer is dropped after this long. A fight that ends or runs out of time stops
/// asking without telling the judge.
const FORGET_AFTER: Duration = Duration::from_secs(60);
/// An estimate of the tokens in the longest prompt.
const MAX_PROMPT_TOKENS: u32 = 1800;

/// Why the judge gave no ruling, so that the built-in result is used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum JudgeFailure {
    #[error(transparent)]
    Skipped(#[from] SkipReason),
    #[error(transparent)]
    Failed(#[from] Failure),
}

/// A [`Resolver`] that asks a language model. Dropping it ends its thread and cancels its calls.
pub struct Judge {
    shared: Arc<JudgeShared>,
    /// The calls in flight, by fight id and turn.
    pending: HashMap<(u64, u16), Pending>,
    runtime: runtime::Handle,
    _running: oneshot::Sender<()>,
}

struct Pending {
    asked: Instant,
    result: oneshot::Receiver<Result<Ruling, JudgeFailure>>,
}

/// The state that the tick, the calls and the metrics share.
struct JudgeShared {
    chat: ChatClient,
    limiter: Mutex<CallLimiter>,
    metrics: Metrics,
    started: Instant,
}

impl Judge {
    /// Starts the judge's thread. It makes no call yet, so a server starts whether or not its model
    /// is up.
    pub fn start(config: &JudgeConfig, key: ApiKey) -> Result<Self, ModelError> {
        let least = config.max_answer_tokens + MAX_PROMPT_TOKENS;
        if config.tokens_per_hour < least {
            return Err(ModelError::Budget(least));
        }
        let timeout = Duration::from_secs(config.timeout_seconds.into());
        let shared = Arc::new(JudgeShared {
            chat: ChatClient::new(
                &config.url,
                &config.model,
                key,
                config.answer_options(),
                timeout,
            )?,
            limiter: Mutex::new(CallLimiter::new(config)),
            metrics: Metrics::new(),
            started: Instant::now(),
        });
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let handle = runtime.handle().clone();
        let (running, stopped) = oneshot::channel();
        thread::Builder::new().name("judge".to_owned()).spawn(move || runtime.block_on(stopped))?;
        tracing::info!("fights are judged by {:?} at {}", config.model, config.url);
        Ok(Self { shared, pending: HashMap::new(), runtime: handle, _running: running })
    }

    /// Adds the metrics whose names begin with `judge_`.
    pub fn register(&self, registry: &mut Registry) {
        metrics::register(&self.shared, registry);
    }

    /// Starts a call the first time that it sees a question, and returns the result once when the
    /// call has ended.
    pub fn consider(&mut self, question: &Question) -> Poll<Result<Ruling, JudgeFailure>> {
        let id = (question.fight, question.turn);
        let Some(pending) = self.pending.get_mut(&id) else {
            self.pending.retain(|_, pending| pending.asked.elapsed() < FORGET_AFTER);
            let pending = self.ask(question)?;
            self.pending.insert(id, pending);
            return Poll::Pending;
        };
        let result = match pending.result.try_recv() {
            Ok(result) => result,
            Err(TryRecvError::Empty) => return Poll::Pending,
            Err(TryRecvError::Closed) => Err(SkipReason::Dead.into()),
        };
        self.pending.remove(&id);
        Poll::Ready(result)
    }

    fn ask(&self, question: &Question) -> Result<Pending, JudgeFailure> {
        let shared = self.shared.clone();
        let request = shared.chat.request(&prompt::prompt(question));
        let permit = shared.limiter.lock().admit(shared.started.elapsed(), request.most_tokens);
        let permit = permit
            .map_err(JudgeFailure::from)
            .inspect_err(|failure| shared.metrics.count_turn(Some(failure)))?;
        let question = question.clone();
        let (answer, result) = oneshot::channel();
        self.runtime
            .spawn(async move { answer.send(shared.call(&question, request, permit).await) });
        Ok(Pending { asked: Instant::now(), result })
    }
}

/// Parses a response's body as the judge would, without the call. It is the entry point for
/// fuzzing.
pub fn ruling_in(body: &[u8], question: &Question) -> Result<Ruling, Failure> {
    let key = &ApiKey::default();
    Ok(prompt::ruling(question, Completion::parse(body, key)?.answer(key)?)?)
}

impl Resolver for Judge {
    fn rule(&mut self, question: &Question) -> Option<Ruling> {
        match self.consider(question) {
            Poll::Ready(result) => Some(result.unwrap_or_default()),
            Poll::Pending => None,
        }
    }
}

impl JudgeShared {
    async fn call(
        &self,
        question: &Question,
        request: Request,
        permit: Permit,
    ) -> Result<Ruling, JudgeFailure> {
        let began = Instant::now();
        let reply = self.chat.send(request).await;
        let result = reply.answer.and_then(|answer| Ok(prompt::ruling(question, answer)?));
        let now = self.started.elapsed();
        let failure = result.as_ref().err();
        let pause = self.limiter.lock().settle(now, permit, reply.tokens, failure);
        match (failure, pause.map(|pause| pause.as_secs())) {
            (Some(failure), Some(seconds)) => {
                tracing::warn!("the judge pauses for {seconds} s: {failure}{}", failure.remedy());
            }
            (Some(failure), None) => tracing::debug!("the built-in result stands: {failure}"),
            (None, _) => {}
        }
        let result = result.map_err(JudgeFailure::from);
        self.metrics.tokens.inc_by(reply.tokens);
        self.metrics.delay_s.observe(began.elapsed().as_secs_f64());
        self.metrics.count_turn(result.as_ref().err());
        result
    }
}
