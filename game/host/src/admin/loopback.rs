//! The admin channel on Windows: a TCP port on loopback.
//!
//! Any user of the machine can connect to a port, or listen on one that a dead server has left. So
//! each end first proves itself with a secret, from a file that only the server's user can read.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::FOLDER;

const TICKET_FILE: &str = "ticket.json";

pub(super) type Stream = TcpStream;
type Secret = [u8; 32];

/// A *ticket* is the contents of the private file: the port and the two secrets.
#[derive(Serialize, Deserialize)]
struct AdminTicket {
    port: u16,
    /// The secret that the client sends first.
    caller: Secret,
    /// The secret with which the server answers.
    server: Secret,
}

pub(super) fn connect(data_dir: &Path, timeout: Duration) -> io::Result<Stream> {
    let ticket: AdminTicket =
        serde_json::from_slice(&fs::read(data_dir.join(FOLDER).join(TICKET_FILE))?)?;
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, ticket.port))?;
    stream.write_all(&ticket.caller)?;
    expect_secret(stream, &ticket.server, timeout)
}

pub(super) struct AdminSocket {
    pub listener: TcpListener,
    ticket: AdminTicket,
}

impl AdminSocket {
    /// Listens on a free port, and replaces any ticket in the channel's folder.
    pub fn bind(data_dir: &Path) -> io::Result<Self> {
        let folder = data_dir.join(FOLDER);
        fs::create_dir_all(&folder)?;
        gloam_system::make_private(&folder)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let port = listener.local_addr()?.port();
        let ticket = AdminTicket { port, caller: rand::random(), server: rand::random() };
        let draft = tempfile::NamedTempFile::new_in(&folder)?;
        gloam_system::make_private(draft.path())?;
        serde_json::to_writer(&draft, &ticket)?;
        draft.persist(folder.join(TICKET_FILE))?;
        Ok(Self { listener, ticket })
    }

    /// Checks the secret of a new connection, and answers with the server's.
    pub fn admit(&self, stream: Stream, timeout: Duration) -> io::Result<Stream> {
        let mut stream = expect_secret(stream, &self.ticket.caller, timeout)?;
        stream.write_all(&self.ticket.server)?;
        Ok(stream)
    }
}

pub(super) fn remove(data_dir: &Path) -> io::Result<()> {
    fs::remove_file(data_dir.join(FOLDER).join(TICKET_FILE))
}

/// Sets the stream's timeouts, and fails unless the other end sends `secret`.
fn expect_secret(mut stream: Stream, secret: &Secret, timeout: Duration) -> io::Result<Stream> {
    stream.set_read_timeout(Some(timeout))?;
    stream.set_write_timeout(Some(timeout))?;
    let mut received = Secret::default();
    stream.read_exact(&mut received)?;
    if received.ct_eq(secret).into() {
        Ok(stream)
    } else {
        Err(ErrorKind::ConnectionRefused.into())
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    const TIMEOUT: Duration = Duration::from_secs(10);

    #[test]
    fn each_end_is_known_by_its_secret() {
        let folder = tempfile::tempdir().unwrap();
        let socket = AdminSocket::bind(folder.path()).unwrap();
        let accept = || socket.listener.accept().unwrap().0;
        let call = || connect(folder.path(), TIMEOUT).map(drop).map_err(|error| error.kind());
        thread::scope(|scope| {
            let owner = scope.spawn(call);
            assert!(socket.admit(accept(), TIMEOUT).is_ok());
            assert_eq!(owner.join().unwrap(), Ok(()));

            let mut stranger = TcpStream::connect(socket.listener.local_addr().unwrap()).unwrap();
            stranger.write_all(&[0; 32]).unwrap();
            assert!(socket.admit(accept(), TIMEOUT).is_err());

            let owner = scope.spawn(call);
            let mut impostor = accept();
            impostor.write_all(&socket.ticket.caller).unwrap();
            assert_eq!(owner.join().unwrap(), Err(ErrorKind::ConnectionRefused));
        });
        remove(folder.path()).unwrap();
        assert_eq!(call(), Err(ErrorKind::NotFound));
    }
}
