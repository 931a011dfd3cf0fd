// Saving the running system: the moment on screen as a picture, or the next seconds as a film.

import { download } from "./dom.mjs";
import { Pen, SvgContext, penOn } from "./pen.mjs";
import { announce, pause } from "./server.mjs";
import { Tableau } from "./tableau.mjs";

const PAGE = { width: 1280, height: 720 };
const [MARGIN, EM, CAPTION_LETTERS, FILM_SECONDS, FILM_RATE] = [32, 18, 150, 8, 30];

export function offerFilm(root) {
  if (!window.MediaRecorder || !HTMLCanvasElement.prototype.captureStream) return;
  const button = `<button data-export="film">Film (the next ${FILM_SECONDS} seconds)</button>`;
  root.querySelector("[data-export=png]").insertAdjacentHTML("afterend", button);
}

const styleOf = (player) => ({ ...player.room.style, ...player.runner.scenery.colours, em: EM });

function tableauOf(player) {
  const box = { x: MARGIN, y: 2 * MARGIN, width: PAGE.width - 2 * MARGIN, height: PAGE.height - 4 * MARGIN };
  const { scenery } = player.runner;
  return new Tableau(box, EM, scenery);
}

function drawPage(pen, player, tableau) {
  const pairs = [...new URLSearchParams(player.runner.link)].map(
    ([key, value]) => `${key}=${value.length > 30 ? "…" : value}`,
  );
  pen.rect(0, 0, PAGE.width, PAGE.height, pen.card);
  pen.text(player.root.querySelector("h2").textContent, MARGIN, 1.4 * MARGIN, {
    colour: pen.ink,
    bold: true,
    size: 1.4,
  });
  const lines = `SGen Lab  ${pairs.join("  ")}`.match(new RegExp(`\\S.{0,${CAPTION_LETTERS}}(?=\\s|$)`, "g"));
  lines.forEach((line, i) => pen.text(line, MARGIN, PAGE.height - MARGIN + i * EM, { size: 0.78 }));
  tableau.still(pen);
}

function picture(player, pen) {
  const tableau = tableauOf(player);
  drawPage(pen, player, tableau);
  tableau.moving(pen, player.moment());
}

function svg(player) {
  const context = new SvgContext();
  picture(player, new Pen(context, styleOf(player)));
  const opening = `<svg xmlns="http://www.w3.org/2000/svg" width="${PAGE.width}" height="${PAGE.height}">`;
  return new Blob([opening, ...context.parts, "</svg>"], { type: "image/svg+xml" });
}

function png(player) {
  const canvas = document.createElement("canvas");
  picture(player, penOn(canvas, PAGE, styleOf(player), 2));
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// Whatever the visitor does meanwhile is in it.
async function film(player) {
  const [canvas, backdrop] = [0, 1].map(() => document.createElement("canvas"));
  let [scenery, tableau] = [];
  player.onPaint = () => {
    if (scenery !== player.runner.scenery) {
      [scenery, tableau] = [player.runner.scenery, tableauOf(player)];
      drawPage(penOn(backdrop, PAGE, styleOf(player), 1), player, tableau);
    }
    const pen = penOn(canvas, PAGE, styleOf(player), 1);
    pen.image(backdrop, { x: 0, y: 0, ...PAGE });
    tableau.moving(pen, player.moment());
  };
  try {
    player.onPaint();
    player.setPlaying(true);
    const recorder = new MediaRecorder(canvas.captureStream(FILM_RATE), { videoBitsPerSecond: 4e6 });
    const recorded = new Promise((resolve, reject) =>
      Object.assign(recorder, { ondataavailable: resolve, onerror: reject }),
    );
    recorder.start();
    for (let left = FILM_SECONDS; left > 0; left--) {
      announce(`Filming: ${left} s to go. The controls still work.`);
      await pause(1000);
    }
    recorder.stop();
    return (await recorded).data;
  } finally {
    player.onPaint = undefined;
    player.moveOrStop();
  }
}

async function fromServer(player, kind) {
  const response = await fetch(
    `api/export/panel.${kind}?${new URLSearchParams({ name: "playback", link: player.runner.link })}`,
  );
  if (!response.ok || response.headers.get("Content-Type").includes("json")) throw new Error("busy");
  return response.blob();
}

export async function saveRunning(player, button) {
  const kind = button.dataset.export;
  button.disabled = true;
  try {
    const blob = await ({ svg, png, film }[kind] ?? fromServer)(player, kind);
    const ending = kind === "film" ? (blob.type.includes("mp4") ? "mp4" : "webm") : kind;
    download(blob, `sgen-playback.${ending}`);
    announce("");
  } catch {
    announce("That could not be saved. Try again in a moment.");
  }
  button.disabled = false;
}
