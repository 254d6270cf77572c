package host

import (
	"encoding/pem"
	"os"

	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// Certificates returns the file of the authorities that the machine trusts, or "" where it has none, as on a minimal Debian.
func (p Platform) Certificates() string {
	for _, variable := range []string{"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"} {
		if file := p.Getenv(variable); file != "" {
			return file
		}
	}
	for _, usual := range []string{"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"} {
		if Exists(p.System(usual)) {
			return p.System(usual)
		}
	}
	return ""
}

// HasCertificates reports whether programs here can verify an HTTPS server. macOS and Windows have stores of their own.
func (p Platform) HasCertificates() bool { return p.OS != Linux || p.Certificates() != "" }

// Authorities returns, in PEM, the certificates that the machine trusts. A machine with none gets Mozilla's.
func (p Platform) Authorities() ([]byte, error) {
	if file := p.Certificates(); file != "" {
		return os.ReadFile(file)
	}
	var text []byte
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return text, nil
}
