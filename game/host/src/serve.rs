//! The serve loop: the game between its socket, its store and its operators.

use std::io;
use std::net::{Ipv6Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use gloam_connect::{
    CertificateFiles, DEFAULT_PORT, GLOAMRUN, ListenError, ServerAddress, server_key,
};
use gloam_model::{ApiKey, Judge};
use gloam_quic::udp::{ServerSocket, UdpServer};
use gloam_quic::{Credentials, ServerEnd};
use gloam_replay::{HostRecorder, ReplayFolder};
use gloam_rules::taming::Name;
use gloam_server::{Config, Membership, SAVE_LIMIT, STOPPING, Server};
use parking_lot::Mutex;
use prometheus_client::registry::Registry;

use crate::admin::Admin;
use crate::certificate::ShownCertificate;
use crate::error::HostError;
use crate::hosted_server::{HostedServer, round_length};
use crate::http::{Agones, Http};
use crate::loop_queue::{self, LoopHandle, LoopQueue};
use crate::metrics::Metrics;
use crate::outreach::Announcer;
use crate::process_metrics::ProcessMetrics;
use crate::reload::{Reloader, log_packs};
use crate::settings::{Settings, SettingsError, Text, Within};
use crate::signals::{SIGNAL_PERIOD, Signals};
use crate::workshop;
use gloam_store::calendar::now_s;
use gloam_store::{DatabaseUrl, Store};

const SAMPLE_PERIOD: Duration = Duration::from_secs(1);

/// A server that is ready for players: [`Host::open`], and then [`Host::run`].
///
/// Each turn of the loop reads packets, ticks, sends, and then runs the calls that other threads
/// have queued. The loop waits only for its socket: the database, the log, files, caves and HTTP each have
/// a thread.
pub struct Host {
    _admin: Option<Admin>,
    calls: LoopQueue,
    transport: UdpServer<HostedServer>,
    reloader: Arc<Mutex<Reloader>>,
    metrics: Metrics,
    socket: SocketAddr,
    metrics_socket: Option<SocketAddr>,
    address: ServerAddress,
    pub(crate) outreach: Announcer,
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
        if settings.fleet.is_some()
            && !matches!(settings.database, Some(Text(DatabaseUrl::Postgres(_))))
        {
            return Err(SettingsError::FleetOnSqlite.into());
        }
        let certificate = settings.certificate()?.map(|it| CertificateFiles::open(it.0, it.1));
        let certificate = certificate.transpose()?.map(ShownCertificate::new);
        let limit_mb = settings.record_megabytes.map(Within::get);
        let replays =
            settings.record.as_ref().map(|it| ReplayFolder::chosen(it, limit_mb)).transpose()?;
        let everywhere = (Ipv6Addr::UNSPECIFIED, DEFAULT_PORT).into();
        let socket = ServerSocket::bind(settings.listen.map_or(everywhere, |it| it.0.0))
            .map_err(ListenError)?;
        let bind = |at| TcpListener::bind(at).map_err(|error| HostError::BindMetrics(at, error));
        let listener = settings.metrics.map(|it| bind(it.0.0)).transpose()?;

        let waker = socket.waker();
        let wake = move || waker.wake();
        let store = match &settings.database {
            Some(Text(database)) => Store::open_at(data_dir, database, wake)?,
            None => Store::open(data_dir, wake)?,
        };
        let credentials = match config.solo {
            true => Credentials::random(&GLOAMRUN),
            false => {
                tracing::info!(database = %store.url(), "opened the database");
                log_packs(settings, &config);
                server_key::load_for_serving(data_dir, socket.address().port())?
            }
        };

        let mut all_metrics = Registry::default();
        all_metrics.register_collector(Box::new(ProcessMetrics { started_unix_s: now_s() }));
        let registry = all_metrics.sub_registry_with_prefix("gloamrun");
        let metrics = Metrics::register(registry);
        store.register_metrics(registry);
        let (loop_handle, calls) = loop_queue::channel(socket.waker());
        let reloader = Reloader {
            game: loop_handle.clone(),
            socket: socket.address(),
            fingerprint: credentials.fingerprint(),
            certificate_expiry: metrics.certificate_expiry.clone(),
            first_settings: settings.clone(),
            settings: settings.clone(),
            config: config.clone(),
            certificate,
        };
        let address = reloader.address();
        let certificate = reloader.certificate();
        let own_address = reloader.address_for_siblings(settings);
        let reloader = Arc::new(Mutex::new(reloader));
        let admin = (!config.solo).then(|| {
            let reloader = reloader.clone();
            Admin::listen(data_dir, &store, loop_handle.clone(), move || reloader.lock().reload())
        });

        let drain_limit = settings.drain_limit();
        let longest_round = round_length(&config);
        let recorder = replays.map(|folder| HostRecorder::start(folder, config.content.clone()));
        let recorder = recorder.transpose()?;
        let mut server = Server::new(Config { wants_stamps: recorder.is_some(), ..config });
        server.set_workshop(workshop::start()?);
        if let Some(Text(name)) = &settings.fleet {
            server.join_fleet(enrol(&store, name, own_address.as_ref())?);
        }
        if let Some(config) = &settings.judge {
            let judge = Judge::start(config, ApiKey::from_env()?)?;
            judge.register(registry);
            server.set_judge(Box::new(judge));
        }
        let tick_seconds = metrics.tick_seconds.clone();
        let mut game =
            HostedServer { server, store, recorder, tick_seconds, drain_limit, longest_round };
        game.apply_bans(Duration::ZERO);
        own_address.iter().for_each(|address| game.set_address(address));
        let mut end = ServerEnd::new(game, &credentials, settings.transport_limits(), None);
        end.set_certificate(certificate);

        let mut agones =
            settings.agones_port.map(Agones::new).transpose().map_err(io::Error::other)?;
        if let Some(agones) = agones.as_mut().filter(|_| own_address.is_none()) {
            let fingerprint = Some(credentials.fingerprint());
            agones.on_address = Box::new(move |mut address| {
                address.fingerprint = fingerprint;
                loop_handle.post(move |end, _| end.app.set_address(&address));
            });
        }
        let metrics_socket = listener.as_ref().map(TcpListener::local_addr).transpose()?;
        let http = (listener.is_some() || agones.is_some())
            .then(|| Http::start(listener, agones, all_metrics, metrics.clone()));
        Ok(Self {
            _admin: admin.and_then(|admin| tolerate(admin, data_dir)),
            calls,
            reloader,
            metrics,
            socket: socket.address(),
            metrics_socket,
            address,
            outreach: Announcer::start(settings, socket.address(), credentials.fingerprint()),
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

    pub(crate) fn server(&mut self) -> &mut Server {
        &mut self.transport.end.app.server
    }

    pub(crate) fn loop_handle(&self) -> LoopHandle {
        self.reloader.lock().game.clone()
    }

    /// Serves until it is stopped or drained. Then tells the players, and finishes saving.
    pub fn run(mut self, signals: &Signals) -> Result<(), HostError> {
        Reloader::spawn(Arc::downgrade(&self.reloader), signals.reload.clone())?;
        let mut next_sample = Duration::ZERO;
        while !signals.stop.load(Ordering::Relaxed) {
            self.transport.turn(SIGNAL_PERIOD)?;
            let now = self.transport.now();
            self.calls.run(&mut self.transport.end, now);
            let busy_share = self.transport.busy_share();
            let game = &mut self.transport.end.app;
            game.server.set_load(busy_share);
            game.apply_bans(now);
            if signals.drain.swap(false, Ordering::Relaxed) {
                game.drain(now, None);
            }
            if game.server.has_finished_draining(now, game.store.is_lost()) {
                break;
            }
            if now >= next_sample {
                next_sample = now + SAMPLE_PERIOD;
                self.sample(now);
            }
        }
        self.stop()
    }

    fn sample(&self, now: Duration) {
        let end = &self.transport.end;
        self.metrics.load.set(self.transport.busy_share().into());
        self.metrics.sample(now, &end.app.server, &end.stats());
    }

    fn stop(mut self) -> Result<(), HostError> {
        // A solo player's goodbye arrives just before the stop, and must still end their run.
        self.transport.turn(Duration::ZERO)?;
        let now = self.transport.now();
        self.transport.end.app.server.shut_down(now, STOPPING);
        self.transport.shut_down(STOPPING)?;

        let deadline = self.transport.now() + SAVE_LIMIT;
        while self.transport.end.app.is_saving() {
            if self.transport.now() >= deadline {
                return Err(HostError::Unsaved);
            }
            self.metrics.beat();
            self.transport.turn(SIGNAL_PERIOD)?;
        }
        if self.transport.end.app.store.is_lost() { Err(HostError::DatabaseLost) } else { Ok(()) }
    }
}

fn enrol(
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

/// Some file systems cannot hold a socket, and that is no reason to turn players away.
fn tolerate(admin: io::Result<Admin>, data_dir: &Path) -> Option<Admin> {
    let folder = data_dir.display();
    admin.inspect_err(|error| tracing::warn!(%error, %folder, "`admin` will not work here")).ok()
}
