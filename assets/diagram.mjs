// The network itself, with its values moving: a delay line and its neurons, or a ring of units.
// Each has what stands still, what moves, and the cell and the value that a point stands for.

const FULL = 127; // a cell at the edge of the picture
const WORDS = 9.6; // the width, in em, that "new value" and its number take

export const decimal = (value, digits = 2) => value.toFixed(digits).replace("-", "−");
export const grouped = (count) => count.toLocaleString("en-US");
export const within = (value, low, high) => Math.min(Math.max(value, low), high);

function curve(x, y, toX, toY) {
  const points = [];
  for (let s = 0; s < 1.01; s += 0.125) points.push(x + (toX - x) * s * s * (3 - 2 * s), y + (toY - y) * s);
  return points;
}

export class LineDiagram {
  constructor(box, em, scenery) {
    const { weights, size } = scenery;
    const count = weights[0].length;
    const cells = {
      x: box.x + 1.7 * em,
      y: box.y,
      width: box.width - 1.7 * em,
      height: Math.min(0.36 * box.height, Math.max(box.height - 7 * em, 2 * em)),
    };
    // A row of neurons keeps clear of the words on its left, and is named underneath.
    const isRow = weights.length > 1;
    const room = isRow ? Math.max(box.width - WORDS * em, 0.4 * box.width) : Infinity;
    const radius = Math.min(within(0.1 * box.height, 1.1 * em, 2.4 * em), room / (2.6 * weights.length));
    const bus = box.y + box.height - (isRow ? 1.4 : 0.65) * em;
    const clear = box.x + box.width - room + 1.3 * weights.length * radius;
    const middle = Math.max(cells.x + cells.width / 2, clear);
    const neurons = weights.map((_, h) => [
      middle + (h - (weights.length - 1) / 2) * 2.6 * radius,
      bus - 0.8 * em - radius,
    ]);
    Object.assign(this, { box, scenery, count, cells, radius, bus, neurons, pitch: cells.width / count });
    this.title = size > count ? `The newest ${count} of its ${grouped(size)} values` : `Its last ${size} values`;
  }

  still(pen) {
    const { box, cells, radius, bus, neurons, pitch, scenery } = this;
    const { em } = pen;
    const { name, rises, outputs } = scenery.curve;
    const [top, row] = [cells.y + cells.height + 0.3 * em, (0.5 * em) / Math.sqrt(neurons.length)];
    pen.ground(cells);
    scenery.weights.forEach((weights, h) =>
      weights.forEach((J, j) => {
        const x = cells.x + j * pitch;
        const wire = curve(x + pitch / 2, top + neurons.length * row, neurons[h][0], neurons[h][1] - radius);
        pen.line(wire, pen.tint(J), 1, (0.5 * Math.abs(J)) / Math.sqrt(neurons.length));
        pen.rect(x, top + h * row, pitch, row, pen.tint(J), Math.abs(J));
      }),
    );
    const [left, entry] = [box.x + 0.3 * em, cells.y + cells.height / 2];
    const [farX, level] = neurons[neurons.length - 1];
    const tip = cells.x - 0.15 * em;
    pen.line([farX, bus, left, bus, left, entry, tip - 0.3 * em, entry], pen.soft, 1.4);
    pen.area([tip, entry, tip - 0.6 * em, entry - 0.33 * em, tip - 0.6 * em, entry + 0.33 * em], pen.soft);
    for (const [x, y] of neurons) {
      pen.line([x, y, x, bus], pen.soft, 1.4);
      pen.disc(x, y, radius, pen.card, pen.soft);
      pen.line(outputs.flatMap((output, i) => this.onSketch(x, y, i, output)), pen.soft, 1.2);
    }
    const right = { align: "right" };
    pen.text(
      "weights",
      cells.x + cells.width,
      Math.min((top + level - radius) / 2 + 1.25 * em, level - 1.3 * em),
      right,
    );
    if (neurons.length > 1) {
      const unseen = scenery.neurons > neurons.length ? `${neurons.length} of ${scenery.neurons} ` : "";
      pen.text(`${unseen}neurons`, farX + radius, bus + 1.15 * em, right);
    } else {
      const words = ["one neuron sums", rises ? "and squashes" : `and takes ${name}`];
      words.forEach((text, i) => pen.text(text, farX + radius + 0.5 * em, level + 1.15 * i * em));
    }
    if (!scenery.noisy) return;
    const [y, arm] = [bus - 2.4 * em, 0.3 * em];
    pen.disc(left, y, 0.55 * em, pen.card, pen.soft);
    pen.line([left - arm, y, left + arm, y, NaN, NaN, left, y - arm, left, y + arm], pen.soft, 1.2);
  }

