//! QUIC's transport settings for a game. quinn's defaults suit downloads.

use std::io::{self, BufWriter};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use gloam_netcode::transport::MAX_DATAGRAM_BYTES;
use quinn_proto::{AckFrequencyConfig, QlogConfig, QlogStream, Side, TransportConfig, VarInt};

use crate::application::Application;
use crate::coalescer::MAX_ACK_DELAY;
use crate::congestion::GameControllerFactory;

/// How long a silent peer is kept. A handshake that gets no acknowledgement also ends after this.
pub(crate) const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
const KEEP_ALIVE_INTERVAL: Duration = Duration::from_secs(1);
const INITIAL_RTT: Duration = Duration::from_millis(100);
/// The peer may leave this many packets unacknowledged until [`MAX_ACK_DELAY`] has passed.
const ACK_ELICITING_THRESHOLD: u32 = 10;
/// quinn counts this much against its send buffer for each datagram, besides the payload.
const DATAGRAM_OVERHEAD_BYTES: usize = 32;
/// The send buffer holds two of the largest datagrams. When it is full, the oldest is dropped.
const DATAGRAM_SEND_BUFFER_BYTES: usize = 2 * (MAX_DATAGRAM_BYTES + DATAGRAM_OVERHEAD_BYTES);
/// A server's window is small, because it must afford a full window for every client at once.
const SERVER_RECEIVE_WINDOW_BYTES: u32 = 16 * 1024;
const CLIENT_RECEIVE_WINDOW_BYTES: u32 = 256 * 1024;

/// Returns the settings of one end of a connection that begins at `start`. If the variable
/// `QLOGDIR` names a folder, the connection writes a qlog file there.
pub(crate) fn transport_config(
    application: &Application,
    side: Side,
    start: Instant,
) -> Arc<TransportConfig> {
    static SERVER: LazyLock<Arc<TransportConfig>> =
        LazyLock::new(|| Arc::new(without_qlog(Side::Server)));
    if let Some(folder) = std::env::var_os("QLOGDIR")
        && !folder.is_empty()
    {
        match open_qlog(folder.as_ref(), application, side, start) {
            Ok(stream) => {
                let mut config = without_qlog(side);
                config.qlog_stream(stream);
                return Arc::new(config);
            }
            Err(error) => tracing::warn!("cannot write to QLOGDIR {folder:?}: {error}"),
        }
    }
    match side {
        // quinn reads the settings for every packet. One shared copy stays in the CPU's cache.
        Side::Server => SERVER.clone(),
        Side::Client => Arc::new(without_qlog(side)),
    }
}

fn without_qlog(side: Side) -> TransportConfig {
    let mut ack_frequency = AckFrequencyConfig::default();
    ack_frequency
        .ack_eliciting_threshold(ACK_ELICITING_THRESHOLD.into())
        .max_ack_delay(Some(MAX_ACK_DELAY));
    let receive_window_bytes = match side {
        Side::Server => SERVER_RECEIVE_WINDOW_BYTES,
        Side::Client => CLIENT_RECEIVE_WINDOW_BYTES,
    };

    let mut config = TransportConfig::default();
    config
        .congestion_controller_factory(Arc::new(GameControllerFactory))
        .ack_frequency_config(Some(ack_frequency))
        .mtu_discovery_config(None)
        .initial_rtt(INITIAL_RTT)
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT.as_millis() as u32).into()))
        .keep_alive_interval(Some(KEEP_ALIVE_INTERVAL))
        .datagram_send_buffer_size(DATAGRAM_SEND_BUFFER_BYTES)
        .datagram_receive_buffer_size(Some(16 * 1024))
        .max_concurrent_bidi_streams(0u32.into())
        .max_concurrent_uni_streams(1u32.into())
        .stream_receive_window(receive_window_bytes.into())
        .receive_window(receive_window_bytes.into())
        .crypto_buffer_size(16 * 1024);
    config
}

fn open_qlog(
    folder: &Path,
    application: &Application,
    side: Side,
    start: Instant,
) -> io::Result<Option<QlogStream>> {
    static FILES_OPENED: AtomicU64 = AtomicU64::new(0);
    let side = if side.is_server() { "server" } else { "client" };
    let number = FILES_OPENED.fetch_add(1, Ordering::Relaxed);
    let path = folder.join(format!("{side}-{}-{number}.sqlog", std::process::id()));
    gloam_system::create_private_folder(folder)?;
    let file =
        gloam_system::private_options().write(true).create(true).truncate(true).open(path)?;

    let mut qlog = QlogConfig::default();
    qlog.writer(Box::new(BufWriter::new(file)))
        .title(Some(format!("{} {side}", application.name)))
        .start_time(start);
    Ok(qlog.into_stream())
}
