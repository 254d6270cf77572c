package cure

import (
	"prereq/internal/document"
	"prereq/internal/need"
)

// unverifiedServer matches how Go, OpenSSL, GnuTLS, curl, Wget and rustls say that they trust no issuer.
var unverifiedServer = document.Regex(`(?i)certificate (?:signed by unknown authority|verif\w+ failed|file)|local issuer certificate|` +
	`certificate .* (?:is not trusted|known issuer)|cannot verify \S+ certificate|problem with the SSL CA cert|UnknownIssuer`)

// certificates acts only where the machine has no authorities at all. With some, the fault is the server's or a proxy's.
func certificates(l *Loop, failure Failure) []Cure {
	if l.Platform.HasCertificates() || !unverifiedServer().MatchString(failure.Log) {
		return nil
	}
	c := Cure{Kind: Install, Why: "this machine has no certificates to check a download with", Vouched: true, Local: true}
	n := need.New(need.Lookup{Kind: need.Package, Name: "ca-certificates"}.String())
	n.Evidence = []need.Evidence{{Why: c.Why}}
	return []Cure{c.installing(n, n.ID)}
}
