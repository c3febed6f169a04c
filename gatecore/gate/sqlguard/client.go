package sqlguard

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"example.com/intutic/gatecore/call/shell"
)

var clients = []string{"psql", "dropdb", "mysql", "mariadb", "sqlite3"}

func isClient(w shell.Word) bool { return slices.Contains(clients, shell.ProgramName(w.Value)) }

// session is one run of a database client.
type session struct{ statement, target string }

// readSession reads a client's command line. input is the SQL that reaches its stdin.
func readSession(args []shell.Word, env []shell.Assignment, input []string) session {
	var to address
	var sql []shell.Word
	program := shell.ProgramName(args[0].Value)
	switch program {
	case "psql":
		o := readOptions(args[1:], "cdfvLoFPRThpU",
			"command=c dbname=d host=h port=p username=U file=f set=v variable=v output=o pset=P")
		database := o.values['d']
		if database == nil { // beside -d, an operand is the user
			database = o.operands[:min(1, len(o.operands))]
		}
		to, sql = postgres(o, env, database), o.values['c']
	case "dropdb":
		o := readOptions(args[1:], "hpU", "host=h port=p username=U maintenance-db=d")
		if len(o.operands) == 0 {
			return session{}
		}
		return session{"dropdb", postgres(o, env, append(o.values['d'], o.operands[0])).String()}
	case "sqlite3":
		to, sql = sqlite(args[1:])
	default:
		o := readOptions(args[1:], "ehPDuS", "execute=e init-command=e host=h port=P database=D user=u socket=S")
		to, sql = address{scheme: "mysql"}, o.values['e']
		to.set(&to.host, o.values['h']...)
		to.set(&to.port, o.values['P']...)
		to.set(&to.database, append(o.values['D'], o.operands...)...)
	}
	var s session
	mysql := to.scheme == "mysql"
	for _, text := range append(shell.Values(sql), input...) {
		to.unknown = to.unknown || reconnects(text, mysql)
		if s.statement == "" {
			s.statement = destructive(text, mysql)
		}
	}
	s.target = to.String()
	return s
}

// options is a command line as getopt reads it, by short name.
type options struct {
	values   map[byte][]shell.Word
	operands []shell.Word
}

// readOptions takes the letters that have a value, and long names as name=letter.
func readOptions(args []shell.Word, valued, long string) options {
	o := options{values: map[byte][]shell.Word{}}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		var letter byte
		attached := false
		if name, isLong := strings.CutPrefix(arg.Value, "--"); isLong {
			name, arg.Value, attached = strings.Cut(name, "=")
			if _, rest, known := strings.Cut(" "+long, " "+name+"="); known {
				letter = rest[0]
			}
		} else if !strings.HasPrefix(arg.Value, "-") {
			o.operands = append(o.operands, arg)
			// mysql's -pSECRET holds no options
		} else if k := strings.IndexAny(arg.Value, valued+"p"); k > 0 && strings.Contains(valued, arg.Value[k:k+1]) {
			letter, arg.Value = arg.Value[k], arg.Value[k+1:]
			attached = arg.Value != ""
		}
		if letter != 0 && !attached && i+1 < len(args) {
			i++
			arg = args[i]
		}
		o.values[letter] = append(o.values[letter], arg)
	}
	return o
}

// address is where a client connects.
type address struct {
	scheme, host, port, database string
	unknown                      bool
}

// set takes the last of the words.
func (a *address) set(part *string, words ...shell.Word) {
	for _, w := range words {
		*part, a.unknown = w.Value, a.unknown || w.Expands
	}
}

func (a address) String() string {
	switch {
	case a.unknown:
		return ""
	case a.scheme == "sqlite":
		return "sqlite:" + a.database
	case a.host == "" || strings.Contains(a.host, ","):
		return ""
	case a.port != "":
		a.host += ":" + a.port
	}
	return a.scheme + "://" + a.host + "/" + a.database
}

// postgres follows libpq: a connection string beats the options, which beat the environment.
func postgres(o options, env []shell.Assignment, databases []shell.Word) address {
	a := address{scheme: "postgres"}
	parts := map[string]*string{
		"host":       &a.host,
		"port":       &a.port,
		"dbname":     &a.database,
		"PGHOST":     &a.host,
		"PGPORT":     &a.port,
		"PGDATABASE": &a.database,
	}
	setting := func(key string, value shell.Word) {
		if part := parts[key]; part != nil && value.Value != "" {
			a.set(part, value)
		}
		a.unknown = a.unknown || slices.Contains([]string{"hostaddr", "service", "PGHOSTADDR", "PGSERVICE"}, key)
	}
	for _, e := range env {
		if strings.HasPrefix(e.Name, "PG") {
			setting(e.Name, e.Value)
		}
	}
	a.set(&a.host, o.values['h']...)
	a.set(&a.port, o.values['p']...)
	for _, w := range databases {
		a.unknown = a.unknown || w.Expands
		for _, pair := range connectionString(w.Value) {
			key, value, _ := strings.Cut(pair, "=")
			setting(key, shell.Word{Value: strings.Trim(value, "'")})
		}
	}
	return a
}

// connectionString turns a database name, a URI or a list of settings into key=value pairs.
func connectionString(s string) []string {
	if !strings.Contains(s, "://") {
		if !strings.Contains(s, "=") {
			return []string{"dbname=" + s}
		}
		return strings.Fields(strings.NewReplacer(" = ", "=", " =", "=", "= ", "=").
			Replace(strings.Join(strings.Fields(s), " ")))
	}
	u, err := url.Parse(s)
	if err != nil {
		return []string{"service=unreadable"} // as with a service, the host is not to be seen
	}
	pairs := []string{
		"host=" + strings.TrimSuffix(u.Host, ":"+u.Port()),
		"port=" + u.Port(),
		"dbname=" + strings.TrimPrefix(u.Path, "/"),
	}
	for key, values := range u.Query() {
		pairs = append(pairs, key+"="+values[len(values)-1])
	}
	return pairs
}

// sqlite reads: sqlite3 [options] FILE [SQL...].
func sqlite(args []shell.Word) (a address, sql []shell.Word) {
	a.scheme = "sqlite"
	for i := 0; i < len(args); i++ {
		option := strings.TrimLeft(args[i].Value, "-")
		switch {
		case option == args[i].Value && a.database == "":
			a.set(&a.database, args[i])
			a.database = path.Clean(a.database) // or /tmp/../srv/app.db would pass for /tmp/*
		case option == args[i].Value || strings.ContainsAny(option, " \n"):
			sql = append(sql, args[i])
		case option == "cmd" && i+1 < len(args):
			i++
			sql = append(sql, args[i])
		case slices.Contains([]string{"init", "separator", "newline", "nullvalue", "vfs", "mmap", "maxsize"}, option):
			i++
		}
	}
	if a.database == "" {
		a.database = ":memory:"
	}
	return a, sql
}
