// One chart. During a drag the painter draws all of it. At rest Plotly draws it, with hover and
// zoom, and the painter adds only the clouds of dots.

import { setAttribute } from "./dom.mjs";
import { paint } from "./painter.mjs";

const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  scrollZoom: false,
  showTips: false,
  doubleClick: false,
  showAxisRangeEntryBoxes: false,
};

let plotly;
export function loadPlotly() {
  plotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = document.documentElement.dataset.plotly;
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      plotly = undefined;
      reject(new Error("Plotly could not be loaded"));
    };
    document.head.append(script);
  });
  return plotly;
}

// Every few ticks, so that their labels have room.
function thinned(axis, room, labelSize) {
  const every = Math.ceil((axis.tickvals.length * labelSize) / Math.max(room, 1));
  const anchor = Math.max(axis.tickvals.indexOf(0), 0);
  const last = axis.tickvals.length - 1;
  const alone = anchor < every && anchor + every > last; // one tick gives no scale, so keep the ends
  const kept = (_, i) => (alone ? i === 0 || i === last : (i - anchor) % every === 0);
  return { ...axis, tickvals: axis.tickvals.filter(kept), ticktext: axis.ticktext.filter(kept) };
}

// An axis's title, in smaller type if it would be cut off.
function fitted({ title }, room, em) {
  const letters = title.text.replace(/<[^>]*>/g, "").length;
  return { ...title, font: { size: Math.min(em, room / (0.54 * letters)) } };
}

// The figure's layout at this size, and the box in which its data lie.
export function arrange(figure, width, height, style) {
  const { xaxis, yaxis, meta, scene } = figure.layout;
  if (scene) return { layout: figure.layout, box: { width, height, left: 0, top: 0 } };
  const longest = (axis, least) => Math.max(least, ...axis.ticktext.map((text) => text.length + text.includes("×")));
  const em = style.size;
  const hasScale = figure.data.some((trace) => trace.colorbar);
  const [left, top] = [Math.round((1.9 + 0.58 * longest(yaxis, 3)) * em), Math.round(0.6 * em)];
  const [east, south] = [Math.round((hasScale ? 6.3 : 1.2) * em), Math.round(2.9 * em)];
  let [across, down] = [width - left - east, height - top - south];
  if (meta.square) across = down = Math.min(across, down);
  [across, down] = [Math.max(across, 10), Math.max(down, 10)];
  const box = { left, top, right: left + across, bottom: top + down };
  Object.assign(box, { width: box.right + east, height: box.bottom + south });
  const layout = {
    xaxis: { ...thinned(xaxis, across, (0.55 * longest(xaxis, 1) + 0.5) * em), title: fitted(xaxis, across + 2 * east, em) },
    yaxis: { ...thinned(yaxis, down, 1.2 * em), title: fitted(yaxis, down + 2 * top, em) },
  };
  return { layout, box };
}

export function plotlyFigure(data, layout, box, style) {
  const font = { family: style.family, size: style.size, color: style.ink };
  const common = { gridcolor: style.grid, linecolor: style.grid, zeroline: false };
  const dressed = (axis, more) => ({
    ...JSON.parse(JSON.stringify(axis)),
    ...common,
    ...more,
    title: { ...axis.title, font: { ...font, ...axis.title.font }, standoff: layout.scene ? undefined : 99 }, // as far out as fits
  });
  const flat = {
    showline: true,
    mirror: true,
    ticklabelstandoff: 3,
    tickangle: 0,
    hoverformat: ".5~g",
    exponentformat: "power",
    fixedrange: matchMedia("(pointer: coarse)").matches, // a finger on a chart scrolls the page
  };
  const solid = { showbackground: false, showspikes: false, tickfont: { size: 0.85 * style.size } };
  const { scene } = layout;
  const axes = scene
    ? { scene: { ...scene, camera: scene.camera ?? { eye: { x: 1.55, y: 1.35, z: 0.9 }, center: { z: -0.2 } } } }
    : { xaxis: dressed(layout.xaxis, flat), yaxis: dressed(layout.yaxis, flat) };
  if (scene) for (const name of ["xaxis", "yaxis", "zaxis"]) axes.scene[name] = dressed(scene[name], solid);
  const thick = (part, key) => part && { ...part, [key]: part[key] * style.weight };
  return {
    data: data.map((trace) => ({
      ...trace,
      ...(trace.line && { line: thick(trace.line, "width") }),
      ...(trace.marker && { marker: thick(trace.marker, "size") }),
    })),
    layout: {
      ...axes,
      font,
      width: box.width,
      height: box.height,
      margin: {
        l: box.left,
        t: box.top,
        r: box.width - (box.right ?? box.width),
        b: box.height - (box.bottom ?? box.height),
        autoexpand: false,
      },
      showlegend: false,
      hovermode: "closest",
      uirevision: scene ? "keep the camera" : undefined,
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
    },
  };
}

