package rig

import (
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"

	_ "github.com/go-sql-driver/mysql" // the driver
)

// ErrNoMariaDB says that the server is not installed.
var ErrNoMariaDB = errors.New("MariaDB is not installed")

// mariaDBPassword is that of every database's user.
const mariaDBPassword = "maria-hunter2"

// MariaDB is a real server in a temporary folder, on loopback. Its zone is not UTC, and it has no tables of zones.
type MariaDB struct {
	address, dir string
	server       *exec.Cmd
	ended        chan struct{}
	root         *sql.DB
	databases    atomic.Int64
}

// StartMariaDB makes and starts a server that does not sync.
func StartMariaDB() (*MariaDB, error) {
	program, err := exec.LookPath("mariadbd")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/mariadbd")
	}
	if err != nil {
		return nil, ErrNoMariaDB
	}
	m := &MariaDB{ended: make(chan struct{})}
	m.dir, err = os.MkdirTemp(MemoryDir(), "crawlwatch-mariadb-")
	if err != nil {
		return nil, err
	}
	err = m.install()
	if err == nil {
		m.address, err = FreeAddress() // last, as another process may take it until the server listens
	}
	if err == nil {
		err = m.start(program)
	}
	if err != nil {
		return nil, errors.Join(err, m.Remove())
	}
	return m, nil
}

// options are those that the installer and the server share.
func (m *MariaDB) options(more ...string) []string {
	options := []string{
		"--no-defaults", "--datadir=" + filepath.Join(m.dir, "data"), "--tmpdir=" + m.dir,
		"--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0",
	}
	if os.Geteuid() == 0 {
		options = append(options, "--user=root") // it runs as root only when told to
	}
	return slices.Concat(options, more)
}

func (m *MariaDB) install() error {
	options := m.options("--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve")
	output, err := exec.Command("mariadb-install-db", options...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("mariadb-install-db: %w\n%s", err, output)
	}
	return nil
}

// start waits until the server answers.
func (m *MariaDB) start(program string) (err error) {
	host, port, _ := net.SplitHostPort(m.address)
	socket, log := filepath.Join(m.dir, "socket"), filepath.Join(m.dir, "server.log")
	m.root, err = sql.Open("mysql", "root@unix("+socket+")/?multiStatements=true")
	if err != nil {
		return err
	}
	server := exec.Command(program, m.options("--bind-address="+host, "--port="+port, "--socket="+socket, "--log-error="+log,
		"--skip-name-resolve", "--character-set-server=utf8mb4", "--default-time-zone=+03:00")...)
	err = server.Start()
	if err != nil {
		return err
	}
	m.server = server
	go func() {
		_ = server.Wait() // its log says more than its status
		close(m.ended)
	}()
	err = Await("MariaDB", func() bool { return m.hasEnded() || m.root.Ping() == nil })
	if m.hasEnded() {
		output, _ := os.ReadFile(log)
		return fmt.Errorf("mariadbd ended:\n%s", output)
	}
	return err
}

func (m *MariaDB) hasEnded() bool {
	select {
	case <-m.ended:
		return true
	default:
		return false
	}
}

// Remove stops the server and deletes it.
func (m *MariaDB) Remove() error {
	if m.server != nil {
		_ = m.root.Close()
		_ = m.server.Process.Kill() // it may have ended
		<-m.ended
	}
	return os.RemoveAll(m.dir)
}

// NewDatabase returns the URL of an empty database, with a user of the same name who has a password.
func (m *MariaDB) NewDatabase() (string, error) {
	name := fmt.Sprint("db", m.databases.Add(1))
	_, err := m.root.Exec(fmt.Sprintf("CREATE DATABASE %[1]s; CREATE USER %[1]s IDENTIFIED BY '%[2]s'; GRANT ALL ON %[1]s.* TO %[1]s",
		name, mariaDBPassword))
	return fmt.Sprintf("mysql://%[1]s:%[2]s@%[3]s/%[1]s", name, mariaDBPassword, m.address), err
}
