//! Tests the files that every release must be able to open: keys and the list of known servers.

use std::fs;

use gloam_quic::{Credentials, Fingerprint, Proof, ProofStore};
use tempfile::{TempDir, tempdir};

use crate::known_servers::KnownServer;
use crate::{
    ChangedKey, GLOAMRUN, RestoredKey, ServerKeyBackup, TrustError, player_key, server_key,
};

/// The fingerprint of the key whose seed is 32 sevens, as OpenSSL computes it.
const FINGERPRINT: &str = "324be2dea8bc44461b0233e51fa48902ed6b1cc671e7739af2551e0bfe68f54e";

/// Returns that key's file in the documented format. It is assembled here, because no file with a
/// private key is committed.
fn key_file() -> String {
    let prefix = "MC4CAQAwBQYDK2VwBCIEIAcH";
    let sevens = "BwcH".repeat(10);
    let label = "PRIVATE KEY";
    let certificate = include_str!("fixtures/certificate.pem");
    format!("-----BEGIN {label}-----\n{prefix}{sevens}\n-----END {label}-----\n{certificate}")
}

fn fingerprint(digits: &str) -> Fingerprint {
    digits.parse().unwrap()
}

#[test]
fn a_stored_key_opens_however_an_editor_saved_it() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("certs")).unwrap();
    for text in [key_file(), format!("\u{feff}{}\r\n", key_file().replace('\n', "\r\n"))] {
        fs::write(folder.path().join("identity.pem"), &text).unwrap();
        fs::write(folder.path().join("certs/server.pem"), &text).unwrap();
        for open in [player_key::load_or_create, server_key::load_or_create] {
            assert_eq!(open(folder.path()).unwrap().fingerprint(), fingerprint(FINGERPRINT));
        }
    }
    assert_eq!(Credentials::from_seed(&GLOAMRUN, [7; 32]).fingerprint(), fingerprint(FINGERPRINT));
}

