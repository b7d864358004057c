//! A real PgBouncer, between a store and a real PostgreSQL.

use std::os::unix::net::UnixStream;
use std::process::{Child, Stdio};
use std::time::Instant;

use gloam_mocks::postgres::{Cluster, PASSWORD};

use super::*;

/// PgBouncer refuses sqlx's connections without this line in its config.
const IGNORE_SETTING: &str = "ignore_startup_parameters = extra_float_digits";

struct PgBouncer {
    process: Child,
    url: DatabaseUrl,
}

impl PgBouncer {
    /// Starts PgBouncer on a Unix socket in the cluster's folder. `port` is only a part of the
    /// socket's name.
    fn start(cluster: &Cluster, port: u16, settings: &str) -> Self {
        let path = cluster.folder();
        let folder = cluster.folder().display();
        let config = format!(
            "[databases]\npostgres = host={folder}\n[pgbouncer]\nunix_socket_dir = {folder}\n\
             listen_port = {port}\nauth_type = plain\nauth_file = users\n{settings}\n"
        );
        fs::write(path.join("pgbouncer.ini"), config).unwrap();
        fs::write(path.join("users"), format!("\"gloamrun\" \"{PASSWORD}\"\n")).unwrap();
        let debian = Path::new("/usr/sbin/pgbouncer");
        let mut command =
            cluster.as_owner(if debian.exists() { debian } else { "pgbouncer".as_ref() });
        let process = command.arg("pgbouncer.ini").stderr(Stdio::null()).spawn();
        let process = process.expect("this test needs PgBouncer, which `./x test` installs");
        let url = cluster.url("postgres").replace(":5432/", &format!(":{port}/")).parse().unwrap();
        let pooler = Self { process, url };
        let deadline = Instant::now() + TIMEOUT;
        while UnixStream::connect(path.join(format!(".s.PGSQL.{port}"))).is_err() {
            assert!(Instant::now() < deadline, "PgBouncer did not start");
            std::thread::sleep(Duration::from_millis(10));
        }
        pooler
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn pgbouncer_works_in_session_mode_and_any_other_set_up_is_named_as_the_cause() {
    let cluster = Cluster::new();
    let folder = tempdir().unwrap();
    let page = include_str!("../../../../docs/fleet.md");
    let round_robin = "server_round_robin = 1\nmin_pool_size = 3";
    for (port, (settings, advice)) in (6432..).zip([
        (String::new(), IGNORE_SETTING),
        (format!("{IGNORE_SETTING}\npool_mode = transaction"), "pool_mode = session"),
        (
            format!("{IGNORE_SETTING}\npool_mode = transaction\n{round_robin}"),
            "pool_mode = session",
        ),
        (format!("{IGNORE_SETTING}\npool_mode = statement"), "pool_mode = session"),
    ]) {
        let pooler = PgBouncer::start(&cluster, port, &settings);
        let error = Store::open_at(folder.path(), &pooler.url, || ()).err().unwrap().to_string();
        assert!(error.contains(advice) && page.contains(advice), "{error}");
        assert!(!error.contains("password"), "{error}");
    }

    let pooler =
        PgBouncer::start(&cluster, 6440, &format!("{IGNORE_SETTING}\ndefault_pool_size = 1"));
    for revision in [1, 2] {
        let mut store = Store::open_at(folder.path(), &pooler.url, || ()).unwrap();
        let save = veteran_save(&store.open_character(OWNER, "Wren"));
        assert_eq!(store.save(&save), Ok(Answer::Saved { revision }));
    }
}
