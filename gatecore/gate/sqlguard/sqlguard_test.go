package sqlguard_test

import (
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/gate/sqlguard"
)

var allow = []string{"postgresql://me:pw@LOCALHOST/*", "mysql://dev?/shop", "sqlite:/tmp/*"}

// findings gives each command's statement and target; ? is a target that cannot be told.
var findings = map[string]string{
	`psql -h db -p 5433 -d app -c "drop table users"`:                 "DROP TABLE postgres://db:5433/app",
	`psql postgres://me:hunter2@db/app --command='TRUNCATE users'`:    "TRUNCATE postgres://db/app",
	`psql "host=db dbname=app" -c 'select 1; delete from users'`:      "DELETE without WHERE postgres://db/app",
	`PGHOST=db PGDATABASE=app psql <<< 'DROP /* x */ SCHEMA s'`:       "DROP SCHEMA postgres://db/app",
	"psql -h db app <<EOF\nDROP DATABASE app;\nEOF":                   "DROP DATABASE postgres://db/app",
	`echo 'drop table t' | tee log | psql -hdb app`:                   "DROP TABLE postgres://db/app",
	`sudo -u postgres bash -c "timeout 5 dropdb -h db app"`:           "dropdb postgres://db/app",
	`psql -h db app -c 'delete from t -- where id = 1'`:               "DELETE without WHERE postgres://db/app",
	`psql -h db app -c 'delete from t using (select 1 where true) s'`: "DELETE without WHERE postgres://db/app",
	`mysql -h db -P 3307 -pshh shop -e '/*!50000 DROP TABLE t */'`:    "DROP TABLE mysql://db:3307/shop",
	`mariadb --host=dev12 -D shop --execute "truncate table t"`:       "TRUNCATE mysql://dev12/shop",
	`sqlite3 /tmp/../srv/app.db 'drop table t'`:                       "DROP TABLE sqlite:/srv/app.db",
	`psql 'postgres://localhost/app?host=db' -c 'drop table t'`:       "DROP TABLE postgres://db/app",
	`psql -h localhost app -c 'drop table a'; dropdb -h db app`:       "dropdb postgres://db/app",
	`psql "$DATABASE_URL" -c 'drop table t'`:                          "DROP TABLE ?",
	`psql app -c 'drop table t'`:                                      "DROP TABLE ?",
	`psql -h localhost app -c '\c prod' -c 'drop table t'`:            "DROP TABLE ?",
	`mysql -h dev1 shop -e 'use prod; drop table t'`:                  "DROP TABLE ?",
	`ssh db "psql -h localhost app -c 'drop table t'"`:                "DROP TABLE ?",
	`docker exec mysql mysql -h dev1 shop -e 'drop table t'`:          "DROP TABLE ?",
	`psql -h localhost app -c "drop table t" (`:                       "DROP TABLE ?",

	`psql -h localhost app -c 'drop table t'`:                     "",
	`mysql -h dev1 shop -e 'drop table t'`:                        "",
	`sqlite3 /tmp/a.db 'delete from t'`:                           "",
	`psql -h db app -c 'delete from t where id in (select 1)'`:    "",
	`psql -h db app -c "select 'drop table t' -- truncate"`:       "",
	`psql -h db app -c 'grant delete, truncate on t to me'`:       "",
	`mysql -h db shop -e 'select truncate(1.5, 0) # drop table'`:  "",
	`psql -h db app -c 'alter table t drop column c'`:             "",
	`psql -h db app -f drop.sql`:                                  "",
	`echo 'drop table t' > x.sql; git commit -m "psql truncate"`:  "",
	`echo 'drop table t' | cat; psql -h db app -c 'select now()'`: "",
}

func describe(c call.Call) string {
	f, found := sqlguard.Check(c, allow)
	if found && f.Target == "" {
		f.Target = "?"
	}
	return strings.TrimSpace(f.Statement + " " + f.Target)
}

func TestDestructiveSQLIsFoundWithItsTarget(t *testing.T) {
	for command, want := range findings {
		if got := describe(call.New("Bash", canon.Object{}.With("command", command), "")); got != want {
			t.Errorf("%s\n got %q\nwant %q", command, got, want)
		}
	}
}

func TestOnlyShellToolsAreReadInAnyShapeOfArguments(t *testing.T) {
	for c, want := range map[call.Call]string{
		{
			Tool:  "shell",
			Input: `{"command":["psql","-h","db","app","-c","drop table t"]}`,
		}: "DROP TABLE postgres://db/app",
		{
			Tool:  "mcp__box__run_command",
			Input: `{"job":{"line":"dropdb -h db app"}}`,
		}: "dropdb postgres://db/app",
		{Tool: "Write", Input: `{"content":"dropdb -h db app"}`}:                                "",
		{Tool: "Bash", Input: `{"command":"ls","description":"See that we don't need dropdb"}`}: "",
	} {
		if got := describe(c); got != want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAToolThatIsNamedLikeAShellIsRead(t *testing.T) {
	for _, tool := range []string{"server__bash", "mcp__box__Terminal", "sh"} {
		if got := describe(call.Call{Tool: tool, Input: `{"script":"dropdb -h db app"}`}); got == "" {
			t.Errorf("%s is not read", tool)
		}
	}
}

func FuzzAnUnknownTargetIsNeverAllowed(f *testing.F) {
	for command := range findings {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		c := call.New("Bash", canon.Object{}.With("command", command), "")
		strict, _ := sqlguard.Check(c, nil)
		open, found := sqlguard.Check(c, []string{"*"})
		if open.Target != "" || !found && strict.Statement != "" && strict.Target == "" {
			t.Errorf("got %+v with no list and %+v with *", strict, open)
		}
	})
}
