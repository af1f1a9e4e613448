package sqldb

import (
	"cmp"
	"database/sql"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"

	"crawlwatch/internal/text"
)

// SQLAlchemy names its driver after a plus sign.
var mysqlScheme = text.Pattern(`^(mysql|mariadb)(\+\w+)?://`)

// IsMySQL recognises the URL of a MySQL or MariaDB database, which may hold a scraper's tables but not crawlwatch's own.
func IsMySQL(target string) bool {
	return strings.Contains(target, "://") && mysqlScheme().MatchString(target)
}

// The driver runs any option that it does not know as a SET statement, and "SET password" changes one. So the rest are refused.
var (
	addressOptions = []string{"socket", "unix_socket", "user", "password"}
	driverOptions  = []string{
		"tls", "timeout", "readTimeout", "writeTimeout", "compress", "maxAllowedPacket",
		"allowCleartextPasswords", "allowNativePasswords", "allowFallbackToPlaintext",
	}
	// These only say how the scraper, whose URL it may be, wants its values.
	ignoredOptions = []string{"charset", "collation", "parseTime", "loc", "interpolateParams", "multiStatements"}
)

// None of these quotes the URL, since a password with a stray character can end up in any part of it.
var (
	errMySQLURL    = errors.New("the MySQL URL cannot be read; percent-encode special characters in its password")
	errMySQLOption = errors.New("the MySQL URL has an unknown option; it may have " +
		strings.Join(slices.Concat(addressOptions, driverOptions), ", "))
	errMySQLValue = errors.New("an option of the MySQL URL has a wrong value; tls is true, false, skip-verify or preferred, " +
		"and a timeout is written like 10s")
)

// CheckMySQL says what is wrong with a URL, without connecting.
func CheckMySQL(target string) error {
	_, err := mysqlConfig(target)
	return err
}

func openMySQL(target string) (*sql.DB, error) {
	config, err := mysqlConfig(target)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// mysqlConfig parses a URL and keeps its password out of every message.
func mysqlConfig(target string) (*mysql.Config, error) {
	// A driver's name may have an underscore, which a scheme may not.
	address, err := url.Parse(mysqlScheme().ReplaceAllString(target, "mysql://"))
	if err != nil || strings.Contains(address.Path+address.Fragment, "@") {
		return nil, errMySQLURL
	}
	options, err := url.ParseQuery(address.RawQuery)
	if err != nil {
		return nil, errMySQLURL
	}
	network, server := "tcp", address.Host
	socket := cmp.Or(options.Get("socket"), options.Get("unix_socket"))
	if socket != "" {
		network, server = "unix", socket
	}
	config, err := driverConfig(options, network)
	if err != nil {
		return nil, err
	}
	password, _ := address.User.Password()
	config.Net, config.Addr = network, server
	config.User = cmp.Or(options.Get("user"), address.User.Username())
	config.Passwd = cmp.Or(options.Get("password"), password)
	config.DBName = strings.TrimPrefix(address.Path, "/")
	config.Timeout = cmp.Or(config.Timeout, connectTimeout)
	config.Logger = &mysql.NopLogger{} // its own writes to standard error, which is the scraper's
	config.TLS = nil                   // the connector makes it anew, with the name of this server
	registerPassword(config.Passwd, config.User, config.DBName)
	return config, nil
}

func driverConfig(options url.Values, network string) (*mysql.Config, error) {
	passed := url.Values{"charset": {"utf8mb4"}}
	if network == "tcp" {
		passed.Set("tls", "preferred")
	}
	for name := range options {
		switch {
		case slices.Contains(driverOptions, name):
			passed.Set(name, options.Get(name))
		case !slices.Contains(addressOptions, name) && !slices.Contains(ignoredOptions, name):
			return nil, errMySQLOption
		}
	}
	config, err := mysql.ParseDSN("/?" + passed.Encode())
	if err != nil {
		return nil, errMySQLValue
	}
	return config, nil
}
