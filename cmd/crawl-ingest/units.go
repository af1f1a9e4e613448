package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/internal/textfile"
	"crawlwatch/systemd"
)

func unitsCommand(app *cli.App) *cobra.Command {
	var installation systemd.Installation
	var dir string
	var crontab bool
	command := &cobra.Command{
		Use: "units", Short: "Write systemd services and timers, or a crontab, from the config", Args: cobra.NoArgs,
		RunE: app.WithSetup(func(_ context.Context, setup *config.Setup, _ []string) (err error) {
			installation.Program, err = os.Executable()
			if err != nil {
				return err
			}
			installation.Setup = setup
			if installation.HasPassword() {
				app.Log.Warn("the database URL has a password, so it was left out; set CRAWLWATCH_DB in the env file, or in the crontab",
					"env_file", installation.EnvFile())
			}
			files := make([]systemd.File, 1)
			if crontab {
				files[0], err = installation.Crontab(time.Local, time.Now())
			} else {
				files, err = installation.Units()
			}
			for i := 0; i < len(files) && err == nil; i++ {
				err = writeUnit(dir, files[i])
			}
			return err
		}),
	}
	command.Flags().StringVar(&dir, "dir", "", "write the files into this `folder` (default: print them)")
	command.Flags().BoolVar(&crontab, "crontab", false, "write a crontab in place of units")
	command.Flags().StringVar(&installation.User, "user", "", "the `name` of the user that the services run as")
	return command
}

func writeUnit(dir string, file systemd.File) error {
	if dir == "" {
		_, err := fmt.Printf("# %s\n%s\n", file.Name, file.Content)
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	path := filepath.Join(dir, file.Name)
	fmt.Println(path)
	return textfile.Replace(path, []byte(file.Content))
}
