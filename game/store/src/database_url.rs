//! Parses the URL of a database, and shows it without its password.

mod options;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use sqlx::any::AnyConnectOptions;

use self::options::OptionError;

/// The name of the default SQLite database in a data folder.
pub const DATABASE_FILE: &str = "gloamrun.db";

/// Where a database is. It has no `Debug`, and its `Display` leaves out the password and the
/// options, so it is safe to log.
#[derive(Clone)]
pub enum DatabaseUrl {
    Sqlite(PathBuf),
    Postgres(Box<AnyConnectOptions>),
}

/// Why a URL was refused. It may hold a password, so no message quotes any of it, except the name of
/// an option.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum UrlError {
    #[error("a database URL is sqlite:FILE or postgres://USER:PASSWORD@HOST/NAME")]
    Scheme,
    #[error("a SQLite URL names a file and nothing else, such as sqlite:saves/gloamrun.db")]
    NoFile,
    #[error(
        "the PostgreSQL URL cannot be read; write postgres://USER:PASSWORD@HOST:PORT/NAME, with \
         %40 %2F %3F %23 for any @ / ? # in the password"
    )]
    Malformed,
    #[error(transparent)]
    Option(#[from] OptionError),
}

impl DatabaseUrl {
    /// The default database: a SQLite file in the data folder.
    pub fn in_folder(data_dir: &Path) -> Self {
        Self::Sqlite(data_dir.join(DATABASE_FILE))
    }
}

impl PartialEq for DatabaseUrl {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sqlite(a), Self::Sqlite(b)) => a == b,
            (Self::Postgres(a), Self::Postgres(b)) => a.database_url == b.database_url,
            _ => false,
        }
    }
}

impl FromStr for DatabaseUrl {
    type Err = UrlError;

    fn from_str(typed: &str) -> Result<Self, UrlError> {
        let (scheme, rest) = typed.trim().split_once(':').ok_or(UrlError::Scheme)?;
        match scheme.to_ascii_lowercase().as_str() {
            "sqlite" => {
                let path = rest.strip_prefix("//").unwrap_or(rest);
                if let Some((_, query)) = path.split_once('?') {
                    return Err(options::refuse_for_sqlite(query).into());
                }
                if path.is_empty() || path == ":memory:" {
                    return Err(UrlError::NoFile);
                }
                Ok(Self::Sqlite(path.into()))
            }
            "postgres" | "postgresql" => parse_postgres(typed.trim()),
            _ => Err(UrlError::Scheme),
        }
    }
}

fn parse_postgres(typed: &str) -> Result<DatabaseUrl, UrlError> {
    let mut parsed: AnyConnectOptions = typed.parse().map_err(|_| UrlError::Malformed)?;
    let url = &parsed.database_url;
    // An unescaped `/`, `#` or `?` ends a password early. The rest of the password would then be
    // parsed as another part of the URL, and be shown in messages.
    let has_unescaped_password = url.path().contains('@')
        || url.fragment().is_some()
        || (url.username().is_empty() && url.path().is_empty() && typed.contains('@'));
    if has_unescaped_password || !url.has_authority() {
        return Err(UrlError::Malformed);
    }
    options::check_and_secure(&mut parsed.database_url, |name| std::env::var(name).ok())?;
    Ok(DatabaseUrl::Postgres(Box::new(parsed)))
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(options) => {
                let mut url = options.database_url.clone();
                // Removing the password fails only for a URL with no host, which cannot hold a password.
                let _ = url.set_password(None);
                url.set_query(None);
                url.fmt(f)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(typed: &str) -> Result<String, UrlError> {
        typed.parse().map(|url: DatabaseUrl| url.to_string())
    }

    #[test]
    fn a_url_is_shown_without_its_password() {
        for (typed, expected) in [
            ("postgres://ann:s3cret@db:5433/saves", "postgres://ann@db:5433/saves"),
            (" PostgreSQL://ann:s3%2Fc@ret@db/saves\n", "postgresql://ann@db/saves"),
            ("postgres:///saves?host=/run/postgresql&password=s3cret", "postgres:///saves"),
            ("sqlite:my saves/a.db", "my saves/a.db"),
            ("SQLite:///var/a.db", "/var/a.db"),
        ] {
            assert_eq!(shown(typed).unwrap(), expected);
        }
    }

    #[test]
    fn a_password_with_unescaped_delimiters_and_an_unsupported_url_are_refused() {
        for password in ["12/s3cret", "12?s3cret", "12#s3cret", "s3/cret", "a@b/s3cret"] {
            let typed = format!("postgres://ann:{password}@db/saves");
            assert_eq!(shown(&typed), Err(UrlError::Malformed), "{typed}");
        }
        assert_eq!(shown("postgres:ann:s3cret"), Err(UrlError::Malformed));
        assert_eq!(shown("mysql://ann:s3cret@db"), Err(UrlError::Scheme));
        assert_eq!(shown("sqlite::memory:"), Err(UrlError::NoFile));
        assert!(shown("sqlite:a.db?mode=ro").unwrap_err().to_string().contains("\"mode\""));
    }
}
