//! Reads the settings, packs and certificate again, away from the loop, and hands it the result.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant, SystemTime};
use std::{io, thread};

use gloam_connect::{CertificateFiles, ServerAddress};
use gloam_quic::{Certificate, Fingerprint};
use gloam_server::Config;
use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;

use crate::certificate::ShownCertificate;
use crate::error::HostError;
use crate::loop_queue::LoopHandle;
use crate::settings::Settings;
use crate::signals::SIGNAL_PERIOD;

const CERTIFICATE_PERIOD: Duration = Duration::from_secs(1);
/// Keys of the config that a running server cannot change.
const FIXED_KEYS: [&str; 11] = [
    "fleet",
    "listen",
    "lan",
    "open_port",
    "data_dir",
    "database",
    "metrics",
    "seed",
    "judge",
    "record",
    "record_megabytes",
];

pub fn log_packs(settings: &Settings, config: &Config) {
    for pack in &settings.packs {
        tracing::info!(file = %pack.display(), "loaded a pack");
    }
    tracing::info!(
        packs = settings.packs.len(),
        species = config.content.species.len(),
        "content is ready"
    );
}

/// What a server runs with now.
pub struct Reloader {
    pub game: LoopHandle,
    pub socket: SocketAddr,
    pub fingerprint: Fingerprint,
    pub certificate_expiry: Gauge,
    /// As they were at the start, which is how the [`FIXED_KEYS`] stay.
    pub first_settings: Settings,
    pub settings: Settings,
    pub config: Config,
    pub certificate: Option<ShownCertificate>,
}

impl Reloader {
    /// Looks for `signal` and for renewals on a thread of its own, until `reloader` is dropped.
    pub fn spawn(reloader: Weak<Mutex<Self>>, signal: Arc<AtomicBool>) -> io::Result<()> {
        let run = move || {
            let mut next_look = Instant::now();
            while let Some(reloader) = reloader.upgrade() {
                if signal.swap(false, Ordering::Relaxed) {
                    // Either outcome is logged.
                    let _ = reloader.lock().reload();
                }
                if Instant::now() >= next_look {
                    reloader.lock().tend_certificate();
                    next_look = Instant::now() + CERTIFICATE_PERIOD;
                }
                drop(reloader);
                thread::sleep(SIGNAL_PERIOD);
            }
        };
        thread::Builder::new().name("reload".into()).spawn(run).map(drop)
    }

    /// What a player types. Logs why, if a certificate does not spare them the fingerprint.
    pub fn address(&self) -> ServerAddress {
        let mut address = self.settings.address(self.socket);
        let mut is_known_by_name = false;
        if let Some(certificate) = self.certificate() {
            if !certificate.covers(&address.host_port) {
                let advice = "the certificate is for another name; set --public-address";
                tracing::warn!(address = address.name(), "{advice}");
            } else if let Err(unfit) = certificate.check_dates(SystemTime::now()) {
                tracing::warn!("the certificate {unfit}");
            } else {
                is_known_by_name = true;
            }
        }
        address.fingerprint = (!is_known_by_name).then_some(self.fingerprint);
        address
    }

    /// `None` where Agones is to say it.
    pub fn address_for_siblings(&self, settings: &Settings) -> Option<ServerAddress> {
        let mut address = settings.address(self.socket);
        address.fingerprint = Some(self.fingerprint);
        (settings.agones_port.is_none() || settings.public_address.is_some()).then_some(address)
    }

    pub fn certificate(&self) -> Option<Certificate> {
        self.certificate.as_ref().map(|shown| shown.certificate.clone())
    }

    /// Applies all or nothing. Either way, says so in the log and to the caller.
    pub fn reload(&mut self) -> Result<String, String> {
        self.try_reload().map_err(|error| {
            tracing::error!(%error, "cannot reload; keeping the old settings");
            format!("{error}\nThe server keeps its old settings")
        })
    }

    fn try_reload(&mut self) -> Result<String, HostError> {
        let (settings, overridden) = self.settings.read_again()?;
        let config = settings.server_config()?;
        let shown = self.read_certificate(&settings)?;
        let certificate = shown.as_ref().map(|shown| shown.certificate.clone());

        let mut changed = settings.differences(&self.settings);
        changed.retain(|key| !FIXED_KEYS.contains(key));
        let in_files = [
            ("packs", config.content != self.config.content),
            ("arena", config.arena.source() != self.config.arena.source()),
            ("cert", certificate != self.certificate()),
        ];
        for (key, differs) in in_files {
            if differs && !changed.contains(&key) {
                changed.push(key);
            }
        }
        let mut fixed = settings.differences(&self.first_settings);
        fixed.retain(|key| FIXED_KEYS.contains(key));

        let limits = settings.transport_limits();
        let drain_limit = settings.drain_limit();
        let for_loop = config.clone();
        let own_address = self.address_for_siblings(&settings);
        let applied = self.game.run(move |end, now| {
            end.set_limits(limits);
            end.set_certificate(certificate);
            own_address.into_iter().for_each(|address| end.app.set_address(&address));
            end.app.reload(now, for_loop, drain_limit);
        });
        applied.map_err(HostError::Stuck)?;
        if changed.contains(&"packs") {
            log_packs(&settings, &config);
        }
        self.settings = settings;
        self.config = config;
        self.certificate = shown;
        Ok(self.report(&changed, &fixed, &overridden))
    }

    fn read_certificate(&self, settings: &Settings) -> Result<Option<ShownCertificate>, HostError> {
        let Some((chain, key)) = settings.certificate()? else { return Ok(None) };
        let shown = ShownCertificate::new(CertificateFiles::open(chain, key)?);
        let new = &shown.certificate;
        let now = SystemTime::now();
        let checked = match self.certificate() {
            Some(old) if old == *new => Ok(()),
            Some(old) => new.check_as_renewal(&old, &settings.address(self.socket).host_port, now),
            None => new.check_dates(now),
        };
        checked
            .map(|()| Some(shown))
            .map_err(|unfit| HostError::UnfitCertificate(chain.to_owned(), unfit))
    }

    fn report(&self, changed: &[&str], fixed: &[&str], overridden: &[&str]) -> String {
        let mut lines = vec![match changed {
            [] => "reloaded; nothing changed".to_owned(),
            _ => format!("reloaded; changed: {}", changed.join(", ")),
        }];
        if changed.iter().any(|key| ["public_address", "cert"].contains(key)) {
            lines.push(format!("players join at {}", self.address()));
        }
        lines.iter().for_each(|line| tracing::info!("{line}"));
        for (keys, why) in [
            (fixed, "not applied until a restart"),
            (overridden, "not applied, since a flag or a variable overrides the file"),
        ] {
            if !keys.is_empty() {
                let line = format!("{why}: {}", keys.join(", "));
                tracing::warn!("{line}");
                lines.push(line);
            }
        }
        lines.join("\n")
    }

    fn tend_certificate(&mut self) {
        let address = self.settings.address(self.socket);
        let now = SystemTime::now();
        let Some(shown) = &mut self.certificate else {
            self.certificate_expiry.set(0);
            return;
        };
        if shown.renew(&address, now) {
            let certificate = shown.certificate.clone();
            self.game.post(move |end, _| end.set_certificate(certificate));
            tracing::info!("loaded the new certificate");
        }
        if let Some(warning) = shown.take_expiry_warning(now) {
            tracing::warn!("{warning}");
        }
        let until = shown.certificate.valid_until().duration_since(SystemTime::UNIX_EPOCH);
        self.certificate_expiry.set(until.unwrap_or_default().as_secs().cast_signed());
    }
}
