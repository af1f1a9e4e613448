package notice

import "crawlwatch/internal/store"

// These are for a message that passes the outbox by, and so is never made sendable on its way through.

// SendableAlert is a copy without what a scraper wrote.
func SendableAlert(alert *store.Alert) *store.Alert { return new(sendableAlert(*alert)) }

// SendableWords does the same for a sentence of a rule.
func SendableWords(source, rule, words string) string { return sendableWords(source, rule, words) }
