package cli

import (
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"crawlwatch/internal/httpserve"
	"crawlwatch/internal/text"
)

// parsedFlag is a flag that one of the project's own parsers reads.
type parsedFlag[T any] struct {
	target *T
	kind   string
	text   string
	parse  func(string) (T, error)
}

func (f *parsedFlag[T]) String() string { return f.text }
func (f *parsedFlag[T]) Type() string   { return f.kind }

func (f *parsedFlag[T]) Set(text string) (err error) {
	f.text = text
	*f.target, err = f.parse(text)
	return err
}

// DurationFlag takes the config's durations, such as 26h or 2d.
func DurationFlag(command *cobra.Command, target *time.Duration, name, usage string) {
	initial := ""
	if *target > 0 {
		initial = text.Span(*target)
	}
	flag := &parsedFlag[time.Duration]{target: target, kind: "duration", text: initial, parse: text.ParseDuration}
	command.Flags().Var(flag, name, usage)
}

// TimeFlag takes ISO 8601 or epoch seconds.
func TimeFlag(command *cobra.Command, target *time.Time, name, usage string) {
	command.Flags().Var(&parsedFlag[time.Time]{target: target, kind: "time", parse: text.ParseTime}, name, usage)
}

// CountFlag takes a count, which stays nil if the flag is not given.
func CountFlag(command *cobra.Command, target **int64, name, usage string) {
	initial := ""
	if *target != nil {
		initial = strconv.FormatInt(**target, 10)
	}
	parse := func(written string) (*int64, error) {
		count, err := text.ParseCount(written)
		return &count, err
	}
	command.Flags().Var(&parsedFlag[*int64]{target: target, kind: "count", text: initial, parse: parse}, name, usage)
}

// JSONFlag adds --json.
func JSONFlag(command *cobra.Command, target *bool) {
	command.Flags().BoolVar(target, "json", false, "print JSON")
}

// ListenFlags adds --listen and the TLS flags.
func ListenFlags(command *cobra.Command, options *httpserve.Options, address string) {
	command.Flags().StringVar(&options.Address, "listen", address,
		"the `address` to listen on; any but loopback needs $CRAWLWATCH_TOKEN")
	command.Flags().StringVar(&options.CertFile, "tls-cert", "", "serve HTTPS with this certificate `file`")
	command.Flags().StringVar(&options.KeyFile, "tls-key", "", "the certificate's key `file`")
}
