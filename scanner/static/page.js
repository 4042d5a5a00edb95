// What every served page needs: calls to the server, messages, dialogs, speech and tabs.
"use strict";

const OFFLINE = "The server cannot be reached. Check that it is running and that you are on its Wi-Fi.";
let toastTimer;

function say(text) {
  const place = document.querySelector("dialog[open] [role=alert]") ?? document.getElementById("toast");
  place.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (place.textContent = ""), 3000 + 60 * text.length);
}

/** GET without a body, POST with one. Throws an Error whose message is fit to show. */
async function api(path, body) {
  const options = body === undefined ? {} : { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`api/${path}`, options).catch(() => Promise.reject(new Error(OFFLINE)));
  if (response.ok) return response.json();
  const text = await response.text();
  throw new Error(text.startsWith("{") ? sentence(JSON.parse(text).message) : text);
}

let busy = false;

/** A handler that shows its errors, and ignores taps while the last one is being answered. */
const acting = (work) => async (event) => {
  if (event?.type === "submit") event.preventDefault();
  if (busy) return;
  busy = true;
  try {
    await work(event);
  } catch (error) {
    say(error.message);
  } finally {
    busy = false;
  }
};

const button = (label, work, attributes) => h("button", { type: "button", onclick: acting(work), ...attributes }, label);

function filePicker(selector, label, work, attributes) {
  const onchange = acting(async ({ target }) => {
    const files = [...target.files];
    target.value = "";
    if (files.length) await work(files);
  });
  return h(`label.button${selector}`, null, label, h("input.unseen", { type: "file", onchange, "data-key": label, ...attributes }));
}

const closeDialog = () => document.querySelector("dialog[open]")?.close();

function dialog(title, ...children) {
  closeDialog();
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() },
    h("h2", null, title), children, h("p", { role: "alert" }),
    h("div.row", null, h("button", { type: "button", onclick: closeDialog }, "Close")));
  document.body.append(box);
  box.showModal();
}

const confirmFirst = (title, text, label, work) =>
  dialog(title, h("p", null, text), h("div.row", null, button(label, async () => { await work(); closeDialog(); }, { class: "main" })));

function readAloud(text) {
  return "speechSynthesis" in window && button("Read aloud", () => {
    const wasSpeaking = speechSynthesis.speaking;
    speechSynthesis.cancel();
    if (!wasSpeaking) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en" }));
  });
}

/** `screens` maps `#name/argument` to a function that fills an element, and may return one that refreshes it. */
function startPage(screens) {
  let refresh, visit = 0, lost = false;
  async function open(event) {
    const [name, ...rest] = location.hash.slice(1).split("/");
    const current = Object.hasOwn(screens, name) ? name : Object.keys(screens)[0];
    const screen = h("div", { tabindex: -1 }), mine = ++visit;
    refresh = null;
    closeDialog();
    for (const tab of document.querySelectorAll("nav a")) {
      if (tab.hash === `#${current}`) tab.setAttribute("aria-current", "page");
      else tab.removeAttribute("aria-current");
    }
    document.querySelector("main").replaceChildren(screen);
    try {
      const made = await screens[current](screen, ...rest);
      if (mine === visit) refresh = made;
    } catch (error) {
      show(screen, h("p", null, error.message));
      if (error.message === OFFLINE && mine === visit) refresh = open;
    }
    if (event) screen.focus({ preventScroll: true });
  }
  async function poll() {
    try {
      if (!document.hidden && !busy) await refresh?.();
      lost = false;
    } catch (error) {
      if (!lost) say(error.message);
      lost = true;
    }
    setTimeout(poll, 1000);
  }
  addEventListener("hashchange", open);
  open().then(poll);
}
