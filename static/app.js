// Live updates and keys. Every page works without this script.

const $ = (selector) => document.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const fields = "input:not([type=hidden]), textarea, select";
const boxes = () => all("input[name=send][type=checkbox]");

// Live updates: the stream says that something has changed, and the page fetches itself again.

let stream; // open only while the tab is in view, because browsers allow few at a time
let waiting; // the newest copy of the page, while it is held back
let fetches = 0;
let silence;

function connect() {
  stream?.close();
  clearTimeout(silence);
  if (document.hidden) return;
  const { live, topics } = document.body.dataset;
  const retryIn = (ms) => {
    clearTimeout(silence);
    silence = setTimeout(() => (refresh(), connect()), ms);
  };
  stream = new EventSource(`${live}?topics=${topics}`);
  stream.onmessage = (event) => (retryIn(45_000), refresh(event.data));
  stream.onerror = () => {
    stream.close();
    $("#lost").hidden = !$("#signed-out").hidden; // A stream is also refused to somebody who is signed out.
    retryIn(2000);
  };
}

async function refresh(round = "") {
  const mine = ++fetches;
  try {
    const response = await fetch(document.body.dataset.self, {
      headers: { "Live-Round": round },
      cache: "no-store",
      redirect: "manual",
      signal: AbortSignal.timeout(20_000),
    });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (mine !== fetches) return;
    const signedOut = response.type === "opaqueredirect" || response.status === 401;
    $("#signed-out").hidden = !signedOut;
    $("#lost").hidden = response.ok || signedOut;
    if (response.ok) receive(page);
  } catch {
    if (mine === fetches) $("#lost").hidden = false;
  }
}

function receive(page) {
  document.title = page.title;
  patch($("#sections"), page.querySelector("#sections"));
  waiting = page;
  showUnlessBusy();
}

function edited(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.options) return field.selectedIndex !== Math.max([...field.options].findIndex((o) => o.defaultSelected), 0);
  return field.value !== field.defaultValue || (field.value !== "" && !field.closest("[role=search]"));
}

function showUnlessBusy() {
  if (!waiting) return;
  const typing = document.activeElement.matches(fields) && document.activeElement.type !== "checkbox";
  // A list that gains rows all the time would slip from under a click.
  const aiming = $(".flowing:focus-within") || (matchMedia("(hover)").matches && $(".flowing:hover"));
  if (!typing && !aiming && !all(fields).some(edited) && getSelection().isCollapsed) return show();
  $("#held").hidden = gist(waiting) === gist(document);
}

// gist is what a page says, apart from its fields and how long ago things were.
function gist(page) {
  const parts = all("#trouble, #content", page).map((part) => part.cloneNode(true));
  parts.flatMap((part) => all("time, .field", part)).forEach((node) => node.remove());
  return parts.map((part) => part.textContent).join().replace(/\s+/g, "");
}

// show brings the page up to date, and keeps what was typed, ticked, opened and focused.
function show() {
  const key = (node) => node.id || node.getAttribute("href") || `${node.name}=${node.value}`;
  const twin = (node) => all(`main ${node.tagName}`).find((other) => key(other) === key(node));
  const focused = document.activeElement;
  const kept = all(fields).filter(edited);
  for (const details of all("details[id]")) waiting.getElementById(details.id)?.toggleAttribute("open", details.open);
  for (const id of ["#trouble", "#content"]) patch($(id), waiting.querySelector(id));
  for (const field of kept) {
    if (twin(field)) Object.assign(twin(field), { value: field.value, checked: field.checked });
    else if (field.id === "note") $("#content").before(field.closest("label")); // Its form has gone.
  }
  if (!focused.isConnected) twin(focused)?.focus({ preventScroll: true });
  waiting = null;
  $("#held").hidden = true;
}

// patch replaces only the nodes that differ.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!old.cloneNode().isEqualNode(fresh.cloneNode())) return old.replaceWith(fresh);
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  if (olds.length !== freshes.length) return old.replaceChildren(...freshes);
  olds.forEach((child, i) => patch(child, freshes[i]));
}

if (document.body.dataset.live) {
  connect();
  document.addEventListener("visibilitychange", connect);
  addEventListener("pagehide", () => stream?.close());
  addEventListener("pageshow", (event) => event.persisted && connect());
  setInterval(() => document.hidden && refresh(), 30_000);
  setInterval(showUnlessBusy, 1000);
  $("#held button").addEventListener("click", show);
}

// Selecting

document.addEventListener("change", ({ target }) => {
  if (target.id === "select-all") boxes().forEach((box) => (box.checked = target.checked));
});

// Keys. They move and select; none submits.

function move(step) {
  const links = all(".row-link");
  const at = links.indexOf(document.activeElement.closest(".row")?.querySelector(".row-link"));
  links[Math.max(0, Math.min(at + step, links.length - 1))]?.focus();
}

const keys = {
  j: () => move(1),
  k: () => move(-1),
  x: () => document.activeElement.closest(".row")?.querySelector("input[type=checkbox]")?.click(),
  n: () => $("a[rel=next]")?.click(),
  "/": () => ($("input[type=search]") ? $("input[type=search]").focus() : location.assign(document.body.dataset.search)),
  "?": () => $("#keys").togglePopover(),
};

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches(fields) && event.target.type !== "checkbox";
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
