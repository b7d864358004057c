//! Runs a hub for real: its settings, socket, block list and metrics.

mod block_file;
mod hub_metrics;
mod hub_settings;

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gloam_connect::{HubAddress, ListenError};
use gloam_hub::Hub;
use gloam_hub::udp::UdpHub;
use gloam_store::calendar::now_s;
use prometheus_client::registry::Registry;

use self::block_file::BlockFile;
use self::hub_metrics::HubMetrics;
pub use self::hub_settings::HubSettings;
use crate::error::HostError;
use crate::http::{Http, bind_metrics};
use crate::process_metrics::ProcessMetrics;
use crate::signals::SIGNAL_PERIOD;

/// How often the hub's figures are copied into its metrics.
const SAMPLE_PERIOD: Duration = Duration::from_secs(1);

/// A hub that is ready for hosts and guests. Call [`HubProcess::open`], and then [`HubProcess::run`].
pub struct HubProcess {
    transport: UdpHub,
    address: HubAddress,
    block_file: BlockFile,
    metrics: HubMetrics,
    metrics_socket: Option<SocketAddr>,
    _http: Option<Http>,
}

impl HubProcess {
    pub fn open(settings: &HubSettings, data_dir: &Path) -> Result<Self, HostError> {
        let mut hub = Hub::new(settings.limits(), rand::random());
        let (block_file, blocked) = BlockFile::watch(data_dir)?;
        hub.set_blocked(Duration::ZERO, blocked);
        let transport = UdpHub::bind(settings.listen(), hub).map_err(ListenError)?;

        let mut registry = Registry::default();
        registry.register_collector(Box::new(ProcessMetrics { started_unix_s: now_s() }));
        let metrics = HubMetrics::register(registry.sub_registry_with_prefix("gloamrun_hub"));
        let listener = bind_metrics(settings.metrics)?;
        let metrics_socket = listener.as_ref().map(TcpListener::local_addr).transpose()?;
        let health = metrics.health.clone();
        let http = listener.map(|listener| Http::start_plain(listener, registry, health));
        Ok(Self {
            address: settings.address(transport.address()),
            transport,
            block_file,
            metrics,
            metrics_socket,
            _http: http.transpose()?,
        })
    }

    /// The UDP address that the hub listens on.
    pub fn socket(&self) -> SocketAddr {
        self.transport.address()
    }

    /// The address that hosts and players type.
    pub fn address(&self) -> &HubAddress {
        &self.address
    }

    /// The TCP address at which metrics are served, if they are.
    pub fn metrics_socket(&self) -> Option<SocketAddr> {
        self.metrics_socket
    }

    /// Serves until `stop` is set.
    pub fn run(mut self, stop: &AtomicBool) -> Result<(), HostError> {
        let mut next_sample = Duration::ZERO;
        while !stop.load(Ordering::Relaxed) {
            self.transport.turn(SIGNAL_PERIOD)?;
            let now = self.transport.now();
            if now >= next_sample {
                next_sample = now + SAMPLE_PERIOD;
                if let Some(blocked) = self.block_file.take_change() {
                    self.transport.hub.set_blocked(now, blocked);
                }
                self.metrics.sample(&self.transport.hub.stats());
            }
        }
        Ok(())
    }
}
