// A panel's frame, filled from views. Each follows the address in its `data-source`, and all share
// one request at a time, in turn: no backlog can form, and to cancel is to stop asking.

import { setAttribute, setHtml } from "./dom.mjs";
import { Plot, loadPlotly } from "./plot.mjs";
import { scanButton } from "./scan.mjs";
import { alertOf, ask, pause } from "./server.mjs";

const PARTS = `<progress max="1" aria-label="Progress"></progress><div class="plots" role="img"></div>
  <ul class="legend"></ul><table></table><p class="note"></p><button class="offer" hidden></button>
  <p class="waiting"></p><p class="summary" aria-live="polite"></p>`;

const BROAD = 1.7; // width over height, from which a leading chart has the others beside it
const panels = new WeakMap();
const turns = new Set();

export function panelAt(root) {
  if (!panels.has(root)) panels.set(root, new Panel(root));
  return panels.get(root);
}

export function legendOf(figures) {
  const entries = new Map();
  for (const { name, showlegend, fill, marker, line, type } of figures.flatMap(({ data }) => data)) {
    if (!showlegend || !type.startsWith("scatter")) continue;
    const shape = fill ? "area" : marker ? marker.symbol ?? "circle" : line.dash === "solid" ? "line" : "dashed";
    entries.set(name, `<li class="${shape}" style="--key:${(marker ?? line).color}">${name}</li>`);
  }
  const isPinned = (name) => /pinned\)?$/.test(name);
  const names = [...entries.keys()].sort((one, other) => isPinned(one) - isPinned(other));
  return names.map((name) => entries.get(name)).join("");
}

function tableOf({ table: [head, ...rows], quantities = [] }, panelName) {
  const marks = head.slice(1).map((title) => (title.startsWith("▸") ? ' class="chosen"' : ""));
  const cells = (row, tag) => row.map((cell, i) => `<${tag}${marks[i] ?? ""}>${cell}</${tag}>`).join("");
  const named = (label, i) => `<th scope="row">${label}${scanButton(panelName, quantities[i], label)}</th>`;
  const body = rows.map(([label, ...row], i) => `<tr>${named(label, i)}${cells(row, "td")}`);
  return rows.length ? `<thead><tr><td></td>${cells(head.slice(1), "th")}<tbody>${body.join("")}` : "";
}

// A view's readings and its note as sentences, without any list that the note folds away.
export function inWords({ table: [[, ...heads], ...rows], note }) {
  const said = (cells) => cells.flatMap((cell, i) => (cell && cell !== "–" ? `${heads[i]}: ${cell}.` : []));
  return [...rows.map(([label, ...cells]) => [`${label}.`, ...said(cells)].join(" ")), note.split("<details>")[0]];
}

class Panel {
  constructor(root) {
    this.root = root;
    this.plots = [];
    const view = root.querySelector(".view");
    view.innerHTML = PARTS;
    view.toggleAttribute("data-chartless", true);
    [this.bar, this.plotArea, this.legend, this.table, this.note, this.offer, this.waiting, this.summary] =
      view.children;
    new ResizeObserver(([{ contentRect: room }]) =>
      requestAnimationFrame(() => this.plotArea.toggleAttribute("data-broad", room.width > BROAD * room.height)),
    ).observe(this.plotArea);
  }

  // Ask for this address until its view is complete; with none, stop.
  follow(address) {
    this.address = address;
    address ? turns.add(this) : turns.delete(this);
    if (address) this.root.setAttribute("aria-busy", "true");
    takeTurns();
  }

  // A live panel is about to be repainted, so only a slow one is dimmed.
  outdate(dim) {
    this.follow(undefined);
    setAttribute(this.root, "aria-busy", "true");
    setAttribute(this.root, "data-stale", dim);
  }

  // Says what went wrong, beside the button that was pressed, until the view changes.
  complain(text) {
    this.complaint?.remove();
    this.complaint = text ? this.root.insertBefore(alertOf(text), this.root.querySelector(".view")) : undefined;
  }

