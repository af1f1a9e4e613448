module crawlwatch

go 1.26.0

require (
	github.com/klauspost/compress v1.21.0
	github.com/netresearch/go-cron v0.15.1
	golang.org/x/text v0.41.0
)
