package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
	"crawlwatch/rules"
)

func initCommand(app *cli.App) *cobra.Command {
	return &cobra.Command{
		Use: "init", Short: "Write an example config to --config or ./crawlwatch.toml", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			path := cmp.Or(app.ConfigFlag(), os.Getenv(config.EnvConfig), "crawlwatch.toml")
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				return err
			}
			file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
			if err != nil {
				return fmt.Errorf("nothing was written: %w", err)
			}
			_, err = file.WriteString(rules.ExampleConfig)
			return say("Wrote "+path+". Edit it, then run crawl-checker validate.", errors.Join(err, file.Close()))
		},
	}
}
