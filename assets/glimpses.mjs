// What a saved page needs to show a state within one frame. It is unpacked ahead of the slider.

import { unpack } from "./painter.mjs";
import { stored } from "./stored.mjs";

const MOST_DOTS = 2000; // in a chart, as in the live page's sketches
const MOST_KEPT = 150;
const glimpses = new Map(); // by state, with the least lately used first

function thinned(cloud, every) {
  const fewer = (array) => ({ ...array, bdata: unpack(array).filter((_, i) => i % every === 0).buffer });
  return { ...cloud, x: fewer(cloud.x), y: fewer(cloud.y) };
}

// For the painter, if that can draw it.
function sketch(figure) {
  const { data, layout } = figure;
  if (data.some(({ type }) => type !== "scatter")) return figure;
  const isCloud = (trace) => trace.meta === "cloud";
  const every = Math.ceil(data.filter(isCloud).reduce((dots, { x }) => dots + unpack(x).length, 0) / MOST_DOTS);
  return {
    data: data.map((trace) => (isCloud(trace) ? thinned(trace, every) : trace)),
    layout: { ...layout, meta: { ...layout.meta, sketch: true } },
  };
}

function unpacked({ controls, views, running }) {
  const sketches = {};
  for (const [name, part] of Object.entries(views)) {
    const view = stored(part);
    sketches[name] = { ...view, figures: view.figures.map(sketch) };
  }
  return { ...stored(controls), sketches, stretch: running && stored(running) };
}

export function glimpseOf(state) {
  const glimpse = glimpses.get(state) ?? unpacked(state);
  glimpses.delete(state);
  glimpses.set(state, glimpse);
  if (glimpses.size > MOST_KEPT) glimpses.delete(glimpses.keys().next().value);
  return glimpse;
}

let timer;

// One at a time, so that the page goes on answering.
export function prepareGlimpses([state, ...later]) {
  clearTimeout(timer);
  if (!state) return;
  timer = setTimeout(() => {
    glimpseOf(state);
    prepareGlimpses(later);
  });
}
