package tooling

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prereq/internal/document"
	"prereq/internal/need"
	"prereq/internal/scan/project"
)

// A script past one of these limits is a warning. mostScripts bounds the bytes of all scripts together.
const (
	largestScript   = 256 << 10
	mostScripts     = 4 << 20
	mostParentheses = 5_000
)

// command is one simple command of a script. A word that the shell would compute is "$".
type command struct {
	at    need.Place
	words []string
	// conditional is set on a command that may not run, or may fail without harm.
	conditional bool
}

// shell parses scripts. It keeps its parser and its results, since the packages of a monorepo repeat theirs.
type shell struct {
	parser *syntax.Parser
	known  map[string][]command
	parsed int
}

var templateExpression = document.Regex(`\$?\{\{.*?\}\}`)

// commands returns a script's commands. What follows a syntax error is lost without a warning: it may be PowerShell.
func commands(d *project.Folder, script document.Text) []command {
	switch {
	case script.Body == "":
		return nil
	case len(script.Body) > largestScript:
		d.PastLimit(script.At, largestScript, "bytes in a script")
		return nil
	case strings.Count(script.Body, "(") > mostParentheses:
		d.PastLimit(script.At, mostParentheses, "parentheses in a script")
		return nil
	}
	s := project.PerScan[shell](d)
	found, seen := s.known[script.Body]
	if !seen && s.parsed >= mostScripts {
		d.PastLimit(need.Place{File: "."}, mostScripts, "bytes of scripts")
	} else if !seen {
		if s.parser == nil {
			s.parser, s.known = syntax.NewParser(), map[string][]command{}
		}
		found = s.parse(script.Body)
		s.known[script.Body] = found
		s.parsed += len(script.Body)
	}
	placed := slices.Clone(found)
	for i := range placed {
		placed[i].at = need.Place{File: script.At.File, Line: script.At.Line + found[i].at.Line - 1}
	}
	return placed
}

func (s *shell) parse(script string) []command {
	if strings.Contains(script, "{{") {
		script = templateExpression().ReplaceAllLiteralString(script, "${_}")
	}
	var found []command
	for statement, err := range s.parser.StmtsSeq(strings.NewReader(script)) {
		if err != nil {
			break
		}
		var guardedUntil uint
		syntax.Walk(statement, func(n syntax.Node) bool {
			if call, ok := n.(*syntax.CallExpr); ok {
				if words := unwrap(literalWords(call.Args)); len(words) > 0 {
					found = append(found, command{need.Place{Line: max(int(call.Args[0].Pos().Line()), 1)}, words, call.Pos().Offset() < guardedUntil})
				}
			} else if guards(n) && (n.Pos().Offset() >= guardedUntil) {
				guardedUntil = n.End().Offset()
			}
			return true
		})
	}
	return found
}

func guards(n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.IfClause, *syntax.CaseClause, *syntax.FuncDecl:
		return true
	case *syntax.BinaryCmd:
		return n.Op == syntax.OrStmt
	}
	return false
}

func literalWords(args []*syntax.Word) []string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = literal(arg.Parts)
	}
	return words
}

func literal(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(part.Value)
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(literal(part.Parts))
		default:
			word.WriteByte('$')
		}
	}
	return word.String()
}

var launchers = project.Words(`sudo env exec time nice nohup cross-env`)

// unwrap drops what only starts another command, with its options and variables.
func unwrap(words []string) []string {
	for i, word := range words {
		if !launchers.Has(word) && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return words[i:]
		}
	}
	return nil
}
