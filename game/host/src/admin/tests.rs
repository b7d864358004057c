//! The admin channel, between a real listener and the real client.

use std::fs;
use std::io::Write;
use std::os::unix::{fs::PermissionsExt, net::UnixListener};

use gloam_netcode::transport::Identity;
use gloam_quic::udp::Poller;
use gloam_rules::taming::{Monster, MonsterId, Profile};
use gloam_server::storage::Query;
use gloam_store::SanctionKind;
use tempfile::tempdir;

use super::*;

/// Starts an admin channel with no serve loop, so only commands on stored data succeed.
fn serve(data_dir: &Path) -> (Admin, Store) {
    let store = Store::open(data_dir, || ()).unwrap();
    let (game, _) = crate::loop_queue::channel(Poller::new().unwrap().waker());
    let inviter = Inviter::open("localhost".parse().unwrap(), false, None, game.clone()).unwrap();
    (Admin::listen(data_dir, &store, game, inviter.into(), || Ok(String::new())).unwrap(), store)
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

#[test]
fn each_change_to_stored_data_is_reported_and_logged() {
    let folder = tempdir().unwrap();
    let data_dir = folder.path();
    let (_admin, store) = serve(data_dir);
    let owner = Identity([7; 32]);
    let team = vec![Monster::new(MonsterId(1), "dripfin".into(), 1)];
    let starting_profile = Box::new(Profile { team, last_id: 1, ..Profile::default() });
    let create = Query::Open { owner, name: "Wren".parse().unwrap(), starting_profile };
    store.handle().ask(create, SERVER_TIMEOUT).unwrap();

    let named = |name: &str| Selector {
        text: name.parse().unwrap(),
        interpretation: Interpretation::Either,
    };
    let run = |wanted| order(data_dir, wanted, |_| ()).unwrap_or_else(|error| error.to_string());
    let change = |name, change| run(Order::Change { character: named(name), change, reason: None });
    let kind = SanctionKind::Ban;
    let ban = |length| run(Order::Impose { kind, target: named("wren"), reason: None, length });
    let unban = || run(Order::Lift { kind, target: named("wren"), reason: None });

    assert_eq!(ban(None), format!("banned {owner} (Wren) for good"));
    assert!(ban("1h".parse().ok()).contains("already banned for good"));
    assert_eq!(unban(), format!("unbanned {owner} (Wren)"));
    assert!(unban().contains("is not banned"));
    assert_eq!(
        change("Wren", CharacterChange::Rename("Robin".parse().unwrap())),
        format!("renamed character 1, Wren, of {owner}, to Robin")
    );

    let backup = data_dir.join("monday.db");
    let exported = data_dir.join("robin.json");
    back_up(data_dir, &backup, |_| ()).unwrap();
    let robin = format!("character 1, Robin, of {owner}");
    assert_eq!(change("Robin", CharacterChange::Delete), format!("deleted {robin}"));
    assert_eq!(characters(data_dir).unwrap(), []);
    export(data_dir, Some(&backup), named("Robin"), &exported).unwrap();
    assert_eq!(import(data_dir, &exported, false).unwrap(), format!("imported {robin}"));
    assert_eq!(character(data_dir, named("1")).unwrap().team.len(), 1);

    // The deletion has removed the entry of the rename, which held the character's names.
    let mut logged =
        Vec::from_iter(audit_log(data_dir, 9).unwrap().into_iter().map(|entry| entry.act));
    logged.sort();
    assert_eq!(logged, ["ban", "delete", "import", "unban"]);
}
