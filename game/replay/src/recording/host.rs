//! Records every seat of a server. The tick only copies its traffic, and a thread does the rest.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gloam_netcode::transport::{PathState, PeerId, ServerAction, ServerEvent};
use gloam_protocol::{MAX_KEPT_CONTENTS, Message, PackedContent, Reply};
use gloam_rules::taming::Content;

use super::recorder_error::RecorderError;
use super::replay_folder::ReplayFolder;
use super::stand_in::StandIn;

const BATCH_PERIOD: Duration = Duration::from_millis(100);
/// Of one batch. A flood that passes it loses its own packets, but none of the server's.
const MAX_HEARD_BYTES: usize = 512 * 1024;
/// Half a minute's worth. Past this, every recording is cut short.
const MAX_WAITING_BATCHES: usize = 300;
/// Further players are not recorded.
const MAX_RECORDED_PLAYERS: usize = 256;

enum Overheard {
    Reply(Range<usize>),
    Snapshot(Range<usize>),
    Request(Range<usize>),
    Input(Range<usize>),
    Path(PathState),
    Closed,
}

#[derive(Default)]
struct Batch {
    now: Duration,
    follows_a_gap: bool,
    /// What welcomes name from now on.
    content: Option<Arc<Content>>,
    events: Vec<(Duration, PeerId, Overheard)>,
    /// The events' ranges are of this.
    bytes: Vec<u8>,
}

/// Give it all that the server hears and says. Dropping it waits until every file is written.
pub struct HostRecorder {
    now: Duration,
    batch: Batch,
    heard_bytes: usize,
    worker: Option<(SyncSender<Batch>, JoinHandle<()>)>,
}

impl HostRecorder {
    pub fn start(folder: ReplayFolder, content: Arc<Content>) -> io::Result<Self> {
        let (batches, queue) = sync_channel(MAX_WAITING_BATCHES);
        let thread = thread::Builder::new()
            .name("recorder".to_owned())
            .spawn(move || record(folder, &queue))?;
        let batch = Batch { content: Some(content), ..Batch::default() };
        Ok(Self { now: Duration::ZERO, batch, heard_bytes: 0, worker: Some((batches, thread)) })
    }

    pub fn set_content(&mut self, content: Arc<Content>) {
        self.batch.content = Some(content);
    }

    pub fn hear(&mut self, now: Duration, peer: PeerId, event: ServerEvent<'_>) {
        self.now = now;
        let event = match event {
            ServerEvent::Closed { .. } => Overheard::Closed,
            _ if self.heard_bytes > MAX_HEARD_BYTES => return,
            ServerEvent::Message(bytes) => Overheard::Request(self.keep(bytes)),
            ServerEvent::Datagram(bytes) => Overheard::Input(self.keep(bytes)),
            ServerEvent::Path(path) => Overheard::Path(path),
            ServerEvent::Moved(_) | ServerEvent::Connected { .. } => return,
        };
        if let Overheard::Request(range) | Overheard::Input(range) = &event {
            self.heard_bytes += range.len();
        }
        self.heard_bytes += size_of_val(&event);
        self.batch.events.push((now, peer, event));
    }

    pub fn say(&mut self, peer: PeerId, outgoing: &ServerAction) {
        let event = match outgoing {
            ServerAction::Message(bytes) => Overheard::Reply(self.keep(bytes)),
            ServerAction::Datagram(bytes) => Overheard::Snapshot(self.keep(bytes)),
            ServerAction::Close { .. } => Overheard::Closed,
        };
        self.batch.events.push((self.now, peer, event));
    }

    /// Call it before each of the server's updates.
    pub fn update(&mut self, now: Duration) {
        self.now = now;
        if now < self.batch.now + BATCH_PERIOD {
            return;
        }
        let Batch { events, bytes, content, .. } = &self.batch;
        let events = Vec::with_capacity(events.len());
        let bytes = Vec::with_capacity(bytes.len());
        let content = content.clone();
        let next = Batch { now, events, bytes, ..Batch::default() };
        let batch = std::mem::replace(&mut self.batch, next);
        self.heard_bytes = 0;
        if self.worker.as_ref().is_some_and(|(batches, _)| batches.try_send(batch).is_err()) {
            self.batch.follows_a_gap = true;
            self.batch.content = content;
        }
    }

    fn keep(&mut self, bytes: &[u8]) -> Range<usize> {
        let start = self.batch.bytes.len();
        self.batch.bytes.extend_from_slice(bytes);
        start..self.batch.bytes.len()
    }
}

impl Drop for HostRecorder {
    fn drop(&mut self) {
        if let Some((batches, thread)) = self.worker.take() {
            _ = batches.send(std::mem::take(&mut self.batch));
            drop(batches);
            _ = thread.join();
        }
    }
}

fn record(mut folder: ReplayFolder, queue: &Receiver<Batch>) {
    let (mut players, mut contents) = (HashMap::<PeerId, StandIn>::new(), Vec::new());
    let mut warnings = Warnings::default();
    for Batch { now, follows_a_gap, content, events, bytes } in queue {
        if follows_a_gap {
            players.clear();
            warnings.give(now, RecorderError::Behind);
        }
        contents.splice(..0, content.map(|content| PackedContent::pack(&content)));
        contents.truncate(MAX_KEPT_CONTENTS);
        for (at, peer, event) in events {
            if let Overheard::Reply(range) = &event
                && !players.contains_key(&peer)
                && let Ok(Reply::Welcome { .. }) = Reply::decode(&bytes[range.clone()])
            {
                match players.len() < MAX_RECORDED_PLAYERS {
                    true => _ = players.insert(peer, StandIn::new(contents.clone())),
                    false => warnings.give(
                        now,
                        format!("only {MAX_RECORDED_PLAYERS} players are recorded at once"),
                    ),
                }
            }
            let Some(player) = players.get_mut(&peer) else { continue };
            match event {
                Overheard::Reply(range) => player.on_reply(at, &bytes[range]),
                Overheard::Snapshot(range) => player.on_snapshot(at, &bytes[range]),
                Overheard::Request(range) => player.on_request(at, &bytes[range]),
                Overheard::Input(range) => player.on_input(at, &bytes[range]),
                Overheard::Path(path) => player.path = path,
                Overheard::Closed => {
                    let finished = players.remove(&peer).map(|player| player.finish(&mut folder));
                    finished
                        .and_then(Result::err)
                        .into_iter()
                        .for_each(|it| warnings.give(now, it));
                }
            }
        }
        for player in players.values_mut() {
            player.catch_up(now, &mut folder).unwrap_or_else(|problem| warnings.give(now, problem));
        }
    }
    for player in players.into_values() {
        player.finish(&mut folder).unwrap_or_else(|problem| tracing::warn!("{problem}"));
    }
}

/// At most one a minute, since each player would give the same.
#[derive(Default)]
struct Warnings {
    quiet_until: Duration,
}

impl Warnings {
    fn give(&mut self, now: Duration, problem: impl std::fmt::Display) {
        if now >= self.quiet_until {
            self.quiet_until = now + Duration::from_secs(60);
            tracing::warn!("{problem}");
        }
    }
}
