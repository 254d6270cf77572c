package launch

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// isHelpers is true of the ports of Node.js's inspector, Vite's reloader and LiveReload. They speak HTTP, and answer for no application.
func isHelpers(listener netip.AddrPort) bool {
	return slices.Contains([]uint16{9229, 9230, 5858, 24678, 35729}, listener.Port())
}

func portOf(address string) int {
	parsed, err := url.Parse(address)
	if err != nil {
		return 0
	}
	port, _ := strconv.Atoi(parsed.Port())
	return port
}

// ask tries the guide's addresses at which the application listens. With none of those, it tries the root of each port.
func ask(ctx context.Context, listeners []netip.AddrPort, r Request, movedTo int, waited time.Duration) (result Result) {
	guides := r.URLs
	slices.SortFunc(listeners, func(a, b netip.AddrPort) int { return int(a.Port()) - int(b.Port()) })
	for _, guide := range guides {
		address, _ := url.Parse(guide) // the scan has matched it
		for _, listener := range listeners {
			if port := int(listener.Port()); port == portOf(guide) || port == movedTo && portOf(guide) == portOf(guides[0]) {
				address.Host = net.JoinHostPort(address.Hostname(), strconv.Itoa(port))
				isGood := func(response *http.Response) bool {
					status := response.StatusCode
					// The guide of an API names its base, where nothing is.
					isAPI := !r.HasPages || strings.Contains(response.Header.Get("Content-Type"), "json")
					isEmptyBase := isAPI && len(address.Path) <= 1 && status == http.StatusNotFound
					return status < http.StatusBadRequest || status == http.StatusUnauthorized || status == http.StatusForbidden || isEmptyBase
				}
				if result = get(ctx, listener, address.String(), isGood); result.URL != "" {
					return result
				}
			}
		}
	}
	// A debugger's or a reloader's port may open first.
	if result.Detail != "" || len(guides) > 0 && waited < 3*time.Second {
		return result
	}
	isServed := func(r *http.Response) bool { return r.StatusCode < http.StatusInternalServerError }
	for _, listener := range listeners {
		if result = get(ctx, listener, fmt.Sprintf("http://localhost:%d/", listener.Port()), isServed); result.URL != "" {
			break
		}
	}
	return result
}

// get connects to the application's own socket, whatever the address says, and follows no redirect.
func get(ctx context.Context, listener netip.AddrPort, address string, isGood func(*http.Response) bool) Result {
	if listener.Addr().IsUnspecified() {
		listener = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), listener.Port())
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	transport := http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", listener.String())
	}}
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, address, nil) // it has been parsed
	request.Header.Set("Accept", "text/html,*/*")
	response, err := transport.RoundTrip(request)
	if err != nil {
		return Result{Detail: address + " gives no answer in HTTP"}
	}
	_ = response.Body.Close()
	result := Result{Detail: fmt.Sprintf("%s gives %d", address, response.StatusCode), IsEmpty: response.StatusCode == http.StatusNotFound}
	if isGood(response) {
		result.URL = address
	}
	return result
}
