//! The certificate from a CA that a server presents: its renewals, and warnings of its expiry.

use std::time::{Duration, SystemTime};

use gloam_connect::{CertificateFiles, ServerAddress, TrustError, explain_certificate_problem};
use gloam_quic::{Certificate, CertificateProblem};

use crate::settings::CertificatePaths;

const DAY: Duration = Duration::from_secs(24 * 3600);
/// Warnings begin this long before the certificate expires.
const EXPIRY_NOTICE: Duration = Duration::from_secs(14 * DAY.as_secs());

pub struct ServedCertificate {
    pub certificate: Certificate,
    files: CertificateFiles,
    /// A renewal that the files hold, but whose period of validity has not begun.
    early_renewal: Option<Certificate>,
    last_warning: Option<ExpiryWarning>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ExpiryWarning {
    Expiring { whole_days_left: u64 },
    Expired,
}

impl ServedCertificate {
    pub fn open(paths: CertificatePaths<'_>) -> Result<Self, TrustError> {
        let (files, certificate) = CertificateFiles::open(paths.chain, paths.key)?;
        Ok(Self { certificate, files, early_renewal: None, last_warning: None })
    }

    /// Switches to a new certificate in the files, provided that players can go on joining at
    /// `address` with it. Returns whether the certificate has changed.
    pub fn renew(&mut self, address: &ServerAddress, now: SystemTime) -> bool {
        let Some(renewal) = self.take_renewal(now) else { return false };
        if renewal == self.certificate {
            return false;
        }
        if let Err(problem) = renewal.check_as_renewal(&self.certificate, &address.host_port, now) {
            warn_of_failed_renewal(&format!(
                "the new one {}",
                explain_certificate_problem(&problem)
            ));
            if problem == CertificateProblem::NotValidYet {
                self.early_renewal = Some(renewal);
            }
            return false;
        }
        self.certificate = renewal;
        self.last_warning = None;
        true
    }

    /// Returns what the files hold if they have changed, or an early renewal that has become valid.
    fn take_renewal(&mut self, now: SystemTime) -> Option<Certificate> {
        let Some(reloaded) = self.files.reload() else {
            return self.early_renewal.take_if(|early| early.valid_from() <= now);
        };
        self.early_renewal = None;
        reloaded.inspect_err(|error| warn_of_failed_renewal(&error.to_string())).ok()
    }

    /// Returns a warning once a day in the certificate's last two weeks, and once when it expires.
    pub fn take_expiry_warning(&mut self, now: SystemTime) -> Option<String> {
        let warning = match self.certificate.valid_until().duration_since(now) {
            Ok(left) if left >= EXPIRY_NOTICE => return None,
            Ok(left) => ExpiryWarning::Expiring { whole_days_left: left.as_secs() / DAY.as_secs() },
            Err(_) => ExpiryWarning::Expired,
        };
        if self.last_warning == Some(warning) {
            return None;
        }
        self.last_warning = Some(warning);
        Some(match warning {
            ExpiryWarning::Expiring { whole_days_left: 0 } => {
                "the certificate expires within a day; renew it".to_owned()
            }
            ExpiryWarning::Expiring { whole_days_left } => {
                format!("the certificate expires within {} days; renew it", whole_days_left + 1)
            }
            ExpiryWarning::Expired => {
                "the certificate has expired, so players need the address with its fingerprint; \
                 renew it"
                    .to_owned()
            }
        })
    }
}

fn warn_of_failed_renewal(error: &str) {
    tracing::warn!(error, "keeping the old certificate");
}

#[cfg(test)]
mod tests {
    use std::fs;

    use rcgen::{CertificateParams, KeyPair, date_time_ymd};

    use super::*;

    fn new_year(year: i32) -> SystemTime {
        SystemTime::UNIX_EPOCH
            + Duration::from_secs(date_time_ymd(year, 1, 1).unix_timestamp() as u64)
    }

    #[test]
    fn expiry_is_warned_of_daily_and_an_early_renewal_waits_for_its_day() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("both.pem");
        let issue = |from, until| {
            let key = KeyPair::generate().unwrap();
            let mut params = CertificateParams::new(["cave.example".to_owned()]).unwrap();
            params.not_before = date_time_ymd(from, 1, 1);
            params.not_after = date_time_ymd(until, 1, 1);
            fs::write(&path, params.self_signed(&key).unwrap().pem() + &key.serialize_pem())
                .unwrap();
        };
        issue(2040, 2050);
        let mut served =
            ServedCertificate::open(CertificatePaths { chain: &path, key: &path }).unwrap();
        let hours = (0..24 * 40).map(|hour| new_year(2050) - 20 * DAY + hour * DAY / 24);
        let warnings = Vec::from_iter(hours.filter_map(|now| served.take_expiry_warning(now)));
        assert_eq!(warnings.len(), 15);
        assert!(warnings[0].contains("14 days") && warnings[14].contains("has expired"));

        issue(2051, 2060);
        let address = "cave.example".parse().unwrap();
        let renewed = [2050, 2050, 2051, 2052].map(|year| served.renew(&address, new_year(year)));
        assert_eq!(renewed, [false, false, true, false]);
        assert_eq!(served.take_expiry_warning(new_year(2052)), None);
    }
}