export class Plot {
  constructor(parent) {
    this.root = parent.appendChild(document.createElement("div"));
    this.root.className = "plot";
    this.root.innerHTML = "<div><canvas></canvas><div></div></div>";
    this.sheet = this.root.firstChild;
    [this.canvas, this.graph] = this.sheet.children;
    this.observer = new ResizeObserver(() => this.refresh());
    this.observer.observe(this.root);
  }

  remove() {
    this.figure = undefined;
    this.observer.disconnect();
    window.Plotly?.purge(this.graph);
    this.root.remove();
  }

  // Kept apart from drawing, so that a frame makes the browser lay the page out only once.
  measure() {
    const css = getComputedStyle(this.root);
    const style = {
      ink: css.color,
      grid: css.borderTopColor,
      family: css.fontFamily,
      size: parseFloat(css.fontSize),
      weight: parseFloat(css.getPropertyValue("--trace-weight")),
    };
    this.room = { width: this.root.clientWidth, height: this.root.clientHeight, style };
  }

  // After a change of size or theme.
  refresh() {
    const before = JSON.stringify(this.room);
    this.measure();
    if (this.figure && before !== JSON.stringify(this.room)) this.draw(this.figure).catch(() => {});
  }

  async draw(figure) {
    this.figure = figure;
    const { width, height, style } = this.room;
    if (!width || !height) return;
    const { layout, box } = arrange(figure, width, height, style);
    const show = (traces, axes, sketch) => {
      setAttribute(this.sheet, "style", `width:${box.width}px;height:${box.height}px`);
      setAttribute(this.sheet, "class", sketch ? "sketch" : "");
      paint(this.canvas, traces, axes, layout.scene ? { ...box, right: 0, bottom: 0 } : box, style, sketch);
    };
    if (figure.layout.meta.sketch) return show(figure.data, layout, true);

    const Plotly = await loadPlotly();
    if (figure !== this.figure) return;
    const isCloud = (trace) => trace.meta === "cloud";
    const rest = figure.data.filter((trace) => !isCloud(trace));
    await Plotly.react(this.graph, { ...plotlyFigure(rest, layout, box, style), config: CONFIG });
    if (figure !== this.figure) return;
    const showClouds = () => show(figure.data.filter(isCloud), this.graph.layout, false);
    showClouds();
    for (const event of ["plotly_relayout", "plotly_click"]) this.graph.removeAllListeners(event);
    this.graph.on("plotly_relayout", (change) => {
      if (layout.scene || figure !== this.figure || "xaxis.tickmode" in change) return;
      showClouds();
      Plotly.relayout(this.graph, { "xaxis.tickmode": "auto", "yaxis.tickmode": "auto" });
    });
    this.graph.layout.scene || this.resetOnDoubleClick(figure);
    this.graph.on("plotly_click", ({ points: [{ customdata: link }] }) => {
      if (link) document.dispatchEvent(new CustomEvent("sgen:open", { detail: link }));
    });
  }

  // The figure with the zoom or the rotation that the visitor has given it.
  asSeen(figure) {
    const seen = this.graph.layout;
    if (!seen || figure !== this.figure) return figure;
    const layout = { ...figure.layout };
    // Plotly writes the camera into its layout only after some drags, so the scene itself is asked.
    if (layout.scene) layout.scene = { ...layout.scene, camera: this.graph._fullLayout.scene._scene?.getCamera() };
    else if (seen.xaxis.tickmode === "auto")
      for (const name of ["xaxis", "yaxis"]) {
        const ticktext = layout[name].ticktext.map((text) => `${text}00`); // room for more digits
        layout[name] = { ...layout[name], range: [...seen[name].range], tickmode: "auto", ticktext };
      }
    return { ...figure, layout };
  }

  // Plotly would go back to the ranges of the first figure that it drew here.
  resetOnDoubleClick(figure) {
    this.graph.removeAllListeners("plotly_doubleclick");
    this.graph.on("plotly_doubleclick", () => figure === this.figure && this.draw(figure));
  }
}
