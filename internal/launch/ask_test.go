package launch

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
)

func TestNotFoundIsAnAnswerOnlyAtTheBaseOfAnAPI(t *testing.T) {
	for _, c := range []struct {
		contentType, page string
		hasPages, answers bool
	}{{"application/json", "", true, true}, {"application/json", "/docs", false, false}, {"text/html", "/", true, false}, {"text/html", "/", false, true}} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			w.WriteHeader(http.StatusNotFound)
		}))
		listener := netip.MustParseAddrPort(server.Listener.Addr().String())
		if result := ask(t.Context(), []netip.AddrPort{listener}, Request{URLs: []string{server.URL + c.page}, HasPages: c.hasPages}, 0, 0); (result.URL != "") != c.answers {
			t.Errorf("%+v: %+v", c, result)
		}
		server.Close()
	}
}
