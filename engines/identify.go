package engines

import (
	"cmp"
	"context"
	"net/http"
)

// server is what kind of chat server stands behind the URL.
type server int32

const (
	// unknownServer has not been asked yet, or gave an answer that settles nothing.
	unknownServer server = iota
	otherServer
	ollamaServer
)

// recognise finds out whether the server is Ollama, whatever its port. An outage is an error,
// not "some other server": that would change the digest and drop pinned rules to shadow.
// It takes no lock, so that no caller waits on another's longer deadline.
func (l *logprobs) recognise(ctx context.Context) (server, error) {
	kind := server(l.known.Load())
	if kind != unknownServer {
		return kind, nil
	}
	var reply struct{ Version string }
	switch err := l.get(ctx, "/api/version", &reply); {
	case isOutage(err):
		return unknownServer, err
	case err == nil && reply.Version != "":
		kind = ollamaServer
	case lacksRoute(err):
		kind = otherServer
	default:
		return unknownServer, nil
	}
	l.known.Store(int32(kind))
	return kind, nil
}

func lacksRoute(err error) bool {
	status := statusOf(err)
	return status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented
}

// isOutage reports a server that is down, busy or locked.
func isOutage(err error) bool {
	if code := CodeOf(err); code != Upstream || lacksRoute(err) {
		return code == Timeout
	}
	status := statusOf(err)
	return status == 0 || status >= 500 || status == http.StatusUnauthorized || status == http.StatusTooManyRequests
}

func (l *logprobs) Identify(ctx context.Context) (Identity, error) {
	server, err := l.recognise(ctx)
	if err != nil {
		return Identity{}, err
	}
	if server == ollamaServer || l.cfg.Ollama {
		return l.ollamaIdentity(ctx)
	}
	id := l.named(l.cfg.Model)
	// A server that talks nonsense may be Ollama or llama.cpp on a bad day, pinned under another digest.
	id.Provisional = server == unknownServer
	if id.Strong {
		return id, nil
	}
	// llama.cpp answers to any model name, so only its own list says what is loaded.
	var list struct {
		Data []struct {
			ID      string
			OwnedBy string `json:"owned_by"`
		}
	}
	switch err := l.get(ctx, "/v1/models", &list); {
	case isOutage(err):
		return Identity{}, err
	case len(list.Data) == 1 && list.Data[0].OwnedBy == "llamacpp":
		return l.named(cmp.Or(list.Data[0].ID, l.cfg.Model)), nil
	case len(list.Data) == 0 && !lacksRoute(err):
		id.Provisional = true
	}
	return id, nil
}
