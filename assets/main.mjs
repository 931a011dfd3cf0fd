// Starts what the page that Dash has rendered needs.

import { startDisplay } from "./display.mjs";
import { Explore } from "./explore.mjs";
import { exportPanel, offerSlides } from "./export.mjs";
import { saveRunning } from "./keepsakes.mjs";
import { turnByClicker } from "./lesson.mjs";
import { followSources, refreshPlots } from "./panel.mjs";
import { copy, openPasted } from "./share.mjs";
import { listen } from "./sound.mjs";
import { runOrStop } from "./verdicts.mjs";

let explore;

function open(link, kept) {
  if (explore) explore.open(link, kept);
  else location.assign(`./?${link}`);
}

const repaint = () => (explore ? explore.repaint() : refreshPlots());

const address = () => (explore?.link ? new URL(`?${explore.link}`, location).href : location.href);

function openDialog(name) {
  // The time makes each opening a change, so that the dialog starts afresh.
  const opened = { address: address(), at: Date.now() };
  if (name === "share") window.dash_clientside.set_props("share-address", { data: opened });
  document.getElementById(name).showModal();
}

const CLICKS = {
  "#verdicts-run": runOrStop,
  "[data-panel]:not(#panel-playback) .save": (menu) => offerSlides(menu.closest("[data-panel]")),
  "[data-open]": (element, event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    element.closest("dialog")?.close();
    open(element.dataset.open, element.closest("#lesson") ? ["title", "caption"] : element.closest(".gallery") ? ["pin"] : []);
  },
  "[data-dialog]": (button) => openDialog(button.dataset.dialog),
  "[data-copy]": (button) => copy(document.getElementById(button.dataset.copy).textContent, button),
  "[data-export]": (button) => (button.closest("#panel-playback") ? saveRunning(explore.player, button) : exportPanel(button)),
  "#copy-link": (button) => copy(address(), button),
  "#listen": (button, event) => listen(button, explore.link, event),
};
startDisplay(CLICKS, repaint, () => explore?.player.moveOrStop());
document.addEventListener("submit", (event) => {
  if (event.target.id !== "share-form") return;
  event.preventDefault();
  openPasted(document.getElementById("share-paste").value);
});
document.addEventListener("keydown", turnByClicker);
document.addEventListener("sgen:open", ({ detail }) => open(detail));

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
