//! QUIC endpoints, certificates and the lagged socket.
