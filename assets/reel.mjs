// What the running system has done and is about to do: its frames, the marks of what was done to
// it, and the checkpoints from which the server can replay any moment of it.

import { unpack } from "./painter.mjs";

const [MOST_FRAMES, MOST_CHECKPOINTS, MOST_MARKS] = [3000, 200, 100];
const ONE_GESTURE = 700; // milliseconds

export const last = (list) => list[list.length - 1];

function framesOf({ begin, end, stride, rows }) {
  const length = (end.time - begin.time) / stride + 1;
  const frames = Array.from({ length }, (_, i) => ({ time: begin.time + i * stride, stride }));
  for (const [name, packed] of Object.entries(rows)) {
    const values = unpack(packed);
    const width = values.length / length;
    frames.forEach((frame, i) => (frame[name] = values.subarray(i * width, (i + 1) * width)));
  }
  return frames;
}

// A piece's first frame keeps the series that led up to it, but for the newest point if a hand has moved it.
function continuing({ recent, extremes, noise, stride }, first, isSetByHand) {
  const frame = { ...first, recent, extremes, noise, stride };
  if (!isSetByHand) return frame;
  const newest = first.recent.slice(-2).filter(Number.isFinite);
  return { ...frame, recent: Float32Array.of(...recent.slice(0, -newest.length), ...newest), noise: first.noise };
}

export class Reel {
  constructor() {
    Object.assign(this, { frames: [], marks: [], checkpoints: [] });
  }

  // The place of the last frame that is not after this time.
  placeOf(time) {
    let [low, high] = [0, this.frames.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      this.frames[middle].time <= time ? (low = middle) : (high = middle - 1);
    }
    return low;
  }

  // How the server gets to this time.
  wayTo(time) {
    const checkpoint = last(this.checkpoints.filter((each) => each.time <= time)) ?? this.checkpoints[0];
    return { checkpoint, skip: Math.max(time - checkpoint.time, 0) };
  }

  // A piece takes the place of all that came after its beginning.
  splice(piece) {
    const { time } = piece.begin;
    const frames = framesOf(piece);
    const known = this.frames[this.placeOf(time)];
    const isSetByHand = piece.marks.some((label) => label === "kick" || label === "paint");
    if (known?.time === time) frames[0] = continuing(known, frames[0], isSetByHand);
    else frames[0].stride = 1;
    this.frames = [...this.frames.filter((frame) => frame.time < time), ...frames].slice(-MOST_FRAMES);
    this.checkpoints = [...this.checkpoints.filter((each) => each.time < time), piece.begin].slice(-MOST_CHECKPOINTS);
    this.marks = this.marks.filter((mark) => mark.from <= time).slice(-MOST_MARKS);
    for (const label of piece.marks) this.mark(label, time);
    this.end = piece.end;
  }

  // A drag is one mark, which lasts from its first value to its last.
  mark(label, time) {
    const [before, now] = [last(this.marks), performance.now()];
    const subject = label.split(" = ")[0];
    const goesOn = label !== "kick" && before?.subject === subject && now - before.made < ONE_GESTURE;
    this.marks.push({ label, subject, from: goesOn ? this.marks.pop().from : time, time, made: now });
  }
}
