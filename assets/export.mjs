// Saving a panel. A picture is drawn afresh by Plotly, on white, with every dot and the parameters.

import { download } from "./dom.mjs";
import { inWords, legendOf, panelAt } from "./panel.mjs";
import { arrange, loadPlotly, plotlyFigure } from "./plot.mjs";
import { announce, pause } from "./server.mjs";

const [WIDTH, EDGE, LINE, LINE_LENGTH] = [900, 24, 20, 115];
const AGAIN = "That could not be saved. Try again in a moment.";
const STYLE = { ink: "#1a2230", grid: "#dfe4eb", family: "Helvetica, Arial, sans-serif", size: 14, weight: 1 };
const SLIDE = { width: 960, height: 540, side: 240, style: { ...STYLE, size: 20, weight: 1.8 } }; // saved at twice this
const SIGNS = { area: "■", line: "━", dashed: "╍", "circle-open": "○" };

const plain = (html) => new DOMParser().parseFromString(html.replace(/<sub>/g, "_"), "text/html").body.textContent;
const escaped = (text) => Object.assign(document.createElement("i"), { textContent: text }).innerHTML;

const wrapped = (text, length) => text.match(new RegExp(`\\S.{0,${length}}(?=\\s|$)|\\S{${length}}`, "g")) ?? [];
const figuresOf = ({ view, plots }) => view.figures.map((figure, i) => plots[i].asSeen(figure));
const keyOf = (item) => `${SIGNS[item.className] ?? "●"} ${plain(item.innerHTML)}`;
const colourOf = (item) => `fill="${item.style.getPropertyValue("--key")}"`;

// How the pinned state differs, if these charts draw one.
function whatDiffers(legend) {
  const notice = document.getElementById("pinned")?.innerHTML ?? "";
  return legend.textContent.includes("pinned") && notice.startsWith("Pinned") ? plain(notice) : "";
}

function sheet(width, height, parts) {
  const size = `width="${width}" height="${height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="${STYLE.family}" font-size="14"
    fill="${STYLE.ink}"><rect ${size} fill="white"/>${parts.join("")}</svg>`;
}

async function chartPicture(figure, width, height, style = STYLE) {
  const { layout, box } = arrange(figure, width, height, style);
  const drawn = plotlyFigure(figure.data, layout, box, style);
  const address = await (await loadPlotly()).toImage(drawn, { format: "svg", width: box.width, height: box.height });
  return { svg: decodeURIComponent(address.slice(address.indexOf(",") + 1)), ...box };
}

async function picture(panel) {
  const { root, view, legend } = panel;
  const figures = figuresOf(panel);
  const parts = [];
  let y = EDGE;
  const write = (text, style = "") => {
    for (const line of wrapped(text, LINE_LENGTH)) {
      parts.push(`<text x="${EDGE}" y="${(y += LINE)}" ${style}>${escaped(line)}</text>`);
    }
  };
  write(root.querySelector("h2").textContent, 'font-size="20" font-weight="bold"');
  y += LINE;
  const rows = view.arrangement === "row" ? [figures] : [figures.slice(0, 1), figures.slice(1)];
  for (const [r, row] of rows.filter((row) => row.length).entries()) {
    const [width, height] = [(WIDTH - 2 * EDGE) / row.length, r ? 220 : 440];
    for (const [i, figure] of row.entries()) {
      const chart = await chartPicture(figure, width, height);
      parts.push(`<g transform="translate(${EDGE + (i + 0.5) * width - chart.width / 2} ${y})">${chart.svg}</g>`);
    }
    y += height + LINE / 2;
  }
  for (const item of legend.children) write(keyOf(item), colourOf(item));
  write(whatDiffers(legend));
  for (const sentence of inWords(view)) write(plain(sentence));
  write(`SGen Lab  ${view.caption ?? ""}`, 'fill="#535e70" font-size="13"');
  return sheet(WIDTH, y + EDGE, parts);
}

