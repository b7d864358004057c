-- Format 5. Databases hold this file's checksum, so it never changes: add a migration instead.
-- Times count from the Unix epoch.

ALTER TABLE characters ADD COLUMN last_seen_s BIGINT;
ALTER TABLE bans ADD COLUMN ends_s BIGINT;

CREATE TABLE mutes (
    target TEXT PRIMARY KEY,
    name   TEXT NOT NULL,
    reason TEXT NOT NULL,
    ends_s BIGINT
);

CREATE TABLE acts (
    id           BIGINT PRIMARY KEY,
    at_ms        BIGINT NOT NULL,
    actor        TEXT NOT NULL,
    actor_name   TEXT NOT NULL,
    act          TEXT NOT NULL,
    target       TEXT NOT NULL,
    character_id BIGINT,
    name         TEXT NOT NULL,
    detail       TEXT NOT NULL,
    reason       TEXT NOT NULL
);

CREATE INDEX acts_by_time ON acts (at_ms);
CREATE INDEX acts_by_character ON acts (character_id);

CREATE TABLE marks (
    name   TEXT PRIMARY KEY,
    number BIGINT NOT NULL
);

CREATE TABLE postings (
    number       BIGINT PRIMARY KEY,
    fleet        TEXT NOT NULL,
    lease_id     BIGINT NOT NULL,
    beat         BIGINT NOT NULL,
    game_release TEXT NOT NULL,
    address      TEXT NOT NULL,
    bulletin     TEXT NOT NULL,
    roll         TEXT
);
