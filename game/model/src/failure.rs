//! Why a call gave no usable answer, and how long to back off after that.

use std::time::Duration;

use gloam_rules::taming::InvalidRuling;
use reqwest::StatusCode;

/// After this many failures in a row an endpoint counts as dead.
pub(crate) const DEAD_AFTER_FAILURES: u32 = 5;
/// After this many unusable answers in a row, calls back off, since every answer is paid for.
pub(crate) const MAX_BAD_ANSWERS: u32 = 3;
const FIRST_BACK_OFF: Duration = Duration::from_secs(1);
const FIRST_DEAD_PAUSE: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);

/// Why a call failed. The text is safe to log: short, on one line, and without the key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("the endpoint cannot be reached ({0}); check its URL, and that its server runs")]
    Unreachable(String),
    #[error("the model did not answer in time")]
    Late,
    #[error("the endpoint answered {status}: {message}")]
    Busy { status: StatusCode, message: String, retry_after: Option<Duration> },
    #[error("the endpoint answered {status}: {message}; {}", advice(*status, message))]
    Rejected { status: StatusCode, message: String },
    #[error("the endpoint did not send a chat completion: {0}")]
    Garbled(String),
    #[error("the model declined to answer")]
    Refused,
    #[error("the model ran out of tokens before it finished")]
    Truncated,
    #[error("the answer cannot be used: {0}")]
    Invalid(String),
}

impl From<InvalidRuling> for Failure {
    fn from(violation: InvalidRuling) -> Self {
        Self::Invalid(violation.to_string())
    }
}

fn advice(status: StatusCode, message: &str) -> &'static str {
    let names = |words: [&str; 2]| words.iter().any(|word| message.contains(word));
    match status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => "check GLOAMRUN_MODEL_KEY",
        StatusCode::PAYMENT_REQUIRED => "check the account's credit",
        _ if names(["max_tokens", "max_completion_tokens"]) => {
            "check token_limit_field and max_answer_tokens"
        }
        _ if names(["reasoning", "think"]) => "check reasoning_effort",
        _ => "check the URL and the model's name",
    }
}

impl Failure {
    pub(crate) fn of_status(
        status: StatusCode,
        message: String,
        retry_after: Option<Duration>,
    ) -> Self {
        let may_pass = [StatusCode::REQUEST_TIMEOUT, StatusCode::TOO_MANY_REQUESTS];
        if may_pass.contains(&status) || status.is_server_error() {
            Self::Busy { status, message, retry_after }
        } else {
            Self::Rejected { status, message }
        }
    }

    /// Advice for the host of a judge, which is appended to the failure's text in a warning.
    pub(crate) fn remedy(&self) -> &'static str {
        match self {
            Self::Truncated => {
                "; reasoning counts too, so raise max_answer_tokens or lower reasoning_effort"
            }
            Self::Late => "; if it is a reasoning model, lower reasoning_effort",
            _ => "",
        }
    }

    /// Whether the endpoint itself failed. Otherwise the endpoint works, and only this answer was
    /// bad.
    pub(crate) fn is_endpoint_failure(&self) -> bool {
        !matches!(self, Self::Refused | Self::Truncated | Self::Invalid(_))
    }

    /// Whether the model may have done work that is charged for.
    pub(crate) fn may_cost_tokens(&self) -> bool {
        !matches!(self, Self::Unreachable(_) | Self::Busy { .. } | Self::Rejected { .. })
    }

    /// Whether the forge should retry. It gives up at once on failures that suggest a wrong
    /// setting, since a person is waiting to hear of them.
    pub(crate) fn is_worth_waiting_out(&self, in_a_row: u32) -> bool {
        in_a_row < DEAD_AFTER_FAILURES
            && !matches!(self, Self::Unreachable(_) | Self::Rejected { .. })
    }

    /// The pause after this failure, which is the last of `in_a_row` consecutive ones. The pause
    /// doubles with each failure.
    pub(crate) fn pause(&self, in_a_row: u32) -> Duration {
        let (first, doublings) = match in_a_row.checked_sub(DEAD_AFTER_FAILURES) {
            None => (FIRST_BACK_OFF, in_a_row.saturating_sub(1)),
            Some(beyond) => (FIRST_DEAD_PAUSE, beyond),
        };
        let asked = match self {
            Self::Busy { retry_after, .. } => retry_after.unwrap_or_default(),
            _ => Duration::ZERO,
        };
        first.saturating_mul(2u32.saturating_pow(doublings)).max(asked).min(LONGEST_PAUSE)
    }
}
