//! The thread that speaks HTTP: to whoever watches the server, and to Agones.

mod agones;
mod listener;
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
use self::listener::BoundedListener;
use crate::metrics::Metrics;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Dropping it tells Agones that the server is done.
pub struct Http {
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Http {
    pub fn start(
        listener: Option<TcpListener>,
        agones: Option<Agones>,
        registry: Registry,
        metrics: Metrics,
    ) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        if let Some(listener) = listener {
            let _inside = runtime.enter();
            let routes = routes(registry, metrics.clone());
            runtime.spawn(axum::serve(BoundedListener::new(listener)?, routes).into_future());
        }
        let (stop, stopped) = oneshot::channel();
        let run = async move {
            let Some(agones) = agones else { return stopped.await.unwrap_or_default() };
            tokio::select! {
                () = agones.attend(&metrics) => {}
                _ = stopped => {}
            }
            agones.shut_down().await;
        };
        let thread =
            thread::Builder::new().name("http".into()).spawn(move || runtime.block_on(run));
        Ok(Self { stop: Some(stop), thread: Some(thread?) })
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        self.stop = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn routes(registry: Registry, metrics: Metrics) -> Router {
    let registry = Arc::new(registry);
    let scrape = move || async move {
        let mut text = String::new();
        let encoded = encode(&mut text, &registry).or(Err(StatusCode::INTERNAL_SERVER_ERROR));
        encoded.map(|()| ([(CONTENT_TYPE, OPEN_METRICS)], text))
    };
    let health = move || async move {
        match metrics.is_healthy() {
            true => (StatusCode::OK, "ok\n"),
            false => (StatusCode::SERVICE_UNAVAILABLE, "the game's loop is stuck\n"),
        }
    };
    Router::new().route("/metrics", get(scrape)).route("/healthz", get(health))
}
