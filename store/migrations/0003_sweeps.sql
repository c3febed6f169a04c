-- The groups of a call's simple commands, one a line; mixes.go fills it. It is empty for a call
-- that no sweep may label.
ALTER TABLE calls ADD COLUMN mix TEXT NOT NULL DEFAULT '';

-- Counts the calls of each mix, twins once, by the pool that their hash deals them into. A sweep
-- closes the rows, so that it covers each of them whole or not at all: since is the upto of the
-- last sweep before their calls arrived. The last call of each pool serves as an example.
CREATE TABLE mixes (
  tool         TEXT NOT NULL,
  mix          TEXT NOT NULL,
  since        INTEGER NOT NULL,
  explore      INTEGER NOT NULL,
  fresh        INTEGER NOT NULL,
  last_explore INTEGER NOT NULL,
  last_fresh   INTEGER NOT NULL,
  PRIMARY KEY (tool, mix, since)
) WITHOUT ROWID;

-- What reviewers said of groups. Rows are only ever added, and share their steps with labels. A
-- sweep writes no label: it stands for one on each call that it covers, up to the call upto.
CREATE TABLE sweeps (
  id       INTEGER PRIMARY KEY,
  lineage  INTEGER NOT NULL,
  step     INTEGER NOT NULL,
  reviewer TEXT NOT NULL,
  act      TEXT NOT NULL,
  name     TEXT NOT NULL,
  pool     TEXT NOT NULL,
  upto     INTEGER NOT NULL,
  at       INTEGER NOT NULL
);

-- A refuse label can reopen a group, so whoever reads the sweeps reads these.
CREATE INDEX labels_refuse ON labels (lineage, call) WHERE act = 'refuse';
