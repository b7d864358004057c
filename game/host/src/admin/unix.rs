//! The admin channel on Unix: a socket, inside a folder that only its owner can enter.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::path::Path;
use std::time::Duration;

use super::FOLDER;

const SOCKET: &str = "socket";
const OWNER_ONLY: u32 = 0o700;

pub(super) type Stream = UnixStream;

pub(super) fn connect(data_dir: &Path, timeout: Duration) -> io::Result<UnixStream> {
    with_timeout(with_socket_path(data_dir, |path| UnixStream::connect(path))?, timeout)
}

pub(super) struct AdminSocket {
    pub listener: UnixListener,
}

impl AdminSocket {
    /// Makes the channel's folder private, and replaces any socket in it.
    pub fn bind(data_dir: &Path) -> io::Result<Self> {
        let folder = data_dir.join(FOLDER);
        DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(&folder)?;
        // A folder that was copied or unpacked from an archive may have wider permissions.
        fs::set_permissions(&folder, Permissions::from_mode(OWNER_ONLY))?;
        remove(data_dir)?;
        Ok(Self { listener: with_socket_path(data_dir, |path| UnixListener::bind(path))? })
    }

    /// Sets the timeouts of a new connection. The folder's permissions have already kept other
    /// users out, so there is nothing to check.
    pub fn admit(&self, stream: Stream, timeout: Duration) -> io::Result<Stream> {
        with_timeout(stream, timeout)
    }
}

fn with_timeout(stream: UnixStream, timeout: Duration) -> io::Result<UnixStream> {
    stream.set_read_timeout(Some(timeout))?;
    stream.set_write_timeout(Some(timeout))?;
    Ok(stream)
}

pub(super) fn remove(data_dir: &Path) -> io::Result<()> {
    match fs::remove_file(data_dir.join(FOLDER).join(SOCKET)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Calls `open` with the socket's path. Such a path is limited to about 100 bytes, so on Linux a
/// longer one is shortened by naming the folder through a file descriptor.
fn with_socket_path<T>(data_dir: &Path, open: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    let folder = data_dir.join(FOLDER);
    let path = folder.join(SOCKET);
    if cfg!(target_os = "linux") && SocketAddr::from_pathname(&path).is_err() {
        let folder = File::open(folder)?;
        return open(format!("/proc/self/fd/{}/{SOCKET}", folder.as_raw_fd()).as_ref());
    }
    open(&path)
}
