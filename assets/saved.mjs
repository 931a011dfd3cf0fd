// Starts a saved page. It is the live page with a list of states in the server's place.

import "./answers.mjs";
import { startDisplay } from "./display.mjs";
import { exportPanel, offerSlides } from "./export.mjs";
import { saveRunning } from "./keepsakes.mjs";
import { turnByClicker } from "./lesson.mjs";
import { followSources, refreshPlots } from "./panel.mjs";
import { Replay } from "./replay.mjs";
import { answerFrom } from "./server.mjs";
import { copy } from "./share.mjs";
import { listen } from "./sound.mjs";
import { stored, storedBytes } from "./stored.mjs";

const page = document.documentElement;
const byId = (id) => document.getElementById(id);
const { states, live, isLocal, addresses } = stored("index");
const liveAddress = (link) => `${live}?${link}`;

// To a site's other page if it has one for this link, and otherwise to a live copy.
function leaveFor(link) {
  const saved = addresses[`./?${link}`];
  if (saved) return location.assign(saved);
  byId("live-link").textContent = byId("live-open").href = liveAddress(link);
  byId("live-local").hidden = !isLocal;
  byId("live").showModal();
}

// What the live page does without, or does differently.
function dress({ link, presses, sound }) {
  byId("listen").hidden = !sound;
  byId("live-state").href = liveAddress(link);
  const next = byId("lesson-next");
  next.hidden = !("lesson-next" in presses || addresses[`./?${next.dataset.open}`]);
}

if (!page.dataset.plotly) {
  page.dataset.plotly = URL.createObjectURL(new Blob([storedBytes("plotly")], { type: "text/javascript" }));
}
answerFrom(stored);
const replay = states.length ? new Replay(byId("explore"), states, dress) : undefined;

const CLICKS = {
  "[data-panel]:not(#panel-playback) .save": (menu) => offerSlides(menu.closest("[data-panel]")),
  "[data-export]": (button) => (button.closest("#panel-playback") ? saveRunning(replay.player, button) : exportPanel(button)),
  "[data-copy]": (button) => copy(byId(button.dataset.copy).textContent, button),
  "#listen": (button, event) => listen(button, stored(replay.state.sound), event),
  "#live-state": (_, event) => {
    if (!isLocal) return; // or else the address alone would lead most readers to an error
    event.preventDefault();
    leaveFor(replay.state.link);
  },
  "#choice [data-edit]": (button) => replay.choose(button.dataset.edit),
  "button[data-open], #answers": (button) => replay?.press(button.id) || leaveFor(button.dataset.open),
  'a[href^="./?"]': (link, event) => {
    event.preventDefault();
    leaveFor(link.getAttribute("href").slice("./?".length));
  },
};
startDisplay(CLICKS, () => (replay ? replay.repaint() : refreshPlots()), () => replay?.player?.moveOrStop());
document.addEventListener("sgen:open", ({ detail }) => leaveFor(detail));
if (replay) document.addEventListener("keydown", turnByClicker);
followSources();
byId("opening").remove();
