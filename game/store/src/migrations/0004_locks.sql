-- Format 4. Databases hold this file's checksum, so it never changes: add a migration instead.

ALTER TABLE monsters ADD COLUMN locked BIGINT NOT NULL DEFAULT 0;
