//! Whether a host's hub has accepted it.

use std::fmt;

use gloam_connect::HubAddress;
use gloam_hub::Registration;

/// `Display` says the state in a sentence for the host, without its first capital or a full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HubStatus {
    pub hub: HubAddress,
    pub registration: Registration,
}

impl fmt::Display for HubStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hub = &self.hub;
        match self.registration {
            Registration::Pending => write!(formatter, "registering with the hub at {hub}"),
            Registration::Registered => write!(formatter, "registered with the hub at {hub}"),
            Registration::Failed(problem) => {
                write!(formatter, "not registered, because the hub at {hub} {problem}")
            }
        }
    }
}
