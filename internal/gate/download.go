package gate

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"prereq/internal/host"
)

// ErrUnreachable means that a download's server gave no answer, or not the whole of it.
var ErrUnreachable = errors.New("cannot reach the server")

const (
	largestDownload = 400 << 20
	// longestSilence ends a download that has stalled, while a slow one may go on.
	longestSilence = 30 * time.Second
)

// Download gets one executable whose checksum is right, by itself or out of a .tar.gz archive.
type Download struct {
	URL string
	// SHA256 is its checksum. Without that, Checksums is the address of a file in the format of sha256sum.
	SHA256    string `json:",omitempty"`
	Checksums string
	// Member is the executable's name in an archive, and Path where it goes.
	Member, Path string
}

func (d Download) apply(ctx context.Context, platform host.Platform, progress func(line string)) error {
	if content, err := os.ReadFile(d.Path); err == nil && Hash(content) == d.SHA256 {
		return nil // an earlier item has brought it
	}
	client, err := clientFor(platform)
	if err != nil {
		return err
	}
	name, want := path.Base(d.URL), d.SHA256
	if want == "" {
		sums, err := fetch(ctx, client, d.Checksums, progress)
		if err != nil {
			return err
		}
		if want = checksumOf(name, string(sums)); want == "" {
			return fmt.Errorf("the release has no checksum for %s", name)
		}
	}
	content, err := fetch(ctx, client, d.URL, progress)
	if err != nil {
		return err
	}
	if got := Hash(content); got != want {
		return fmt.Errorf("wrong checksum: %s is %s, but the release lists %s; nothing was written", name, got, want)
	}
	if d.Member != "" {
		if content, err = extract(content, d.Member); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return host.WriteFile(d.Path, content, 0o755)
}

// clientFor also works on a Linux that has no certificates.
func clientFor(platform host.Platform) (*http.Client, error) {
	if platform.OS != host.Linux {
		return http.DefaultClient, nil
	}
	authorities, err := platform.Authorities()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authorities)
	return &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: roots}}}, err
}

// shown is the address without its password.
func shown(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Redacted()
	}
	return "an address that cannot be read"
}

func checksumOf(name, sums string) string {
	for line := range strings.Lines(sums) {
		if fields := strings.Fields(line); len(fields) == 2 && path.Base(strings.TrimPrefix(fields[1], "*")) == name {
			return strings.ToLower(fields[0])
		}
	}
	return ""
}

func fetch(ctx context.Context, client *http.Client, address string, progress func(line string)) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(longestSilence, func() { cancel(fmt.Errorf("no data for %s", longestSilence)) })
	defer silence.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%w: %s answered %s", ErrUnreachable, shown(address), response.Status)
	}
	received := 0
	alive := writerFunc(func(part []byte) {
		silence.Reset(longestSilence)
		if received += len(part); received>>20 != (received-len(part))>>20 {
			progress(fmt.Sprintf("%d MB", received>>20))
		}
	})
	content, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, largestDownload), alive))
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w", ErrUnreachable, shown(address), err)
	}
	return content, nil
}

func extract(archive []byte, member string) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	files := tar.NewReader(unzipped)
	for {
		header, err := files.Next()
		if err != nil {
			return nil, fmt.Errorf("no %s in it: %w", member, err)
		}
		if path.Clean(header.Name) == member && header.Typeflag == tar.TypeReg && header.Size <= largestDownload {
			return io.ReadAll(files)
		}
	}
}

type writerFunc func([]byte)

func (write writerFunc) Write(p []byte) (int, error) {
	write(p)
	return len(p), nil
}
