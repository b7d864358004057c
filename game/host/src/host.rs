//! Opens a server's socket, store and threads, and runs its loop.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use gloam_connect::{GLOAMRUN, ListenError, ServerAddress, server_key};
use gloam_discovery::Registration;
use gloam_model::{ApiKey, Judge};
use gloam_quic::udp::{ServerSocket, UdpServer};
use gloam_quic::{Credentials, DnsResolver, Fingerprint, ServerEnd};
use gloam_replay::{HostRecorder, ReplayFolder};
use gloam_rules::taming::Name;
use gloam_server::{Config, Membership, Server};
use gloam_store::calendar::now_s;
use gloam_store::{DatabaseUrl, Store};
use gloam_system::with_low_priority;
use parking_lot::Mutex;
use prometheus_client::registry::Registry;

use crate::admin::Admin;
use crate::announcer::Announcer;
use crate::error::HostError;
use crate::hosted_server::HostedServer;
use crate::http::{Agones, Http, bind_metrics};
use crate::inviter::Inviter;
use crate::lifecycle::{Lifecycle, NextStep, SAVE_LIMIT, TurnReport};
use crate::loop_queue::{self, LoopHandle, LoopQueue};
use crate::map_worker;
use crate::metrics::Metrics;
use crate::process_metrics::ProcessMetrics;
use crate::reloader::{Reloader, log_packs};
use crate::served_certificate::ServedCertificate;
use crate::settings::{Settings, SettingsError, Socket, Text};
use crate::signals::Signals;

/// How often the server's figures are copied into its metrics.
const SAMPLE_PERIOD: Duration = Duration::from_secs(1);

/// A server that is ready for players. Call [`Host::open`], and then [`Host::run`].
///
/// The loop waits only for its socket. The database, the log, reloads, the generation of maps and
/// HTTP each have a thread of their own.
pub struct Host {
    _admin: Option<Admin>,
    calls: LoopQueue,
    transport: UdpServer<HostedServer>,
    reloader: Arc<Mutex<Reloader>>,
    metrics: Metrics,
    socket: SocketAddr,
    metrics_socket: Option<SocketAddr>,
    address: ServerAddress,
    pub(crate) announcer: Announcer,
    pub(crate) inviter: Arc<Inviter>,
    /// This field is dropped last, so that Agones is told of the exit after the store has closed.
    _http: Option<Http>,
}

impl Host {
    pub fn open(settings: &Settings, data_dir: &Path) -> Result<Self, HostError> {
        Self::open_with(settings, data_dir, settings.server_config()?, Some(data_dir))
    }

