// Package cli is what the two programs' command lines share: flags, logs and exit codes.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"crawlwatch/internal/config"
	"crawlwatch/internal/secret"
	"crawlwatch/internal/store"
)

// version is set by the linker in a release build.
var version string

// Version reports the release, or else what Go recorded of the build.
func Version() string {
	if version != "" {
		return version
	}
	info, recorded := debug.ReadBuildInfo()
	switch {
	case !recorded:
		return "devel"
	case info.Main.Version == "" || info.Main.Version == "(devel)":
		return "devel (" + info.GoVersion + ")"
	}
	return info.Main.Version + " (" + info.GoVersion + ")"
}

// App is one program's shared state.
type App struct {
	Root *cobra.Command
	Log  *slog.Logger
	// Environment, if it is set, adds to the environment what goes with a config.
	Environment func(configPath string) error
	// EnvironmentErr is why that failed. It matters only to a command that sends.
	EnvironmentErr error

	level                    slog.LevelVar
	quiet                    bool
	configFlag, databaseFlag string
}

// New makes a program with the --config and --db flags.
func New(name, short string) *App {
	app := &App{Root: &cobra.Command{Use: name, Short: short, Version: Version(), SilenceErrors: true, SilenceUsage: true}}
	options := &slog.HandlerOptions{Level: &app.level, ReplaceAttr: scrubAttribute}
	app.Log = slog.New(slog.NewTextHandler(os.Stderr, options))
	flags := app.Root.PersistentFlags()
	flags.StringVar(&app.configFlag, "config", "",
		"config `file` (default $CRAWLWATCH_CONFIG, then crawlwatch.toml in the usual places)")
	flags.StringVar(&app.databaseFlag, "db", "",
		"SQLite `path` or postgres:// URL (default $CRAWLWATCH_DB, then the config, then ops.db in the state folder)")
	flags.BoolVar(&app.quiet, "quiet", false, "log only warnings and errors")
	return app
}

func scrubAttribute(_ []string, attribute slog.Attr) slog.Attr {
	err, isError := attribute.Value.Any().(error)
	if isError {
		return slog.String(attribute.Key, secret.Scrub(err.Error()))
	}
	return attribute
}

// Setup finds the installation, whose config may be broken.
func (a *App) Setup() *config.Setup {
	if a.Environment != nil {
		a.EnvironmentErr = a.Environment(config.Path(a.configFlag))
	}
	return config.Discover(a.configFlag, a.databaseFlag)
}

// SetupInTime is Setup for a command that a scraper waits for.
func (a *App) SetupInTime() *config.Setup { return config.DiscoverInTime(a.configFlag, a.databaseFlag) }

// Quiet reports whether only warnings and errors are wanted.
func (a *App) Quiet() bool { return a.quiet }

// ConfigFlag is the value of --config.
func (a *App) ConfigFlag() string { return a.configFlag }

// WithSetup makes a command that needs a sound config.
func (a *App) WithSetup(
	run func(ctx context.Context, setup *config.Setup, args []string) error,
) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		setup := a.Setup()
		if setup.Err != nil {
			return setup.Err
		}
		return run(command.Context(), setup, args)
	}
}

// WithStore makes a command that needs a sound config and an open database.
func (a *App) WithStore(
	run func(ctx context.Context, setup *config.Setup, db *store.Store, args []string) error,
) func(*cobra.Command, []string) error {
	return a.WithSetup(func(ctx context.Context, setup *config.Setup, args []string) error {
		db, err := store.Open(ctx, setup.Database)
		if err != nil {
			return err
		}
		defer db.Close()
		return run(ctx, setup, db, args)
	})
}

// ExitCode ends the program with this code and no message.
type ExitCode int

func (c ExitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Usagef is an error in how the program was called.
func Usagef(format string, args ...any) error { return config.Errorf(format, args...) }

// Group adds commands under a heading. The help and the manual page keep the order in which they are added.
func (a *App) Group(heading string, commands ...*cobra.Command) {
	cobra.EnableCommandSorting = false
	a.Root.AddGroup(&cobra.Group{ID: heading, Title: heading + ":"})
	for _, command := range commands {
		command.GroupID = heading
	}
	a.Root.AddCommand(commands...)
}

// Main runs the program and returns its exit code: 1 for a failure, 2 for bad usage or config.
func (a *App) Main() int {
	a.Root.AddCommand(manualCommand(a.Root))
	parsed := false
	a.Root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
		parsed = err == nil
		if a.quiet {
			a.level.Set(slog.LevelWarn)
		}
		return err
	}
	command, err := a.Root.ExecuteC()
	code, isCode := errors.AsType[ExitCode](err)
	if isCode || err == nil {
		return int(code)
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", a.Root.Name(), secret.Scrub(err.Error()))
	if !parsed {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", command.CommandPath())
	}
	_, isConfig := errors.AsType[*config.Error](err)
	if isConfig || !parsed {
		return 2
	}
	return 1
}

// UntilStopped returns a context that TERM or INT ends.
func UntilStopped(ctx context.Context) (context.Context, func()) {
	return signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGINT)
}

// PrintJSON writes one line of JSON.
func PrintJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
