//! Connects to a server, and skips the menus that flags have answered.
//!
//! Only this file touches the client, and only to copy something in or out.

use std::path::PathBuf;
use std::task::Poll;

use gloam_client::{Client, ClientFrame, Intents, Stage};
use gloam_connect::{ConnectOptions, ServerAddress};
use gloam_link::LinkSpec;
use gloam_protocol::{Mode, PartyCode, PartyRequest, Request};
use gloam_quic::udp::ClientHandle;
use gloam_replay::Recorder;

use super::content_cache::ContentCache;
use super::own_server::{OpenHome, OwnServers};
use crate::LaunchOptions;
use crate::screens::Hosting;

/// The character that is created when `--mode` skips the menus and there is none yet.
const DEFAULT_NAME: &str = "Wanderer";

pub enum Connection {
    None,
    StartingOwnServer,
    ReadingCache,
    Failed(String),
    Open(ClientHandle<Client>),
}

pub struct Session {
    pub connection: Connection,
    pub recorder: Option<Recorder>,
    /// The server's address as the player typed it, with an invite's secret. It is `None` for the
    /// player's own server.
    pub server: Option<String>,
    /// The password from the flags, which is never sent to any other server than the one in the
    /// flags.
    password: Option<String>,
    pub lag: LinkSpec,
    pub own_servers: OwnServers,
    /// Set if the program is ending through a fault, which must not cost a traveller its run.
    pub has_failed: bool,
    open_home: OpenHome,
    hosting: Option<Hosting>,
    content_cache: ContentCache,
    data_dir: PathBuf,
    /// This field and the three below come from the flags, and each is used once.
    skips_characters: bool,
    wanted_name: Option<String>,
    wanted_party: Option<PartyCode>,
    wanted_mode: Option<Mode>,
}

impl Session {
    pub fn new(options: LaunchOptions, recorder: Option<Recorder>) -> Self {
        let skips_characters = options.name.is_some() || options.mode.is_some();
        let mut session = Self {
            connection: Connection::None,
            recorder,
            server: options.address,
            password: options.password,
            lag: options.lag.unwrap_or(LinkSpec::PERFECT),
            own_servers: OwnServers::new(options.start_server),
            has_failed: false,
            open_home: options.open_home,
            hosting: None,
            content_cache: ContentCache::open(&options.data_dir),
            data_dir: options.data_dir,
            skips_characters,
            wanted_name: options.name,
            wanted_party: options.party,
            wanted_mode: options.mode,
        };
        if skips_characters || session.server.is_some() {
            session.connect();
        }
        session
    }

    pub fn join(&mut self, server: Option<String>) {
        self.password.take_if(|_| server != self.server);
        self.server = server;
        self.hosting = None;
        self.connect();
    }

    pub fn host(&mut self, hosting: Hosting) {
        self.server = None;
        self.password = None;
        self.hosting = Some(hosting);
        self.connect();
    }

    /// Leaves any server, and joins the one in `self.server`.
    pub fn connect(&mut self) {
        self.close_home();
        if self.server.is_some() {
            self.own_servers.release_saves(None);
            self.connection = Connection::ReadingCache;
            return;
        }
        self.connection = Connection::StartingOwnServer;
        // A host who tries again must not throw their guests out.
        if !self.own_servers.is_hosting() {
            self.own_servers.start(self.hosting.clone());
        }
    }

    pub fn disconnect(&mut self) {
        self.skips_characters = false;
        self.wanted_mode = None;
        self.close_home();
        self.own_servers.leave(std::mem::replace(&mut self.connection, Connection::None));
    }

    /// Ends a traveller's run as a defeat, as leaving any run does, and frees the solo saves.
    fn close_home(&mut self) {
        let Connection::Open(handle) = &self.connection else { return };
        let home = handle.with(|client, now| {
            if !self.has_failed {
                client.abandon_trip(now);
            }
            client.take_home()
        });
        if home.is_some() {
            self.own_servers.release_saves(home);
        }
    }

    /// Gives the client the player's intents, and takes its next frame.
    pub fn exchange(&mut self, intents: Intents) -> Option<ClientFrame> {
        self.open_if_ready();
        let Connection::Open(handle) = &self.connection else { return None };
        let frame = handle.with(|client, now| {
            client.apply(now, intents);
            client.take_frame(now)
        });
        if let Some(content) = frame.packed_content().filter(|_| self.server.is_some()) {
            self.content_cache.keep(content);
        }
        let requests = Vec::from_iter(self.skip_menu(&frame));
        self.send(Intents { requests, ..Intents::default() });
        Some(frame)
    }

    /// Gives the client intents between frames, and passes on any change of `lag`.
    pub fn send(&mut self, intents: Intents) {
        let Connection::Open(handle) = &self.connection else { return };
        if !intents.is_empty() {
            handle.with(|client, now| client.apply(now, intents));
        }
        handle.set_link(&self.lag);
    }

    fn open_if_ready(&mut self) {
        if let Connection::StartingOwnServer = self.connection
            && let Poll::Ready(address) = self.own_servers.poll_address()
        {
            self.connection = address
                .map_or_else(Connection::Failed, |address| self.open(address, Client::new()));
        }
        if let (Connection::ReadingCache, Some(address)) = (&self.connection, &self.server)
            && !self.own_servers.is_changing()
            && let Poll::Ready(kept) = self.content_cache.poll_kept()
        {
            let mut client = Client::new().with_kept_content(kept.to_vec());
            if let Some(home) = (self.open_home)(&self.data_dir) {
                client = client.with_home(home);
            }
            self.connection = match address.parse::<ServerAddress>() {
                Ok(address) => self.open(address, client),
                Err(error) => Connection::Failed(error.to_string()),
            };
        }
    }

    fn skip_menu(&mut self, client: &ClientFrame) -> Option<Request> {
        match client.stage() {
            _ if client.is_waiting => None,
            Stage::Characters if std::mem::take(&mut self.skips_characters) => {
                let first_solo = client.solo_characters().and_then(<[_]>::first);
                let known = client.characters().first().or(first_solo);
                let known = known.map(|character| character.name.to_string());
                let name = self.wanted_name.take().or(known).unwrap_or(DEFAULT_NAME.to_owned());
                Some(client.play_request(name))
            }
            Stage::Camp => {
                let join =
                    self.wanted_party.take().map(|code| Request::Party(PartyRequest::Join(code)));
                join.or_else(|| self.wanted_mode.take().map(Request::Queue))
            }
            _ => None,
        }
    }

    fn open(&self, address: ServerAddress, mut client: Client) -> Connection {
        if let Some(recorder) = &self.recorder {
            client.record_to(recorder.sink());
        }
        let password = address.secret.map(|secret| secret.reveal()).or(self.password.clone());
        let options = ConnectOptions {
            address,
            data_dir: self.data_dir.clone(),
            remember_server: self.server.is_some(),
            link: self.lag.clone(),
        };
        match options.connect(client.with_password(password)) {
            Ok(handle) => Connection::Open(handle),
            Err(error) => Connection::Failed(format!("Cannot start the network: {error}.")),
        }
    }
}

/// Disconnects before the recorder and a solo server stop, since both must record the disconnect.
impl Drop for Session {
    fn drop(&mut self) {
        self.disconnect();
        self.own_servers.finish_change();
    }
}
