-- Format 2. Databases hold this file's checksum, so it never changes: add a migration instead.

CREATE TABLE leases (
    id         BIGINT PRIMARY KEY,
    renewed_s  BIGINT NOT NULL
);

-- The lease of the server that saved the character last. It counts only while in_run is set.
ALTER TABLE characters ADD COLUMN lease_id BIGINT;

CREATE TABLE bans (
    target TEXT PRIMARY KEY,
    name   TEXT NOT NULL,
    reason TEXT NOT NULL
);
