// The running system against time: its series, with what was done to it, and its twin's distance.

import { grouped, within } from "./diagram.mjs";
import { last } from "./reel.mjs";

const SECONDS = 8; // across the trace
const MOST_SAMPLES = 1000; // beyond these it shows the series' outline
const DECADES = [-12, 1];
const SCALE_WIDTH = 2.8; // ems, for the numbers beside the twin's distance
const LOUDEST = 4 / Math.PI; // the amplitude of a square wave

// From a value between `low` and `high` to a pixel between `from` and `to`.
export const ruler = (low, high, from, to) => (value) =>
  from + ((within(value, low, high) - low) / (high - low)) * (to - from);

function samplesOf(frames, name, x, y) {
  const points = [];
  for (const { time, stride, [name]: values } of frames) {
    const count = values ? Math.min(stride, values.length) : 0;
    for (let back = count - 1; back >= 0; back--) points.push(x(time - back), y(values[values.length - 1 - back]));
  }
  return points;
}

// The stretch of time on show, which is the same for every chart, and the frames and marks within it.
function timeAxis(box, em, { reel, place, playhead, speed, scenery }) {
  const span = Math.max(SECONDS * speed, 24);
  const begin = Math.max(playhead - span, 0);
  return {
    span,
    end: begin + span,
    x: ruler(begin, begin + span, box.x + (scenery.twin ? SCALE_WIDTH * em : 0), box.x + box.width - 0.6 * em),
    frames: reel.frames.slice(reel.placeOf(begin), place + 1),
    marks: reel.marks.filter(({ time }) => time >= begin),
  };
}

function drawMark(pen, box, x, { from, time }) {
  pen.rect(x(from), box.y, x(time) - x(from), box.height, pen.soft, 0.14);
  pen.line([x(time), box.y, x(time), box.y + box.height], pen.soft);
}

export class Trace {
  constructor(box, em, { edge, landscape, modes }) {
    const top = landscape ? Math.max(edge, LOUDEST) : edge;
    Object.assign(this, { box, title: "The series", y: ruler(-top, top, box.y + box.height, box.y + 1.2 * em) });
    this.rivals = landscape ? modes : [];
  }

  still(pen) {
    const { x, width } = this.box;
    pen.ground(this.box);
    pen.line([x, this.y(0), x + width, this.y(0)], pen.edge);
  }

  moving(pen, moment) {
    const [{ box }, { frame, scenery }] = [this, moment];
    const { span, x, frames, marks } = timeAxis(box, pen.em, moment);
    if (span <= MOST_SAMPLES) this.series(pen, frames, x);
    else this.outline(pen, frames, x);
    this.marks(pen, marks, x);
    const clock = `t = ${grouped(frame.time)} ${scenery.sample}${frame.time === 1 ? "" : "s"}`;
    const hasRoom = pen.widthOf(clock) < box.width - 6.5 * pen.em;
    pen.text(hasRoom ? clock : grouped(frame.time), box.x + box.width, box.y - 0.45 * pen.em, { align: "right" });
  }

  // The ground between two lines of points, in the colour of each side of zero.
  shade(pen, points, alpha) {
    const zero = this.y(0);
    pen.area(
      points.map((value, i) => (i % 2 ? Math.min(value, zero) : value)),
      pen.positive,
      alpha,
    );
    pen.area(
      points.map((value, i) => (i % 2 ? Math.max(value, zero) : value)),
      pen.negative,
      alpha,
    );
  }

  series(pen, frames, x) {
    const [points, zero] = [samplesOf(frames, "recent", x, this.y), this.y(0)];
    const width = Math.max(0.7 * (x(last(frames).time) - x(last(frames).time - 1)), 1);
    for (let i = 0; i < points.length; i += 2) pen.bar(points[i] - width / 2, zero, width, zero - points[i + 1], 0.45);
    pen.line(samplesOf(frames, "twin", x, this.y), pen.twin, 2);
    pen.line(points, pen.ink, 1, 0.75);
    pen.disc(...points.slice(-2), 0.25 * pen.em, pen.ink);
  }

