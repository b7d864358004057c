//! Port mapping by the Port Control Protocol, or by NAT-PMP for a router that has only that.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, SocketAddrV4};
use std::num::NonZero;
use std::time::Duration;

use crab_nat::{
    InternetProtocol, PortMapping, PortMappingOptions, PortMappingType, TimeoutConfig, natpmp,
};
use tokio::runtime::Runtime;

use super::{LEASE, Mapping, new_runtime};

/// The retries take under two seconds in all, since many routers support neither protocol.
const TIMEOUTS: Option<TimeoutConfig> = Some(TimeoutConfig {
    initial_timeout: Duration::from_millis(250),
    max_retries: 2,
    max_retry_timeout: None,
});

struct PcpMapping {
    runtime: Runtime,
    mapping: PortMapping,
    outside_ip: IpAddr,
}

pub(super) fn map(router: Ipv4Addr, own: SocketAddrV4) -> Result<Box<dyn Mapping>, String> {
    let runtime = new_runtime()?;
    let port = NonZero::new(own.port()).ok_or("the server has no port")?;
    let options = PortMappingOptions {
        external_port: Some(port),
        lifetime_seconds: Some(LEASE.as_secs() as u32),
        timeout_config: TIMEOUTS,
    };
    let asking =
        PortMapping::new(router.into(), (*own.ip()).into(), InternetProtocol::Udp, port, options);
    let mapping = runtime.block_on(asking).map_err(|error| error.to_string())?;
    let outside_ip = runtime.block_on(outside_ip(&mapping))?;
    Ok(Box::new(PcpMapping { runtime, mapping, outside_ip }))
}

async fn outside_ip(mapping: &PortMapping) -> Result<IpAddr, String> {
    match mapping.mapping_type() {
        PortMappingType::Pcp { external_ip, .. } => Ok(external_ip.to_canonical()),
        PortMappingType::NatPmp => {
            let asked = natpmp::external_address(mapping.gateway(), TIMEOUTS).await;
            asked.map(IpAddr::from).map_err(|error| error.to_string())
        }
    }
}

impl Mapping for PcpMapping {
    fn outside(&self) -> SocketAddr {
        (self.outside_ip, self.mapping.external_port().get()).into()
    }

    fn lifetime(&self) -> Duration {
        Duration::from_secs(self.mapping.lifetime().into())
    }

    fn renew(&mut self) -> Result<(), String> {
        self.runtime.block_on(self.mapping.renew()).map_err(|error| error.to_string())?;
        self.outside_ip = self.runtime.block_on(outside_ip(&self.mapping))?;
        Ok(())
    }

    fn release(self: Box<Self>) {
        _ = self.runtime.block_on(self.mapping.try_drop());
    }
}
