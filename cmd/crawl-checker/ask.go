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

// confirm asks on standard error and reads a line of standard input. Anything but yes is no, and so is no answer.
func confirm(question string) bool {
	fmt.Fprint(os.Stderr, question+" [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the last line may lack its end
	echoed := canAsk() && strings.HasSuffix(answer, "\n")
	if !echoed {
		fmt.Fprintln(os.Stderr)
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
