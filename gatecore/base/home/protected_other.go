//go:build !unix

package home

import "io/fs"

// checkAccess does not read access control lists: there, the user's profile has to protect the file.
func checkAccess(string, fs.FileInfo, fs.FileMode) error { return nil }
