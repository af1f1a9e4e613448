package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

// canAsk reports whether a person can answer a question.
func canAsk() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// confirm asks on standard error. Anything but a yes, and the end of the input, is a no.
func confirm(question string) bool {
	fmt.Fprint(os.Stderr, question+" [y/N] ")
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if err != nil {
		fmt.Fprintln(os.Stderr)
		return false
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
