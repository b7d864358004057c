-- Format 3. Databases hold this file's checksum, so it never changes: add a migration instead.

CREATE TABLE records (
    character_id BIGINT PRIMARY KEY REFERENCES characters (id),
    runs         BIGINT NOT NULL DEFAULT 0,
    extractions  BIGINT NOT NULL DEFAULT 0,
    catches      BIGINT NOT NULL DEFAULT 0,
    gold         BIGINT NOT NULL DEFAULT 0,
    matches      BIGINT NOT NULL DEFAULT 0,
    wins         BIGINT NOT NULL DEFAULT 0,
    cores        BIGINT NOT NULL DEFAULT 0,
    captures     BIGINT NOT NULL DEFAULT 0,
    robots       BIGINT NOT NULL DEFAULT 0,
    kills        BIGINT NOT NULL DEFAULT 0,
    deaths       BIGINT NOT NULL DEFAULT 0
);

CREATE INDEX best_tamers ON records (extractions DESC, catches DESC, character_id) WHERE runs > 0;
CREATE INDEX best_raiders ON records (wins DESC, kills DESC, character_id) WHERE matches > 0;

INSERT INTO records (character_id, runs, extractions, catches, gold)
SELECT character_id, COUNT(*), SUM(CASE WHEN outcome = 'extracted' THEN 1 ELSE 0 END),
       SUM(monsters_caught), SUM(gold)
FROM runs GROUP BY character_id;
