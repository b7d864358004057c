//! A parser for flags whose values are secret.

use std::ffi::OsStr;
use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;

use clap::builder::TypedValueParser;
use clap::error::ErrorKind;
use clap::{Arg, Command};

/// Parses a value that may hold a password. Unlike clap's own parser, it never quotes the value in
/// an error.
#[derive(Clone)]
pub struct Unquoted<T>(PhantomData<T>);

impl<T> Default for Unquoted<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: FromStr<Err: Display> + Clone + Send + Sync + 'static> TypedValueParser for Unquoted<T> {
    type Value = T;

    fn parse_ref(&self, _: &Command, flag: Option<&Arg>, typed: &OsStr) -> Result<T, clap::Error> {
        typed.to_string_lossy().parse().map_err(|cause| {
            let flag = flag.map(Arg::to_string).unwrap_or_default();
            let message = format!("invalid value for '{flag}': {cause}\n");
            clap::Error::raw(ErrorKind::InvalidValue, message)
        })
    }
}
