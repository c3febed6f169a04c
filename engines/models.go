package engines

import (
	"context"
	"slices"
)

// Models names the models that a server offers, in order. Those that Ollama would forward to a cloud
// are left out. The configuration needs no model.
func Models(ctx context.Context, cfg Config) ([]string, error) {
	if err := cfg.CheckHost(); err != nil {
		return nil, err
	}
	var list struct{ Data []struct{ ID string } }
	if err := newClient(cfg).get(ctx, "/v1/models", &list); err != nil {
		return nil, err
	}
	var names []string
	for _, model := range list.Data {
		if model.ID != "" && !isCloudTag(model.ID) {
			names = append(names, model.ID)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
