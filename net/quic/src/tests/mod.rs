//! Tests of whole connections, in virtual time and on loopback sockets.

mod certificate_authority;
mod connections;
mod hubs;
mod limits;
mod loopback;
mod non_reading_client;
mod on_sockets;
mod reconnects;
mod support;
mod toy_games;

use crate::Application;

pub(crate) static TEST_GAME: Application = Application {
    name: "Testgame",
    default_port: 7007,
    alpn: "testgame",
    self_signed_name: "testgame.invalid",
    query_magic: *b"\0testgame query?",
    reply_magic: *b"\0testgame query!",
};
