//! Reads the names and dates in an X.509 certificate.

use std::time::{Duration, SystemTime};

use rustls::client::verify_server_name;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::server::ParsedCertificate;
use yasna::tags::{TAG_INTEGER, TAG_UTCTIME};
use yasna::{ASN1Result, BERReader};

use crate::application::Application;

/// The period in which a certificate is valid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Validity {
    pub not_before: SystemTime,
    pub not_after: SystemTime,
}

/// Whether the certificate is for `name`. Its signature and dates are not checked.
pub(super) fn is_for(certificate: &CertificateDer<'_>, name: &ServerName<'_>) -> bool {
    ParsedCertificate::try_from(certificate)
        .is_ok_and(|parsed| verify_server_name(&parsed, name).is_ok())
}

/// Whether the certificate is for the name that the application's self-signed certificates have.
pub(super) fn has_self_signed_name(
    certificate: &CertificateDer<'_>,
    application: &Application,
) -> bool {
    ServerName::try_from(application.self_signed_name).is_ok_and(|name| is_for(certificate, &name))
}

/// Returns the DNS names that the certificate is for. A wildcard becomes one host that it covers.
pub(super) fn dns_names(certificate: &CertificateDer<'_>) -> Vec<ServerName<'static>> {
    let Ok(parsed) = webpki::EndEntityCert::try_from(certificate) else { return Vec::new() };
    let hosts = parsed.valid_dns_names().map(|name| name.replace('*', "any"));
    hosts.filter_map(|host| ServerName::try_from(host).ok()).collect()
}

/// Reads the validity (RFC 5280, section 4.1), which rustls checks but does not expose.
pub(super) fn validity(certificate: &CertificateDer<'_>) -> Option<Validity> {
    let signed_fields = split_sequence(split_sequence(certificate)?.first()?)?;
    // The fields are an optional version, the serial number, the algorithm, the issuer and then the
    // validity. The serial number is the first of them that is an integer.
    let is_integer = |field: &Vec<u8>| field.first() == Some(&(TAG_INTEGER.tag_number as u8));
    let validity = signed_fields.get(signed_fields.iter().position(is_integer)? + 3)?;
    let times = yasna::parse_der(validity, |reader| reader.collect_sequence_of(read_time)).ok()?;
    let [not_before, not_after] = times.try_into().ok()?;
    Some(Validity { not_before, not_after })
}

/// Splits a DER sequence into its elements, which stay encoded.
fn split_sequence(der: &[u8]) -> Option<Vec<Vec<u8>>> {
    yasna::parse_der(der, |reader| reader.collect_sequence_of(|element| element.read_der())).ok()
}

/// Reads either of ASN.1's two types of time. A time before 1970 becomes the start of 1970.
fn read_time(reader: BERReader<'_, '_>) -> ASN1Result<SystemTime> {
    let unix_s = match reader.lookahead_tag()? {
        TAG_UTCTIME => reader.read_utctime()?.datetime().unix_timestamp(),
        _ => reader.read_generalized_time()?.datetime().unix_timestamp(),
    };
    Ok(SystemTime::UNIX_EPOCH + Duration::from_secs(unix_s.try_into().unwrap_or(0)))
}
