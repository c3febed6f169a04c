-- The names under which workspaces and ledgers know a lineage. It has several once lineages have
-- become one, and no version while it is known only from a ledger.
CREATE TABLE names (
  name    TEXT PRIMARY KEY,
  lineage INTEGER NOT NULL
) WITHOUT ROWID;

-- Where a lineage went, for a process that still has it open under its former number.
CREATE TABLE merged (
  former  INTEGER PRIMARY KEY,
  lineage INTEGER NOT NULL
);

-- The rows of labels that came from a ledger. All others are this machine's to share.
CREATE TABLE received (
  first INTEGER PRIMARY KEY,
  last  INTEGER NOT NULL
);

-- What ledgers call a call that had to be masked for them.
CREATE TABLE masked (
  call INTEGER PRIMARY KEY REFERENCES calls,
  twin INTEGER NOT NULL,
  hash BLOB NOT NULL
);

-- Other machines' registered runs, which come without their cases.
CREATE TABLE attempts (
  id         TEXT PRIMARY KEY,
  lineage    INTEGER NOT NULL,
  rule_hash  TEXT NOT NULL,
  digest     TEXT NOT NULL,
  standard   TEXT NOT NULL,
  status     TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  caught     INTEGER NOT NULL,
  refuse     INTEGER NOT NULL
) WITHOUT ROWID;

INSERT OR IGNORE INTO settings VALUES ('machine', lower(hex(randomblob(4))));

-- Steps were counted from 1, and become times, as step.go has them. They keep their order even
-- where the clock was put back.
CREATE TEMP TABLE stamps (step INTEGER PRIMARY KEY, stamp INTEGER NOT NULL);
INSERT INTO stamps SELECT step, (step + max(at - step) OVER (ORDER BY step)) << 20 | (random() & 1048575)
  FROM (SELECT step, min(at) AS at FROM (SELECT step, at FROM labels UNION ALL SELECT step, at FROM sweeps) GROUP BY step);
UPDATE labels SET step = (SELECT stamp FROM stamps WHERE step = labels.step);
UPDATE sweeps SET step = (SELECT stamp FROM stamps WHERE step = sweeps.step);
DROP TABLE stamps;
