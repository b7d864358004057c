//! The files that a release must always be able to open.

use std::fs;

use tempfile::tempdir;

use crate::trust::Proof;
use crate::{
    ChangedKey, Credentials, Fingerprint, RestoredKey, ServerKeyBackup, ServerTrust, TrustError,
};

/// Of the key whose seed is 32 sevens, as OpenSSL computes it.
const FINGERPRINT: &str = "324be2dea8bc44461b0233e51fa48902ed6b1cc671e7739af2551e0bfe68f54e";

/// A key file in the documented format. No private key is committed, so this spells one out.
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
        for open in [Credentials::player, Credentials::server] {
            assert_eq!(open(folder.path()).unwrap().fingerprint(), fingerprint(FINGERPRINT));
        }
    }
    assert_eq!(Credentials::from_seed([7; 32]).fingerprint(), fingerprint(FINGERPRINT));
}

#[test]
fn a_key_is_made_once_even_by_racing_programs_and_only_its_owner_reads_it() {
    let folder = tempdir().unwrap();
    let data_dir = folder.path().join("new/folder");
    let made = std::thread::scope(|scope| {
        let racers = [(); 8].map(|()| scope.spawn(|| Credentials::server(&data_dir).unwrap()));
        racers.map(|racer| racer.join().unwrap().fingerprint())
    });
    assert_eq!(made, [Credentials::server(&data_dir).unwrap().fingerprint(); 8]);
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
        let error = Credentials::player(folder.path()).err().unwrap().to_string();
        assert!(error.contains("identity.pem is damaged"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn the_list_of_known_servers_opens_and_grows() {
    let folder = tempdir().unwrap();
    let list = include_bytes!("fixtures/known_servers");
    fs::write(folder.path().join("known_servers"), list).unwrap();
    let accepts = |address: &str, digits: &str| {
        let trust = ServerTrust::load(&address.parse().unwrap(), folder.path()).unwrap();
        trust.confirm(Proof::Key(fingerprint(digits))).is_ok()
    };
    assert!(accepts("new.example", &"3".repeat(64)));
    assert!(!accepts("new.example", &"4".repeat(64)));
    assert!(accepts("CAVE.example", FINGERPRINT));
    assert!(!accepts("cave.example", &"1".repeat(64)));
    assert!(!accepts("[0::1]:7000", FINGERPRINT));
    assert!(!accepts("signed.example", FINGERPRINT));
    assert!(fs::read(folder.path().join("known_servers")).unwrap().starts_with(list));
}

#[test]
fn a_damaged_list_is_refused_by_line() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("known_servers"), "\ncave.example:7733 1234\n").unwrap();
    let error = ServerTrust::load(&"cave.example".parse().unwrap(), folder.path()).unwrap_err();
    assert!(error.to_string().starts_with("line 2 of "), "{error}");
}

#[test]
fn racing_programs_each_add_their_server_to_the_list() {
    let folder = tempdir().unwrap();
    let load = |port| ServerTrust::load(&format!("cave:{port}").parse().unwrap(), folder.path());
    std::thread::scope(|scope| {
        for trust in Vec::from_iter((1..=8).map(|port| load(port).unwrap())) {
            scope.spawn(move || trust.confirm(Proof::Key(fingerprint(FINGERPRINT))).unwrap());
        }
    });
    assert!((1..=8).all(|port| load(port).unwrap().confirm(Proof::Name).is_err()));
}

#[test]
fn servers_that_share_a_key_share_no_secret_and_each_has_its_own_again() {
    let key = Credentials::random();
    let [one, two] = [(); 2].map(|()| tempdir().unwrap());
    let secret = |folder: &tempfile::TempDir, port| {
        let own = key.clone().for_instance(folder.path(), port).unwrap();
        assert_eq!(own.fingerprint(), key.fingerprint());
        own.secret::<32>("reset")
    };
    assert_eq!(secret(&one, 7733), secret(&one, 7733));
    assert_ne!(secret(&one, 7733), secret(&two, 7733));
    assert_ne!(secret(&one, 7733), secret(&one, 7734));
}

#[test]
fn an_export_makes_no_key_and_no_folder() {
    let folder = tempdir().unwrap();
    let [typo, file] = ["typo", "key.pem"].map(|name| folder.path().join(name));
    let error = Credentials::export_player(&typo, &file).unwrap_err().to_string();
    assert!(error.contains("there is no identity in"), "{error}");
    Credentials::player(folder.path()).unwrap();
    assert!(Credentials::export_player(folder.path(), &typo.join("key.pem")).is_err());
    assert!(!typo.exists() && !file.exists());
}

#[test]
fn no_server_s_key_is_taken_for_an_identity() {
    let [new, old, player] = [(); 3].map(|()| tempdir().unwrap());
    let is_refused = |data_dir: &tempfile::TempDir, name: &str, pem: &str| {
        let file = player.path().join(name);
        fs::write(&file, pem).unwrap();
        let imported = Credentials::import_player(data_dir.path(), &file);
        matches!(imported, Err(TrustError::ServerKey(_)))
            && !data_dir.path().join("identity.pem").exists()
    };
    Credentials::server(new.path()).unwrap();
    let new_pem = fs::read_to_string(new.path().join("certs/server.pem")).unwrap();
    assert!(is_refused(&player, "renamed.pem", &new_pem));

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
    let [first, second] = [(); 2].map(|()| tempdir().unwrap());
    let start = |folder: &tempfile::TempDir| {
        let key = Credentials::server(folder.path()).unwrap();
        key.for_instance(folder.path(), 7733).unwrap().fingerprint()
    };
    let known = start(&first);
    let [same, elsewhere, changed, insisted] =
        [(); 4].map(|()| ServerKeyBackup::of_folder(first.path()).unwrap().unwrap());
    assert!(matches!(same.restore(first.path(), ChangedKey::Stays), Ok(RestoredKey::Unchanged)));

    let stranger = start(&second);
    let Ok(RestoredKey::Installed { kept: Some(kept), .. }) =
        elsewhere.restore(second.path(), ChangedKey::Stays)
    else {
        panic!("the backup's key was not installed");
    };
    assert_eq!(start(&second), known);
    assert_eq!(Credentials::load_or_create(&kept).unwrap().fingerprint(), stranger);

    fs::remove_file(first.path().join("certs/server.pem")).unwrap();
    assert!(matches!(Credentials::server(first.path()), Err(TrustError::LostKey { .. })));
    fs::write(first.path().join("new-key"), "").unwrap();
    let newer = start(&first);
    assert!(!first.path().join("new-key").exists());
    assert!(matches!(
        changed.restore(first.path(), ChangedKey::Stays),
        Ok(RestoredKey::SetAside(_))
    ));
    assert_eq!(start(&first), newer);
    insisted.restore(first.path(), ChangedKey::GivesWay).unwrap();
    assert_eq!(start(&first), known);
}
