package scheduler

import (
	"context"
	"log/slog"

	"crawlwatch/internal/config"
	"crawlwatch/internal/httpserve"
)

// Serve starts the named sources, or all, at their slots until the context ends.
// With an address it also serves the health routes.
func Serve(ctx context.Context, setup *config.Setup, only []string, options httpserve.Options, log *slog.Logger) error {
	s, err := New(setup, only, log)
	if err != nil {
		return err
	}
	if options.Address != "" {
		listener, err := httpserve.Listen(ctx, options, config.FromEnvironment(config.EnvToken).IsSet())
		if err != nil {
			return err
		}
		go func() {
			if err := httpserve.Serve(ctx, listener, httpserve.Mux(httpserve.HealthRoutes(s.Live, s.Ready)), log); err != nil {
				log.Error("the health routes have stopped", "error", err)
			}
		}()
	}
	s.Run(ctx)
	return nil
}
