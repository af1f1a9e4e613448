package rig

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// ErrNoPostgres says that the server is not installed.
var ErrNoPostgres = errors.New("PostgreSQL is not installed")

// Postgres is a real server in a temporary folder, on loopback.
type Postgres struct {
	Bin, Address string
	dir, options string
	owner        *syscall.Credential
	databases    atomic.Int64
}

// forTests leaves out work that only pays off in a database that lasts.
const forTests = "-c fsync=off -c full_page_writes=off -c wal_level=minimal -c max_wal_senders=0 -c jit=off -c autovacuum=off"

// StartPostgres makes and starts a cluster. Unless it is durable it does not sync, which only a power cut would show.
func StartPostgres(durable bool) (*Postgres, error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	onPath, err := exec.LookPath("initdb")
	if err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		return nil, ErrNoPostgres
	}
	initdb, err := filepath.EvalSymlinks(found[len(found)-1])
	if err != nil {
		return nil, err
	}
	p := &Postgres{Bin: filepath.Dir(initdb)}
	parent, tuning := MemoryDir(), forTests
	if durable {
		parent, tuning = os.TempDir(), ""
	}
	p.dir, err = os.MkdirTemp(parent, "crawlwatch-postgres-")
	if err != nil {
		return nil, err
	}
	if err := p.leaveRoot(); err != nil {
		return nil, err
	}
	err = p.run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-locale", "--no-sync", "-D", "data")
	if err != nil {
		return nil, err
	}
	// The port is picked last, as another process may take it until the server listens.
	p.Address, err = FreeAddress()
	if err != nil {
		return nil, err
	}
	_, port, _ := net.SplitHostPort(p.Address)
	p.options = fmt.Sprintf("-p %s -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=500 %s", port, tuning)
	return p, p.Start()
}

// leaveRoot picks a user for the server, which refuses to run as root.
func (p *Postgres) leaveRoot() error {
	if os.Geteuid() != 0 {
		return nil
	}
	account, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, _ := strconv.Atoi(account.Uid)
	gid, _ := strconv.Atoi(account.Gid)
	p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(p.dir, uid, gid)
}

func (p *Postgres) run(program string, args ...string) error {
	command := exec.Command(filepath.Join(p.Bin, program), args...)
	command.Dir, command.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.owner}
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// Start starts the server and waits until it answers.
func (p *Postgres) Start() error {
	if err := p.run("pg_ctl", "start", "--wait", "-D", "data", "-l", "log", "-o", p.options); err != nil {
		log, _ := os.ReadFile(filepath.Join(p.dir, "log"))
		return fmt.Errorf("%w%s", err, log)
	}
	return nil
}

// Crash stops the server with no checkpoint.
func (p *Postgres) Crash() error {
	return p.run("pg_ctl", "stop", "--wait", "-D", "data", "-m", "immediate")
}

// Remove stops the server and deletes it.
func (p *Postgres) Remove() error { return errors.Join(p.Crash(), os.RemoveAll(p.dir)) }

// NewDatabase returns the URL of an empty database.
func (p *Postgres) NewDatabase() (string, error) {
	ctx, base := context.Background(), "postgres://postgres@"+p.Address+"/"
	conn, err := pgx.Connect(ctx, base+"postgres?sslmode=disable")
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	name := fmt.Sprint("db", p.databases.Add(1))
	_, err = conn.Exec(ctx, "CREATE DATABASE "+name)
	return base + name + "?sslmode=disable", err
}
