// Saving a panel. A picture is drawn afresh by Plotly, on white, with every dot and the parameters.

import { inWords, panelAt } from "./panel.mjs";
import { arrange, loadPlotly, plotlyFigure } from "./plot.mjs";
import { announce, pause } from "./server.mjs";

const [WIDTH, EDGE, LINE, LINE_LENGTH] = [900, 24, 20, 115];
const AGAIN = "That could not be saved. Try again in a moment.";
const STYLE = { ink: "#1a2230", grid: "#dfe4eb", family: "Helvetica, Arial, sans-serif", size: 14, weight: 1 };

const plain = (html) => new DOMParser().parseFromString(html.replace(/<sub>/g, "_"), "text/html").body.textContent;
const escaped = (text) => Object.assign(document.createElement("i"), { textContent: text }).innerHTML;

async function chartPicture(figure, width, height) {
  const { layout, box } = arrange(figure, width, height, STYLE);
  const drawn = plotlyFigure(figure.data, layout, box, STYLE);
  const address = await (await loadPlotly()).toImage(drawn, { format: "svg", width: box.width, height: box.height });
  return { svg: decodeURIComponent(address.slice(address.indexOf(",") + 1)), ...box };
}

async function picture({ root, view, legend }) {
  const parts = [];
  let y = EDGE;
  const write = (text, style = "") => {
    for (const line of text.match(new RegExp(`\\S.{0,${LINE_LENGTH}}(?=\\s|$)|\\S{${LINE_LENGTH}}`, "g")) ?? []) {
      parts.push(`<text x="${EDGE}" y="${(y += LINE)}" ${style}>${escaped(line)}</text>`);
    }
  };
  write(root.querySelector("h2").textContent, 'font-size="20" font-weight="bold"');
  y += LINE;
  const rows = view.arrangement === "row" ? [view.figures] : [view.figures.slice(0, 1), view.figures.slice(1)];
  for (const [r, row] of rows.filter((figures) => figures.length).entries()) {
    const [width, height] = [(WIDTH - 2 * EDGE) / row.length, r ? 220 : 440];
    for (const [i, figure] of row.entries()) {
      const chart = await chartPicture(figure, width, height);
      parts.push(`<g transform="translate(${EDGE + (i + 0.5) * width - chart.width / 2} ${y})">${chart.svg}</g>`);
    }
    y += height + LINE / 2;
  }
  const signs = { area: "■", line: "━", dashed: "╍", "circle-open": "○" };
  for (const item of legend.children) {
    write(`${signs[item.className] ?? "●"} ${plain(item.innerHTML)}`, `fill="${item.style.getPropertyValue("--key")}"`);
  }
  for (const sentence of inWords(view)) write(plain(sentence));
  write(`SGen Lab  ${view.caption ?? ""}`, 'fill="#535e70" font-size="13"');
  const size = `width="${WIDTH}" height="${y + EDGE}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="${STYLE.family}" font-size="14"
    fill="${STYLE.ink}"><rect ${size} fill="white"/>${parts.join("")}</svg>`;
}

async function rasterised(svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

class Refusal extends Error {}

async function contents(panel, kind) {
  const { figures, table, note } = panel.view;
  const isPicture = kind === "svg" || kind === "png";
  if (isPicture && !figures.length && table.length < 2) throw new Refusal(`There is nothing to save. ${plain(note)}`);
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
  const kind = button.dataset.export;
  panel.complain("");
  announce("Saving as soon as the panel is complete…");
  while (panel.root.getAttribute("aria-busy") === "true" && panel.root.isConnected) await pause(100);
  try {
    const href = URL.createObjectURL(await contents(panel, kind));
    Object.assign(document.createElement("a"), { href, download: `sgen-${panel.root.dataset.panel}.${kind}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    panel.complain(error instanceof Refusal ? error.message : AGAIN);
  }
  announce("");
}