  outline(pen, frames, x) {
    const [low, high] = [0, 1].map((side) => frames.map(({ time, extremes }) => [x(time), this.y(extremes[side])]));
    this.shade(pen, [...high, ...low.reverse()].flat(), this.rivals.length ? 0.18 : 0.5);
    if (this.rivals.length) this.amplitudes(pen, frames, x);
    else pen.line([...high, NaN, NaN, ...low].flat(), pen.ink, 1, 0.6);
  }

  // The outline alone would not show a change of lead.
  amplitudes(pen, frames, x) {
    const known = frames.filter(({ amplitudes }) => amplitudes.length === this.rivals.length);
    let left = this.box.x + 0.5 * pen.em;
    this.rivals.forEach(({ name }, m) => {
      const [colour, key] = [[pen.ink, pen.mode][m], `● k = ${name}`];
      const points = known.flatMap(({ time, amplitudes }) => [x(time), this.y(amplitudes[m])]);
      pen.line(points, colour, 2);
      pen.text(key, left, this.y(-0.5) + 0.35 * pen.em, { colour, bold: true });
      left += pen.widthOf(key) + 1.5 * pen.em;
    });
  }

  // The newest labels come first. One that would cover them goes below, or is left out.
  marks(pen, marks, x) {
    const { box } = this;
    const rows = [box.y + 1.05 * pen.em, box.y + box.height - 0.3 * pen.em].map((y) => ({
      y,
      free: box.x + box.width,
    }));
    for (const mark of marks.reverse()) {
      const { label, time } = mark;
      drawMark(pen, box, x, mark);
      const width = pen.widthOf(label) + 0.6 * pen.em;
      const left = x(time) - width > box.x ? x(time) - width : x(time);
      const row = rows.find(({ free }) => left + width <= free);
      if (!row) continue;
      pen.text(label, left + 0.3 * pen.em, row.y, { colour: pen.ink });
      row.free = left;
    }
  }
}

export class Distance {
  constructor(box, em) {
    Object.assign(this, {
      box,
      title: box.width > 18 * em ? "Distance to the twin" : "Distance",
      y: ruler(...DECADES, box.y + box.height, box.y),
    });
  }

  still(pen) {
    const { x, width } = this.box;
    pen.ground(this.box);
    for (const [decade, label] of [
      [0, "1"],
      [-6, "10⁻⁶"],
      [-11, "10⁻¹¹"],
    ]) {
      pen.line([x + SCALE_WIDTH * pen.em, this.y(decade), x + width, this.y(decade)], pen.rule);
      pen.text(label, x + 0.3 * pen.em, this.y(decade) + 0.35 * pen.em, { size: 0.85 });
    }
  }

  moving(pen, moment) {
    const [{ box }, { reel, exponent }] = [this, moment];
    const { end, x, marks, frames: shown } = timeAxis(box, pen.em, moment);
    for (const mark of marks) drawMark(pen, box, x, mark);
    const born = last(reel.marks.filter(({ label }) => label === "twin"))?.time ?? 0;
    const frames = shown.filter(({ time, distance }) => distance && time >= born);
    if (!frames.length) return;
    const decade = ({ distance }) => within(Math.log10(distance[0]), ...DECADES);
    const points = frames.flatMap((frame) => [x(frame.time), this.y(decade(frame))]);
    pen.line(points, pen.twin, 1.8);
    pen.disc(...points.slice(-2), 0.25 * pen.em, pen.twin);
    if (!exponent) return;
    const hasSlope = exponent.value !== undefined;
    const legend = hasSlope && box.width > 22 * pen.em ? `- - - ${exponent.text}` : exponent.text;
    pen.text(legend, box.x + box.width, box.y - 0.45 * pen.em, { align: "right" });
    if (!hasSlope) return;
    // The slope that λ gives, from the last change on, for as long as it stays in the chart.
    const from = frames.find(({ time }) => time >= (last(reel.marks)?.time ?? 0)) ?? last(frames);
    const slope = exponent.value / Math.LN10;
    const lasts = Math.min(end - from.time, slope ? (DECADES[Number(slope > 0)] - decade(from)) / slope : Infinity);
    pen.dashes(
      [x(from.time), this.y(decade(from)), x(from.time + lasts), this.y(decade(from) + slope * lasts)],
      pen.ink,
    );
  }
}
