-- Twin keys change with this version; rekey.go makes the new ones.

-- Groups that are in the other pool than their key's hash says, since they had another key first.
CREATE TABLE redealt (
  twin INTEGER PRIMARY KEY
);

-- Finds the lineages that have seen a former key.
CREATE INDEX pools_twin ON pools (twin);