// One chart in large type, with its legend beside it.
async function slide({ root, view }, figure) {
  const { width, height, side, style } = SLIDE;
  const text = (words, x, y, size, more = "") => `<text x="${x}" y="${y}" font-size="${size}" ${more}>${escaped(words)}</text>`;
  const legend = Object.assign(document.createElement("ul"), { innerHTML: legendOf([figure]) });
  const keys = [...legend.children].flatMap((item) => wrapped(keyOf(item), 22).map((line) => [line, colourOf(item)]));
  const beside = keys.length ? side : 0;
  const differences = wrapped(whatDiffers(legend), 85).slice(0, 3);
  const top = 66 + 24 * differences.length;
  const chart = await chartPicture(figure, width - 2 * EDGE - beside, height - 44 - top, style);
  const left = (width - chart.width - beside) / 2;
  const stopped = view.progress < 1 ? `stopped at ${Math.round(100 * view.progress)}%  ` : "";
  const caption = wrapped(`SGen Lab  ${stopped}${view.caption ?? ""}`, 150).slice(0, 2);
  const step = Math.min(28, (height - 74 - top) / keys.length);
  return sheet(width, height, [
    text(root.querySelector("h2").textContent, EDGE, 46, 30, 'font-weight="bold"'),
    ...differences.map((line, i) => text(line, EDGE, 76 + 24 * i, style.size)),
    `<g transform="translate(${left} ${top})">${chart.svg}</g>`,
    ...keys.map(([line, colour], i) => text(line, left + chart.width + 8, top + 30 + i * step, style.size, colour)),
    ...caption.map((line, i) => text(line, EDGE, height - 22 + 14 * i, 12, 'fill="#535e70"')),
  ]);
}

// The menu gets a button for each chart that the panel has now.
export function offerSlides(root) {
  for (const old of root.querySelectorAll("[data-chart]")) old.remove();
  const figures = panelAt(root).view?.figures ?? [];
  const buttons = figures.map(({ layout: { scene, ...flat } }, chart) => {
    const { xaxis, yaxis } = scene ?? flat;
    const which = figures.length > 1 ? `: ${yaxis.title.text} against ${xaxis.title.text}` : "";
    return `<button data-export="png" data-chart="${chart}">Slide (16:9)${which}</button>`;
  });
  root.querySelector("[data-export=png]").insertAdjacentHTML("afterend", buttons.join(""));
}

async function rasterised(svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

class Refusal extends Error {}

async function contents(panel, { export: kind, chart }) {
  const { figures, table, note } = panel.view;
  const isPicture = kind === "svg" || kind === "png";
  if (isPicture && !figures.length && table.length < 2) throw new Refusal(`There is nothing to save. ${plain(note)}`);
  if (chart && !figures[chart]) throw new Refusal("That chart has gone. Choose again.");
  if (chart) return rasterised(await slide(panel, figuresOf(panel)[chart]));
  if (kind === "svg") return new Blob([await picture(panel)], { type: "image/svg+xml" });
  if (kind === "png") return rasterised(await picture(panel));
  const response = await fetch(panel.shownAddress.replace(/^api\/view\/([^?]*)/, `api/export/$1.${kind}`));
  if (!response.ok) throw new Error(response.statusText);
  if (!response.headers.get("Content-Type").includes("json")) return response.blob();
  const { failed } = await response.json();
  throw new Refusal(failed ?? AGAIN);
}

export async function exportPanel(button) {
  const panel = panelAt(button.closest("[data-panel]"));
  const { export: kind, chart } = button.dataset;
  const name = `sgen-${panel.root.dataset.panel}${chart ? "-slide" : ""}.${kind}`;
  panel.complain("");
  announce("Saving as soon as the panel is complete…");
  while (panel.root.getAttribute("aria-busy") === "true" && panel.root.isConnected) await pause(100);
  try {
    download(await contents(panel, { export: kind, chart }), name);
  } catch (error) {
    panel.complain(error instanceof Refusal ? error.message : AGAIN);
  }
  announce("");
}
