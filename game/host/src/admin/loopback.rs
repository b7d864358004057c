//! The admin channel as a port on loopback, where there are no Unix sockets.
//!
//! Any user of the machine can reach a port, or take one that a dead server has left. So both ends
//! first show a secret from a file that only the server's user can read.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::FOLDER;

const TICKET: &str = "ticket.json";

pub(super) type Stream = TcpStream;
type Secret = [u8; 32];

#[derive(Serialize, Deserialize)]
struct AdminTicket {
    port: u16,
    caller: Secret,
    server: Secret,
}

pub(super) fn connect(data_dir: &Path, timeout: Duration) -> io::Result<Stream> {
    let ticket: AdminTicket =
        serde_json::from_slice(&fs::read(data_dir.join(FOLDER).join(TICKET))?)?;
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, ticket.port))?;
    stream.write_all(&ticket.caller)?;
    expect(stream, &ticket.server, timeout)
}

pub(super) struct AdminSocket {
    pub listener: TcpListener,
    ticket: AdminTicket,
}

impl AdminSocket {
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
        draft.persist(folder.join(TICKET))?;
        Ok(Self { listener, ticket })
    }

    pub fn admit(&self, stream: Stream, timeout: Duration) -> io::Result<Stream> {
        let mut stream = expect(stream, &self.ticket.caller, timeout)?;
        stream.write_all(&self.ticket.server).map(|()| stream)
    }
}

pub fn remove(data_dir: &Path) -> io::Result<()> {
    fs::remove_file(data_dir.join(FOLDER).join(TICKET))
}

fn expect(mut stream: Stream, secret: &Secret, timeout: Duration) -> io::Result<Stream> {
    stream.set_read_timeout(Some(timeout))?;
    stream.set_write_timeout(Some(timeout))?;
    let mut shown = Secret::default();
    stream.read_exact(&mut shown)?;
    if shown.ct_eq(secret).into() { Ok(stream) } else { Err(ErrorKind::ConnectionRefused.into()) }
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
        let next = || socket.listener.accept().unwrap().0;
        let call = || connect(folder.path(), TIMEOUT).map(drop).map_err(|error| error.kind());
        thread::scope(|scope| {
            let owner = scope.spawn(call);
            assert!(socket.admit(next(), TIMEOUT).is_ok());
            assert_eq!(owner.join().unwrap(), Ok(()));

            let mut stranger = TcpStream::connect(socket.listener.local_addr().unwrap()).unwrap();
            stranger.write_all(&[0; 32]).unwrap();
            assert!(socket.admit(next(), TIMEOUT).is_err());

            let owner = scope.spawn(call);
            let mut impostor = next();
            impostor.write_all(&socket.ticket.caller).unwrap();
            assert_eq!(owner.join().unwrap(), Err(ErrorKind::ConnectionRefused));
        });
        remove(folder.path()).unwrap();
        assert_eq!(call(), Err(ErrorKind::NotFound));
    }
}
