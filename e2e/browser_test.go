package e2e

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"crawlwatch/internal/testkit"
)

type step = chromedp.Action[chromedp.Void]

// tab is a Chromium in Tokyo, which can reach nothing but loopback.
type tab struct {
	t   *testing.T
	ctx context.Context
	// link is the latest that it has logged in with.
	link string
}

// chromiumProgram prefers the build that has no toolbar, since drawing that takes longer than the pages do.
func chromiumProgram() string {
	shell, _ := exec.LookPath("chromium-headless-shell")
	return cmp.Or(shell, "chromium")
}

func needChromium(t *testing.T) {
	t.Helper()
	testkit.Need(t, chromiumProgram(), "the package chromium-headless-shell, or chromium")
}

// chromium is shared, and each tab has cookies and storage of its own.
var chromium = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromiumProgram()), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-gpu", true), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Env("TZ=Asia/Tokyo"),
		chromedp.Flag("blink-settings", "preferredColorScheme=0"), // dark
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	testkit.AtExit(stop)
	ctx, stop = chromedp.NewContext(ctx)
	testkit.AtExit(stop)
	return ctx, chromedp.Do(ctx)
})

func newTab(t *testing.T) *tab {
	needChromium(t)
	browser, err := chromium()
	check(t, err)
	ctx, stop := context.WithTimeout(browser, 4*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx, chromedp.WithNewBrowserContext())
	t.Cleanup(stop)
	return &tab{t: t, ctx: ctx}
}

// eval gives the value of a script as text.
func (b *tab) eval(script string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("Promise.resolve("+script+").then(String)", chromedp.EvalAwaitPromise))
	check(b.t, err)
	return value
}

// text is what can be read of the elements that a selector finds, on one line.
func (b *tab) text(selector string) string {
	b.t.Helper()
	return words(b.eval("[...document.querySelectorAll(`" + selector + "`)].map(e => e.innerText).join(' ')"))
}

// visit takes a step to another page and returns its text. No page may run a script of the scraped data.
func (b *tab) visit(to step) string {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, to)
	check(b.t, err)
	equal(b.t, b.eval("document.scripts.length + document.title.slice(-10)"), "1crawlwatch")
	return b.text("body")
}

// open first follows the link that the dashboard has printed, if there is one.
func (b *tab) open(address string) string {
	b.t.Helper()
	if link := loginLinkOf(address); link != "" && link != b.link {
		b.link = link
		b.visit(chromedp.Navigate(link))
	}
	return b.visit(chromedp.Navigate(address))
}

func (b *tab) follow(selector string) string {
	b.t.Helper()
	return b.visit(chromedp.Click(chromedp.CSS(selector)))
}

// enter types a text and presses Enter.
func (b *tab) enter(selector, text string) string {
	b.t.Helper()
	return b.visit(chromedp.SendKeys(chromedp.CSS(selector), text+"\r"))
}

// click and typeIn stay on the page.
func (b *tab) click(selector string) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS(selector))))
}

func (b *tab) typeIn(selector, text string) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, chromedp.SendKeys(chromedp.CSS(selector), text)))
}

// refresh does what the page's timer would.
func (b *tab) refresh() string {
	b.t.Helper()
	b.eval("refresh()")
	return b.text("body")
}

func (b *tab) resize(width, height int64) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, height)))
}