    /// Opens a server with a `config` that need not come from `settings`. A solo server gets a new
    /// key at each start, and has no admin channel. Without an `invite_folder` in which to keep it,
    /// the invite is new at each start.
    pub(crate) fn open_with(
        settings: &Settings,
        data_dir: &Path,
        config: Config,
        invite_folder: Option<&Path>,
    ) -> Result<Self, HostError> {
        if settings.list() && settings.hub.is_none() {
            return Err(SettingsError::ListWithoutHub.into());
        }
        let is_on_postgres = matches!(settings.database, Some(Text(DatabaseUrl::Postgres(_))));
        if settings.fleet.is_some() && !is_on_postgres {
            return Err(SettingsError::FleetOnSqlite.into());
        }
        let certificate = settings.certificate_paths()?.map(ServedCertificate::open).transpose()?;
        let replay_folder = open_replay_folder(settings)?;
        let Text(Socket(listen)) = settings.listen();
        let socket = ServerSocket::bind(listen).map_err(ListenError)?;
        let metrics_listener = bind_metrics(settings.metrics)?;
        let metrics_socket = metrics_listener.as_ref().map(TcpListener::local_addr).transpose()?;

        let store = open_store(settings, data_dir, &socket)?;
        let credentials = if config.solo {
            Credentials::random(&GLOAMRUN)
        } else {
            tracing::info!(database = %store.url(), "opened the database");
            log_packs(settings, &config);
            server_key::load_for_serving(data_dir, socket.address().port())?
        };
        let fingerprint = credentials.fingerprint();

        let mut root_registry = Registry::default();
        root_registry.register_collector(Box::new(ProcessMetrics { started_unix_s: now_s() }));
        let registry = root_registry.sub_registry_with_prefix("gloamrun");
        let metrics = Metrics::register(registry);
        store.register_metrics(registry);

        let (loop_handle, calls) = loop_queue::channel(socket.waker());
        let reloader = Reloader {
            loop_handle: loop_handle.clone(),
            socket: socket.address(),
            fingerprint,
            certificate_expiry: metrics.certificate_expiry.clone(),
            settings_at_start: settings.clone(),
            settings: settings.clone(),
            config: config.clone(),
            certificate,
        };
        let address = reloader.address_for_players();
        let certificate = reloader.certificate();
        let address_for_siblings = reloader.address_for_siblings(settings);
        let reloader = Arc::new(Mutex::new(reloader));
        let is_solo = config.solo;

        let mut lifecycle = Lifecycle::new(config, settings.drain_limit(), store);
        lifecycle.server.set_map_worker(with_low_priority(map_worker::start)?);
        if let Some(folder) = replay_folder {
            lifecycle.server.set_observer(Box::new(HostRecorder::start(folder)?));
        }
        if let Some(Text(name)) = &settings.fleet {
            let membership = join_fleet(&lifecycle.store, name, address_for_siblings.as_ref())?;
            lifecycle.server.join_fleet(membership);
        }
        if let Some(judge_config) = &settings.judge {
            let judge = Judge::start(judge_config, ApiKey::from_env()?)?;
            judge.register(registry);
            lifecycle.server.set_judge(Box::new(judge));
        }
        let tick_seconds = metrics.tick_seconds.clone();
        let mut hosted = HostedServer { lifecycle, tick_seconds, is_listed: settings.list() };
        if let Some(address) = &address_for_siblings {
            hosted.set_address(address);
        }
        let mut end = ServerEnd::new(hosted, &credentials, settings.transport_limits(), None);
        end.set_certificate(certificate);

        let mut invite = ServerAddress { fingerprint: Some(fingerprint), ..address.clone() };
        if let Some(Text(hub)) = &settings.hub {
            end.register(DnsResolver::in_background(&hub.0), socket.address(), rand::random());
            invite.hub = Some(hub.clone());
        }
        let lacks_address = settings.public_address.is_none() && listen.ip().is_unspecified();
        let inviter = Inviter::open(invite, lacks_address, invite_folder, loop_handle.clone())?;
        inviter.prepare(&mut end);
        let inviter = Arc::new(inviter);
        let admin = if is_solo {
            None
        } else {
            let store = &end.app.lifecycle.store;
            start_admin(data_dir, store, loop_handle.clone(), reloader.clone(), inviter.clone())
        };

        let mut agones =
            settings.agones_port.map(Agones::new).transpose().map_err(io::Error::other)?;
        if let Some(agones) = &mut agones
            && address_for_siblings.is_none()
        {
            take_address_from_agones(agones, fingerprint, loop_handle);
        }
        let http = if metrics_listener.is_some() || agones.is_some() {
            Some(Http::start(metrics_listener, agones, root_registry, metrics.clone())?)
        } else {
            None
        };
        Ok(Self {
            _admin: admin,
            calls,
            reloader,
            metrics,
            socket: socket.address(),
            metrics_socket,
            address,
            announcer: Announcer::start(settings, socket.address(), fingerprint),
            inviter,
            transport: UdpServer::new(socket, end),
            _http: http,
        })
    }

    /// The UDP address that the server listens on.
    pub fn socket(&self) -> SocketAddr {
        self.socket
    }

    /// The TCP address at which metrics are served, if they are.
    pub fn metrics_socket(&self) -> Option<SocketAddr> {
        self.metrics_socket
    }

    /// The address that a player types to join.
    pub fn address(&self) -> &ServerAddress {
        &self.address
    }

    pub(crate) fn server(&mut self) -> &mut Server {
        &mut self.transport.end.app.lifecycle.server
    }

    pub(crate) fn loop_handle(&self) -> LoopHandle {
        self.reloader.lock().loop_handle.clone()
    }

