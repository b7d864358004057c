//! Which link each client of a test gets, parsed from the tester's flags.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::str::FromStr;
use std::time::Duration;

use gloam_link::{LinkSpec, MAX_TRACE_BYTES, PacketLog, SpecError, SpecFiles, parse_moment};
use gloam_replay::{RecordedLink, Replay};

use crate::meter::WARM_UP;

pub(crate) const FILES: SpecFiles = SpecFiles { trace: read_trace, replay: read_replay };

/// Parses a spec, and reads the recordings that it names.
pub fn parse_link(text: &str) -> Result<LinkSpec, SpecError> {
    LinkSpec::parse(text, FILES)
}

/// The link over the time that the replay's figures cover.
pub(crate) fn measured_link(replay: &Replay) -> RecordedLink {
    replay.link.after(WARM_UP.as_millis() as u32)
}

fn read_replay(file: &str) -> io::Result<[PacketLog; 2]> {
    let link = measured_link(&Replay::open(file.as_ref()).map_err(io::Error::other)?);
    if link.is_empty() {
        return Err(io::Error::other("it ends before the fate of any packet was known"));
    }
    Ok([link.up, link.down].map(|packets| PacketLog::new(file, link.length_ms, packets)))
}

/// Reads a trace up to just past the size limit, so that a huge file is refused without being read.
fn read_trace(file: &str) -> io::Result<String> {
    io::read_to_string(File::open(file)?.take(MAX_TRACE_BYTES + 1))
}

/// One client's own link, such as `3=mobile,loss=20%`.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkFor {
    /// The client's number, from 1.
    pub client: usize,
    pub link: LinkSpec,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinksError {
    #[error("give a client's number, from 1, and then its link, such as 1=mobile")]
    Shape,
    #[error("--lag-for names client {client}, but there are only {clients}")]
    NoSuchClient { client: usize, clients: usize },
    #[error("--lag-for names client {0} twice")]
    Twice(usize),
    #[error("give {0}, and then the link from that time on, such as 20s=mobile")]
    ChangeShape(&'static str),
    #[error("--then names {0:?} twice")]
    SameMoment(Duration),
    #[error(transparent)]
    Link(#[from] SpecError),
}

impl FromStr for LinkFor {
    type Err = LinksError;

    fn from_str(text: &str) -> Result<Self, LinksError> {
        let (number, spec) = text.split_once('=').ok_or(LinksError::Shape)?;
        let client = number.trim().parse().ok().filter(|&client| client > 0);
        Ok(Self { client: client.ok_or(LinksError::Shape)?, link: parse_link(spec)? })
    }
}

/// A link from some time on, such as `20s=mobile`.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkChange {
    pub at: Duration,
    pub link: LinkSpec,
}

impl FromStr for LinkChange {
    type Err = LinksError;

    fn from_str(text: &str) -> Result<Self, LinksError> {
        let (moment, spec) = text.split_once('=').ok_or(LinksError::ChangeShape("a time"))?;
        Ok(Self {
            at: parse_moment(moment).map_err(LinksError::ChangeShape)?,
            link: parse_link(spec)?,
        })
    }
}

/// The changes that are still to come, in order of time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinkSchedule(pub(crate) VecDeque<LinkChange>);

impl LinkSchedule {
    pub fn new(mut changes: Vec<LinkChange>) -> Result<Self, LinksError> {
        changes.sort_by_key(|change| change.at);
        match changes.windows(2).find(|pair| pair[0].at == pair[1].at) {
            Some(pair) => Err(LinksError::SameMoment(pair[0].at)),
            None => Ok(Self(changes.into())),
        }
    }

    pub fn next_at(&self) -> Option<Duration> {
        Some(self.0.front()?.at)
    }

    pub fn last_at(&self) -> Option<Duration> {
        Some(self.0.back()?.at)
    }

    /// Removes the changes that are due at `now`, and returns the last one's link.
    pub(crate) fn take_due(&mut self, now: Duration) -> Option<LinkSpec> {
        std::iter::from_fn(|| self.0.pop_front_if(|change| change.at <= now))
            .last()
            .map(|change| change.link)
    }
}

/// The links of a test: one common link, and the exceptions for single clients.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Links {
    pub common: LinkSpec,
    pub own: Vec<LinkFor>,
    /// The scheduled changes to the common link.
    pub changes: LinkSchedule,
}

impl Links {
    pub fn new(
        common: LinkSpec,
        own: Vec<LinkFor>,
        changes: Vec<LinkChange>,
        clients: usize,
    ) -> Result<Self, LinksError> {
        for (index, &LinkFor { client, .. }) in own.iter().enumerate() {
            if client > clients {
                return Err(LinksError::NoSuchClient { client, clients });
            }
            if own[..index].iter().any(|earlier| earlier.client == client) {
                return Err(LinksError::Twice(client));
            }
        }
        Ok(Self { common, own, changes: LinkSchedule::new(changes)? })
    }

    pub fn is_common(&self, index: usize) -> bool {
        self.own.iter().all(|own| own.client != index + 1)
    }

    /// The length of the longest recording that any client's first link replays.
    pub(crate) fn replay_length(&self) -> Option<Duration> {
        let links = self.own.iter().map(|own| &own.link).chain([&self.common]);
        links
            .flat_map(|link| [&link.up.replay, &link.down.replay])
            .flatten()
            .map(PacketLog::length)
            .max()
    }

    /// The first link of the client at `index`, from 0.
    pub fn of(&self, index: usize) -> LinkSpec {
        let own = self.own.iter().find(|own| own.client == index + 1);
        own.map_or(&self.common, |own| &own.link).clone()
    }
}

impl From<LinkSpec> for Links {
    fn from(common: LinkSpec) -> Self {
        Self { common, ..Self::default() }
    }
}
