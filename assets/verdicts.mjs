// The overview of the papers' claims. Each verdict is computed now, one figure after another.

import { setText } from "./dom.mjs";
import { ask } from "./server.mjs";

let run; // the one in progress

async function judge(cell, isWanted) {
  setText(cell, "running…");
  while (isWanted()) {
    const { verdict, progress, waiting } = await ask(cell.dataset.verdict);
    if (!isWanted()) return;
    if (waiting) continue;
    if (progress < 1) setText(cell, `${Math.round(100 * progress)}% done`);
    else {
      cell.className = `verdict ${verdict?.kind ?? ""}`;
      cell.toggleAttribute("data-judged", Boolean(verdict));
      return setText(cell, verdict?.text ?? "could not be run");
    }
  }
}

function tally() {
  const all = document.querySelectorAll("[data-verdict]").length;
  const texts = [...document.querySelectorAll("[data-judged]")].map((cell) => cell.textContent);
  const counts = [...new Set(texts)].map((text) => `${text}: ${texts.filter((one) => one === text).length}`);
  setText(document.getElementById("verdicts-tally"), [`${texts.length} of ${all} computed`, ...counts].join(" · "));
}

const unjudged = () => document.querySelectorAll("[data-verdict]:not([data-judged])");

function stop(button) {
  run = undefined;
  for (const cell of unjudged()) if (/…|%/.test(cell.textContent)) setText(cell, "not run yet");
  setText(button, "Run the rest");
  button.hidden = !unjudged().length;
}

export async function runOrStop(button) {
  if (run) return stop(button);
  const own = (run = {});
  setText(button, "Stop");
  for (const cell of unjudged()) {
    await judge(cell, () => run === own);
    if (run !== own) return;
    tally();
  }
  stop(button);
}
