// The running system as a moving point: among its own values, and among its modes' amplitudes.

import { unpack } from "./painter.mjs";
import { ruler } from "./traces.mjs";

const [TRAIL, LONGEST_TRAIL, SHADES] = [160, 640, 8]; // points
const [PATH_FRAMES, MAP_PIXELS, LEVELS] = [160, 200, 7];

// A trail's points, newest first, in stretches that fade with age.
function fading(points, draw) {
  const stretch = 2 * Math.ceil(points.length / 2 / SHADES);
  for (let age = SHADES - 1; age >= 0; age--)
    draw(points.slice(age * stretch, (age + 1) * stretch + 2), (1 - age / SHADES) ** 1.6);
}

export class Portrait {
  constructor(box, em, { edge }) {
    Object.assign(this, { box, title: "Each value against the last" });
    if (box.width < 15.3 * em) this.title = "Its portrait";
    this.x = ruler(-edge, edge, box.x, box.x + box.width);
    this.y = ruler(-edge, edge, box.y + box.height, box.y);
  }

  still(pen) {
    const { box, x, y } = this;
    pen.ground(box);
    pen.line([box.x, y(0), box.x + box.width, y(0), NaN, NaN, x(0), box.y, x(0), box.y + box.height], pen.rule);
    pen.text("S(t)", box.x + box.width - 0.3 * pen.em, y(0) - 0.3 * pen.em, { align: "right", size: 0.85 });
    pen.text("S(t − 1)", x(0) + 0.3 * pen.em, box.y + 0.95 * pen.em, { size: 0.85 });
  }

  trail(frames, place, name, most) {
    const points = [];
    for (let at = place; at >= 0 && frames[at][name] && points.length < 2 * most; at--) {
      const values = frames[at][name];
      for (let i = values.length - 1; i > 0; i--) {
        if (!Number.isNaN(values[i - 1])) points.push(this.x(values[i]), this.y(values[i - 1]));
      }
    }
    return points;
  }

  moving(pen, { reel, place, frame, scenery }) {
    const isJoined = scenery.smooth && frame.stride === 1;
    for (const [name, colour, size] of [
      ["twin", pen.twin, 0.42],
      ["recent", pen.ink, 0.28],
    ]) {
      const points = this.trail(reel.frames, place, name, frame.stride > 1 ? LONGEST_TRAIL : TRAIL);
      const side = 0.2 * pen.em;
      fading(points, (stretch, alpha) => {
        if (isJoined) pen.line(stretch, colour, 1, 0.5 * alpha);
        for (let i = 0; i < stretch.length; i += 2)
          pen.rect(stretch[i] - side / 2, stretch[i + 1] - side / 2, side, side, colour, 0.8 * alpha);
      });
      if (points.length) pen.disc(points[0], points[1], size * pen.em, colour);
    }
  }
}

export class Bars {
  constructor(box, em, { modes, edge }) {
    const top = 1.15 * Math.max(edge / Math.max(1, Math.round(edge - 0.4)), ...modes.map(({ expected }) => expected));
    Object.assign(this, { box, modes, title: modes.length > 1 ? "Its rhythms" : "Its rhythm" });
    this.y = ruler(0, top, box.y + box.height - 1.5 * em, box.y + 0.3 * em);
    this.pitch = box.width / modes.length;
    this.width = Math.min(0.55 * this.pitch, 2 * em);
  }

  middle(m) {
    return this.box.x + (m + 0.5) * this.pitch;
  }

  still(pen) {
    const { box, y } = this;
    pen.ground(box);
    pen.line([box.x, y(0), box.x + box.width, y(0)], pen.edge);
    const hasRoom = this.pitch > 4 * pen.em;
    const labels = this.modes.map(({ name }) => (hasRoom ? `k = ${name}` : name.replace(/[\d.]+/, Math.round)));
    const size = Math.min(0.9, ...labels.map((label) => (0.82 * this.pitch) / pen.widthOf(label)));
    labels.forEach((label, m) => pen.text(label, this.middle(m), y(0) + 1.1 * pen.em, { align: "center", size }));
  }

