// "Save as a web page". The server lists the page's parts and computes each when asked. The file
// is put together here, so to stop is to stop asking.

import { download, setText } from "./dom.mjs";
import { alertOf, ask } from "./server.mjs";

const byId = (name) => document.getElementById(`save-${name}`);
const SLIDERS = [1, 2];
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

let link, coming; // the query that Save would take, and the newest that Share has given
let run; // the one in progress

function say(text, problem) {
  setText(byId("status"), text);
  byId("problem").replaceChildren(...(problem ? [alertOf(problem)] : []));
}

function showWhatCanBeDone() {
  for (const n of SLIDERS) {
    byId(`key-${n}`).disabled = Boolean(run);
    byId(`values-${n}`).disabled = Boolean(run) || !byId(`key-${n}`).value;
  }
  byId("stops").disabled = Boolean(run);
  byId("start").disabled = !run && !link;
  byId("progress").hidden = !run;
  setText(byId("start"), run ? "Stop" : "Save");
}

// The reply, once the server has got round to it; or nothing, if it is no longer wanted.
async function answer(address, sent, isWanted) {
  while (isWanted()) {
    const reply = await ask(address, sent);
    if (!reply.waiting) return isWanted() ? reply : undefined;
  }
}

// Nothing can be saved until the menus are those of the dialog's link.
async function offerSliders(next) {
  if (!byId("start")) return;
  [link, coming] = ["", next];
  showWhatCanBeDone();
  const reply = await answer("api/saved/sliders", { link: next }, () => next && next === coming);
  if (!reply) return;
  if (reply.failed) return say("", reply.failed);
  link = next;
  setText(byId("about"), reply.about);
  for (const n of SLIDERS) {
    const menu = byId(`key-${n}`);
    const wanted = menu.options.length ? menu.value : n === 1 ? reply.usual : "";
    menu.replaceChildren(new Option("none", ""), ...reply.sliders.map(([key, label]) => new Option(label, key)));
    menu.value = reply.sliders.some(([key]) => key === wanted) ? wanted : "";
    menu.closest("div").hidden = reply.isLesson;
  }
  showWhatCanBeDone();
}

function wishes() {
  const chosen = SLIDERS.filter((n) => byId(`key-${n}`).value);
  const vary = chosen.map((n) => `${byId(`key-${n}`).value}=${byId(`values-${n}`).value}`);
  return { link, vary, stops: byId("stops").value, address: document.getElementById("share-link").textContent };
}

// {file, name}; {failed}; or nothing, if it was stopped.
async function gather(isWanted) {
  const plan = await answer("api/saved/plan", wishes(), isWanted);
  if (!plan || plan.failed) return plan;
  const { opening, states, closing, name } = plan;
  const elements = new Set();
  for (const [done, parts] of states.entries()) {
    for (const [place, part] of parts.entries()) {
      let reply;
      do {
        reply = await answer("api/saved/part", part, isWanted);
        if (!reply || reply.failed) return reply;
        byId("progress").value = (done + (place + reply.progress) / parts.length) / states.length;
      } while (reply.progress < 1);
      for (const element of reply.elements) elements.add(element);
    }
    const size = [...elements].reduce((sum, { length }) => sum + length, 0);
    const expected = opening.length + closing.length + (size * states.length) / (done + 1);
    say(`${done + 1} of ${states.length} states. The file will have about ${megabytes(expected)}.`);
  }
  return { file: new Blob([opening, ...elements, closing], { type: "text/html" }), name };
}

async function save() {
  const own = (run = {});
  byId("progress").value = 0;
  say("Starting…");
  showWhatCanBeDone();
  const result = await gather(() => run === own);
  if (!result) return;
  if (result.file) download(result.file, result.name);
  end(result.file ? `Saved ${result.name}, ${megabytes(result.file.size)}.` : "", result.failed);
}

function end(text, problem) {
  run = undefined;
  say(text, problem);
  showWhatCanBeDone();
}

const stop = () => end("Stopped. Nothing was saved.");

document.addEventListener("sgen:share", ({ detail }) => offerSliders(detail));
document.addEventListener("input", ({ target }) => target.closest("#share-choices") && offerSliders(""));
document.addEventListener("change", ({ target }) => target.closest("#share-save") && showWhatCanBeDone());
document.addEventListener("click", ({ target }) => target.id === "save-start" && (run ? stop() : save()));
