// Starts what the page that Dash has rendered needs.

import { startDisplay } from "./display.mjs";
import { Explore } from "./explore.mjs";
import { exportPanel, offerSlides } from "./export.mjs";
import { Follower } from "./follower.mjs";
import "./homework.mjs";
import { saveRunning } from "./keepsakes.mjs";
import { Leader } from "./leader.mjs";
import { turnByClicker } from "./lesson.mjs";
import { followSources, refreshPlots } from "./panel.mjs";
import "./saving.mjs";
import { announce } from "./server.mjs";
import { Share, copy } from "./share.mjs";
import { listen } from "./sound.mjs";
import { runOrStop } from "./verdicts.mjs";

let explore, share, leader, follower;

function open(link, kept) {
  if (explore) explore.open(link, kept);
  else location.assign(`./?${link}`);
}

const repaint = () => (explore ? explore.repaint() : refreshPlots());

async function offerSaving() {
  await share.open();
  document.getElementById("share-save").scrollIntoView();
}

function lead() {
  follower.leave();
  leader.showInvitation();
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
  "[data-dialog=share]": () => share.open(),
  "[data-dialog]": (button) => document.getElementById(button.dataset.dialog).showModal(),
  "[data-copy]": (button) => copy(document.getElementById(button.dataset.copy).textContent, button),
  "[data-export]": (button) => (button.closest("#panel-playback") ? saveRunning(explore.player, button) : exportPanel(button)),
  "[data-book]": (button) =>
    import("./book.mjs").then(
      ({ act }) => act(button, explore),
      () => announce("The lab book could not be fetched. Reload the page once the server is back."),
    ),
  "#copy-link": (button) => share.copyLink(button),
  "#copied-offer": offerSaving,
  "#lead": lead,
  "#listen": (button, event) => listen(button, `api/sound?${new URLSearchParams({ link: explore.link })}`, event),
};
startDisplay(CLICKS, repaint, () => explore?.player.moveOrStop());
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

// A tab goes on leading, or stays in its class, after a reload or a visit to another page.
function startExplore(root) {
  const room = new URLSearchParams(location.search).get("room");
  explore = new Explore(root);
  [leader, follower] = [new Leader(explore), new Follower(explore)];
  if (room) follower.join(room, true);
  else if (leader.wasLeading) leader.start();
  else if (follower.lastRoom) follower.join(follower.lastRoom, false);
}

function start() {
  const [root, dialog] = ["explore", "share"].map((id) => document.getElementById(id));
  if (root && !explore) startExplore(root);
  if (dialog) share ??= new Share(dialog, explore);
  followSources();
  mendRoles();
  if (explore && share) watcher.disconnect(); // Dash changes nothing more there, and a drag changes much
}
const watcher = new MutationObserver(start);
watcher.observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-source", "aria-selected"] });
start();
