package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// manualCommand prints the manual page for packaging. Cobra's generator is not
// used because it would link a Markdown renderer into the wrapper.
func manualCommand(root *cobra.Command) *cobra.Command {
	return &cobra.Command{
		Use: "manual", Short: "Print the manual page", Hidden: true, Args: cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) {
			out := command.OutOrStdout()
			fmt.Fprintf(out, ".TH %s 1 \"\" %q\n.SH NAME\n%s \\- %s\n.SH OPTIONS\n",
				strings.ToUpper(root.Name()), "crawlwatch "+Version(), roff(root.Name()), roff(root.Short))
			writeFlags(out, root.PersistentFlags())
			for _, group := range root.Groups() {
				fmt.Fprintf(out, ".SH COMMANDS: %s\n", strings.ToUpper(strings.TrimSuffix(group.Title, ":")))
				writeCommands(out, root, group.ID)
			}
			fmt.Fprintln(out, ".SH EXIT STATUS\n0 for success, 1 for a failure to do the job, 2 for bad usage or config.\n"+
				"crawl-checker gate exits 3 for a run that it holds back.\n.SH SEE ALSO\n/usr/share/doc/crawlwatch")
		},
	}
}

func writeCommands(out io.Writer, parent *cobra.Command, groupID string) {
	for _, command := range parent.Commands() {
		if command.IsAvailableCommand() && command.GroupID == groupID {
			fmt.Fprintf(out, ".SS %s\n%s\n", roff(command.UseLine()), roff(cmp.Or(command.Long, command.Short)))
			writeFlags(out, command.NonInheritedFlags())
			writeCommands(out, command, "")
		}
	}
}

func writeFlags(out io.Writer, flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		fmt.Fprintf(out, ".TP\n\\fB%s\\fR %s\n%s\n", roff("--"+flag.Name), value, roff(usage))
	})
}

func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "\n", "\n\\&").Replace(text)
}
