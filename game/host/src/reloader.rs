//! Reads the settings, the packs and the certificate again, on a thread other than the loop's, and
//! hands the result to the loop.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant, SystemTime};
use std::{io, thread};

use gloam_connect::ServerAddress;
use gloam_quic::{Certificate, Fingerprint};
use gloam_server::Config;
use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;

use crate::error::HostError;
use crate::loop_queue::LoopHandle;
use crate::served_certificate::ServedCertificate;
use crate::settings::Settings;
use crate::signals::SIGNAL_PERIOD;

/// How often the certificate's files are checked for a renewal.
const CERTIFICATE_PERIOD: Duration = Duration::from_secs(1);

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

/// Holds what the server runs with now, so that a reload can say what has changed.
pub struct Reloader {
    pub loop_handle: LoopHandle,
    /// The address that the server listens on.
    pub socket: SocketAddr,
    /// The fingerprint of the server's own key.
    pub fingerprint: Fingerprint,
    pub certificate_expiry: Gauge,
    /// Settings that take effect only after a restart still have these values.
    pub settings_at_start: Settings,
    pub settings: Settings,
    pub config: Config,
    pub certificate: Option<ServedCertificate>,
}

/// The keys of the config file that a reload reports.
struct ReloadedKeys {
    /// These have changed, and the change has been applied.
    changed: Vec<&'static str>,
    /// These have changed since the start, but need a restart.
    awaiting_restart: Vec<&'static str>,
    /// The file sets these, but a flag or an environment variable overrides them.
    overridden: Vec<&'static str>,
}

impl Reloader {
    /// Starts a thread that reloads whenever `signal` is set, and loads renewed certificates. The
    /// thread ends once `reloader` has been dropped.
    pub fn spawn(reloader: Weak<Mutex<Self>>, signal: Arc<AtomicBool>) -> io::Result<()> {
        let run = move || {
            let mut next_check = Instant::now();
            while let Some(reloader) = reloader.upgrade() {
                if signal.swap(false, Ordering::Relaxed) {
                    // `reload` logs its outcome, and nobody else waits for it.
                    let _ = reloader.lock().reload();
                }
                if Instant::now() >= next_check {
                    reloader.lock().check_certificate();
                    next_check = Instant::now() + CERTIFICATE_PERIOD;
                }
                drop(reloader);
                thread::sleep(SIGNAL_PERIOD);
            }
        };
        thread::Builder::new().name("reload".into()).spawn(run)?;
        Ok(())
    }

    /// Returns the address that a player types. It includes the fingerprint, unless a CA's
    /// certificate proves the server's name. Logs a warning if the certificate does not cover that
    /// name, or is not valid now.
    pub fn address_for_players(&self) -> ServerAddress {
        let mut address = self.settings.address(self.socket);
        let mut fingerprint = Some(self.fingerprint);
        if let Some(certificate) = self.certificate() {
            if !certificate.covers(&address.host_port) {
                let advice = "the certificate is for another name; set --public-address";
                tracing::warn!(address = address.name(), "{advice}");
            } else if let Err(problem) = certificate.check_dates(SystemTime::now()) {
                tracing::warn!("the certificate {problem}");
            } else {
                fingerprint = None;
            }
        }
        address.fingerprint = fingerprint;
        address
    }

    /// Returns the address to which the fleet's other servers redirect players, or `None` if that
    /// address is to come from Agones.
    pub fn address_for_siblings(&self, settings: &Settings) -> Option<ServerAddress> {
        if settings.agones_port.is_some() && settings.public_address.is_none() {
            return None;
        }
        let mut address = settings.address(self.socket);
        address.fingerprint = Some(self.fingerprint);
        Some(address)
    }

    pub fn certificate(&self) -> Option<Certificate> {
        self.certificate.as_ref().map(|served| served.certificate.clone())
    }

    /// Applies every change, or none if anything is wrong. The outcome is both logged and returned.
    pub fn reload(&mut self) -> Result<String, String> {
        self.try_reload().map_err(|error| {
            tracing::error!(%error, "cannot reload; keeping the old settings");
            format!("{error}\nThe server keeps its old settings")
        })
    }