#[test]
fn a_key_is_made_once_even_by_racing_programs_and_only_its_owner_reads_it() {
    let folder = tempdir().unwrap();
    let data_dir = folder.path().join("new/folder");
    let made = std::thread::scope(|scope| {
        let racers =
            [(); 8].map(|()| scope.spawn(|| server_key::load_or_create(&data_dir).unwrap()));
        racers.map(|racer| racer.join().unwrap().fingerprint())
    });
    assert_eq!(made, [server_key::load_or_create(&data_dir).unwrap().fingerprint(); 8]);
    assert_eq!(fs::read_dir(data_dir.join("certs")).unwrap().count(), 1);
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(fs::metadata(data_dir.join("certs/server.pem")).unwrap().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_damaged_key_is_refused_by_name_and_left_alone() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("identity.pem");
    let other_key = key_file().replacen("BwcH", "AAAA", 1);
    for text in ["", "junk", &key_file()[..150], &other_key] {
        fs::write(&path, text).unwrap();
        let error = player_key::load_or_create(folder.path()).err().unwrap().to_string();
        assert!(error.contains("identity.pem is damaged"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

fn known_server(address: &str, folder: &TempDir) -> Result<KnownServer, TrustError> {
    KnownServer::load(&address.parse().unwrap(), folder.path())
}

#[test]
fn the_list_of_known_servers_opens_and_grows() {
    let folder = tempdir().unwrap();
    let list = include_bytes!("fixtures/known_servers");
    fs::write(folder.path().join("known_servers"), list).unwrap();
    let remembered = |address| known_server(address, &folder).unwrap().remembered();
    let key = |digits: &str| Proof::Key(fingerprint(digits));
    assert_eq!(remembered("CAVE.example"), Some(key(FINGERPRINT)));
    assert_eq!(remembered("[0::1]:7000"), Some(key(&"2".repeat(64))));
    assert_eq!(remembered("signed.example"), Some(Proof::Name));

    assert_eq!(remembered("new.example"), None);
    known_server("new.example", &folder).unwrap().remember(key(&"3".repeat(64)));
    known_server("other.example", &folder).unwrap().remember(Proof::Name);
    assert_eq!(remembered("new.example"), Some(key(&"3".repeat(64))));
    let grown = fs::read(folder.path().join("known_servers")).unwrap();
    assert!(grown.starts_with(list));
    assert!(grown.ends_with(b"\nother.example:7733 ca\n"));
}

#[test]
fn a_damaged_list_is_refused_with_the_number_of_the_line() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("known_servers"), "\ncave.example:7733 1234\n").unwrap();
    let error = known_server("cave.example", &folder).unwrap_err();
    assert!(error.to_string().starts_with("line 2 of "), "{error}");
}

#[test]
fn racing_programs_each_add_their_server_to_the_list() {
    let folder = tempdir().unwrap();
    let load = |port| known_server(&format!("cave:{port}"), &folder).unwrap();
    let proof = Proof::Key(fingerprint(FINGERPRINT));
    let servers: Vec<_> = (1..=8).map(load).collect();
    std::thread::scope(|scope| {
        for server in servers {
            scope.spawn(move || server.remember(proof));
        }
    });
    assert!((1..=8).all(|port| load(port).remembered() == Some(proof)));
}

#[test]
fn servers_that_share_a_key_have_different_secrets_which_survive_a_restart() {
    let folder_with_key = || {
        let folder = tempdir().unwrap();
        fs::create_dir(folder.path().join("certs")).unwrap();
        fs::write(folder.path().join("certs/server.pem"), key_file()).unwrap();
        folder
    };
    let secret = |folder: &TempDir, port| {
        let credentials = server_key::load_for_serving(folder.path(), port).unwrap();
        assert_eq!(credentials.fingerprint(), fingerprint(FINGERPRINT));
        hex::encode(credentials.derive_secret("reset"))
    };
    let first = folder_with_key();
    let second = folder_with_key();
    assert_eq!(secret(&first, 7733), secret(&first, 7733));
    assert_ne!(secret(&first, 7733), secret(&second, 7733));
    assert_ne!(secret(&first, 7733), secret(&first, 7734));

    // The secret must also survive an upgrade. This value is from Python's hmac module.
    fs::write(first.path().join("instance"), "00ff\n").unwrap();
    let expected = "62247336db05173b5f47b53a5caa3cdd971b1b327d382f05881e75031c0500e9";
    assert_eq!(secret(&first, 7733), expected);
}

#[test]
fn an_export_makes_no_key_and_no_folder() {
    let folder = tempdir().unwrap();
    let typo = folder.path().join("typo");
    let file = folder.path().join("key.pem");
    let error = player_key::export(&typo, &file).unwrap_err().to_string();
    assert!(error.contains("there is no identity in"), "{error}");
    player_key::load_or_create(folder.path()).unwrap();
    assert!(player_key::export(folder.path(), &typo.join("key.pem")).is_err());
    assert!(!typo.exists() && !file.exists());
}

#[test]
fn a_server_s_key_is_never_imported_as_a_player_s() {
    let player = tempdir().unwrap();
    let is_refused = |data_dir: &TempDir, name: &str, pem: &str| {
        let file = player.path().join(name);
        fs::write(&file, pem).unwrap();
        let imported = player_key::import(data_dir.path(), &file);
        matches!(imported, Err(TrustError::ServerKey(_)))
            && !data_dir.path().join("identity.pem").exists()
    };

    let new = tempdir().unwrap();
    server_key::load_or_create(new.path()).unwrap();
    let new_pem = fs::read_to_string(new.path().join("certs/server.pem")).unwrap();
    assert!(is_refused(&player, "renamed.pem", &new_pem));

    // A server's key file from before 0.3 has no heading.
    let old = tempdir().unwrap();
    fs::create_dir(old.path().join("certs")).unwrap();
    fs::write(old.path().join("certs/server.pem"), key_file()).unwrap();
    assert!(is_refused(&player, "server.pem", &key_file()));
    assert!(is_refused(&old, "renamed.pem", &key_file()));

    let signed = rcgen::generate_simple_self_signed(["cave.example".to_owned()]).unwrap();
    let signed_pem = signed.signing_key.serialize_pem() + &signed.cert.pem();
    assert!(is_refused(&player, "combined.pem", &signed_pem));
    assert!(!is_refused(&player, "wren.pem", &key_file()));
}

#[test]
fn a_restore_brings_back_a_lost_key_and_undoes_a_change_of_key_only_on_demand() {
    let start_server =
        |folder: &TempDir| server_key::load_for_serving(folder.path(), 7733).unwrap().fingerprint();
    let original = tempdir().unwrap();
    let original_key = start_server(&original);
    let backup = ServerKeyBackup::of_folder(original.path()).unwrap().unwrap();
    let restore = |folder: &TempDir, changed| {
        let copy = ServerKeyBackup { pem: backup.pem.clone(), instance: backup.instance.clone() };
        copy.restore(folder.path(), changed).unwrap()
    };
    assert!(matches!(restore(&original, ChangedKey::Stays), RestoredKey::Unchanged));

    // In another folder, the backup's key replaces the key that is there, which is kept.
    let other = tempdir().unwrap();
    let other_key = start_server(&other);
    let RestoredKey::Installed { kept: Some(kept), .. } = restore(&other, ChangedKey::Stays) else {
        panic!("the backup's key was not installed");
    };
    assert_eq!(start_server(&other), original_key);
    assert_eq!(player_key::load_or_create_file(&kept).unwrap().fingerprint(), other_key);

    // In the backup's own folder, a key that the host has asked for stays until they insist.
    fs::remove_file(original.path().join("certs/server.pem")).unwrap();
    let without_key = server_key::load_or_create(original.path());
    assert!(matches!(without_key, Err(TrustError::LostKey { .. })));
    fs::write(original.path().join("new-key"), "").unwrap();
    let newer_key = start_server(&original);
    assert!(!original.path().join("new-key").exists());
    assert!(matches!(restore(&original, ChangedKey::Stays), RestoredKey::SetAside(_)));
    assert_eq!(start_server(&original), newer_key);
    restore(&original, ChangedKey::GivesWay);
    assert_eq!(start_server(&original), original_key);
}
