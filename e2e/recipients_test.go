package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"crawlwatch/internal/rig"
	"crawlwatch/internal/testkit"
)

// postOffice is a real SMTP server that has no mailbox named gone, and takes no mail while the file "closed" exists.
type postOffice struct {
	*site
	address string
	read    int
}

const postOfficeHandler = `
import email, os

class Handler:
    async def handle_RCPT(self, server, session, envelope, address, options):
        if os.path.exists("closed"):
            return "451 try later"
        if address.startswith("gone@"):
            return "550 no such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        with open("mail", "a") as mail:
            for address in envelope.rcpt_tos:
                print(address.split("@")[0], email.message_from_bytes(envelope.content)["Subject"], file=mail)
        return "250 OK"
`

func newPostOffice(s *site) *postOffice {
	o := &postOffice{site: s, address: testkit.Must(rig.FreeAddress())}
	s.write("postoffice.py", postOfficeHandler)
	program := testkit.Need(s.t, "aiosmtpd", "the package python3-aiosmtpd")
	s.with("PYTHONPATH=" + s.dir).command(program + " -n -c postoffice.Handler -l " + o.address).start()
	check(s.t, rig.AwaitListener(o.address))
	return o
}

func (o *postOffice) url(mailboxes ...string) string {
	return fmt.Sprintf("smtp://%s/?from=watch@example.com&to=%s@example.com&usestarttls=no", o.address, strings.Join(mailboxes, "@example.com,"))
}

func (o *postOffice) sendsTo(mailboxes ...string) {
	o.config("[channels.mail]\ntype = 'shoutrrr'\nurl = %q", o.url(mailboxes...))
}

// delivers makes a pass that must ping and bring these mails, in this order for each mailbox.
func (o *postOffice) delivers(want ...string) {
	o.t.Helper()
	o.pass()
	all := o.site.read("mail")
	var mails []string
	for line := range strings.Lines(all[o.read:]) {
		mails = append(mails, strings.TrimSpace(line))
	}
	o.read = len(all)
	slices.SortStableFunc(mails, func(a, b string) int { return strings.Compare(strings.Fields(a)[0], strings.Fields(b)[0]) })
	equal(o.t, mails, want)
}

func TestADeadAddressHoldsUpAndRepeatsNoMail(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		o := newPostOffice(s)
		o.sendsTo("ok", "gone")
		s.record(1, "a --items 0")
		o.delivers("ok a: volume collapsed.", "ok crawlwatch: channel mail/gone@example.com is failing.")
		o.delivers()
		s.record(1, "b --items 0")
		o.delivers("ok b: volume collapsed.")
		s.record(1, "a --items 5")
		o.delivers(`ok a: recovered from "volume collapsed".`)
		contains(t, s.ok("crawl-checker status"), "channel mail/gone@example.com is failing", "550")

		o.sendsTo("ok")
		o.delivers(`ok crawlwatch: "channel mail/gone@example.com is failing" is over.`)
		s.record(1, "b --items 5")
		o.delivers(`ok b: recovered from "volume collapsed".`)
		equal(t, sql(t, s.db, "SELECT channel FROM crawl_outbox WHERE done_at <= 0"), nil)

		o.sendsTo("ok", "gone")
		contains(t, &s.command("crawl-checker test-alert mail").exits(1).out, "mail/ok@example.com: sent", "mail/gone@example.com: failed")
	})
}

func TestThePingResumesAfterAnOutageBesideADeadAddress(t *testing.T) {
	s := newSite(t)
	o := newPostOffice(s)
	o.sendsTo("ok", "gone")
	s.write("closed", "")
	s.record(1, "a --items 0")
	s.failedPass(1)
	s.ok("rm closed")
	o.delivers("ok a: volume collapsed.", "ok crawlwatch: channel mail/gone@example.com is failing.")
	o.delivers()
}

// An earlier release stored every message and alert under the channel's own name, as one with a single recipient still does.
func TestMailThatWaitedUnderTheChannelsNameReachesEachRecipient(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *site) {
		o := newPostOffice(s)
		o.sendsTo("ann")
		s.record(1, "a --items 0")
		o.delivers("ann a: volume collapsed.")
		s.write("closed", "")
		s.record(1, "b --items 0")
		s.failedPass(1)
		s.ok("rm closed")

		o.sendsTo("ann", "bob")
		s.record(1, "b --items 5")
		o.delivers("ann b: volume collapsed.", `ann b: recovered from "volume collapsed".`, "bob b: volume collapsed.", `bob b: recovered from "volume collapsed".`)
		s.record(1, "a --items 5")
		o.delivers(`ann a: recovered from "volume collapsed".`, `bob a: recovered from "volume collapsed".`)
	})
}

func TestAPassWithoutTheMailURLLosesAndRepeatsNothing(t *testing.T) {
	s := newSite(t)
	o := newPostOffice(s)
	s.config(healthyChannel + "[channels.mail]\ntype = 'shoutrrr'\nurl = '${MAIL_URL}'")
	o.site = s.with("MAIL_URL=" + o.url("ann", "bob"))
	s.record(1, "a --items 0")
	s.record(1, "b --items 0")
	o.delivers("ann a: volume collapsed.", "ann b: volume collapsed.", "bob a: volume collapsed.", "bob b: volume collapsed.")
	s.record(1, "a --items 5")
	s.pass()
	o.delivers(`ann a: recovered from "volume collapsed".`, `bob a: recovered from "volume collapsed".`)
}

func TestADeadMatrixRoomHoldsUpNoOther(t *testing.T) {
	s := newSite(t)
	matrix := receiver(t, func(r rig.Request) rig.Reply {
		room := regexp.MustCompile(`gone|ops|dev`).FindString(r.URI)
		if room == "gone" {
			return rig.Reply{Status: 404, Body: `{"errcode":"M_NOT_FOUND","error":"no such room"}`}
		}
		return rig.Reply{Status: 200, Body: `{"flows":[{"type":"m.login.password"}],"access_token":"t","room_id":"!` + room + `"}`}
	})
	s.config("[channels.chat]\ntype = 'shoutrrr'\nurl = 'matrix://user:pw@%s/?disableTLS=yes&rooms=gone,ops,dev'", strings.TrimPrefix(matrix.URL, "http://"))
	s.record(1, "a --items 0")
	s.quiet(1)
	var logins, alerts int
	for _, r := range matrix.Take() {
		logins += strings.Count(r.Method+" "+r.URI, "POST /_matrix/client/r0/login")
		alerts += strings.Count(r.Body, "a: volume collapsed")
	}
	equal(t, []int{logins, alerts}, []int{1, 2})
	s.quiet(1)
	contains(t, matrix.Take(), "!volume collapsed")
}
