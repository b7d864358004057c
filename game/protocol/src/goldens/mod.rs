//! A test that fails when something that client and server must agree on has changed, unless
//! [`VERSION`](crate::VERSION) has been raised too. `goldens.txt` holds the samples that it
//! expects.

mod check;
mod random_value;
mod samples;
