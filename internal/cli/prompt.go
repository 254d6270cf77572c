package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/term"

	"prereq/internal/host"
)

// prompter asks the person at the terminal. Every question's default is no.
type prompter struct {
	in  *bufio.Reader
	out io.Writer
	// acceptsCures is true once the user has accepted the rest of the run.
	acceptsCures bool
}

// prompter returns nil when nobody could both see a question and answer it.
func (a *app) prompter() *prompter {
	if !isTerminal(a.stdin) || !isTerminal(a.stderr) || !inForeground(a.stdin) {
		return nil
	}
	return &prompter{in: bufio.NewReader(a.stdin), out: a.stderr}
}

func isTerminal(stream any) bool {
	file := host.FileOf(stream)
	return file != nil && term.IsTerminal(int(file.Fd()))
}

// ask returns the line typed, or "" at the end of input. Its only error is the context's, after Ctrl-C.
func (p *prompter) ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(p.out, question, " ")
	typed := make(chan string, 1)
	go func() {
		line, err := p.in.ReadString('\n')
		if err != nil {
			line = ""
			fmt.Fprintln(p.out)
		}
		typed <- strings.TrimSpace(line)
	}()
	select {
	case line := <-typed:
		return line, nil
	case <-ctx.Done():
		fmt.Fprintln(p.out)
		return "", ctx.Err()
	}
}

func (p *prompter) confirm(ctx context.Context, question string) (bool, error) {
	answer, err := p.ask(ctx, question+" [y/N]")
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)), err
}

// choose returns the option that was typed, in full or by a beginning that only it has, or "" for none.
func (p *prompter) choose(ctx context.Context, question string, options []string) (string, error) {
	for {
		answer, err := p.ask(ctx, fmt.Sprintf("%s [%s/Cancel]", question, strings.Join(options, "/")))
		if err != nil || slices.Contains(options, answer) {
			return answer, err
		}
		answer = strings.ToLower(answer)
		matches := slices.DeleteFunc(slices.Clone(options), func(o string) bool { return !strings.HasPrefix(strings.ToLower(o), answer) })
		switch {
		case answer != "" && len(matches) == 1:
			return matches[0], nil
		case strings.HasPrefix("cancel", answer), strings.HasPrefix("no", answer):
			return "", nil
		}
		fmt.Fprintf(p.out, "Type %s, or press Enter to cancel.\n", strings.Join(options, " or "))
	}
}
