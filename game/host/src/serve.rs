//! The serve loop: the game between its socket, its store and its operators.

use std::io;
use std::net::{Ipv6Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gloam_model::{ApiKey, Judge, ModelError};
use gloam_quic::udp::{BindError, ServerSocket, UdpServer};
use gloam_quic::{
    CertificateFiles, Credentials, DEFAULT_PORT, ServerAddress, ServerEnd, TrustError,
};
use gloam_rules::TICK_HZ;
use gloam_server::{Config, STOPPING, Server};
use prometheus_client::registry::Registry;

use crate::admin::Admin;
use crate::game::Game;
use crate::http::{Agones, Http};
use crate::metrics::Metrics;
use crate::settings::{Settings, SettingsError, Within};
use crate::store::{DatabaseUrl, OpenError, Store};

const SIGNAL_PERIOD: Duration = Duration::from_millis(100);
const CHORE_PERIOD: Duration = Duration::from_secs(1);
/// Lets the last results reach their players before the goodbye.
const FAREWELL: Duration = Duration::from_secs(2);
/// How long a stopping server waits for the database to take the last results.
const SAVE_LIMIT: Duration = Duration::from_secs(15);

#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Bind(#[from] BindError),
    #[error("cannot serve metrics on {0}: {1}; choose another address with --metrics")]
    BindMetrics(SocketAddr, io::Error),
    #[error(transparent)]
    Store(#[from] OpenError),
    #[error(transparent)]
    Certificate(#[from] TrustError),
    #[error(transparent)]
    Judge(#[from] ModelError),
    #[error("the database did not take every result; no player was told that it had")]
    Unsaved,
    #[error("the server cannot run: {0}")]
    System(#[from] io::Error),
}

/// Set from a signal handler or another thread.
#[derive(Clone, Default)]
pub struct Signals {
    /// Lets the rounds in progress end, and then stops.
    pub drain: Arc<AtomicBool>,
    /// Stops now. Runs in progress are left unfinished.
    pub stop: Arc<AtomicBool>,
}

/// A server that is ready for players.
pub struct Host {
    admin: Option<Admin>,
    transport: UdpServer<Game>,
    certificate: Option<CertificateFiles>,
    metrics: Metrics,
    socket: SocketAddr,
    metrics_socket: Option<SocketAddr>,
    address: ServerAddress,
    /// Last, so that Agones hears of the end only once the store has closed.
    _http: Option<Http>,
}

impl Host {
    pub fn open(settings: &Settings, data_dir: &Path) -> Result<Self, HostError> {
        Self::open_with(settings, data_dir, settings.server_config()?)
    }

    /// A solo server has a new certificate each time, and no admin channel.
    pub(crate) fn open_with(
        settings: &Settings,
        data_dir: &Path,
        config: Config,
    ) -> Result<Self, HostError> {
        let certificate = settings.certificate()?.map(|it| CertificateFiles::open(it.0, it.1));
        let (files, certificate) = certificate.transpose()?.unzip();
        let everywhere = (Ipv6Addr::UNSPECIFIED, DEFAULT_PORT).into();
        let socket = ServerSocket::bind(settings.listen.map_or(everywhere, |it| it.0.0))?;
        let bind = |at| TcpListener::bind(at).map_err(|error| HostError::BindMetrics(at, error));
        let listener = settings.metrics.map(|it| bind(it.0.0)).transpose()?;

        let database = settings.database.clone();
        let database = database.map_or_else(|| DatabaseUrl::in_folder(data_dir), |it| it.0);
        let waker = socket.waker();
        let store = Store::open_at(data_dir, &database, move || waker.wake())?;
        let (credentials, admin) = match config.solo {
            true => (Credentials::random(), None),
            false => {
                tracing::info!(%database, "opened the database");
                let admin = Admin::listen(data_dir, &store, database, socket.waker());
                (Credentials::server(data_dir)?, tolerate(admin, data_dir))
            }
        };

        let mut registry = Registry::with_prefix("gloamrun");
        let metrics = Metrics::register(&mut registry);
        store.register_metrics(&mut registry);
        let round = Duration::from_secs(config.tuning.round.length_ticks.div_ceil(TICK_HZ).into());
        let drain_limit = settings.drain_seconds.map_or(round + FAREWELL, Within::seconds);
        let mut server = Server::new(config);
        if let Some(config) = &settings.judge {
            let judge = Judge::start(config, ApiKey::from_env()?)?;
            judge.register(&mut registry);
            server.set_judge(Box::new(judge));
        }
        let mut game =
            Game { server, store, tick_seconds: metrics.tick_seconds.clone(), drain_limit };
        game.apply_bans(Duration::ZERO);

        let mut end = ServerEnd::new(game, &credentials, settings.transport_limits(), None);
        let mut address = match &settings.public_address {
            Some(public) => public.0.clone(),
            None => ServerAddress::new(socket.address(), None),
        };
        let is_known_by_name = certificate.as_ref().is_some_and(|it| it.covers(&address));
        address.fingerprint = (!is_known_by_name).then(|| credentials.fingerprint());
        if let Some(certificate) = certificate {
            if !is_known_by_name {
                let address = address.name();
                tracing::warn!(
                    address,
                    "the certificate is for another name; set --public-address"
                );
            }
            end.set_certificate(certificate);
        }

        let agones = settings.agones_port.map(Agones::new).transpose().map_err(io::Error::other)?;
        let metrics_socket = listener.as_ref().map(TcpListener::local_addr).transpose()?;
        let http = (listener.is_some() || agones.is_some())
            .then(|| Http::start(listener, agones, registry, metrics.clone()));
        Ok(Self {
            admin,
            certificate: files,
            metrics,
            socket: socket.address(),
            metrics_socket,
            address,
            transport: UdpServer::new(socket, end),
            _http: http.transpose()?,
        })
    }

    pub fn socket(&self) -> SocketAddr {
        self.socket
    }

    pub fn metrics_socket(&self) -> Option<SocketAddr> {
        self.metrics_socket
    }

    /// What a player types.
    pub fn address(&self) -> &ServerAddress {
        &self.address
    }

    /// Serves until it is stopped or drained. Then tells the players, and finishes saving.
    pub fn run(mut self, signals: &Signals) -> Result<(), HostError> {
        let (mut next_chores, mut drained_at) = (Duration::ZERO, None);
        while !signals.stop.load(Ordering::Relaxed) {
            self.transport.turn(SIGNAL_PERIOD)?;
            let (now, game) = (self.transport.now(), &mut self.transport.end.app);
            if let Some(admin) = &self.admin {
                admin.run_errands(game, now);
            }
            if signals.drain.swap(false, Ordering::Relaxed) {
                game.drain(now, None);
            }
            if game.server.is_drained() {
                let waited = now - *drained_at.get_or_insert(now);
                let has_told = waited >= FAREWELL || game.server.status().players == 0;
                if waited >= SAVE_LIMIT || (has_told && !game.server.is_saving()) {
                    break;
                }
            }
            if now >= next_chores {
                next_chores = now + CHORE_PERIOD;
                self.do_chores(now);
            }
        }
        self.stop()
    }

    fn do_chores(&mut self, now: Duration) {
        let end = &mut self.transport.end;
        end.app.apply_bans(now);
        self.metrics.sample(&end.app.server, &end.stats());
        match self.certificate.as_mut().and_then(CertificateFiles::reload) {
            Some(Ok(certificate)) => {
                end.set_certificate(certificate);
                tracing::info!("loaded the new certificate");
            }
            Some(Err(error)) => tracing::warn!(%error, "keeping the old certificate"),
            None => {}
        }
    }

    fn stop(mut self) -> Result<(), HostError> {
        // A solo player's goodbye arrives just before the stop, and must still end their run.
        self.transport.turn(Duration::ZERO)?;
        self.transport.end.app.server.shut_down(STOPPING);
        self.transport.shut_down(STOPPING)?;

        let deadline = self.transport.now() + SAVE_LIMIT;
        while self.transport.end.app.server.is_saving() {
            if self.transport.now() >= deadline {
                return Err(HostError::Unsaved);
            }
            self.metrics.beat();
            self.transport.turn(SIGNAL_PERIOD)?;
        }
        Ok(())
    }
}

/// Some file systems cannot hold a socket, and that is no reason to turn players away.
fn tolerate(admin: io::Result<Admin>, data_dir: &Path) -> Option<Admin> {
    let folder = data_dir.display();
    admin.inspect_err(|error| tracing::warn!(%error, %folder, "`admin` will not work here")).ok()
}
