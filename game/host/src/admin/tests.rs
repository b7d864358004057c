use std::fs;
use std::os::unix::{fs::PermissionsExt, net::UnixListener};

use gloam_netcode::transport::Identity;
use tempfile::tempdir;

use super::*;

fn serve(data_dir: &Path) -> (Admin, Store) {
    let store = Store::open(data_dir, || ()).unwrap();
    (Admin::listen(data_dir, &store).unwrap(), store)
}

#[test]
fn status_joins_the_loop_s_figures_to_the_database_s() {
    let folder = tempdir().unwrap();
    let (admin, store) = serve(folder.path());
    let name = "Wren".parse().unwrap();
    let open = Query::Open { owner: Identity([1; 32]), name, fresh: Box::default() };
    store.inquirer().ask(open, CALLER_PATIENCE).unwrap();
    admin.publish(3, 2);
    assert_eq!(
        serde_json::to_string(&status(folder.path()).unwrap()).unwrap(),
        r#"{"players":3,"rooms":2,"characters":1,"monsters":0,"runs_recorded":0}"#
    );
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
    let has_no_server = || matches!(status(folder.path()), Err(AdminError::NoServer(_)));
    assert!(has_no_server());
    drop(serve(folder.path()));
    assert!(has_no_server());
    drop(UnixListener::bind(folder.path().join("admin/socket")).unwrap());
    assert!(has_no_server());

    let _server = serve(folder.path());
    assert_eq!(status(folder.path()).unwrap().players, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_too_deep_for_a_socket_s_path_works() {
    let folder = tempdir().unwrap();
    let deep = folder.path().join("très profond ".repeat(15));
    let _server = serve(&deep);
    assert_eq!(status(&deep).unwrap().rooms, 0);
}

#[test]
fn an_unknown_or_endless_command_is_refused_and_the_next_is_answered() {
    let folder = tempdir().unwrap();
    let _server = serve(folder.path());
    for command in ["\"dance\"\n".to_owned(), "x".repeat(MAX_LINE_BYTES as usize)] {
        let mut stream = socket::connect(folder.path(), CALLER_PATIENCE).unwrap();
        stream.write_all(command.as_bytes()).unwrap();
        let reply: Result<Status, String> = receive(stream).unwrap();
        assert!(reply.unwrap_err().contains("did not understand"));
    }
    assert!(status(folder.path()).is_ok());
}
