//! The options of a database URL. sqlx skips those that it does not know, and by default trusts any
//! server, so they are checked and completed here first.

use std::collections::HashMap;
use std::net::IpAddr;

use ::url::Url;
use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

/// What sqlx understands. The first name of each option is libpq's, and any others mean the same.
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
/// The variables that stand in for an option, and whose values decide where and how to connect.
const VARIABLES: [(&str, &str); 4] = [
    ("PGSSLMODE", "sslmode"),
    ("PGSSLROOTCERT", "sslrootcert"),
    ("PGHOSTADDR", "hostaddr"),
    ("PGPORT", "port"),
];

/// Never quotes a value, which may be a password.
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

pub fn refuse_for_sqlite(query: &str) -> OptionError {
    OptionError::NotForSqlite(query.split(['=', '&']).next().unwrap_or_default().to_owned())
}

/// Checks the options of a PostgreSQL URL and the variables that stand in for them. Unless they
/// choose otherwise, makes the URL verify the certificate of a host that is not this machine.
pub fn settle(url: &mut Url, variable: impl Fn(&str) -> Option<String>) -> Result<(), OptionError> {
    let mut given = options_of(url)?;
    for (variable_name, option) in VARIABLES {
        let value = variable(variable_name).filter(|value| !value.is_empty());
        if let Some(value) = value.filter(|_| !given.contains_key(option)) {
            check_value(option, variable_name, &value)?;
            given.insert(option, value);
        }
    }
    let parsed = PgConnectOptions::from_url(url).map_err(|_| OptionError::Malformed)?;
    let names_authority = given.contains_key("sslrootcert");
    let mode = match given.get("sslmode") {
        None if names_authority || !is_local(&parsed, given.get("hostaddr")) => "verify-full",
        // libpq checks against an authority that is named, where sqlx would ignore it.
        Some(mode) if names_authority && mode.eq_ignore_ascii_case("require") => "verify-ca",
        _ => return Ok(()),
    };
    // sqlx goes by the last one.
    url.query_pairs_mut().append_pair("sslmode", mode);
    Ok(())
}

/// Each value, by libpq's name for its option.
fn options_of(url: &Url) -> Result<HashMap<&'static str, String>, OptionError> {
    // A part with no = may be the end of a password that holds an &, so it is not quoted.
    let mut parts = url.query().unwrap_or_default().split('&');
    if parts.any(|part| !part.is_empty() && !part.contains('=')) {
        return Err(OptionError::Malformed);
    }
    let mut given = HashMap::new();
    for (name, value) in url.query_pairs() {
        // These are PostgreSQL's own settings. It refuses any that it does not know.
        if name == "options" || (name.starts_with("options[") && name.ends_with(']')) {
            continue;
        }
        let Some(option) = OPTIONS.iter().find(|names| names.contains(&&*name)) else {
            return Err(OptionError::Unknown(name.into_owned()));
        };
        check_value(option[0], &name, &value)?;
        if given.insert(option[0], value.into_owned()).is_some() {
            return Err(OptionError::Repeated(name.into_owned()));
        }
    }
    Ok(given)
}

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

/// Whether the link is a Unix socket or loopback. `hostaddr` is dialled in place of the host.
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

    /// The mode that sqlx ends up with, for what follows `postgres://ann@`.
    fn mode(rest: &str, variables: &[(&str, &str)]) -> Result<String, String> {
        let mut url = Url::parse(&format!("postgres://ann@{rest}")).unwrap();
        let variable = |wanted: &str| {
            variables.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.to_string())
        };
        settle(&mut url, variable).map_err(|error| error.to_string())?;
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
        for (query, complaint) in [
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
            assert!(error.contains(complaint) && !error.contains("s3cret"), "{error}");
        }
        let error = mode("localhost/saves", &[("PGSSLMODE", "verify")]).unwrap_err();
        assert!(error.contains("PGSSLMODE must be"), "{error}");
    }
}
