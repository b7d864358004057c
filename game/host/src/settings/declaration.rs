//! The macro that turns the list of settings into the `Settings` struct, and into every piece of
//! code that has to visit each of its fields.

use serde::de::DeserializeOwned;
use toml::de::ValueDeserializer;

/// When a setting that a reload has changed takes effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TakesEffect {
    AtOnce,
    NextConnection,
    /// In camp at once, and in each round that starts later.
    NextRound,
    AfterRestart,
}

/// What is known of a setting apart from its value. clap knows its flag, variable and help.
pub(super) struct Declaration {
    pub key: &'static str,
    pub takes_effect: TakesEffect,
}

/// Reads a declared default as if the config file held it.
pub(super) fn parse_default<T: DeserializeOwned>(toml: &str) -> T {
    ValueDeserializer::parse(toml).and_then(T::deserialize).expect("a test reads every default")
}

/// Defines `Settings`, which clap fills from flags and variables, and serde from the config file.
///
/// A field holds its type's `Default`, such as `None`, until a layer sets it. A setting that is
/// declared with a default also gets a method of its name, which falls back on that default.
macro_rules! declare_settings {
    ($(
        $(#[$attribute:meta])*
        $key:ident: $type:ty $(= $default:tt)? => $takes_effect:ident;
    )*) => {
        /// The settings of a server, or one layer of them.
        #[derive(Clone, Default, clap::Args, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Settings {
            $($(#[$attribute])* pub $key: $type,)*
            /// Where the settings came from, if a reload can read them again.
            #[arg(skip)]
            #[serde(skip)]
            pub sources: Option<std::sync::Arc<Sources>>,
        }

        impl Settings {
            const DECLARATIONS: &[declaration::Declaration] = &[$(
                declaration::Declaration {
                    key: stringify!($key),
                    takes_effect: declaration::TakesEffect::$takes_effect,
                },
            )*];

            /// Each key that has a declared default, with that default in TOML.
            #[cfg(test)]
            const DEFAULTS: &[(&str, &str)] = &[$($((stringify!($key), stringify!($default)),)?)*];

            $($(
                // The `Item` of an `Option<T>` is `T`.
                pub fn $key(&self) -> <$type as IntoIterator>::Item {
                    let default = || declaration::parse_default(stringify!($default));
                    self.$key.clone().unwrap_or_else(default)
                }
            )?)*

            /// Takes each setting that this layer leaves unset from the `lower` one.
            fn over(mut self, lower: Self) -> Self {
                $(if self.$key == <$type>::default() {
                    self.$key = lower.$key;
                })*
                self
            }

            /// Returns the keys whose values differ, in the order of their declarations.
            pub(crate) fn differences(&self, other: &Self) -> Vec<&'static str> {
                let mut keys = Vec::new();
                $(if self.$key != other.$key {
                    keys.push(stringify!($key));
                })*
                keys
            }

            fn values_mut(&mut self) -> Vec<&mut dyn std::any::Any> {
                vec![$(&mut self.$key),*]
            }
        }
    };
}

pub(super) use declare_settings;
