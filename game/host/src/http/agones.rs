//! Reports the server's health and use to the REST sidecar of Agones, which runs game servers on
//! Kubernetes.
//!
//! The sidecar may start after the server, or fail for a while, so every call is retried.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use gloam_connect::ServerAddress;
use reqwest::Client;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::metrics::Metrics;

const TIMEOUT: Duration = Duration::from_secs(2);
const SHUTDOWN_TRIES: usize = 3;

pub struct Agones {
    client: Client,
    port: u16,
    /// The time between two reports.
    pub(super) period: Duration,
    /// An allocated server that stays empty this long asks to be shut down, which lets the fleet shrink.
    pub(super) idle_limit: Duration,
    /// Called with the server's public address each time that Agones reports it.
    pub on_address: Box<dyn Fn(ServerAddress) + Send + Sync>,
}

impl Agones {
    pub fn new(port: u16) -> reqwest::Result<Self> {
        // reqwest needs a TLS provider even for plain HTTP. Installing one fails only if another
        // is installed already.
        #[allow(deprecated, reason = "no TLS is spoken to the sidecar")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::builder().no_proxy().tls_certs_only([]).timeout(TIMEOUT).build()?;
        let period = Duration::from_secs(1);
        let idle_limit = Duration::from_secs(300);
        Ok(Self { client, port, period, idle_limit, on_address: Box::new(drop) })
    }

    /// Reports once a period, and logs when the sidecar stops or starts answering.
    pub(super) async fn report_for_ever(&self, metrics: &Metrics) {
        let mut idle_since = Instant::now();
        let mut is_failing = false;
        loop {
            let result = self.report(metrics, &mut idle_since).await;
            match &result {
                Err(error) if !is_failing => tracing::warn!(%error, "waiting for Agones's sidecar"),
                Ok(()) if is_failing => tracing::info!("Agones's sidecar answers"),
                _ => {}
            }
            is_failing = result.is_err();
            sleep(self.period).await;
        }
    }

    /// Sends a health ping, and asks for the change of state that is due, if any.
    ///
    /// The present state is read from Agones each time, because a call only requests a change, and
    /// because a matchmaker may have allocated the server. Calling `/ready` would undo that.
    async fn report(&self, metrics: &Metrics, idle_since: &mut Instant) -> reqwest::Result<()> {
        if metrics.is_in_use() {
            *idle_since = Instant::now();
        }
        if metrics.health.is_healthy() {
            self.post("health").await?;
        }
        let response = self.client.get(self.url("gameserver")).send().await?.error_for_status()?;
        let game_server: Value = response.json().await?;
        if let Some(address) = address_in(&game_server["status"]) {
            (self.on_address)(address);
        }
        let state = game_server["status"]["state"].as_str().unwrap_or_default();
        if state != "Allocated" {
            *idle_since = Instant::now();
        }
        let call = match state {
            "PortAllocation" | "Creating" | "Starting" | "Scheduled" => "ready",
            "Ready" | "Reserved" if metrics.is_in_use() => "allocate",
            // Kubernetes answers a shutdown by sending the server SIGTERM.
            "Allocated" if idle_since.elapsed() >= self.idle_limit => "shutdown",
            _ => return Ok(()),
        };
        self.post(call).await?;
        tracing::info!(call, "told Agones");
        Ok(())
    }

    pub(super) async fn shut_down(&self) {
        for _ in 0..SHUTDOWN_TRIES {
            match self.post("shutdown").await {
                Ok(()) => return,
                Err(error) => tracing::warn!(%error, "cannot tell Agones that the server stops"),
            }
            sleep(self.period).await;
        }
    }

    async fn post(&self, call: &str) -> reqwest::Result<()> {
        let response = self.client.post(self.url(call)).json(&json!({})).send().await?;
        response.error_for_status()?;
        Ok(())
    }

    fn url(&self, path: &str) -> String {
        format!("http://localhost:{}/{path}", self.port)
    }
}

/// Reads the public address from the `status` of an Agones `GameServer`.
fn address_in(status: &Value) -> Option<ServerAddress> {
    let port = status["ports"][0]["port"].as_u64()?.try_into().ok()?;
    let host = status["address"].as_str()?;
    match host.parse::<IpAddr>() {
        Ok(ip) => Some(ServerAddress::new((ip, port).into(), None)),
        Err(_) => ServerAddress::parse(host, port).ok(),
    }
}
