//! Where a database is. No password ever leaves this type as text.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use sqlx::any::AnyConnectOptions;

use super::url_options::{self, OptionError};

pub const DATABASE_FILE: &str = "gloamrun.db";

#[derive(Clone)]
pub enum DatabaseUrl {
    Sqlite(PathBuf),
    Postgres(Box<AnyConnectOptions>),
}

/// Quotes nothing that was typed but the name of an option.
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
    /// The database of a server that was given no other.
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
                if let Some((_, options)) = path.split_once('?') {
                    return Err(url_options::refuse_for_sqlite(options).into());
                }
                let is_file = !path.is_empty() && path != ":memory:";
                is_file.then(|| Self::Sqlite(path.into())).ok_or(UrlError::NoFile)
            }
            "postgres" | "postgresql" => postgres(typed.trim()),
            _ => Err(UrlError::Scheme),
        }
    }
}

fn postgres(typed: &str) -> Result<DatabaseUrl, UrlError> {
    let mut options: AnyConnectOptions = typed.parse().map_err(|_| UrlError::Malformed)?;
    let url = &options.database_url;
    // An unescaped sign ends the password early, and the rest would pass for a name to be shown.
    let has_spilled = url.path().contains('@')
        || url.fragment().is_some()
        || (url.username().is_empty() && url.path().is_empty() && typed.contains('@'));
    if has_spilled || !url.has_authority() {
        return Err(UrlError::Malformed);
    }
    url_options::settle(&mut options.database_url, |name| std::env::var(name).ok())?;
    Ok(DatabaseUrl::Postgres(Box::new(options)))
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(options) => {
                let mut url = options.database_url.clone();
                // It fails only for a URL with no host, which cannot hold a password.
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
    fn a_password_that_would_pass_for_something_else_is_refused() {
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
