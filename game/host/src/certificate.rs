//! The authority's certificate that a server shows: its renewals, and its coming expiry.

use std::time::{Duration, SystemTime};

use gloam_connect::{CertificateFiles, ServerAddress, explain_certificate_problem};
use gloam_quic::{Certificate, CertificateProblem};

const DAY: Duration = Duration::from_secs(24 * 3600);
const EXPIRY_NOTICE: Duration = Duration::from_secs(14 * DAY.as_secs());

pub struct ShownCertificate {
    pub certificate: Certificate,
    files: CertificateFiles,
    /// A renewal that is not valid yet.
    early: Option<Certificate>,
    /// Whole days that were left at the last warning, or `None` inside once it had expired.
    warned_at: Option<Option<u64>>,
}

impl ShownCertificate {
    pub fn new((files, certificate): (CertificateFiles, Certificate)) -> Self {
        Self { certificate, files, early: None, warned_at: None }
    }

    /// Takes up what the files hold now, if players at `address` can go on joining by it.
    pub fn renew(&mut self, address: &ServerAddress, now: SystemTime) -> bool {
        let keep = |error: String| tracing::warn!(error, "keeping the old certificate");
        let offered = match self.files.reload() {
            Some(read) => {
                self.early = None;
                read.map_err(|error| keep(error.to_string())).ok()
            }
            None => self.early.take_if(|early| early.valid_from() <= now),
        };
        let Some(offered) = offered.filter(|it| *it != self.certificate) else { return false };
        if let Err(unfit) = offered.check_as_renewal(&self.certificate, &address.host_port, now) {
            keep(format!("the new one {}", explain_certificate_problem(&unfit)));
            self.early = (unfit == CertificateProblem::NotValidYet).then_some(offered);
            return false;
        }
        self.certificate = offered;
        self.warned_at = None;
        true
    }

    /// Once a day in the last two weeks, and once when the time has come.
    pub fn take_expiry_warning(&mut self, now: SystemTime) -> Option<String> {
        let left = self.certificate.valid_until().duration_since(now).ok();
        let days = left.map(|left| left.as_secs() / DAY.as_secs());
        let is_near = left.is_none_or(|left| left < EXPIRY_NOTICE);
        (is_near && self.warned_at.replace(days) != Some(days)).then(|| match days {
            Some(0) => "the certificate expires within a day; renew it".to_owned(),
            Some(days) => format!("the certificate expires within {} days; renew it", days + 1),
            None => "the certificate has expired, so players need the address with its \
                     fingerprint; renew it"
                .to_owned(),
        })
    }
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
        let mut shown = ShownCertificate::new(CertificateFiles::open(&path, &path).unwrap());
        let hours = (0..24 * 40).map(|hour| new_year(2050) - 20 * DAY + hour * DAY / 24);
        let warnings = Vec::from_iter(hours.filter_map(|now| shown.take_expiry_warning(now)));
        assert_eq!(warnings.len(), 15);
        assert!(warnings[0].contains("14 days") && warnings[14].contains("has expired"));

        issue(2051, 2060);
        let address = "cave.example".parse().unwrap();
        let renewed = [2050, 2050, 2051, 2052].map(|year| shown.renew(&address, new_year(year)));
        assert_eq!(renewed, [false, false, true, false]);
        assert_eq!(shown.take_expiry_warning(new_year(2052)), None);
    }
}
