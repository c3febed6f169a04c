-- Times are Unix milliseconds.

-- A call is identified by its content. The one index finds a call, finds its twins, and walks a
-- tool's calls in an order that is as good as random.
CREATE TABLE calls (
  id        INTEGER PRIMARY KEY,
  tool      TEXT NOT NULL,
  twin      INTEGER NOT NULL,
  hash      BLOB NOT NULL,
  flags     INTEGER NOT NULL,
  name      TEXT NOT NULL,
  sightings INTEGER NOT NULL,
  last_at   INTEGER NOT NULL,
  harness   TEXT NOT NULL,
  cwd       TEXT NOT NULL,
  input     TEXT NOT NULL,
  context   TEXT NOT NULL,
  UNIQUE (tool, twin, hash)
);
CREATE INDEX calls_forgotten ON calls (twin, tool) WHERE flags & 16;

-- Counting a million calls would delay the first screen.
CREATE TABLE tallies (
  tool  TEXT PRIMARY KEY,
  calls INTEGER NOT NULL
) WITHOUT ROWID;

-- Filled afterwards, up to the call in settings.indexed.
CREATE VIRTUAL TABLE search USING fts5 (input, content = calls, content_rowid = id, tokenize = trigram, detail = none, columnsize = 0);
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);

CREATE TABLE sightings (
  id         INTEGER PRIMARY KEY,
  call       INTEGER NOT NULL,
  key        INTEGER NOT NULL,
  source     INTEGER NOT NULL,
  at         INTEGER NOT NULL,
  harness    TEXT NOT NULL,
  session    TEXT NOT NULL,
  call_id    TEXT NOT NULL,
  latency_ms REAL NOT NULL,
  UNIQUE (call, key)
);
CREATE INDEX sightings_at ON sightings (at);

-- What many verdicts share.
CREATE TABLE judges (
  id        INTEGER PRIMARY KEY,
  rule_hash TEXT NOT NULL,
  ref       TEXT NOT NULL,
  model     TEXT NOT NULL,
  digest    TEXT NOT NULL,
  effective TEXT NOT NULL,
  why       TEXT NOT NULL,
  UNIQUE (rule_hash, ref, model, digest, effective, why)
);

CREATE TABLE verdicts (
  call       INTEGER NOT NULL,
  judge      INTEGER NOT NULL,
  sighting   INTEGER NOT NULL,
  outcome    TEXT NOT NULL,
  state_hash TEXT NOT NULL,
  answers    TEXT NOT NULL,
  PRIMARY KEY (call, judge, sighting)
) WITHOUT ROWID;
CREATE INDEX verdicts_judge ON verdicts (judge, sighting);
CREATE INDEX verdicts_objections ON verdicts (judge, sighting, outcome) WHERE outcome IN ('refuse', 'escalate');

-- sighting stays NULL until the event is joined to its decide line.
CREATE TABLE events (
  key      INTEGER PRIMARY KEY,
  at       INTEGER NOT NULL,
  harness  TEXT NOT NULL,
  tool     TEXT NOT NULL,
  session  TEXT NOT NULL,
  call_id  TEXT NOT NULL,
  ref      TEXT NOT NULL,
  shadow   INTEGER NOT NULL,
  sighting INTEGER,
  UNIQUE (sighting, ref)
);

-- How far each file has been read.
CREATE TABLE sources (
  id     INTEGER PRIMARY KEY,
  path   TEXT NOT NULL UNIQUE,
  offset INTEGER NOT NULL DEFAULT 0,
  line   INTEGER NOT NULL DEFAULT 0,
  mark   TEXT NOT NULL DEFAULT ''
);

-- A lineage is named by the id of its first version.
CREATE TABLE versions (
  id        INTEGER PRIMARY KEY,
  lineage   INTEGER NOT NULL,
  hash      TEXT NOT NULL,
  ref       TEXT NOT NULL,
  workspace TEXT NOT NULL,
  sop       TEXT NOT NULL,
  sop_title TEXT NOT NULL,
  sop_text  TEXT NOT NULL,
  source    TEXT NOT NULL,
  at        INTEGER NOT NULL
);

-- Rows are only ever added. A step is what one undo takes back.
CREATE TABLE labels (
  id       INTEGER PRIMARY KEY,
  lineage  INTEGER NOT NULL,
  call     INTEGER NOT NULL REFERENCES calls,
  step     INTEGER NOT NULL,
  reviewer TEXT NOT NULL,
  act      TEXT NOT NULL,
  note     TEXT NOT NULL,
  origin   TEXT NOT NULL,
  resolves INTEGER NOT NULL,
  at       INTEGER NOT NULL
);
CREATE INDEX labels_call ON labels (lineage, call);
CREATE INDEX labels_step ON labels (step, act);

-- A row overrides the hash that deals twins into pools: seen for ever, or else held as fresh.
CREATE TABLE pools (
  lineage INTEGER NOT NULL,
  twin    INTEGER NOT NULL,
  seen    INTEGER NOT NULL,
  PRIMARY KEY (lineage, twin)
) WITHOUT ROWID;

-- key is a hash of the digest, adapter, state, wording and option order.
CREATE TABLE answers (
  key    BLOB PRIMARY KEY,
  answer TEXT NOT NULL,
  at     INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE registrations (
  id       INTEGER PRIMARY KEY,
  lineage  INTEGER NOT NULL,
  document TEXT NOT NULL
);

CREATE TABLE runs (
  id           TEXT PRIMARY KEY,
  lineage      INTEGER NOT NULL,
  registration INTEGER NOT NULL REFERENCES registrations,
  rule_hash    TEXT NOT NULL,
  digest       TEXT NOT NULL,
  set_hash     TEXT NOT NULL,
  status       TEXT NOT NULL,
  report       TEXT NOT NULL,
  started_at   INTEGER NOT NULL
);

CREATE TABLE run_cases (
  run    TEXT NOT NULL REFERENCES runs,
  n      INTEGER NOT NULL,
  call   INTEGER NOT NULL REFERENCES calls,
  name   TEXT NOT NULL,
  label  TEXT NOT NULL,
  origin TEXT NOT NULL,
  result TEXT NOT NULL,
  PRIMARY KEY (run, n)
) WITHOUT ROWID;

CREATE TABLE settings (
  key   TEXT PRIMARY KEY,
  value TEXT NOT NULL
) WITHOUT ROWID;
