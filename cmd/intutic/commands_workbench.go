package main

// workbenchCommands work on the store's calls and labels.
type workbenchCommands struct {
	Labels labelsCmd `cmd:"" help:"Bring calls in, label them, and share the labels."`
}
