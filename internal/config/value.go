package config

import (
	"os"
	"path/filepath"
	"strings"

	"crawlwatch/internal/secret"
	"crawlwatch/internal/sqldb"
	"crawlwatch/internal/text"
)

var reference = text.Pattern(`\$\{[A-Za-z_]\w*\}`)

// Value is text that may refer to the environment as ${NAME}. It is expanded only on
// use, so an unset name is an error only for the program that needs it.
type Value struct {
	text   string
	origin *node // nil unless it came from a file
}

func (n node) value() Value {
	text, _ := n.raw.(string)
	return Value{text: text, origin: &n}
}

// Literal is a value from a flag or the environment, which is not expanded.
func Literal(text string) Value { return Value{text: text} }

// FromEnvironment is the value of an environment variable.
func FromEnvironment(name string) Value { return Literal(strings.TrimSpace(os.Getenv(name))) }

// IsSet reports whether any text was given.
func (v Value) IsSet() bool { return v.text != "" }

// Or returns the first value that is set.
func (v Value) Or(other Value) Value {
	if v.IsSet() {
		return v
	}
	return other
}

// String keeps a value that is printed by mistake from revealing a secret.
func (v Value) String() string { return secret.Mask }

// Errorf is an error about this value that names its place in the config.
func (v Value) Errorf(format string, args ...any) error {
	if v.origin == nil {
		return Errorf(format, args...)
	}
	return v.origin.errorf(format, args...)
}

// Text expands the value.
func (v Value) Text() (text string, err error) {
	if v.origin == nil || !strings.Contains(v.text, "${") {
		return v.text, nil
	}
	text = reference().ReplaceAllStringFunc(v.text, func(match string) string {
		name := match[2 : len(match)-1]
		value := os.Getenv(name)
		if value == "" {
			err = v.Errorf("the environment variable %s is not set", name)
		}
		return value
	})
	return text, err
}

// Secret expands a value that is a credential, and has it scrubbed from all that is logged or stored.
func (v Value) Secret() (string, error) {
	text, err := v.Text()
	text = strings.TrimSpace(text)
	secret.RegisterURL(text)
	return text, err
}

// Path expands a path and makes it absolute, relative to the file that gave it.
func (v Value) Path() (string, error) {
	path, err := v.Text()
	if err != nil || path == "" {
		return "", err
	}
	if err := v.checkPath(path); err != nil {
		return "", err
	}
	rest, inHome := strings.CutPrefix(path, "~/")
	if inHome {
		path = filepath.Join(home(), rest)
	}
	if v.origin != nil && !filepath.IsAbs(path) {
		path = filepath.Join(v.origin.file.dir, path)
	}
	return filepath.Abs(path)
}

// OutputPaths is Path for a file that a scraper writes. A relative one comes first as it is, for the folder
// that the scraper runs in. Only what a run has written counts, so the two cannot be mistaken for each other.
func (v Value) OutputPaths() ([]string, error) {
	path, err := v.Path()
	if path == "" {
		return nil, err
	}
	written, _ := v.Text() // Path has expanded it too
	if filepath.IsAbs(written) || strings.HasPrefix(written, "~/") {
		return []string{path}, nil
	}
	return []string{written, path}, nil
}

var urlStart = text.Pattern(`^[A-Za-z][A-Za-z0-9+.-]*://`)

// checkPath quotes no more of a URL than its scheme, since the rest may hold a password.
func (v Value) checkPath(text string) error {
	if strings.Contains(text, "://") && urlStart().MatchString(text) {
		return v.Errorf("%s… is a URL, and only a local file can be read; "+
			"give a path, such as that of a copy that the scraper also writes", urlStart().FindString(text))
	}
	return nil
}

// connectionString matches the other ways in which programs name a database, which must not become a file's name.
var connectionString = text.Pattern(`(?i)://|@tcp\(|^:memory:|^(file|jdbc|sqlite3?|postgres(ql)?|mysql|mariadb):` +
	`|(^|[\s;])(host|hostaddr|port|dbname|user|password|service|server|database|data source|dsn|uid|pwd)\s*=`)

func isOtherAddress(text string) bool {
	return !sqldb.IsPostgres(text) && strings.ContainsAny(text, ":=@") && connectionString().MatchString(text)
}

// checkDatabase checks the address of a scraper's database, in which variables may still stand.
func (v Value) checkDatabase(text string) error {
	isMySQL := sqldb.IsMySQL(text)
	if !isMySQL && isOtherAddress(text) {
		return v.Errorf("a database is a file's path, a postgres:// URL or a mysql:// URL, such as postgres://USER@HOST:5432/NAME; " +
			"no other kind of address is read")
	}
	if !isMySQL || strings.Contains(text, "${") {
		return nil
	}
	err := sqldb.CheckMySQL(text)
	if err != nil {
		return v.Errorf("%v", err)
	}
	return nil
}

// Database expands the address of crawlwatch's own database: a PostgreSQL URL or the path of a SQLite file.
func (v Value) Database() (string, error) {
	text, err := v.Text()
	switch {
	case err != nil:
		return "", err
	case sqldb.IsPostgres(text):
		return text, nil
	case sqldb.IsMySQL(text):
		return "", v.Errorf("crawlwatch cannot keep its own records in MySQL or MariaDB; give a file's path or a postgres:// URL, " +
			"and set the mysql:// URL as the database of a source or a sink")
	case isOtherAddress(text):
		return "", v.Errorf("a database is a file's path or a postgres:// URL, such as postgres://USER@HOST:5432/NAME; " +
			"no other kind of address is read")
	}
	return v.Path()
}

// ScraperDatabase is like Database for one that holds a scraper's tables, which may also be MySQL or MariaDB.
func (v Value) ScraperDatabase() (string, error) {
	text, err := v.Text()
	if err == nil {
		err = v.checkDatabase(text)
	}
	switch {
	case err != nil:
		return "", err
	case sqldb.IsMySQL(text):
		return text, nil
	}
	return v.Database()
}
