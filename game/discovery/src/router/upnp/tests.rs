//! Against a mock of a strict router on loopback, since miniupnpd never answers 725. It grants only
//! permanent mappings, and calls any second request for a port a conflict.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use super::*;

const OWN: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 7733);

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    leads_to: SocketAddr,
    description: String,
}

/// By outside port.
type Table = BTreeMap<u16, Entry>;

struct Router {
    address: SocketAddr,
    table: Arc<Mutex<Table>>,
}

impl Router {
    fn start(table: Table) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let router =
            Self { address: listener.local_addr().unwrap(), table: Arc::new(table.into()) };
        let table = router.table.clone();
        thread::spawn(move || listener.incoming().flatten().for_each(|call| serve(&call, &table)));
        router
    }

    fn open_port(&self) -> Box<UpnpMapping> {
        let arguments = |names: &str| names.split(' ').map(|name| format!("New{name}")).collect();
        let add = "ExternalPort Protocol InternalPort InternalClient PortMappingDescription LeaseDuration";
        let gateway = Gateway {
            addr: self.address,
            root_url: "/".to_owned(),
            control_url: "/".to_owned(),
            control_schema_url: "/".to_owned(),
            control_schema: [
                ("AddPortMapping".to_owned(), arguments(add)),
                ("DeletePortMapping".to_owned(), arguments("ExternalPort Protocol")),
            ]
            .into(),
            service_type: "urn:schemas-upnp-org:service:WANIPConnection:1".to_owned(),
            provider: Tokio,
        };
        let runtime = new_runtime().unwrap();
        let port = runtime.block_on(ForwardedPort::open(gateway, OWN)).unwrap();
        Box::new(UpnpMapping { runtime, port })
    }

    fn table(&self) -> Table {
        self.table.lock().unwrap().clone()
    }
}

fn serve(mut call: &TcpStream, table: &Mutex<Table>) {
    let mut reader = BufReader::new(call);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let header = |name| head.iter().find_map(|line| line.strip_prefix(name)).unwrap();
    let action = header("soapaction: ").trim_matches('"').split_once('#').unwrap().1;
    let request = std::io::read_to_string(reader.take(header("content-length: ").parse().unwrap()));
    let (status, body) = match answer(action, &request.unwrap(), &mut table.lock().unwrap()) {
        Ok(fields) => (200, format!("<{action}Response>{fields}</{action}Response>")),
        Err(code) => {
            let error =
                format!("<errorCode>{code}</errorCode><errorDescription>No</errorDescription>");
            (500, format!("<Fault><detail><UPnPError>{error}</UPnPError></detail></Fault>"))
        }
    };
    let head = format!("HTTP/1.1 {status} \r\nconnection: close");
    write!(call, "{head}\r\n\r\n<Envelope><Body>{body}</Body></Envelope>").unwrap();
}

/// Gives the response's fields, or UPnP's error code.
fn answer(action: &str, request: &str, table: &mut Table) -> Result<String, u16> {
    let argument = |name: &str| {
        let rest = request.split_once(&format!("<New{name}>")).unwrap().1;
        rest.split_once('<').unwrap().0
    };
    let field =
        |name: &str, value: &dyn ToString| format!("<New{name}>{}</New{name}>", value.to_string());
    let outside_port = || argument("ExternalPort").parse().unwrap();
    match action {
        "GetExternalIPAddress" => Ok(field("ExternalIPAddress", &"203.0.113.7")),
        "AddPortMapping" if argument("LeaseDuration") != "0" => Err(725),
        "AddPortMapping" if table.contains_key(&outside_port()) => Err(718),
        "AddPortMapping" => {
            let leads_to = format!("{}:{}", argument("InternalClient"), argument("InternalPort"));
            let added = entry(leads_to.parse().unwrap(), argument("PortMappingDescription"));
            table.insert(outside_port(), added);
            Ok(String::new())
        }
        "DeletePortMapping" => table.remove(&outside_port()).map(|_| String::new()).ok_or(714),
        "GetGenericPortMappingEntry" => {
            let index = argument("PortMappingIndex").parse().unwrap();
            let (port, entry) = table.iter().nth(index).ok_or(713u16)?;
            let fields = [
                field("RemoteHost", &""),
                field("ExternalPort", port),
                field("Protocol", &"UDP"),
                field("InternalPort", &entry.leads_to.port()),
                field("InternalClient", &entry.leads_to.ip()),
                field("Enabled", &1),
                field("PortMappingDescription", &entry.description),
                field("LeaseDuration", &0),
            ];
            Ok(fields.concat())
        }
        _ => Err(401),
    }
}

fn entry(leads_to: SocketAddr, description: &str) -> Entry {
    Entry { leads_to, description: description.to_owned() }
}

#[test]
fn a_router_that_answers_725_and_then_718_gives_another_port_and_keeps_it_through_a_renewal() {
    let neighbour = "192.0.2.9:7733".parse().unwrap();
    let taken = Table::from([(7733, entry(neighbour, DESCRIPTION)), (7734, entry(OWN, "Other"))]);
    let router = Router::start(taken.clone());
    let mut mapping = router.open_port();
    assert_eq!(mapping.outside().to_string(), "203.0.113.7:7735");
    mapping.renew().unwrap();
    assert_eq!(mapping.outside().port(), 7735);
    assert_eq!(router.table()[&7735], entry(OWN, DESCRIPTION));
    mapping.release();
    assert_eq!(router.table(), taken);
}

#[test]
fn the_mappings_of_a_crash_are_removed_and_that_of_a_second_server_is_not() {
    let second_server = UdpSocket::bind("127.0.0.1:0").unwrap();
    let live = (9000, entry(second_server.local_addr().unwrap(), DESCRIPTION));
    let closed = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let stale = [(7733, OWN), (7740, OWN), (8000, closed)];
    let stale = stale.map(|(port, leads_to)| (port, entry(leads_to, DESCRIPTION)));
    let router = Router::start(stale.into_iter().chain([live.clone()]).collect());
    let mapping = router.open_port();
    assert_eq!(mapping.outside().port(), 7733);
    mapping.release();
    assert_eq!(router.table(), Table::from([live]));
}
