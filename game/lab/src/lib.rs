//! Network tests, the bot swarm, the proxy and their reports.