    /// Serves until the server is stopped or drained, and has finished saving.
    pub fn run(mut self, signals: &Signals) -> Result<(), HostError> {
        Reloader::spawn(Arc::downgrade(&self.reloader), signals.reload.clone())?;
        let mut next_sample = Duration::ZERO;
        let mut max_wait = Duration::ZERO;
        let mut registration = Registration::Pending;
        loop {
            self.transport.turn(max_wait)?;
            let now = self.transport.now();
            if self.transport.end.app.lifecycle.is_stopping() {
                self.metrics.health.note_alive();
            } else {
                self.calls.run(&mut self.transport.end, now);
                if now >= next_sample {
                    next_sample = now + SAMPLE_PERIOD;
                    self.sample_metrics(now);
                }
            }

            if let Some(latest) = self.transport.end.registration()
                && latest != registration
            {
                registration = latest;
                self.metrics.hub_registered.set((latest == Registration::Registered).into());
                self.announcer.report_registration(latest);
            }

            let report = TurnReport {
                drain_signal: signals.drain.swap(false, Ordering::Relaxed),
                stop_signal: signals.stop.load(Ordering::Relaxed),
                connections: self.transport.end.connections(),
                busy_share: self.transport.busy_share(),
            };
            max_wait = match self.transport.end.app.lifecycle.end_turn(now, report) {
                NextStep::Turn { max_wait } => max_wait,
                NextStep::CloseConnections { reason } => {
                    self.transport.end.close_all(reason);
                    Duration::ZERO
                }
                NextStep::Exit(outcome) => return Ok(outcome?),
            };
        }
    }

    fn sample_metrics(&self, now: Duration) {
        let end = &self.transport.end;
        self.metrics.load.set(self.transport.busy_share().into());
        self.metrics.sample(now, &end.app.lifecycle.server, &end.stats());
    }
}

fn open_replay_folder(settings: &Settings) -> Result<Option<ReplayFolder>, HostError> {
    let Some(folder) = &settings.record else { return Ok(None) };
    Ok(Some(ReplayFolder::chosen(folder, Some(settings.record_megabytes().get()))?))
}

/// Opens the database. Each of its replies wakes the loop that waits on `socket`.
fn open_store(
    settings: &Settings,
    data_dir: &Path,
    socket: &ServerSocket,
) -> Result<Store, HostError> {
    let waker = socket.waker();
    let wake = move || waker.wake();
    let store = with_low_priority(|| match &settings.database {
        Some(Text(database)) => Store::open_at(data_dir, database, wake),
        None => Store::open(data_dir, wake),
    });
    Ok(store?)
}

/// A failure is only logged. Some file systems cannot hold the admin channel's socket, and that is
/// no reason to turn players away.
fn start_admin(
    data_dir: &Path,
    store: &Store,
    loop_handle: LoopHandle,
    reloader: Arc<Mutex<Reloader>>,
    inviter: Arc<Inviter>,
) -> Option<Admin> {
    match Admin::listen(data_dir, store, loop_handle, inviter, move || reloader.lock().reload()) {
        Ok(admin) => Some(admin),
        Err(error) => {
            tracing::warn!(%error, folder = %data_dir.display(), "`admin` will not work here");
            None
        }
    }
}

/// Takes this server's number in the fleet from the database.
fn join_fleet(
    store: &Store,
    name: &Name,
    address: Option<&ServerAddress>,
) -> Result<Membership, HostError> {
    let number = store.handle().next_server_number(SAVE_LIMIT);
    let number = number.map_err(|error| {
        HostError::Stuck(format!("cannot join the fleet: {}", gloam_store::cause_of(&error)))
    })?;
    tracing::info!(fleet = name.as_str(), number, "joined the fleet");
    if address.is_some_and(ServerAddress::is_loopback) {
        tracing::warn!("siblings can send only this machine's players here; set --public-address");
    }
    Ok(Membership { name: name.folded(), number })
}

/// Has the server tell its siblings whichever address Agones reports for it.
fn take_address_from_agones(agones: &mut Agones, fingerprint: Fingerprint, handle: LoopHandle) {
    agones.on_address = Box::new(move |mut address| {
        address.fingerprint = Some(fingerprint);
        handle.post(move |end, _| end.app.set_address(&address));
    });
}
