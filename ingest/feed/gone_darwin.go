package feed

func watchFolder(string) func() []string { return func() []string { return nil } }
