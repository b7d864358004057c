//! Notices a server that does not answer.

use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct SilenceDetector {
    /// When the first and the last of the unanswered packets were sent.
    unanswered: Option<(Duration, Duration)>,
    has_ever_answered: bool,
    has_warned: bool,
}

impl SilenceDetector {
    pub fn note_answer(&mut self) {
        *self = Self { has_ever_answered: true, ..Self::default() };
    }

    pub fn note_unanswered(&mut self, now: Duration) {
        self.unanswered.get_or_insert((now, now)).1 = now;
    }

    /// Returns true once in each silence. A closing packet needs no answer, so after the server's
    /// first answer a silence counts only if packets go on being sent during it.
    pub fn take_warning(&mut self, now: Duration) -> bool {
        // A pause between senders is not the server's silence.
        self.unanswered.take_if(|(_, last)| self.has_ever_answered && now > *last + 2 * PATIENCE);
        let is_due = self.unanswered.is_some_and(|(first, last)| {
            first + PATIENCE <= if self.has_ever_answered { last } else { now }
        });
        is_due && !std::mem::replace(&mut self.has_warned, true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_goodbye_is_no_silence_but_packets_that_go_on_unanswered_are() {
        let mut silence = SilenceDetector::default();
        let at = Duration::from_secs;
        silence.note_answer();
        silence.note_unanswered(at(1));
        assert!(!silence.take_warning(at(10)));
        let warns = |second| {
            silence.note_unanswered(at(second));
            silence.take_warning(at(second))
        };
        assert_eq!([20, 21, 22, 23].map(warns), [false, false, true, false]);
    }
}