  // Everything but the charts, whose room depends on it.
  write(view) {
    this.view = view;
    this.complain("");
    const { figures } = view;
    while (this.plots.length > figures.length) this.plots.pop().remove();
    while (this.plots.length < figures.length) this.plots.push(new Plot(this.plotArea));
    setAttribute(this.plotArea.parentElement, "data-chartless", !figures.length);
    const sizes = figures.map((figure) => `minmax(0,${10 * figure.layout.meta.size}fr)`);
    const isRow = view.arrangement === "row";
    const rows = isRow ? "100%" : sizes.slice(0, 2).join(" ");
    const columns = sizes.slice(isRow ? 0 : 1).join(" ") || "100%";
    setAttribute(this.plotArea, "class", `plots ${view.arrangement}`);
    setAttribute(this.plotArea, "style", `--rows:${rows};--columns:${columns}`);
    setAttribute(this.plotArea, "aria-label", this.root.querySelector("h2").textContent);
    setHtml(this.legend, legendOf(figures));
    setHtml(this.table, tableOf(view, this.root.dataset.panel));
    setHtml(this.note, view.note);
    setHtml(this.offer, view.offer?.label ?? "");
    setHtml(this.waiting, "");
    setAttribute(this.offer, "hidden", !view.offer);
    setAttribute(this.offer, "data-open", view.offer?.link ?? "");
    setAttribute(this.bar, "value", view.progress);
    setAttribute(this.bar, "hidden", view.progress === 1);
    for (const button of this.root.querySelectorAll("[data-export=toml]")) setAttribute(button, "hidden", !view.files?.includes("toml"));
    if (view.hint) setHtml(this.root.querySelector("header p"), view.hint);
  }

  measure() {
    for (const plot of this.plots) plot.measure();
  }

  painted() {
    this.root.toggleAttribute("data-stale", false);
    this.root.dataset.frame = Number(this.root.dataset.frame) + 1;
  }

  async paintAtOnce() {
    await Promise.all(this.plots.map((plot, i) => plot.draw(this.view.figures[i])));
    this.painted();
  }

  async takeTurn() {
    const { address } = this;
    const reply = await ask(address);
    if (reply.figures?.length) await loadPlotly();
    if (address !== this.address) return;
    if (reply.waiting) return setHtml(this.waiting, reply.waiting);
    const view = reply.failed ? { figures: [], table: [[]], note: reply.failed, progress: 1 } : reply;
    this.write(view);
    this.shownAddress = address;
    this.measure();
    for (const [i, figure] of view.figures.entries()) {
      await this.plots[i].draw(figure);
      await pause(0); // a drag that starts now must not wait for the other charts
      if (view !== this.view || address !== this.address) return;
    }
    this.painted();
    if (view.progress === 1) this.finish();
  }

  finish() {
    turns.delete(this);
    if (this.table.scrollWidth > this.table.clientWidth + 1) this.table.tabIndex = 0; // for the keyboard to scroll
    this.root.setAttribute("aria-busy", "false");
    setHtml(this.summary, [`${this.root.querySelector("h2").innerHTML}.`, ...inWords(this.view)].join(" "));
  }
}

let takingTurns = false;
async function takeTurns() {
  if (takingTurns) return;
  takingTurns = true;
  await pause(0);
  while (turns.size) {
    const [panel] = turns;
    turns.delete(panel);
    if (!panel.root.isConnected) continue;
    turns.add(panel);
    await panel.takeTurn().catch((error) => {
      console.error(error);
      return pause(1000);
    });
  }
  takingTurns = false;
}

// For panels whose address comes from the layout or from a Dash callback.
export function followSources() {
  for (const root of document.querySelectorAll("[data-source]")) {
    const { source } = root.dataset;
    if (source === (root.followed ?? "")) continue;
    root.toggleAttribute("data-stale", Boolean(source && panelAt(root).view)); // it shows something else
    panelAt(root).follow((root.followed = source));
    if (!source) root.setAttribute("aria-busy", "false");
  }
}

export function refreshPlots() {
  for (const root of document.querySelectorAll("[data-panel]")) {
    for (const plot of panels.get(root)?.plots ?? []) plot.refresh();
  }
}
