//! The HTTP thread, which serves `/metrics` and `/healthz`, and reports to Agones's sidecar.

mod agones;
mod bounded_listener;
#[cfg(test)]
mod tests;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use prometheus_client::encoding::text::encode;
use prometheus_client::registry::Registry;
use tokio::sync::oneshot;

pub use self::agones::Agones;
use self::bounded_listener::BoundedListener;
use crate::error::HostError;
use crate::loop_health::LoopHealth;
use crate::metrics::Metrics;
use crate::settings::{Socket, Text};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// The running thread. Dropping this tells Agones that the server has stopped, and ends the thread.
pub struct Http {
    /// Dropping the sender is the signal to stop.
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Http {
    /// Starts the thread. It serves the two pages if there is a `listener`, and reports to the
    /// sidecar if there is an `agones`.
    pub fn start(
        listener: Option<TcpListener>,
        agones: Option<Agones>,
        registry: Registry,
        metrics: Metrics,
    ) -> io::Result<Self> {
        let routes = routes(registry, metrics.health.clone());
        Self::spawn(listener, routes, async move |stopped| {
            let Some(agones) = agones else {
                let _ = stopped.await;
                return;
            };
            tokio::select! {
                () = agones.report_for_ever(&metrics) => {}
                _ = stopped => {}
            }
            agones.shut_down().await;
        })
    }

    /// Starts a thread that only serves the two pages.
    pub fn start_plain(
        listener: TcpListener,
        registry: Registry,
        health: LoopHealth,
    ) -> io::Result<Self> {
        Self::spawn(Some(listener), routes(registry, health), async |stopped| _ = stopped.await)
    }

    /// The pages are served until `run` returns, which it must do once its channel is closed.
    fn spawn(
        listener: Option<TcpListener>,
        routes: Router,
        run: impl AsyncFnOnce(oneshot::Receiver<()>) + Send + 'static,
    ) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        if let Some(listener) = listener {
            let _runtime_context = runtime.enter();
            runtime.spawn(axum::serve(BoundedListener::new(listener)?, routes).into_future());
        }
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new()
            .name("http".into())
            .spawn(move || runtime.block_on(run(stopped)))?;
        Ok(Self { stop: Some(stop), thread: Some(thread) })
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        self.stop = None;
        if let Some(thread) = self.thread.take() {
            // If the thread has panicked, the panic hook has already reported that.
            let _ = thread.join();
        }
    }
}

/// Binds the socket that the setting `metrics` names, if it is set.
pub fn bind_metrics(setting: Option<Text<Socket>>) -> Result<Option<TcpListener>, HostError> {
    let Some(Text(Socket(address))) = setting else { return Ok(None) };
    TcpListener::bind(address).map(Some).map_err(|error| HostError::BindMetrics(address, error))
}

fn routes(registry: Registry, loop_health: LoopHealth) -> Router {
    let registry = Arc::new(registry);
    let scrape = move || async move {
        let mut text = String::new();
        match encode(&mut text, &registry) {
            Ok(()) => Ok(([(CONTENT_TYPE, OPEN_METRICS)], text)),
            Err(_) => Err(StatusCode::INTERNAL_SERVER_ERROR),
        }
    };
    let health = move || async move {
        if loop_health.is_healthy() {
            (StatusCode::OK, "ok\n")
        } else {
            (StatusCode::SERVICE_UNAVAILABLE, "the game's loop is stuck\n")
        }
    };
    Router::new().route("/metrics", get(scrape)).route("/healthz", get(health))
}
