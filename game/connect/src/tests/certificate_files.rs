//! Tests the reading and reloading of a certificate's files.

use std::fs;

use gloam_quic::CertificateProblem;
use rcgen::KeyPair;
use tempfile::tempdir;

use crate::{CertificateFiles, ServerAddress, explain_certificate_problem};

/// Returns the PEM texts of a new certificate for `host`, and of its key.
fn issue(host: &str) -> (String, String) {
    let issued = rcgen::generate_simple_self_signed([host.to_owned()]).unwrap();
    (issued.cert.pem(), issued.signing_key.serialize_pem())
}

#[test]
fn a_reload_reports_each_change_once() {
    let folder = tempdir().unwrap();
    let chain = folder.path().join("chain.pem");
    let key = folder.path().join("key.pem");
    let (chain_text, key_text) = issue("cave.example");
    fs::write(&chain, &chain_text).unwrap();
    fs::write(&key, key_text).unwrap();
    let (mut files, first) = CertificateFiles::open(&chain, &key).unwrap();
    assert!(files.reload().is_none());

    let mut assert_reports_once = |words: &str| {
        let error = files.reload().unwrap().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        assert!(files.reload().is_none());
    };
    fs::write(&key, KeyPair::generate().unwrap().serialize_pem()).unwrap();
    assert_reports_once("key.pem for the server's certificate: it is not the key");
    fs::write(&key, "").unwrap();
    assert_reports_once("no private key");
    fs::write(&chain, &chain_text[..chain_text.len() - 100]).unwrap();
    assert_reports_once("cut short");
    fs::remove_file(&chain).unwrap();
    assert_reports_once("chain.pem for the server's certificate: there is no such");

    let (chain_text, key_text) = issue("cave.example");
    fs::write(&chain, chain_text).unwrap();
    fs::write(&key, key_text).unwrap();
    assert_ne!(files.reload().unwrap().unwrap(), first);
}

#[test]
fn one_file_with_both_parts_opens_however_an_editor_saved_it() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("combined.pem");
    let (chain_text, key_text) = issue("*.cave.example");
    fs::write(&file, format!("\u{feff}{key_text}\n{chain_text}").replace('\n', "\r\n")).unwrap();
    let (_, certificate) = CertificateFiles::open(&file, &file).unwrap();
    let covers =
        |typed: &str| certificate.covers(&typed.parse::<ServerAddress>().unwrap().host_port);
    assert!(covers("eu.cave.example:9000"));
    assert!(!covers("cave.example"));
    assert!(!covers("[::1]"));
}

#[test]
fn a_certificate_for_another_name_comes_with_the_setting_to_change() {
    assert_eq!(
        explain_certificate_problem(&CertificateProblem::OtherName("cave.example".to_owned())),
        "is for another name than cave.example; to change the name, set public_address and reload"
    );
}
