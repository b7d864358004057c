//! A mock of Agones's sidecar, from <https://agones.dev/site/docs/guides/client-sdks/rest/>.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use socket2::{Domain, Socket, Type};

/// What the sidecar knows of its game server.
#[derive(Default)]
pub struct Pod {
    /// The state of the `GameServer`, such as `Ready`.
    pub state: &'static str,
    /// The calls so far that asked for a change of state.
    pub calls: Vec<String>,
    /// How many health pings have come.
    pub pings: usize,
    /// How many requests are still to be answered with an error.
    pub failures_left: usize,
}

pub struct Sidecar {
    pub port: u16,
    socket: Option<Socket>,
    pod: Arc<Mutex<Pod>>,
}

impl Sidecar {
    /// Reserves a loopback port, which refuses connections until [`Self::start`] is called.
    pub fn reserve() -> Self {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, 0)).into()).unwrap();
        let port = socket.local_addr().unwrap().as_socket().unwrap().port();
        let pod = Arc::new(Mutex::new(Pod { state: "Scheduled", ..Pod::default() }));
        Self { port, socket: Some(socket), pod }
    }

    pub fn start(&mut self) {
        let socket = self.socket.take().unwrap();
        let pod = self.pod.clone();
        socket.listen(16).unwrap();
        thread::spawn(move || {
            for stream in TcpListener::from(socket).incoming().flatten() {
                let _ = serve(&stream, &pod);
            }
        });
    }

    pub fn pod(&self) -> MutexGuard<'_, Pod> {
        self.pod.lock().unwrap()
    }

    pub fn wait_for_state(&self, state: &str) {
        self.wait(|pod| pod.state == state);
    }

    pub fn wait_for_pings(&self, more: usize) {
        let goal = self.pod().pings + more;
        self.wait(|pod| pod.pings >= goal);
    }

    fn wait(&self, done: impl Fn(&Pod) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !done(&self.pod()) {
            assert!(Instant::now() < deadline, "still {}", self.pod().state);
            thread::sleep(Duration::from_millis(5));
        }
    }
}

fn serve(mut stream: &TcpStream, pod: &Mutex<Pod>) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> =
        lines.take_while(|line| !line.is_empty()).map(|line| line.to_lowercase()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let body = std::io::read_to_string(reader.take(length.unwrap_or(0)))?;
    let is_empty_json = body == "{}" && head.contains(&"content-type: application/json".into());
    let words: Vec<_> = head.first().into_iter().flat_map(|line| line.split(' ')).collect();

    let mut pod = pod.lock().unwrap();
    let (status, reply) = match words[..] {
        _ if pod.failures_left > 0 => {
            pod.failures_left -= 1;
            (503, "{}".to_owned())
        }
        ["get", "/gameserver", _] => {
            let place = r#""address":"192.0.2.7","ports":[{"name":"game","port":7021}]"#;
            (200, format!(r#"{{"status":{{"state":"{}",{place}}}}}"#, pod.state))
        }
        ["post", path, _] if is_empty_json => (pod.post(path), "{}".to_owned()),
        _ => (400, "{}".to_owned()),
    };
    write!(stream, "HTTP/1.1 {status} \r\nconnection: close\r\n\r\n{reply}")
}

impl Pod {
    /// Applies a POST request, and returns its HTTP status.
    fn post(&mut self, path: &str) -> u16 {
        self.state = match path {
            "/health" => {
                self.pings += 1;
                return 200;
            }
            "/ready" => "Ready",
            "/allocate" => "Allocated",
            "/shutdown" => "Shutdown",
            _ => return 404,
        };
        self.calls.push(path[1..].to_owned());
        200
    }
}
