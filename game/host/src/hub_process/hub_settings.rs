//! A hub's settings. A flag overrides its environment variable, which overrides the config file.

use std::net::{Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};

use gloam_connect::{DEFAULT_HUB_PORT, HubAddress};
use gloam_hub::HubLimits;
use serde::Deserialize;

use crate::settings::{Count, PublicAddress, SettingsError, Socket, Text, Within, load_plain};

/// The settings of a hub, or one layer of them.
#[derive(Clone, Default, clap::Args, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HubSettings {
    /// The UDP address to listen on. Port 0 picks a free one [default: [::]:7735, both IP versions]
    #[arg(long, env = "GLOAMRUN_HUB_LISTEN", value_name = "SOCKET")]
    pub listen: Option<Text<Socket>>,
    /// The host[:port] by which others reach this hub [default port: the one it listens on]
    #[arg(long, env = "GLOAMRUN_HUB_PUBLIC_ADDRESS", value_name = "ADDR")]
    pub public_address: Option<Text<PublicAddress>>,
    /// Where the block list is kept
    #[arg(long, env = "GLOAMRUN_HUB_DATA_DIR", value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// Serve /metrics and /healthz over HTTP at this address
    #[arg(long, env = "GLOAMRUN_HUB_METRICS", value_name = "SOCKET")]
    pub metrics: Option<Text<Socket>>,
    #[arg(skip)]
    limits: Quotas,
}

/// The file's `[limits]` table. A key that is left out keeps the default of [`HubLimits`].
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Quotas {
    hosts: Option<Count>,
    hosts_per_address: Option<Count>,
    /// 0 turns the relay and introductions off.
    guests: Option<Within<0, 1_000_000>>,
    guests_per_host: Option<Count>,
    guests_per_address: Option<Count>,
    guest_kilobytes_per_second: Option<Count>,
    relay_kilobytes_per_second: Option<Count>,
}

impl HubSettings {
    /// Treats `self` as the flags, and takes whatever they leave unset from `file`. A relative path
    /// in the file starts from the file's folder.
    pub fn over_file(self, file: &Path) -> Result<Self, SettingsError> {
        let lower: Self = load_plain(file)?;
        let folder = file.parent().unwrap_or(Path::new(""));
        Ok(Self {
            listen: self.listen.or(lower.listen),
            public_address: self.public_address.or(lower.public_address),
            data_dir: self.data_dir.or(lower.data_dir.map(|path| folder.join(path))),
            metrics: self.metrics.or(lower.metrics),
            limits: lower.limits,
        })
    }

    pub(super) fn listen(&self) -> SocketAddr {
        let default = (Ipv6Addr::UNSPECIFIED, DEFAULT_HUB_PORT).into();
        self.listen.map_or(default, |Text(Socket(socket))| socket)
    }

    /// Returns where others reach a hub that listens on `socket`.
    pub(super) fn address(&self, socket: SocketAddr) -> HubAddress {
        HubAddress(match &self.public_address {
            Some(Text(public)) => public.with_default_port(socket.port()).host_port,
            None => socket.into(),
        })
    }

    pub(super) fn limits(&self) -> HubLimits {
        let defaults = HubLimits::default();
        let quotas = &self.limits;
        let bytes = |kilobytes: Count| u64::from(kilobytes.get()) * 1000;
        HubLimits {
            hosts: quotas.hosts.map_or(defaults.hosts, Within::count),
            hosts_per_address: (quotas.hosts_per_address)
                .map_or(defaults.hosts_per_address, Within::count),
            guests: quotas.guests.map_or(defaults.guests, Within::count),
            guests_per_host: quotas.guests_per_host.map_or(defaults.guests_per_host, Within::count),
            guests_per_address: (quotas.guests_per_address)
                .map_or(defaults.guests_per_address, Within::count),
            guest_bytes_per_s: (quotas.guest_kilobytes_per_second)
                .map_or(defaults.guest_bytes_per_s, bytes),
            relay_bytes_per_s: (quotas.relay_kilobytes_per_second)
                .map_or(defaults.relay_bytes_per_s, bytes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_config_states_the_defaults() {
        let example = include_str!("../../../../deploy/gloamrun-hub.toml");
        let uncommented = example.replace("\n#", "\n").replace("\n ", "\n# ");
        let settings: HubSettings = toml::from_str(&uncommented).unwrap();
        assert!(settings.limits.relay_kilobytes_per_second.is_some());
        assert_eq!(settings.limits(), HubLimits::default());
        assert_eq!(settings.listen(), HubSettings::default().listen());
    }
}
