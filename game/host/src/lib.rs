//! Runs the server for real: socket, database and admin channel.
