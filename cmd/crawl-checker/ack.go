package main

import (
	"cmp"
	"context"
	"os"
	"os/user"

	"github.com/spf13/cobra"

	"crawlwatch/checker/action"
	"crawlwatch/checker/report"
	"crawlwatch/internal/cli"
)

func ackCommand(app *cli.App) *cobra.Command {
	var by, note, incident string
	command := &cobra.Command{
		Use: "ack SOURCE|PATTERN", Short: "Stop the reminders and escalation of a source's alerts",
		Args: sourceOrIncident(sourceArgument),
		Long: "Say that you are looking into what is firing on a source; status shows who, when and the note.\n" +
			"Reminders and escalation stop until an alert turns worse. An alert that no pass has announced yet\n" +
			"is still announced once. For crawlwatch's own faults, the source is crawlwatch.\n" +
			"A pattern such as 'shop-*', or --incident, takes many sources at once.",
		RunE: withFleet(app, func(ctx context.Context, f *report.Fleet, args []string) error {
			by = cmp.Or(by, loginName())
			group, err := groupOf(ctx, f, args, incident)
			switch {
			case err != nil:
				return err
			case group != nil:
				return say(group.Acknowledge(ctx, f, by, note))
			}
			return say(action.Acknowledge(ctx, f, args[0], by, note))
		}),
	}
	command.Flags().StringVar(&by, "by", "", "the `name` of who is looking into it (default your login name)")
	command.Flags().StringVar(&note, "note", "", "what your colleagues should know (`text`)")
	command.Flags().StringVar(&incident, "incident", "", "the alerts of the incident with this `id`, in place of a source")
	return command
}

// loginName is the person's, also under sudo. It is empty if nothing says.
func loginName() string {
	name := cmp.Or(os.Getenv("SUDO_USER"), os.Getenv("LOGNAME"), os.Getenv("USER"))
	if name != "" {
		return name
	}
	account, err := user.Current()
	if err != nil {
		return ""
	}
	return account.Username
}
