package main

// workbenchCommands work on the store's calls and labels.
type workbenchCommands struct {
	Studio studioCmd `cmd:"" help:"Label calls, fit a band, evaluate and pin, in the terminal."`
	Demo   demoCmd   `cmd:"" help:"Write the demo's workspace and home, for the headless commands."`
	Labels labelsCmd `cmd:"" help:"Bring calls in, label them, and share the labels."`
}
