package secret

import (
	"strings"
	"testing"

	"crawlwatch/internal/testkit"
)

// In these, what stands between « and » is the secret.
var written = []string{
	"ProxyError: Cannot connect to http://«a1b2c3»:@proxy.example:8011",
	"git clone https://«a1b2c3»@git.example/x.git",
	"https://«0123456789abcdef0123»:«x-oauth-basic»@git.example/",
	"redis://:«pw»@cache:6379/0 and amqp://u:«p/w#?'x»@mq/ and socks5://ana@x.example:«p@ss/word»@10.0.0.1:1080",
	"<GET http://u:«123/abc»@proxy.example:8080/a?mail=b@c.example>",
	`{"proxy":"http:\/\/u:«pw»@proxy.example\/","mail":"a@b.example"}`,
	"using gate.proxy.example:7000:customer-1:«p:w!d» now",
	"['10.1.2.3:8080:bob:«pw1»', 'proxy:3128:bob:«pw2»'] 10.0.0.1:80:a:«b»,10.0.0.2:80:c:«d»",
	"proxy=bob:«p@ss»@10.0.0.1:8080 «KEY1»:@proxy.example:8011 root:«pw»@tcp(db:3306)/shop",
	"curl -u a:«b» -U 'c:«d e»' --user=f:«g» -uh:«i» --proxy-user «a1b2»: https://x.example",
	"Command '['curl', '-u', 'a:«b»', '--password', '«two words»', '--api-key=«k»']' returned 7",
	`scrape --password «hunter2» --token "«a b»" --shop-key «abc» --pages 5`,
	"https://b.example/k?X-Amz-Credential=«AK%2F1»&X-Amz-Date=20260105&X-Amz-Signature=«ab12»&id=5",
	"<GET https://x.example/a;jsessionid=«A1.node2»?id=5> /b?PHPSESSID=«f00»#top /c#access_token=«t» /d?zyte_key=«0123456789abcdef»",
	"Server=db;Uid=sa;Pwd=«a&b,c»;Database=shop and DSN=x;PWD={«a;b»};UID=u and Host=h;Password=«two words»;",
	"cookies={«'sid': 'a}b', 'lang': 'en'»} meta={'depth': 1}",
	"{'cookies': [«{'name': 'a',\n   'value': 'b'}»],\n 'url': '/x'}",
	"headers={«'X-Whatever': 'abc'»}, auth=(«'a', 'b'»), token=SecretStr(«'x'»)",
	"cookies={«'cut': 'off»\nKeyError: 'price'",
	`{"body": "{\"password\": \"«a\\\"b»\", \"id\": 5}", "token": "«a\"b»", "password_hash": "«$2b$12$x»"}`,
	"MYSQL_PWD=«pw» PGPASSWORD='«a b»' STRIPE_KEY=«abc» db_pass=«x» PWD=/srv/shop",
	"'ZYTE_KEY': '«abc»', 'COOKIES_ENABLED': False, 'AWS_SECRET_ACCESS_KEY': '«abc»'",
	`Set-Cookie: «a="b c"; Path=/»`, "curl -H 'Cookie: «a=1; b=2»' -H \"X-Api-Key: «k»\" /x",
	"API key: «abc» <password>«a b»</password> :secret => '«x»' password=«(a)b»",
}

var ordinary = []string{
	"2026-01-05 12:30:45:123 [scrapy.core.engine] DEBUG: Crawled (200) <GET https://shop.example:8443/p?id=5&page=2> (referer: None)",
	" 'scrapy.downloadermiddlewares.cookies.CookiesMiddleware',\n 'scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware',",
	"{'downloader/request_count': 120,\n 'proxy/error/bad_auth': 300,\n 'captcha/token': 1200,\n 'start_time': datetime.datetime(2026, 1, 5)}",
	"[scrapy.downloadermiddlewares.cookies] DEBUG: Sending cookies to: <GET https://shop.example/>",
	"fe80:1234:abcd:ef01::1 2001:db8:85a3:0:0:8a2e:370:7334 http://[::1]:8080/a@b 00:1a:2b:3c:4d:5e [10/Oct/2026:13:55:36 +0000]",
	"at login (/app/password.js:120:15) token.go:12:5: undefined spider.py:145:parse:Started shop.spider:120:INFO:Started",
	"https://medium.example/@ana https://x.example:8080/a?mail=a@b.example mailto:ana@x.example git@git.example:shop/x.git",
	`{"url":"https://x.example","mail":"a@b.example","key":"A-1","author":"Ana","keywords":["a"],"passenger":"Bo","token_price":1234}`,
	"/jobs?job_key=5a1&session=2024&sort_key=price&author=ana",
	"docker run -u 1000:1000 img@sha256:123abc; python -u https://x.example --no-cookies shop --sort-key price --token-file /run/t",
	"first pass: collecting links; InvalidTokenError: expired; if token == other; token: null; has_password=yes; used 120 tokens",
}

