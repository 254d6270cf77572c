package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"prereq/internal/engine"
	"prereq/internal/install"
	"prereq/internal/plain"
	"prereq/internal/report"
)

// decide shows a plan and gets the decision on it: from the flags, or from the person at the terminal.
func (a *app) decide(ctx context.Context, ask *prompter, options installOptions, proposal engine.Proposal) install.Decision {
	report.Plan(a.screen(a.stderr), proposal.Plan)
	decision, err := a.collectAnswers(ctx, ask, options, proposal)
	if err != nil {
		return install.Decision{} // Ctrl-C at any question takes back the earlier answers
	}
	return decision
}

func (a *app) collectAnswers(ctx context.Context, ask *prompter, options installOptions, proposal engine.Proposal) (decision install.Decision, err error) {
	plan, flags := proposal.Plan, options.consentFlags
	flags.trust = flags.trust || options.digest != ""
	switch {
	case options.yes:
		decision = plan.Accept(options.install.Scope, flags.trust)
	case ask == nil:
		return proposal.CannotAsk(), nil
	default:
		if decision, err = ask.decide(ctx, plan, options.install.Scope); err != nil {
			return decision, err
		}
		confirmed := len(decision.Scopes) > 0
		if !confirmed && len(plan.Items) == 0 && len(plan.Checks) > 0 {
			confirmed, err = ask.confirm(ctx, "Go on to approve the presence checks one by one?")
		}
		if !confirmed {
			return decision, err
		}
	}
	decision.Checks, err = a.approveEach(ctx, ask, flags, plan.ChecksFor(decision))
	return decision, err
}

func (p *prompter) decide(ctx context.Context, plan install.Plan, preferred install.Scope) (install.Decision, error) {
	decision := install.Decision{Scopes: map[int]install.Scope{}, Trust: true}
	for _, group := range plan.Groups() {
		scope, err := p.chooseScope(ctx, group, preferred)
		if err != nil {
			return decision, err
		}
		if scope != "" {
			decision.Scopes[group[0].Group] = scope
		}
	}
	return decision, nil
}

// cure asks one question about a cure and its installs.
func (p *prompter) cure(ctx context.Context, plan install.Plan, preferred install.Scope) install.Decision {
	if !p.acceptsCures {
		answer, _ := p.ask(ctx, "Go ahead? [y/N, or a for all the cures of this run]")
		answer = strings.ToLower(answer)
		if p.acceptsCures = answer == "a" || answer == "all"; !p.acceptsCures && answer != "y" && answer != "yes" {
			return install.Decision{}
		}
	}
	return plan.Accept(preferred, true)
}

// chooseScope returns "" for no.
func (p *prompter) chooseScope(ctx context.Context, group []install.Item, preferred install.Scope) (install.Scope, error) {
	var names []string
	for _, item := range group {
		names = append(names, plain.Text(item.Name))
	}
	subject, scopes := strings.Join(names, ", "), group[0].Scopes()
	if len(names) > 3 {
		subject = fmt.Sprintf("these %d", len(names))
	}
	if slices.Contains(scopes, preferred) {
		scopes = []install.Scope{preferred}
	}
	if len(scopes) > 1 {
		answer, err := p.choose(ctx, "Install "+subject+"?", []string{string(scopes[0]), string(scopes[1])})
		return install.Scope(answer), err
	}
	question := cmp.Or(plain.Text(group[0].Question()), fmt.Sprintf("Install %s (%s, with %s)?", subject, scopes[0], group[0].Options[0].Manager))
	if yes, err := p.confirm(ctx, question); !yes {
		return "", err
	}
	return scopes[0], nil
}

// answer returns "" for a question that the user passes over.
func (p *prompter) answer(ctx context.Context, question install.Question) (string, error) {
	switch {
	case question.Which == install.WhichPackage:
		return p.choose(ctx, "Several packages have "+plain.Text(question.Name)+". Which is meant?", question.Answers)
	case question.Which == install.WhichClass:
		fmt.Fprintf(p.out, "prereq does not know %s. A cli tool comes from mise, a system one from the package manager.\n", plain.Text(question.Name))
		return p.choose(ctx, "Which is it?", question.Answers)
	case len(question.Answers) > 0:
		return p.choose(ctx, "Which NixOS host is this for?", question.Answers)
	}
	return p.ask(ctx, "Which NixOS host is this for? Its name, or Enter to cancel:")
}
