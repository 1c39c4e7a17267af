-- Version 1. A status is one of results.json's words.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started TEXT NOT NULL,
    seconds REAL NOT NULL,
    host TEXT NOT NULL,
    git_commit TEXT,
    passed INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    flaky INTEGER NOT NULL,
    skipped INTEGER NOT NULL,
    interrupted INTEGER NOT NULL
);

-- The sums are over the results that are kept, so that no ranking has to read those.
CREATE TABLE tests (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    plays INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    retried INTEGER NOT NULL DEFAULT 0,
    changes INTEGER NOT NULL DEFAULT 0,
    seconds REAL NOT NULL DEFAULT 0,
    last_seconds REAL,
    last_failed INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE results (
    run INTEGER NOT NULL,
    test INTEGER NOT NULL,
    status TEXT NOT NULL,
    seconds REAL NOT NULL,
    failed INTEGER NOT NULL,
    -- Whether the test began or stopped failing in this run.
    changed INTEGER NOT NULL,
    -- The result as in results.json, if it has problems or notes.
    details TEXT,
    -- A JSON object: the hash of each file's content, by its name.
    files TEXT,
    PRIMARY KEY (run, test)
) WITHOUT ROWID;
CREATE INDEX changes ON results (run) WHERE changed;

-- Each content once, for as long as the last run that had it.
CREATE TABLE contents (
    hash TEXT PRIMARY KEY,
    bytes BLOB NOT NULL
);
CREATE TABLE uses (
    hash TEXT PRIMARY KEY,
    last_run INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX by_last_run ON uses (last_run);

PRAGMA user_version = 1;
