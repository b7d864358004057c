//! The admin channel's socket, between a real listener and the real client.

use std::fs;
use std::io::Write;
use std::os::unix::{fs::PermissionsExt, net::UnixListener};

use gloam_quic::udp::Poller;
use gloam_store::SanctionKind;
use tempfile::tempdir;

use super::*;

/// Starts an admin channel with no serve loop, so only commands that read the database succeed.
fn serve(data_dir: &Path) -> (Admin, Store) {
    let store = Store::open(data_dir, || ()).unwrap();
    let (game, _) = crate::loop_queue::channel(Poller::new().unwrap().waker());
    (Admin::listen(data_dir, &store, game, || Ok(String::new())).unwrap(), store)
}

#[test]
fn only_the_owner_can_reach_the_socket() {
    let folder = tempdir().unwrap();
    let private = folder.path().join("admin");
    fs::create_dir(&private).unwrap();
    fs::set_permissions(&private, fs::Permissions::from_mode(0o777)).unwrap();
    let _server = serve(folder.path());
    assert_eq!(fs::metadata(private).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn a_missing_or_stale_socket_means_no_server_and_does_not_block_the_next() {
    let folder = tempdir().unwrap();
    let has_no_server =
        || matches!(sanctions(folder.path(), SanctionKind::Ban), Err(AdminError::NoServer(_)));
    assert!(has_no_server());
    drop(serve(folder.path()));
    assert!(has_no_server());
    drop(UnixListener::bind(folder.path().join("admin/socket")).unwrap());
    assert!(has_no_server());

    let _server = serve(folder.path());
    assert_eq!(sanctions(folder.path(), SanctionKind::Ban).unwrap(), []);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_too_deep_for_a_socket_s_path_works() {
    let folder = tempdir().unwrap();
    let deep = folder.path().join("très profond ".repeat(15));
    let _server = serve(&deep);
    assert_eq!(sanctions(&deep, SanctionKind::Ban).unwrap(), []);
}

#[test]
fn an_unknown_or_endless_command_is_refused_and_the_next_is_answered() {
    let folder = tempdir().unwrap();
    let _server = serve(folder.path());
    for command in ["\"dance\"\n".to_owned(), "x".repeat(MAX_COMMAND_BYTES as usize)] {
        let mut stream = socket::connect(folder.path(), SERVER_TIMEOUT).unwrap();
        stream.write_all(command.as_bytes()).unwrap();
        let reply: Result<StatusReport, String> =
            receive(&mut BufReader::new(stream), 4096).unwrap();
        assert!(reply.unwrap_err().contains("did not understand"));
    }
    assert!(sanctions(folder.path(), SanctionKind::Ban).is_ok());
}
