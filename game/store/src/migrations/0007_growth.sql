-- Format 7. Databases hold this file's checksum, so it never changes: add a migration instead.

-- The defaults describe a monster with exactly the stats, trait and moves of its species.
ALTER TABLE monsters ADD COLUMN temperament TEXT;
ALTER TABLE monsters ADD COLUMN potential_pct BIGINT NOT NULL DEFAULT 0;
ALTER TABLE monsters ADD COLUMN other_trait TEXT;
ALTER TABLE monsters ADD COLUMN rare_colouring BIGINT NOT NULL DEFAULT 0;
ALTER TABLE monsters ADD COLUMN charm TEXT;
ALTER TABLE monsters ADD COLUMN runs_survived BIGINT NOT NULL DEFAULT 0;
-- This is 'starter', 'chosen', the biome in which the monster was caught, or NULL if unknown.
ALTER TABLE monsters ADD COLUMN origin TEXT;
ALTER TABLE monsters ADD COLUMN caught_level BIGINT;
-- Each of these two is a JSON list of keys, or NULL.
ALTER TABLE monsters ADD COLUMN chosen_moves TEXT;
ALTER TABLE monsters ADD COLUMN guardians_beaten TEXT;

ALTER TABLE characters ADD COLUMN may_choose_first BIGINT NOT NULL DEFAULT 0;
ALTER TABLE characters ADD COLUMN runs_ended BIGINT NOT NULL DEFAULT 0;
ALTER TABLE characters ADD COLUMN matches_played BIGINT NOT NULL DEFAULT 0;
ALTER TABLE characters ADD COLUMN matches_won BIGINT NOT NULL DEFAULT 0;
ALTER TABLE characters ADD COLUMN colour TEXT;
ALTER TABLE characters ADD COLUMN hat TEXT;
ALTER TABLE characters ADD COLUMN lantern TEXT;

UPDATE characters
SET runs_ended = records.runs, matches_played = records.matches, matches_won = records.wins
FROM records WHERE records.character_id = characters.id;

CREATE TABLE bag (
    character_id BIGINT NOT NULL REFERENCES characters (id),
    place        BIGINT NOT NULL,
    item         TEXT NOT NULL,
    PRIMARY KEY (character_id, place)
);

-- A kind of item keeps its row when the last one is used.
CREATE TABLE stash (
    character_id BIGINT NOT NULL REFERENCES characters (id),
    item         TEXT NOT NULL,
    quantity     BIGINT NOT NULL,
    PRIMARY KEY (character_id, item)
);

CREATE TABLE badges (
    character_id BIGINT NOT NULL REFERENCES characters (id),
    guardian     TEXT NOT NULL,
    PRIMARY KEY (character_id, guardian)
);

CREATE TABLE contracts (
    character_id   BIGINT NOT NULL REFERENCES characters (id),
    contract       TEXT NOT NULL,
    times_finished BIGINT NOT NULL,
    times_passed   BIGINT NOT NULL,
    PRIMARY KEY (character_id, contract)
);

-- The rewards of the bestiary that have been claimed.
CREATE TABLE milestones (
    character_id BIGINT NOT NULL REFERENCES characters (id),
    milestone    TEXT NOT NULL,
    PRIMARY KEY (character_id, milestone)
);
