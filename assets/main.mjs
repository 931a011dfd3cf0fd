// Starts what the page that Dash has rendered needs.

import { Explore } from "./explore.mjs";
import { followSources, refreshPlots } from "./panel.mjs";
import { announce } from "./server.mjs";

const page = document.documentElement;
const dark = matchMedia("(prefers-color-scheme: dark)");
let explore;

function open(link) {
  if (explore) explore.open(link);
  else location.assign(`./?${link}`);
}

function switchTheme() {
  const isDark = page.dataset.theme ? page.dataset.theme === "dark" : dark.matches;
  page.dataset.theme = isDark ? "light" : "dark";
  refreshPlots();
  localStorage.setItem("theme", page.dataset.theme);
}

// A classroom's page is plain HTTP, where there is no navigator.clipboard.
function copy(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  return document.execCommand("copy");
}

function copyLink() {
  const address = explore?.link ? new URL(`?${explore.link}`, location).href : location.href;
  announce(copy(address) ? "Link copied." : "Copy the link from the address bar.");
  setTimeout(() => announce(""), 2500);
}

document.addEventListener("click", ({ target }) => {
  const offer = target.closest("[data-open]");
  if (offer) open(offer.dataset.open);
  else if (target.id === "theme") switchTheme();
  else if (target.id === "copy-link") copyLink();
});
document.addEventListener("sgen:open", ({ detail }) => open(detail));
dark.addEventListener("change", refreshPlots);

function start() {
  const root = document.getElementById("explore");
  if (root) {
    explore = new Explore(root);
    watcher.disconnect();
  }
  followSources();
}
const watcher = new MutationObserver(start);
watcher.observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-source"] });
start();

try {
  page.dataset.theme = localStorage.getItem("theme") ?? "";
} catch {} // a page embedded in another site may have no storage
