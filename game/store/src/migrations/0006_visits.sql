-- Format 6. Databases hold this file's checksum, so it never changes: add a migration instead.

-- Where the owner of a character last played from. The network is the address, or its IPv6 /64.
CREATE TABLE addresses (
    identity TEXT PRIMARY KEY,
    address  TEXT NOT NULL,
    network  TEXT NOT NULL,
    seen_s   BIGINT NOT NULL
);

CREATE INDEX addresses_by_network ON addresses (network);
CREATE INDEX addresses_by_time ON addresses (seen_s);

-- The character that a running server holds open for a player. On SQLite the lease is 0.
CREATE TABLE open_characters (
    lease_id     BIGINT NOT NULL,
    owner        TEXT NOT NULL,
    character_id BIGINT NOT NULL,
    PRIMARY KEY (lease_id, owner)
);

CREATE INDEX acts_by_target ON acts (target);
CREATE INDEX acts_by_actor ON acts (actor);

-- Earlier releases left the names of deleted characters in a SQLite file's free space.
INSERT INTO marks (name, number) SELECT 'scrub_due', 1 FROM marks WHERE name = 'highest_deleted_id';
