"""The tables of a desk, in format 2.

Every row of what was said belongs to a change, and is never altered or deleted: undoing a change marks it, and
merging and splitting move rows between storms. Times are seconds since 1970, UTC.
"""

FORMAT_VERSION = 2

TABLES = """
CREATE TABLE changes (
    change INTEGER PRIMARY KEY, kind TEXT NOT NULL, text TEXT NOT NULL, author TEXT NOT NULL, saved_at REAL NOT NULL,
    moves TEXT, undone_by INTEGER
);
CREATE TABLE touches (key INTEGER NOT NULL, change INTEGER NOT NULL, PRIMARY KEY (key, change)) WITHOUT ROWID;
CREATE INDEX touches_by_change ON touches (change);

CREATE TABLE facts (key INTEGER NOT NULL, fact TEXT NOT NULL, value, change INTEGER NOT NULL);
CREATE INDEX facts_by_storm ON facts (key);
CREATE INDEX facts_by_value ON facts (fact, value COLLATE NOCASE);

CREATE TABLE files (file INTEGER PRIMARY KEY, file_name TEXT NOT NULL, digest TEXT NOT NULL, change INTEGER NOT NULL);
CREATE TABLE observations (
    row INTEGER PRIMARY KEY, key INTEGER NOT NULL, agency TEXT NOT NULL, time INTEGER NOT NULL, lat REAL, lon REAL,
    wind REAL NOT NULL, unit TEXT NOT NULL, minutes INTEGER NOT NULL, rank INTEGER NOT NULL, deck TEXT NOT NULL,
    reach INTEGER NOT NULL, file INTEGER NOT NULL, line INTEGER NOT NULL,
    r34_ne_nm REAL, r34_se_nm REAL, r34_sw_nm REAL, r34_nw_nm REAL,
    r50_ne_nm REAL, r50_se_nm REAL, r50_sw_nm REAL, r50_nw_nm REAL,
    r64_ne_nm REAL, r64_se_nm REAL, r64_sw_nm REAL, r64_nw_nm REAL
);
CREATE INDEX observations_by_storm ON observations (key);

CREATE TABLE edits (
    row INTEGER PRIMARY KEY, key INTEGER NOT NULL, agency TEXT NOT NULL, time INTEGER NOT NULL, lat REAL, lon REAL,
    wind REAL NOT NULL, unit TEXT NOT NULL, minutes INTEGER NOT NULL, removed INTEGER NOT NULL, action TEXT NOT NULL,
    parts TEXT NOT NULL, seen INTEGER NOT NULL, answers INTEGER NOT NULL, change INTEGER NOT NULL
);
CREATE INDEX edits_by_storm ON edits (key);

-- One row holds what one save added to one cycle: every aid and member, as an Arrow stream, beside its first point.
CREATE TABLE guidance (
    row INTEGER PRIMARY KEY, key INTEGER NOT NULL, base_time INTEGER NOT NULL, change INTEGER NOT NULL,
    time INTEGER NOT NULL, lat REAL, lon REAL, aids TEXT NOT NULL, points BLOB NOT NULL
);
CREATE INDEX guidance_by_storm ON guidance (key, base_time, change, time, lat, lon);

CREATE TABLE environment (
    row INTEGER PRIMARY KEY, key INTEGER NOT NULL, source TEXT NOT NULL, base_time INTEGER, time INTEGER NOT NULL,
    shear_kt REAL, shear_from_deg REAL, change INTEGER NOT NULL
);
CREATE INDEX environment_by_storm ON environment (key);

-- Format 1 let forecasts be issued on bundled storms. Those have no key.
-- A forecaster's `own` forecast has the office's aid name as its method.
CREATE TABLE ledger (
    row INTEGER PRIMARY KEY, key INTEGER, issued_as TEXT NOT NULL, base_time INTEGER NOT NULL, method TEXT NOT NULL,
    subtask INTEGER NOT NULL, agency TEXT, factor REAL, lon REAL, wind_kt REAL NOT NULL, hindsight INTEGER NOT NULL,
    change INTEGER NOT NULL, inputs TEXT NOT NULL, outlook TEXT NOT NULL, baselines TEXT NOT NULL,
    own INTEGER NOT NULL DEFAULT FALSE
);
CREATE INDEX ledger_by_storm ON ledger (key);
CREATE TABLE withdrawals (row INTEGER NOT NULL, change INTEGER NOT NULL);

-- A row with no content discards the draft that it replaces.
CREATE TABLE drafts (
    row INTEGER PRIMARY KEY, key INTEGER NOT NULL, base_time INTEGER NOT NULL, agency TEXT NOT NULL, content TEXT,
    replaces INTEGER NOT NULL, change INTEGER NOT NULL
);
CREATE INDEX drafts_by_storm ON drafts (key);
CREATE TABLE settings (setting TEXT PRIMARY KEY, value NOT NULL);

-- The names and ATCF ids that agencies' files gave to bundled storms.
CREATE TABLE labels (storm TEXT NOT NULL, name TEXT NOT NULL, atcf_id TEXT NOT NULL, change INTEGER NOT NULL);

-- But for `key` and `born`, all of this follows from the other tables. It is kept for listing storms quickly.
CREATE TABLE storms (
    key INTEGER PRIMARY KEY, born INTEGER NOT NULL, storm TEXT NOT NULL, wanted_id TEXT NOT NULL DEFAULT '',
    name TEXT NOT NULL DEFAULT '', atcf_id TEXT NOT NULL DEFAULT '', archive_id TEXT NOT NULL DEFAULT '',
    state TEXT NOT NULL DEFAULT '', change INTEGER NOT NULL DEFAULT 0, saved_at REAL, first_time INTEGER,
    last_time INTEGER, season INTEGER, basin TEXT, start INTEGER, "end" INTEGER, peak_kt REAL, factor REAL,
    agency TEXT, final INTEGER, conflicts INTEGER
);
CREATE INDEX storms_by_id ON storms (storm);
CREATE INDEX storms_by_recency ON storms (state, saved_at, "end");
CREATE INDEX storms_by_time ON storms (last_time)
"""
