package pages

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

func TestSigningInLeadsToWhereOneWasGoing(t *testing.T) {
	t.Parallel()
	d := newTeamDesk(t)
	d.swallowed("order-1")
	const going = "/sends?destination=payments&state=uncertain"
	b := d.browser().withoutScripts()
	b.visit(going)
	b.await(`document.activeElement.id === "name"`)
	b.leaving(func() { b.keys("night" + kb.Tab + "not the password" + kb.Enter) })
	b.sees("The name or the password is wrong.")

	b.await(`document.activeElement.id === "password"`) // The name has been kept.
	b.leaving(func() { b.keys(password + kb.Enter) })
	require.Equal(t, going, b.address())
	b.sees("Send order-1")
	b.sees("night")

	b.follow("Sign out")
	require.Equal(t, "/sign-in", b.address())
	b.visit(going)
	b.sees("Password")
	require.NotContains(t, b.text(), "order-1")
}

func TestADecisionAfterSigningOutIsSaidNotToBeMade(t *testing.T) {
	t.Parallel()
	d := newTeamDesk(t)
	send, b := d.swallowed("order-1"), d.browser()
	b.visit("/sends/" + send.ID)
	b.signIn("night")

	// As another tab would.
	eval[bool](b, `fetch(document.querySelector("header form").action, {method: "POST"}).then(() => true)`)
	d.swallowed("order-2")
	b.sees("You have been signed out")

	b.follow("Mark as sent")
	b.sees("You had been signed out, so nothing was done.")
	b.signIn("night")
	require.Equal(t, "/sends/"+send.ID, b.address())
	b.sees("It may have arrived.")
	require.Empty(t, d.Audit("send.decided"))
}
