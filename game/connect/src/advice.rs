//! Adds advice that names the game's flags and settings to the transport's errors.

use std::io::ErrorKind;

use gloam_quic::CertificateProblem;
use gloam_quic::udp::BindError;

/// A socket could not be bound to the address that `--listen` gives.
#[derive(Debug, thiserror::Error)]
#[error("{0}. {advice}", advice = self.advice())]
pub struct ListenError(pub BindError);

impl ListenError {
    fn advice(&self) -> &'static str {
        let Self(error) = self;
        match error.cause.kind() {
            ErrorKind::AddrInUse => {
                "Stop the program that has the port, or choose another with --listen"
            }
            ErrorKind::PermissionDenied => "Choose a port above 1023 with --listen",
            _ => "Give --listen an address that this machine has",
        }
    }
}

/// Returns the end of a sentence whose subject is a certificate, with advice where there is any.
pub fn explain_certificate_problem(problem: &CertificateProblem) -> String {
    match problem {
        CertificateProblem::OtherName(_) => {
            format!("{problem}; to change the name, set public_address and reload")
        }
        _ => problem.to_string(),
    }
}
