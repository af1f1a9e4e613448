package main

import (
	"crawlwatch/internal/cli"
	"crawlwatch/internal/config"
)

// requireChannel stops a command that would only print alerts because it cannot read the file that may name their channel.
// Such a pass would also drop what waits for that channel.
func requireChannel(app *cli.App, setup *config.Setup) error {
	hasChannel := len(setup.Config.Channels) > 0 || config.FromEnvironment("ALERT_WEBHOOK_URL").IsSet()
	if app.EnvironmentErr != nil && setup.Err == nil && !hasChannel {
		return cli.Usagef("%v; run this as a user who may read it, or set ALERT_WEBHOOK_URL", app.EnvironmentErr)
	}
	return nil
}
