//! Checks the options of a database URL, and chooses a safe default for TLS.
//!
//! By itself sqlx ignores an option that it does not know, such as a misspelt `sslmode`, and
//! accepts any server's certificate.

use std::collections::HashMap;
use std::net::IpAddr;

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

/// The options that sqlx understands. The first name of each is libpq's, and the others are aliases.
const OPTIONS: [&[&str]; 13] = [
    &["sslmode", "ssl-mode"],
    &["sslrootcert", "ssl-root-cert", "ssl-ca"],
    &["sslcert", "ssl-cert"],
    &["sslkey", "ssl-key"],
    &["host"],
    &["hostaddr"],
    &["port"],
    &["dbname"],
    &["user"],
    &["password"],
    &["application_name"],
    &["options"],
    &["statement-cache-capacity"],
];
/// The environment variables that affect where and how sqlx connects, each with the option that
/// overrides it.
const ENVIRONMENT_VARIABLES: [(&str, &str); 4] = [
    ("PGSSLMODE", "sslmode"),
    ("PGSSLROOTCERT", "sslrootcert"),
    ("PGHOSTADDR", "hostaddr"),
    ("PGPORT", "port"),
];

/// No message quotes an option's value, because that may be a password.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    #[error(
        "the database URL has the unknown option {0:?}; the options are {names}",
        names = OPTIONS.map(|names| names[0]).join(", ")
    )]
    Unknown(String),
    #[error("the database URL has the option {0:?}, and a SQLite URL takes none")]
    NotForSqlite(String),
    #[error("the database URL gives the option {0:?} twice")]
    Repeated(String),
    #[error("the database's {name} must be {expected}")]
    Value { name: String, expected: &'static str },
    #[error(
        "the database URL's options cannot be read; write ?NAME=VALUE&NAME=VALUE, with %26 for any \
         & in a value"
    )]
    Malformed,
}

/// The error for a SQLite URL with options. `query` is what follows the `?`.
pub(super) fn refuse_for_sqlite(query: &str) -> OptionError {
    OptionError::NotForSqlite(query.split(['=', '&']).next().unwrap_or_default().to_owned())
}

/// Checks the options of a PostgreSQL URL, and the environment variables, which `read_variable`
/// looks up. Unless they choose an `sslmode`, makes the URL verify the certificate of any host but
/// this machine.
pub(super) fn check_and_secure(
    url: &mut Url,
    read_variable: impl Fn(&str) -> Option<String>,
) -> Result<(), OptionError> {
    let mut given = parse_options(url)?;
    for (variable, option) in ENVIRONMENT_VARIABLES {
        if !given.contains_key(option)
            && let Some(value) = read_variable(variable)
            && !value.is_empty()
        {
            check_value(option, variable, &value)?;
            given.insert(option, value);
        }
    }
    let parsed = PgConnectOptions::from_url(url).map_err(|_| OptionError::Malformed)?;
    let has_root_certificate = given.contains_key("sslrootcert");
    let mode = match given.get("sslmode") {
        None if has_root_certificate || !is_local(&parsed, given.get("hostaddr")) => "verify-full",
        // With `require`, libpq verifies against a given root certificate, but sqlx would not.
        Some(mode) if has_root_certificate && mode.eq_ignore_ascii_case("require") => "verify-ca",
        _ => return Ok(()),
    };
    // If the URL has an `sslmode` already, sqlx uses the last.
    url.query_pairs_mut().append_pair("sslmode", mode);
    Ok(())
}

/// Checks the URL's options, and returns their values by libpq's name for each.
fn parse_options(url: &Url) -> Result<HashMap<&'static str, String>, OptionError> {
    // A part without `=` may be the end of a password that contains `&`, so the error must not
    // quote it as an unknown option.
    let mut parts = url.query().unwrap_or_default().split('&');
    if parts.any(|part| !part.is_empty() && !part.contains('=')) {
        return Err(OptionError::Malformed);
    }
    let mut given = HashMap::new();
    for (name, value) in url.query_pairs() {
        // `options` passes settings on to PostgreSQL, which refuses unknown ones itself.
        if name == "options" || (name.starts_with("options[") && name.ends_with(']')) {
            continue;
        }
        let Some(&&[option, ..]) = OPTIONS.iter().find(|names| names.contains(&name.as_ref()))
        else {
            return Err(OptionError::Unknown(name.into_owned()));
        };
        check_value(option, &name, &value)?;
        if given.insert(option, value.into_owned()).is_some() {
            return Err(OptionError::Repeated(name.into_owned()));
        }
    }
    Ok(given)
}