  moving(pen, { frame }) {
    const { y, width } = this;
    this.modes.forEach(({ expected }, m) => {
      const x = this.middle(m);
      pen.rect(x - width / 2, y(0), width, y(frame.amplitudes[m]) - y(0), pen.mode);
      if (expected) pen.line([x - 0.75 * width, y(expected), x + 0.75 * width, y(expected)], pen.ink, 1.2);
    });
    const [{ expected }] = this.modes;
    if (this.modes.length > 1 || !expected) return;
    pen.text("theory", this.middle(0), Math.max(y(expected) - 0.4 * pen.em, this.box.y + pen.em), {
      align: "center",
      size: 0.85,
    });
  }
}

// The landscape in terraces, the deeper the stronger in colour.
function terraces(packed, colour) {
  const heights = unpack(packed);
  const side = Math.sqrt(heights.length);
  const canvas = Object.assign(document.createElement("canvas"), { width: MAP_PIXELS, height: MAP_PIXELS });
  const context = canvas.getContext("2d");
  const image = context.createImageData(MAP_PIXELS, MAP_PIXELS);
  const rgb = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  const between = (at, share) => heights[at] + share * (heights[at + 1] - heights[at]);
  for (let pixel = 0; pixel < MAP_PIXELS ** 2; pixel++) {
    const across = ((pixel % MAP_PIXELS) * (side - 1)) / MAP_PIXELS;
    const up = ((MAP_PIXELS - 1 - Math.floor(pixel / MAP_PIXELS)) * (side - 1)) / MAP_PIXELS;
    const at = Math.floor(up) * side + Math.floor(across);
    const height = between(at, across % 1) * (1 - (up % 1)) + between(at + side, across % 1) * (up % 1);
    const level = LEVELS * Math.max(1 - Math.max(height, 0) ** 0.75, 0);
    const terrace = Math.floor(level) + Math.min(8 * (level % 1), 1); // with a soft step
    image.data.set(rgb, 4 * pixel);
    image.data[4 * pixel + 3] = (175 * terrace) / LEVELS;
  }
  context.putImageData(image, 0, 0);
  return canvas;
}

export class Landscape {
  constructor(box, em, { modes, landscape }) {
    Object.assign(this, { box, modes, landscape, title: "Rival rhythms" });
    this.x = ruler(0, landscape.reach, box.x, box.x + box.width);
    this.y = ruler(0, landscape.reach, box.y + box.height, box.y);
  }

  still(pen) {
    const { box, modes } = this;
    pen.ground(box);
    pen.image(terraces(this.landscape.heights, pen.mode), box);
    ["pinker is deeper", `k = ${modes[1].name} ↑`, `k = ${modes[0].name} →`].forEach((text, i) =>
      pen.text(text, box.x + box.width - 0.5 * pen.em, box.y + 1.2 * (i + 1) * pen.em, { size: 0.9, align: "right" }),
    );
  }

  moving(pen, { reel, place }) {
    const { box } = this;
    const frames = reel.frames
      .slice(Math.max(place - PATH_FRAMES, 0), place + 1)
      .filter(({ amplitudes }) => amplitudes.length === 2);
    const points = frames.reverse().flatMap(({ amplitudes }) => [this.x(amplitudes[0]), this.y(amplitudes[1])]);
    const [[x, y], bottom, thick] = [points, box.y + box.height, 0.25 * pen.em];
    pen.rect(box.x, bottom, x - box.x, thick, pen.mode);
    pen.rect(box.x, bottom, -thick, y - bottom, pen.mode);
    fading(points, (stretch, alpha) => pen.line(stretch, pen.ink, 1, 0.7 * alpha));
    pen.disc(x, y, 0.38 * pen.em, pen.ink, pen.card);
  }
}
