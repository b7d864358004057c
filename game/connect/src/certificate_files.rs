//! Reads a certificate from its PEM files, and notices when a renewal rewrites them.

use std::path::{Path, PathBuf};

use gloam_quic::{Certificate, UnusablePem};

use crate::private_files::{MAX_PEM_BYTES, read_text};
use crate::trust_error::TrustError;

/// The files of a [`Certificate`]: its chain and its private key, which may be the same file.
pub struct CertificateFiles {
    chain_path: PathBuf,
    key_path: PathBuf,
    /// The result of the last read, with an error as its message.
    last_read: Result<Texts, String>,
}

#[derive(Clone, PartialEq)]
struct Texts {
    chain: String,
    key: String,
}

impl CertificateFiles {
    /// Reads the files for the first time.
    pub fn open(chain_path: &Path, key_path: &Path) -> Result<(Self, Certificate), TrustError> {
        let texts = read_both(chain_path, key_path)?;
        let files = Self {
            chain_path: chain_path.to_owned(),
            key_path: key_path.to_owned(),
            last_read: Ok(texts.clone()),
        };
        let certificate = files.parse(&texts)?;
        Ok((files, certificate))
    }

    /// Reads the files again. Returns `None` if they have not changed since the last read, so that
    /// each problem is reported only once.
    pub fn reload(&mut self) -> Option<Result<Certificate, TrustError>> {
        let texts = read_both(&self.chain_path, &self.key_path);
        let this_read = texts.as_ref().cloned().map_err(ToString::to_string);
        if this_read == self.last_read {
            return None;
        }
        self.last_read = this_read;
        Some(texts.and_then(|texts| self.parse(&texts)))
    }

    fn parse(&self, texts: &Texts) -> Result<Certificate, TrustError> {
        Certificate::from_pem(&texts.chain, &texts.key).map_err(|error| match error {
            UnusablePem::Chain(cause) => blame(&self.chain_path, cause),
            UnusablePem::Key(cause) => blame(&self.key_path, cause),
            UnusablePem::KeyMismatch => {
                let chain = self.chain_path.display();
                let cause = format!("it is not the key of the first certificate in {chain}");
                blame(&self.key_path, cause)
            }
        })
    }
}

fn read_both(chain_path: &Path, key_path: &Path) -> Result<Texts, TrustError> {
    Ok(Texts { chain: read(chain_path)?, key: read(key_path)? })
}

fn read(path: &Path) -> Result<String, TrustError> {
    match read_text(path, MAX_PEM_BYTES) {
        Ok(Some(text)) => Ok(text),
        Ok(None) => Err(blame(path, "there is no such file".to_owned())),
        Err(error) => Err(blame(path, error.to_string())),
    }
}

fn blame(path: &Path, cause: String) -> TrustError {
    TrustError::Certificate { path: path.to_owned(), cause }
}
