//! A hub's Prometheus metrics.

use gloam_hub::HubStats;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use crate::loop_health::LoopHealth;
use crate::metrics::{Labelled, add, set};

pub(super) struct HubMetrics {
    hosts: Gauge,
    listed_hosts: Gauge,
    guests: Gauge,
    received_bytes: Counter,
    sent_bytes: Counter,
    relayed_packets: Counter,
    relayed_bytes: Counter,
    refusals: Labelled<Counter>,
    pub health: LoopHealth,
}

impl HubMetrics {
    pub fn register(registry: &mut Registry) -> Self {
        Self {
            hosts: add(registry, "hosts", "Registered hosts"),
            listed_hosts: add(registry, "listed_hosts", "Hosts that asked to be listed"),
            guests: add(registry, "guests", "Guests for whom the relay is open"),
            received_bytes: add(registry, "received_bytes", "UDP payload received"),
            sent_bytes: add(registry, "sent_bytes", "UDP payload sent"),
            relayed_packets: add(registry, "relayed_packets", "Packets relayed"),
            relayed_bytes: add(registry, "relayed_bytes", "UDP payload relayed"),
            refusals: add(registry, "refusals", "Requests and packets turned away"),
            health: LoopHealth::default(),
        }
    }

    /// Copies the hub's figures into the metrics. Call it once a second.
    pub fn sample(&self, stats: &HubStats) {
        self.hosts.set(stats.hosts as i64);
        self.listed_hosts.set(stats.listed_hosts as i64);
        self.guests.set(stats.guests as i64);
        set(&self.received_bytes, stats.received_bytes);
        set(&self.sent_bytes, stats.sent_bytes);
        set(&self.relayed_packets, stats.relayed_packets);
        set(&self.relayed_bytes, stats.relayed_bytes);
        for (cause, total) in stats.refusals() {
            set(&self.refusals.get_or_create(&[("cause", cause)]), total);
        }
        self.health.note_alive();
    }
}
