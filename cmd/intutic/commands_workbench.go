package main

// workbenchCommands work on the store's calls and labels.
type workbenchCommands struct{}