    fn try_reload(&mut self) -> Result<String, HostError> {
        let (settings, overridden) = self.settings.read_again()?;
        let config = settings.server_config()?;
        let served = self.read_certificate(&settings)?;
        let certificate = served.as_ref().map(|served| served.certificate.clone());

        let changed = self.changed_keys(&settings, &config, certificate.as_ref());
        let mut awaiting_restart = settings.differences(&self.settings_at_start);
        awaiting_restart.retain(|key| Settings::needs_restart(key));

        self.apply_on_loop(&settings, config.clone(), certificate)?;
        if changed.contains(&"packs") {
            log_packs(&settings, &config);
        }
        self.settings = settings;
        self.config = config;
        self.certificate = served;
        Ok(self.report(&ReloadedKeys { changed, awaiting_restart, overridden }))
    }

    /// Returns the reloadable keys that have a new value, or that name a file with new contents.
    fn changed_keys(
        &self,
        settings: &Settings,
        config: &Config,
        certificate: Option<&Certificate>,
    ) -> Vec<&'static str> {
        let mut changed = settings.differences(&self.settings);
        changed.retain(|key| !Settings::needs_restart(key));
        let files = [
            ("packs", config.content != self.config.content),
            ("arena", config.arena.source() != self.config.arena.source()),
            ("cert", certificate != self.certificate().as_ref()),
        ];
        for (key, has_new_contents) in files {
            if has_new_contents && !changed.contains(&key) {
                changed.push(key);
            }
        }
        changed
    }

    /// Makes every change in one call, so that no turn of the loop sees only some of them.
    fn apply_on_loop(
        &self,
        settings: &Settings,
        config: Config,
        certificate: Option<Certificate>,
    ) -> Result<(), HostError> {
        let limits = settings.transport_limits();
        let drain_limit = settings.drain_limit();
        let address_for_siblings = self.address_for_siblings(settings);
        let applied = self.loop_handle.run(move |end, now| {
            end.set_limits(limits);
            end.set_certificate(certificate);
            if let Some(address) = &address_for_siblings {
                end.app.set_address(address);
            }
            end.app.reload(now, config, drain_limit);
        });
        applied.map_err(HostError::Stuck)
    }

    /// Reads the certificate that `settings` name, and refuses one that would lock players out.
    fn read_certificate(
        &self,
        settings: &Settings,
    ) -> Result<Option<ServedCertificate>, HostError> {
        let Some(paths) = settings.certificate_paths()? else { return Ok(None) };
        let served = ServedCertificate::open(paths)?;
        let new = &served.certificate;
        let now = SystemTime::now();
        let verdict = match self.certificate() {
            Some(old) if old == *new => Ok(()),
            Some(old) => new.check_as_renewal(&old, &settings.address(self.socket).host_port, now),
            None => new.check_dates(now),
        };
        match verdict {
            Ok(()) => Ok(Some(served)),
            Err(problem) => Err(HostError::UnfitCertificate(paths.chain.to_owned(), problem)),
        }
    }

    /// Logs what a reload has done, and returns the same lines for the operator.
    fn report(&self, keys: &ReloadedKeys) -> String {
        let mut lines = Vec::new();
        if keys.changed.is_empty() {
            lines.push("reloaded; nothing changed".to_owned());
        } else {
            lines.push(format!("reloaded; changed: {}", keys.changed.join(", ")));
        }
        if keys.changed.contains(&"public_address") || keys.changed.contains(&"cert") {
            lines.push(format!("players join at {}", self.address_for_players()));
        }
        for line in &lines {
            tracing::info!("{line}");
        }
        for (unapplied, why) in [
            (&keys.awaiting_restart, "not applied until a restart"),
            (&keys.overridden, "not applied, since a flag or a variable overrides the file"),
        ] {
            if !unapplied.is_empty() {
                let line = format!("{why}: {}", unapplied.join(", "));
                tracing::warn!("{line}");
                lines.push(line);
            }
        }
        lines.join("\n")
    }

    /// Loads a renewed certificate, warns of its expiry, and updates the metric of that expiry.
    fn check_certificate(&mut self) {
        let address = self.settings.address(self.socket);
        let now = SystemTime::now();
        let Some(served) = &mut self.certificate else {
            self.certificate_expiry.set(0);
            return;
        };
        if served.renew(&address, now) {
            let certificate = served.certificate.clone();
            self.loop_handle.post(move |end, _| end.set_certificate(certificate));
            tracing::info!("loaded the new certificate");
        }
        if let Some(warning) = served.take_expiry_warning(now) {
            tracing::warn!("{warning}");
        }
        let expiry = served.certificate.valid_until().duration_since(SystemTime::UNIX_EPOCH);
        self.certificate_expiry.set(expiry.unwrap_or_default().as_secs().cast_signed());
    }
}
