//! Tests of addresses, stored files, and connecting with both.

mod addresses;
mod certificate_files;
mod connecting;
mod stored_files;