/// `typed_name` is the alias or the variable by which the host gave the option.
fn check_value(option: &str, typed_name: &str, value: &str) -> Result<(), OptionError> {
    let expected = match option {
        "sslmode" if value.parse::<PgSslMode>().is_err() => {
            "verify-full, verify-ca, require, prefer, allow or disable"
        }
        "hostaddr" if value.parse::<IpAddr>().is_err() => "an IP address",
        "port" if value.parse::<u16>().is_err() => "a number up to 65535",
        "statement-cache-capacity" if value.parse::<usize>().is_err() => "a number",
        _ => return Ok(()),
    };
    Err(OptionError::Value { name: typed_name.to_owned(), expected })
}

/// Whether the connection goes over a Unix socket or loopback. If `hostaddr` is given, sqlx connects
/// to that instead of the host.
fn is_local(parsed: &PgConnectOptions, hostaddr: Option<&String>) -> bool {
    if parsed.get_socket().is_some() || parsed.get_host().starts_with('/') {
        return true;
    }
    let host = hostaddr.map_or(parsed.get_host(), String::as_str).trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The `sslmode` that sqlx would use for the URL `postgres://ann@{rest}`.
    fn mode(rest: &str, variables: &[(&str, &str)]) -> Result<String, String> {
        let mut url = Url::parse(&format!("postgres://ann@{rest}")).unwrap();
        let variable = |wanted: &str| {
            variables.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.to_string())
        };
        check_and_secure(&mut url, variable).map_err(|error| error.to_string())?;
        Ok(format!("{:?}", PgConnectOptions::from_url(&url).unwrap().get_ssl_mode()))
    }

    #[test]
    fn a_host_that_is_not_local_is_verified_unless_the_url_says_otherwise() {
        for (rest, expected) in [
            ("db.example/saves", "VerifyFull"),
            ("192.0.2.1/saves?application_name=cave", "VerifyFull"),
            ("localhost.example/saves", "VerifyFull"),
            ("localhost/saves?host=db.example", "VerifyFull"),
            ("localhost/saves?hostaddr=192.0.2.1", "VerifyFull"),
            ("localhost/saves?sslrootcert=ca.pem", "VerifyFull"),
            ("db.example/saves?sslmode=require&sslrootcert=ca.pem", "VerifyCa"),
            ("db.example/saves?ssl-mode=disable", "Disable"),
            ("LocalHost/saves?options[search_path]=cave", "Prefer"),
            ("127.0.0.1/saves", "Prefer"),
            ("[::1]/saves", "Prefer"),
            ("%2Frun%2Fpostgresql/saves", "Prefer"),
            ("db.example/saves?host=/run/postgresql", "Prefer"),
        ] {
            assert_eq!(mode(rest, &[]).unwrap(), expected, "{rest}");
        }
        assert_eq!(mode("localhost/saves", &[("PGHOSTADDR", "192.0.2.1")]).unwrap(), "VerifyFull");
    }

    #[test]
    fn an_option_that_is_not_understood_is_refused_by_its_name() {
        for (query, expected_message) in [
            ("sslMode=verify-full", "unknown option \"sslMode\""),
            ("pasword=s3cret", "unknown option \"pasword\""),
            ("options[a=s3cret", "unknown option \"options[a\""),
            ("sslmode=verify_full", "sslmode must be verify-full"),
            ("sslmode=require;password=s3cret", "sslmode must be"),
            ("sslmode=verify-full&ssl-mode=disable", "\"ssl-mode\" twice"),
            ("port=many", "port must be"),
            ("password=my&s3cret", "%26"),
        ] {
            let error = mode(&format!("localhost/saves?{query}"), &[]).unwrap_err();
            assert!(error.contains(expected_message) && !error.contains("s3cret"), "{error}");
        }
        let error = mode("localhost/saves", &[("PGSSLMODE", "verify")]).unwrap_err();
        assert!(error.contains("PGSSLMODE must be"), "{error}");
    }
}
