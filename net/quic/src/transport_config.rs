//! QUIC, set up for a game. quinn's defaults suit downloads.

use std::io::{self, BufWriter};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use gloam_netcode::transport::MAX_DATAGRAM_BYTES;
use quinn_proto::{AckFrequencyConfig, QlogConfig, QlogStream, Side, TransportConfig, VarInt};

use crate::coalescer::MAX_ACK_DELAY;
use crate::congestion::GameControllerFactory;

/// How long a silent peer is kept, and a handshake in which nothing of ours is acknowledged.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(10);
const KEEP_ALIVE: Duration = Duration::from_secs(1);
const INITIAL_RTT: Duration = Duration::from_millis(100);
/// quinn charges this much for each datagram that it queues.
const DATAGRAM_OVERHEAD_BYTES: usize = 32;

/// The settings of one end of a connection.
fn transport_config(side: Side) -> TransportConfig {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(10u32.into()).max_ack_delay(Some(MAX_ACK_DELAY));

    // Requests are small, and a server must afford a full window for every client at once.
    let receive_window_bytes: u32 = if side.is_server() { 16 * 1024 } else { 256 * 1024 };
    let mut config = TransportConfig::default();
    config
        .congestion_controller_factory(Arc::new(GameControllerFactory))
        .ack_frequency_config(Some(acks))
        .mtu_discovery_config(None)
        .initial_rtt(INITIAL_RTT)
        .max_idle_timeout(Some(VarInt::from_u32(TIMEOUT.as_millis() as u32).into()))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .datagram_send_buffer_size(2 * (MAX_DATAGRAM_BYTES + DATAGRAM_OVERHEAD_BYTES))
        .datagram_receive_buffer_size(Some(16 * 1024))
        .max_concurrent_bidi_streams(0u32.into())
        .max_concurrent_uni_streams(1u32.into())
        .stream_receive_window(receive_window_bytes.into())
        .receive_window(receive_window_bytes.into())
        .crypto_buffer_size(16 * 1024);
    config
}

/// The same, with a qlog file of its own if `QLOGDIR` names a folder.
pub(crate) fn connection_config(side: Side, start: Instant) -> Arc<TransportConfig> {
    let mut config = transport_config(side);
    if let Some(folder) = std::env::var_os("QLOGDIR").filter(|folder| !folder.is_empty()) {
        match open_qlog(folder.as_ref(), side, start) {
            Ok(stream) => _ = config.qlog_stream(stream),
            Err(error) => tracing::warn!("cannot write to QLOGDIR {folder:?}: {error}"),
        }
    }
    Arc::new(config)
}

fn open_qlog(folder: &Path, side: Side, start: Instant) -> io::Result<Option<QlogStream>> {
    static OPENED: AtomicU64 = AtomicU64::new(0);
    let side = if side.is_server() { "server" } else { "client" };
    let number = OPENED.fetch_add(1, Ordering::Relaxed);
    let path = folder.join(format!("{side}-{}-{number}.sqlog", std::process::id()));
    gloam_system::create_private_folder(folder)?;
    let file =
        gloam_system::private_options().write(true).create(true).truncate(true).open(path)?;
    let mut qlog = QlogConfig::default();
    qlog.writer(Box::new(BufWriter::new(file))).title(Some(format!("Gloamrun {side}")));
    qlog.start_time(start);
    Ok(qlog.into_stream())
}
