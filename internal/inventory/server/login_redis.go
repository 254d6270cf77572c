package server

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"strings"

	"prereq/internal/document"
	"prereq/internal/need"
)

var redisRefusal = document.Regex(`\A-(?:NOAUTH|WRONGPASS|ERR .*password)`)

func redisLogin(_ context.Context, connection net.Conn, account need.Account) Login {
	words := []string{"PING"}
	if password := account.Password.Reveal(); password != "" && account.User != "" {
		words = []string{"AUTH", account.User, password}
	} else if password != "" {
		words = []string{"AUTH", password}
	}
	request := fmt.Appendf(nil, "*%d\r\n", len(words))
	for _, word := range words {
		request = fmt.Appendf(request, "$%d\r\n%s\r\n", len(word), word)
	}
	_, _ = connection.Write(request) // if it fails, so does the read
	reply, _ := bufio.NewReader(connection).ReadSlice('\n')
	switch {
	case strings.HasPrefix(string(reply), "+"):
		return Taken
	case redisRefusal().Match(reply):
		return Refused
	}
	return Untried
}
