package env

import (
	"cmp"
	"crypto/sha1"
	"encoding/binary"
	"encoding/pem"
	"net/url"
	"strconv"
	"strings"

	"prereq/internal/host"
)

// TrustStore turns certificates in PEM into Java's JKS, with an empty password.
func TrustStore(authorities []byte) []byte {
	text := func(to []byte, s string) []byte {
		return append(binary.BigEndian.AppendUint16(to, uint16(len(s))), s...)
	}
	var entries []byte
	count := uint32(0)
	for block, rest := pem.Decode(authorities); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		const trustedCertificate = 2
		count++
		entries = text(binary.BigEndian.AppendUint32(entries, trustedCertificate), "authority"+strconv.Itoa(int(count)))
		entries = text(binary.BigEndian.AppendUint64(entries, 0), "X.509")
		entries = append(binary.BigEndian.AppendUint32(entries, uint32(len(block.Bytes))), block.Bytes...)
	}
	store := append(binary.BigEndian.AppendUint32([]byte{0xfe, 0xed, 0xfe, 0xed, 0, 0, 0, 2}, count), entries...)
	sum := sha1.Sum(append([]byte("Mighty Aphrodite"), store...))
	return append(store, sum[:]...)
}

// JavaProxy returns the options that make Java follow the usual proxy variables. They never hold the proxy's login, since Java prints them.
func JavaProxy(p host.Platform) (options []string) {
	either := func(name string) string { return cmp.Or(p.Getenv(name), p.Getenv(strings.ToUpper(name))) }
	for _, scheme := range []string{"http", "https"} {
		address := either(scheme + "_proxy")
		if !strings.Contains(address, "://") {
			address = "http://" + address
		}
		if proxy, err := url.Parse(address); err == nil && proxy.Hostname() != "" && strings.HasPrefix(proxy.Scheme, "http") {
			options = append(options, "-D"+scheme+".proxyHost="+proxy.Hostname(), "-D"+scheme+".proxyPort="+cmp.Or(proxy.Port(), "80"))
		}
	}
	if len(options) == 0 {
		return nil
	}
	direct := []string{"localhost", "127.*", "[::1]"}
	for name := range strings.FieldsFuncSeq(either("no_proxy"), func(r rune) bool { return strings.ContainsRune(", \t\n'\"", r) }) {
		name = strings.TrimLeft(name, "*.")
		direct = append(direct, cmp.Or(name, "*"), "*."+name)
	}
	// Maven 3.9 reads them only when it is told to.
	return append(options, "-Dhttp.nonProxyHosts="+strings.Join(direct, "|"), "-Daether.connector.http.useSystemProperties=true")
}
