-- Format 1. Databases hold this file's checksum, so it never changes: add a migration instead.

CREATE TABLE characters (
    id              BIGINT PRIMARY KEY,
    owner           TEXT NOT NULL,
    name            TEXT NOT NULL,
    folded_name     TEXT NOT NULL,
    revision        BIGINT NOT NULL DEFAULT 0,
    last_operation  BIGINT,
    in_run          BIGINT NOT NULL DEFAULT 0,
    unseen_report   TEXT,
    gold            BIGINT NOT NULL DEFAULT 0 CHECK (gold >= 0),
    essence         BIGINT NOT NULL DEFAULT 0 CHECK (essence >= 0),
    gold_upgrade    BIGINT NOT NULL DEFAULT 0,
    essence_upgrade BIGINT NOT NULL DEFAULT 0,
    sense_upgrade   BIGINT NOT NULL DEFAULT 0,
    last_id         BIGINT NOT NULL DEFAULT 0,
    UNIQUE (owner, folded_name)
);

CREATE TABLE monsters (
    character_id BIGINT NOT NULL REFERENCES characters (id),
    id           BIGINT NOT NULL,
    in_vault     BIGINT NOT NULL,
    place        BIGINT NOT NULL,
    species      TEXT NOT NULL,
    nickname     TEXT,
    level        BIGINT NOT NULL,
    xp           BIGINT NOT NULL,
    wounds       BIGINT NOT NULL,
    PRIMARY KEY (character_id, id),
    UNIQUE (character_id, in_vault, place)
);

CREATE TABLE chains (
    character_id BIGINT NOT NULL REFERENCES characters (id),
    id           BIGINT NOT NULL,
    place        BIGINT NOT NULL,
    kind         TEXT NOT NULL,
    charges      BIGINT NOT NULL,
    PRIMARY KEY (character_id, id)
);

CREATE TABLE bestiary (
    character_id BIGINT NOT NULL REFERENCES characters (id),
    species      TEXT NOT NULL,
    caught       BIGINT NOT NULL,
    PRIMARY KEY (character_id, species)
);

CREATE TABLE runs (
    character_id    BIGINT NOT NULL REFERENCES characters (id),
    revision        BIGINT NOT NULL,
    ended_unix_s    BIGINT NOT NULL,
    outcome         TEXT NOT NULL,
    gold            BIGINT NOT NULL,
    essence         BIGINT NOT NULL,
    monsters_caught BIGINT NOT NULL,
    monsters_lost   BIGINT NOT NULL,
    PRIMARY KEY (character_id, revision)
);
