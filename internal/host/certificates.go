package host

// Certificates returns the file of the authorities that the machine trusts, or "" where it has none, as on a minimal Debian.
func (p Platform) Certificates() string {
	for _, variable := range []string{"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"} {
		if file := p.Getenv(variable); file != "" {
			return file
		}
	}
	for _, bundle := range []string{"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"} {
		if Exists(p.System(bundle)) {
			return p.System(bundle)
		}
	}
	return ""
}

// HasCertificates reports whether programs here can verify an HTTPS server. macOS and Windows have stores of their own.
func (p Platform) HasCertificates() bool { return p.OS != Linux || p.Certificates() != "" }