func TestSecretsAreMaskedByTheirStructure(t *testing.T) {
	for _, marked := range written {
		var want strings.Builder
		for piece := range strings.SplitSeq(marked, "«") {
			_, rest, isSecret := strings.Cut(piece, "»")
			if isSecret {
				piece = Mask + rest
			}
			want.WriteString(piece)
		}
		testkit.Equal(t, Scrub(unmarked(marked)), want.String())
	}
}

func unmarked(text string) string { return strings.NewReplacer("«", "", "»", "").Replace(text) }

func TestOrdinaryLinesAreLeftAlone(t *testing.T) {
	for _, line := range ordinary {
		testkit.Equal(t, Scrub(line), line)
	}
}

func FuzzScrubIsIdempotent(f *testing.F) {
	for _, text := range append(written, ordinary...) {
		f.Add(unmarked(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		once := Scrub(text)
		testkit.Equal(t, Scrub(once), once)
	})
}

func TestFieldsThatHoldSecrets(t *testing.T) {
	for _, name := range strings.Fields("password password_hash passwordHash PasswordConfirmation cookies cookies.sid user.api_key " +
		"APIKey x-api-key apikey accessToken csrftoken client_secret session_id pwd authorization secret_key_base") {
		testkit.Equal(t, []any{name, IsLabel(name)}, []any{name, true})
	}
	for _, name := range strings.Fields("key author keywords passenger secretary product_key public_key token_price tokens " +
		"cookie_policy_url boarding_pass pass_rate session headers has_password password_changed_at id") {
		testkit.Equal(t, []any{name, IsLabel(name)}, []any{name, false})
	}
}

func TestSecretsOfTheEnvironmentAreMaskedAnywhere(t *testing.T) {
	RegisterEnvironment([]string{
		"MYSQL_PWD=env-one", "PGPASSWORD=env-two", "TOKEN_SHOP=env-three", "PROXY=gate.example:7000:bob:env-four",
		"HTTPS_PROXY=http://env-five:@proxy.example:8011", "DB=Server=x;Pwd=env-six;", "URL=ftp://u:env%2Fseven@x",
		"PWD=/srv/here", "OLDPWD=/srv/there", "GIT_AUTHOR_NAME=Ana Lopez", "DESKTOP_SESSION=ubuntu", "PG=postgres://reader@db/x",
	})
	testkit.Equal(t, ScrubKnown("env-one env-two env-three env-four env-five env-six env/seven "), strings.Repeat(Mask+" ", 7))
	const plain = "/srv/here /srv/there Ana Lopez ubuntu reader"
	testkit.Equal(t, ScrubKnown(plain), plain)
}

func TestSecretsOfArgumentsAreMaskedAnywhere(t *testing.T) {
	RegisterArguments([]string{
		"scrapy", "crawl", "bookshop", "--password", "arg one", "--token=arg-two", "-u", "bob:arg three", "-s", "PROXY_PASSWORD=arg four",
		"-a", "api_key=arg-five", "--proxy", "http://u:arg-six@proxy.example", "-H", "Cookie: language=spanish; sid=arg-777",
		"sh", "-c", `run --secret 'arg eight' && curl -u a:arg-nine "https://x.example/?key=arg-ten"`,
		"-a", "category=fiction", "--no-cookies", "products", "--token-file", "/run/token", "--password", "--verbose",
	})
	echoed := "arg one,arg-two,arg three,arg four,arg-five,arg-six,arg-777,arg eight,arg-nine,arg-ten,"
	testkit.Equal(t, ScrubKnown(echoed), strings.Repeat(Mask+",", 10))
	const plain = "bookshop fiction products /run/token --verbose language spanish proxy.example"
	testkit.Equal(t, ScrubKnown(plain), plain)
}