  // A point of the neuron's curve: `place` counts along its outputs, which run from −1 to 1.
  onSketch(x, y, place, output) {
    const across = (2 * place) / (this.scenery.curve.outputs.length - 1) - 1;
    return [x + 0.7 * this.radius * across, y - 0.5 * this.radius * output];
  }

  // Where the curve gives this output; or the middle, if it does so at many fields.
  placeOf(output) {
    const { rises, outputs } = this.scenery.curve;
    if (!rises) return (outputs.length - 1) / 2;
    const above = outputs.findIndex((one) => one > output);
    if (above <= 0) return above ? outputs.length - 1 : 0;
    return above - (outputs[above] - output) / (outputs[above] - outputs[above - 1]);
  }

  moving(pen, { frame, cells: values, slide, isSlow }) {
    const { box, cells, pitch, neurons, bus, scenery } = this;
    const [middle, scale] = [cells.y + cells.height / 2, (0.47 * cells.height) / FULL];
    values.forEach((value, j) => {
      const x = cells.x + (j + slide - 0.88) * pitch;
      pen.bar(Math.max(x, cells.x), middle, Math.max(0.76 * pitch + Math.min(x - cells.x, 0), 0), value * scale);
    });
    const [stored, noise] = [frame.recent[frame.recent.length - 1], frame.noise[0]];
    const hasNumbers = isSlow && !Number.isNaN(noise);
    if (neurons.length === 1) {
      const output = within(stored - (noise || 0), -1, 1);
      pen.disc(...this.onSketch(...neurons[0], this.placeOf(output), output), 0.17 * this.radius, pen.tint(output));
    }
    const x = box.x + 1.3 * pen.em;
    if (scenery.noisy) pen.text(hasNumbers ? `noise ${decimal(noise)}` : "noise", x, bus - 2.05 * pen.em);
    pen.text(hasNumbers ? `new value ${decimal(stored)}` : "the new value", x, bus - 0.45 * pen.em);
  }

  cellAt(x, y) {
    const { cells, pitch, count } = this;
    return [
      within(Math.floor((x - cells.x) / pitch), 0, count - 1),
      within((cells.y + cells.height / 2 - y) / (0.47 * cells.height), -1, 1),
    ];
  }
}

export class RingDiagram {
  constructor(box, em, scenery) {
    const { size, weights } = scenery;
    const count = weights[0].length + 1;
    const side = Math.min(box.height, box.width - 9 * em);
    const cells = { x: box.x, y: box.y + (box.height - side) / 2, width: side, height: side };
    Object.assign(this, { box, scenery, count, cells, x: cells.x + side / 2, y: cells.y + side / 2 });
    Object.assign(this, { radius: 0.375 * side, reach: 0.12 * side });
    this.turn = ((size > count ? 1.9 : 2) * Math.PI) / count; // a gap stands for the units left out
    this.title = size > count ? `${count} of its ${grouped(size)} units` : `Its ${size} units`;
  }

  place(unit, value = 0) {
    const radius = this.radius + value * this.reach;
    return [this.x + radius * Math.sin(unit * this.turn), this.y - radius * Math.cos(unit * this.turn)];
  }

  still(pen) {
    const { scenery, cells, count } = this;
    pen.begin(0.6).arc(this.x, this.y, this.radius, 0, 2 * Math.PI);
    pen.stroke(pen.well, (2 * this.reach) / pen.thin);
    const faintness = Math.min(0.6, 3.5 / Math.sqrt(count));
    scenery.weights[0].forEach((J, d) => {
      pen.line([...this.place(d + 1, -1), ...this.place(0, -1)], pen.tint(J), 1, faintness * Math.abs(J));
    });
    const words = [
      "Every unit hears all",
      "the others. The lines",
      `lead to unit ${scenery.unit}, at the`,
      "top, whose values",
      "the charts show.",
    ];
    words.forEach((text, i) =>
      pen.text(text, cells.x + cells.width + 0.8 * pen.em, this.y + (1.25 * i - 2.2) * pen.em, { size: 0.92 }),
    );
  }

  moving(pen, { cells: values }) {
    const width = Math.min((0.7 * this.turn * (this.radius - this.reach / 2)) / pen.thin, 9);
    for (const sign of [1, -1]) {
      const spokes = [];
      values.forEach(
        (value, i) => value * sign > 0 && spokes.push(...this.place(i), ...this.place(i, value / FULL), NaN, NaN),
      );
      pen.line(spokes, pen.tint(sign), width);
    }
    pen.disc(...this.place(0, values[0] / FULL), 0.3 * pen.em, pen.ink, pen.card);
  }

  cellAt(x, y) {
    const angle = (Math.atan2(x - this.x, this.y - y) + 2 * Math.PI) % (2 * Math.PI);
    const value = (Math.hypot(x - this.x, y - this.y) - this.radius) / this.reach;
    return [Math.min(Math.round(angle / this.turn), this.count - 1), within(value, -1, 1)];
  }
}
