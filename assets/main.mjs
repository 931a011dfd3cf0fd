// Starts what the page that Dash has rendered needs.

import { Explore } from "./explore.mjs";
import { exportPanel, offerSlides } from "./export.mjs";
import { saveRunning } from "./keepsakes.mjs";
import { followSources, refreshPlots } from "./panel.mjs";
import { copy, openPasted } from "./share.mjs";
import { listen } from "./sound.mjs";
import { runOrStop } from "./verdicts.mjs";

const page = document.documentElement;
const dark = matchMedia("(prefers-color-scheme: dark)");
let explore;

function open(link, kept) {
  if (explore) explore.open(link, kept);
  else location.assign(`./?${link}`);
}

const repaint = () => (explore ? explore.repaint() : refreshPlots());

function switchTheme() {
  const isDark = page.dataset.theme ? page.dataset.theme === "dark" : dark.matches;
  page.dataset.theme = isDark ? "light" : "dark";
  repaint();
  localStorage.setItem("theme", page.dataset.theme);
}

function enlarge(panel) {
  for (const button of document.querySelectorAll("[data-enlarge]")) {
    const root = button.closest(".panel");
    root.toggleAttribute("data-enlarged", root === panel);
    button.setAttribute("aria-pressed", root === panel);
  }
  explore?.player.moveOrStop();
  if (panel) page.requestFullscreen?.().catch(() => {}); // if refused, it still fills the window
  else if (document.fullscreenElement) document.exitFullscreen();
}

const address = () => (explore?.link ? new URL(`?${explore.link}`, location).href : location.href);

function openDialog(name) {
  // The time makes each opening a change, so that the dialog starts afresh.
  const opened = { address: address(), at: Date.now() };
  if (name === "share") window.dash_clientside.set_props("share-address", { data: opened });
  document.getElementById(name).showModal();
}

// Not by the address's fragment: Explore would take that for a jump, and start anew.
function skipToContent(_, event) {
  event.preventDefault();
  const content = document.querySelector("main .panels:not([hidden])") ?? document.querySelector("main");
  content.tabIndex = -1;
  content.focus({ preventScroll: true });
}

const CLICKS = {
  "#skip": skipToContent,
  "#verdicts-run": runOrStop,
  "[data-panel]:not(#panel-playback) .save": (menu) => offerSlides(menu.closest("[data-panel]")),
  "[data-open]": (element, event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    element.closest("dialog")?.close();
    open(element.dataset.open, element.closest(".gallery") ? ["pin"] : []);
  },
  "[data-dialog]": (button) => openDialog(button.dataset.dialog),
  "[data-close]": (button) => button.closest("dialog").close(),
  "[data-copy]": (button) => copy(document.getElementById(button.dataset.copy).textContent, button),
  "[data-export]": (button) => (button.closest("#panel-playback") ? saveRunning(explore.player, button) : exportPanel(button)),
  "[data-enlarge]": (button) => enlarge(button.getAttribute("aria-pressed") === "true" ? null : button.closest(".panel")),
  "#copy-link": (button) => copy(address(), button),
  "#listen": (button) => listen(button, explore.link),
  "#theme": switchTheme,
};
document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".corner [open]")) menu.open = !!event.target.closest("summary");
  for (const [selector, act] of Object.entries(CLICKS)) {
    const element = event.target.closest(selector);
    if (element) return act(element, event);
  }
});
document.addEventListener("submit", (event) => {
  if (event.target.id !== "share-form") return;
  event.preventDefault();
  openPasted(document.getElementById("share-paste").value);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && enlarge(null));
document.addEventListener("fullscreenchange", () => document.fullscreenElement || enlarge(null));
document.addEventListener("sgen:open", ({ detail }) => open(detail));
dark.addEventListener("change", repaint);

// Dash calls its radio buttons and checkboxes a listbox, which hides them from screen readers.
function mendRoles() {
  for (const list of document.querySelectorAll(".dash-radioitems[role], .dash-checklist[role]")) {
    list.removeAttribute("role");
  }
  for (const option of document.querySelectorAll(".dash-options-list:not([role]) [aria-selected]")) {
    for (const name of ["role", "aria-selected"]) option.removeAttribute(name);
  }
}

function start() {
  const root = document.getElementById("explore");
  if (root) explore ??= new Explore(root);
  followSources();
  mendRoles();
}
const watcher = new MutationObserver(start);
watcher.observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-source", "aria-selected"] });
start();

try {
  page.dataset.theme = localStorage.getItem("theme") ?? "";
} catch {} // a page embedded in another site may have no storage
