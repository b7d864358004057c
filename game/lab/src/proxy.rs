//! A UDP relay that applies the link model to any program's traffic.

mod silence_detector;
mod totals;
mod upstream;

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use gloam_connect::ListenError;
use gloam_link::{Link, LinkSpec};
use gloam_quic::udp::{self, ListeningSocket, Poller, ReceiveBuffer, ReceivedPacket};
use gloam_quic::{Addresses, Route, Timers};

use self::silence_detector::SilenceDetector;
pub use self::totals::ProxyTotals;
use self::upstream::{Target, Upstream};
use crate::links::LinkSchedule;

/// Packets from further senders are dropped until a flow expires.
const MAX_FLOWS: usize = 1000;
/// A flow with no packet in either direction for this long is forgotten.
const FLOW_IDLE: Duration = Duration::from_secs(120);
/// The most packets read from one socket in a turn, so that a flood cannot starve the other flows.
const MAX_READS_PER_TURN: usize = 256;
/// The token of the listening socket. A flow's token is its slot.
const LISTENER: usize = MAX_FLOWS;
const STOP_CHECK_PERIOD: Duration = Duration::from_millis(100);
const LOG_PERIOD: Duration = Duration::from_secs(1);
const MAX_UDP_BYTES: usize = 65_536;

#[derive(Debug, thiserror::Error)]
pub enum ProxyError {
    #[error(transparent)]
    Bind(#[from] ListenError),
    #[error("{0} is the proxy itself: give --to the address of the server")]
    Loop(SocketAddr),
    #[error("the proxy's socket failed: {0}")]
    System(#[from] io::Error),
}

/// One sender's traffic, with a link and a socket of its own.
struct Flow {
    /// The sender, and the address of the proxy that they send to.
    route: Route,
    upstream: Upstream,
    link: Link,
    expires: Duration,
}

impl Flow {
    fn next_wake(&self) -> Duration {
        let work = self.link.next_arrival().into_iter().chain(self.upstream.deadline());
        work.min().unwrap_or(self.expires)
    }
}

pub struct Proxy {
    listener: ListeningSocket,
    target: Target,
    spec: LinkSpec,
    changes: LinkSchedule,
    seed: u64,
    poller: Poller,
    flows: Vec<Option<Flow>>,
    slots: HashMap<Route, usize>,
    flows_opened: u64,
    timers: Timers,
    /// Tokens of sockets that may still hold packets.
    readable: Vec<usize>,
    /// The totals of the flows that have expired.
    ended: ProxyTotals,
    silence: SilenceDetector,
    start: Instant,
}

impl Proxy {
    pub fn bind(
        listen: SocketAddr,
        target: impl Addresses + 'static,
        spec: LinkSpec,
    ) -> Result<Self, ProxyError> {
        let poller = Poller::new()?;
        let listener =
            ListeningSocket::bind(listen, poller.registry(), LISTENER).map_err(ListenError)?;
        listener.allow_fragments()?;
        let address = listener.address();
        let target = Target::new(Box::new(target), address, poller.registry().try_clone()?);
        if target.addresses().is_empty() {
            return Err(ProxyError::Loop(address));
        }
        Ok(Self {
            listener,
            target,
            spec,
            changes: LinkSchedule::default(),
            seed: rand::random(),
            poller,
            flows: (0..MAX_FLOWS).map(|_| None).collect(),
            slots: HashMap::new(),
            flows_opened: 0,
            timers: Timers::default(),
            readable: Vec::new(),
            ended: ProxyTotals::default(),
            silence: SilenceDetector::default(),
            start: Instant::now(),
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    /// Schedules changes of the link, whose times count from the proxy's start.
    pub fn with_changes(self, changes: LinkSchedule) -> Self {
        Self { changes, ..self }
    }

    /// Relays until `stop` is set, and logs what has passed in each second.
    pub fn run(&mut self, stop: &AtomicBool) -> Result<ProxyTotals, ProxyError> {
        let mut told = ProxyTotals::default();
        let mut next_log_at = LOG_PERIOD;
        let mut from_senders = ReceiveBuffer::default();
        let mut from_target = vec![0; MAX_UDP_BYTES];
        while !stop.load(Ordering::Relaxed) {
            let limit = if self.readable.is_empty() { STOP_CHECK_PERIOD } else { Duration::ZERO };
            let timeout = udp::time_until(self.start.elapsed(), self.timers.next(), limit);
            let mut readable = std::mem::take(&mut self.readable);
            readable.extend(self.poller.wait(timeout)?);
            self.change_link();
            readable.sort_unstable();
            readable.dedup();
            readable.retain(|&token| {
                (0..MAX_READS_PER_TURN).all(|_| {
                    let read = match token {
                        LISTENER => self.read_senders(&mut from_senders),
                        slot => self.read_target(slot, &mut from_target),
                    };
                    // Any other error is about one packet, such as one sent while the target was down.
                    !read.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
                })
            });
            self.readable = readable;

            let now = self.start.elapsed();
            while let Some(slot) = self.timers.pop_due(now) {
                self.forward(now, slot);
            }
            self.warn_of_silence(now);
            if now >= next_log_at {
                let totals = self.totals();
                if let Some(news) = totals.summary_since(&told) {
                    tracing::info!("{news}");
                }
                told = totals;
                next_log_at = now + LOG_PERIOD;
            }
        }
        Ok(self.totals())
    }

    fn totals(&self) -> ProxyTotals {
        let mut totals = self.ended;
        self.flows.iter().flatten().for_each(|flow| totals.add(&flow.link));
        totals
    }

    fn change_link(&mut self) {
        if let Some(spec) = self.changes.take_due(self.start.elapsed()) {
            tracing::info!("the link is now {spec}");
            self.flows.iter_mut().flatten().for_each(|flow| flow.link.set_spec(spec.clone()));
            self.spec = spec;
        }
    }

    fn warn_of_silence(&mut self, now: Duration) {
        if self.silence.take_warning(now) {
            let addresses = Vec::from_iter(self.target.addresses().iter().map(ToString::to_string));
            let addresses = addresses.join(" or ");
            tracing::warn!(
                "nothing answers at {addresses}: check --to, and that the server is running"
            );
        }
    }

    /// Moves one batch of senders' packets into their links.
    fn read_senders(&mut self, buffer: &mut ReceiveBuffer) -> io::Result<()> {
        let now = self.start.elapsed();
        for ReceivedPacket { route, contents, .. } in self.listener.receive(buffer)? {
            if let Some(slot) = self.slot_for(route)
                && let Some(flow) = &mut self.flows[slot]
            {
                flow.link.up.send(now, contents);
                flow.expires = now + FLOW_IDLE;
                self.timers.set(slot, Some(flow.next_wake()));
            }
        }
        Ok(())
    }

    /// Moves one of the target's packets into the link of the flow in `slot`.
    fn read_target(&mut self, slot: usize, buffer: &mut [u8]) -> io::Result<()> {
        let now = self.start.elapsed();
        let flow = self.flows[slot].as_mut().ok_or(io::ErrorKind::WouldBlock)?;
        let received = flow.upstream.receive(now, buffer, &mut self.target);
        if let Ok(length) = received {
            self.silence.note_answer();
            flow.link.down.send(now, &buffer[..length]);
            flow.expires = now + FLOW_IDLE;
        }
        self.timers.set(slot, Some(flow.next_wake()));
        received.map(drop)
    }

    fn slot_for(&mut self, route: Route) -> Option<usize> {
        if let Some(slot) = self.slots.get(&route) {
            return Some(*slot);
        }
        let slot = self.flows.iter().position(Option::is_none)?;
        let upstream = Upstream::new(slot);
        let link = Link::new(self.spec.clone(), self.seed, self.flows_opened);
        self.flows_opened += 1;
        self.flows[slot] = Some(Flow { route, upstream, link, expires: Duration::MAX });
        self.slots.insert(route, slot);
        tracing::info!("relaying for {}", route.remote);
        if self.slots.len() == MAX_FLOWS {
            tracing::warn!(
                "{MAX_FLOWS} senders is the limit: more are ignored until one goes quiet"
            );
        }
        Some(slot)
    }

    /// Sends what has come out of a flow's link. A packet that the system refuses is lost.
    fn forward(&mut self, now: Duration, slot: usize) {
        let Some(flow) = &mut self.flows[slot] else { return };
        flow.upstream.move_on_if_silent(now, &self.target);
        while let Some(packet) = flow.link.up.receive(now) {
            flow.upstream.send(now, &packet, &self.target);
            self.silence.note_unanswered(now);
        }
        while let Some(packet) = flow.link.down.receive(now) {
            self.listener.send(flow.route, &packet);
        }
        let wake = flow.next_wake();
        if wake > now {
            self.timers.set(slot, Some(wake));
        } else {
            self.ended.add(&flow.link);
            self.slots.remove(&flow.route);
            self.flows[slot] = None;
        }
    }
}
