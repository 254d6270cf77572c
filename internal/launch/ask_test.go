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
		answers           bool
	}{{"application/json", "", true}, {"application/json", "/docs", false}, {"text/html", "/", false}} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			w.WriteHeader(http.StatusNotFound)
		}))
		listener := netip.MustParseAddrPort(server.Listener.Addr().String())
		if result := ask(t.Context(), []netip.AddrPort{listener}, []string{server.URL + c.page}, 0, 0); (result.URL != "") != c.answers {
			t.Errorf("%+v: %+v", c, result)
		}
		server.Close()
	}
}
