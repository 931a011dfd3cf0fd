// Drawing the weights, or dragging the bars of their spectrum, by pointer or by keyboard.
// A stroke goes to the server as an edit, and the weights come back with the new link.

import { bridge } from "./brush.mjs";
import { decimal, within } from "./diagram.mjs";
import { setAttribute, setText } from "./dom.mjs";
import { penOn, styleAt } from "./pen.mjs";

const DRAWABLE = 'tabindex="0" role="slider" aria-describedby="draw-keys"';
const pad = (name, title, help, how) => `<div><p><b>${title}</b> ${help} ${how}</p>
  <canvas id="draw-${name}" aria-label="${title}" ${how ? DRAWABLE : 'role="img"'}></canvas></div>`;
const parts = (canDraw) => `<div id="weight-editor" hidden>
  ${pad("points", "Weights J", "One for each delay.", canDraw ? "Draw across them." : "")}
  ${pad("bars", "Spectrum R", "One for each rhythm K.", canDraw ? "Drag a bar." : "")}<p class="note"></p>
  <p id="draw-keys">With the keyboard, ← and → choose a bar, and ↑ and ↓ move it.</p></div>`;
const KEY_STEPS = 15; // from zero to the top

class Pad {
  // `first` numbers the first bar. Only weights can be negative, and only they are drawn across.
  constructor(canvas, symbol, first, send) {
    Object.assign(this, { canvas, symbol, first, send, isSigned: first > 0, chosen: 0, gesture: 0, stroke: new Map() });
    new ResizeObserver(() => this.paint()).observe(canvas);
    if (!send) return;
    canvas.onpointerdown = (event) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      this.previous = this.barAt(event);
      this.drag(event);
    };
    canvas.onpointermove = (event) => this.previous && this.drag(event);
    canvas.onpointerup = canvas.onpointercancel = () => (this.previous = undefined);
    canvas.onkeydown = (event) => this.press(event);
    canvas.onfocus = canvas.onblur = () => this.paint();
  }

  // The scale holds still under a stroke, and otherwise changes only in doublings.
  show(values, colours, isInHand) {
    Object.assign(this, { values, colours, chosen: Math.min(this.chosen, values.length - 1) });
    if (!isInHand && !this.previous) {
      this.stroke.clear();
      this.gesture++;
      this.top = 1.5 * 2 ** Math.ceil(Math.log2((Math.max(...values.map(Math.abs)) || 1) / 1.51));
    }
    this.top ??= 1.5;
    this.paint();
  }

  get bottom() {
    return this.isSigned ? -this.top : 0;
  }

  valueOf(bar) {
    return this.stroke.get(bar) ?? this.values[bar];
  }

  barAt({ clientX, clientY }) {
    const { left, top, width } = this.canvas.getBoundingClientRect();
    const bar = within(Math.floor(((clientX - left) / width) * this.values.length), 0, this.values.length - 1);
    return [bar, within(this.top - ((clientY - top) / this.height) * (this.top - this.bottom), this.bottom, this.top)];
  }

  drag(event) {
    const point = this.barAt(event);
    if (!this.isSigned) point[0] = this.previous[0];
    bridge(this.stroke, this.previous, point);
    [this.previous, this.chosen] = [point, point[0]];
    this.commit();
  }

  press(event) {
    const { chosen, values } = this;
    const to = {
      ArrowLeft: chosen - 1,
      ArrowRight: chosen + 1,
      PageUp: chosen - 10,
      PageDown: chosen + 10,
      Home: 0,
      End: Infinity,
    }[event.key];
    const rise = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (to === undefined && !rise) return;
    event.preventDefault();
    this.chosen = within(to ?? chosen, 0, values.length - 1);
    if (!rise) return this.paint();
    this.stroke.set(chosen, within(this.valueOf(chosen) + (rise * this.top) / KEY_STEPS, this.bottom, this.top));
    this.commit();
  }

  commit() {
    const value = [...this.stroke]
      .map(([bar, height]) => `${bar + this.first}:${Number(height.toPrecision(3))}`)
      .join();
    this.send({ element: this.canvas.id, value, repeats: true, gesture: this.gesture });
    this.paint();
  }

  paint() {
    const { canvas, values, chosen, first } = this;
    const size = { width: canvas.clientWidth, height: canvas.clientHeight };
    if (!values || !size.width) return;
    const pen = penOn(canvas, size, { ...styleAt(canvas), ...this.colours });
    const height = (this.height = size.height - 1.4 * pen.em);
    const [pitch, scale] = [size.width / values.length, height / (this.top - this.bottom)];
    const zero = this.top * scale;
    const reading = `${this.symbol} = ${chosen + first}: ${decimal(this.valueOf(chosen))}`;
    pen.ground({ x: 0, y: 0, width: size.width, height });
    if (document.activeElement === canvas) pen.rect(chosen * pitch, 0, pitch, height, pen.soft, 0.25);
    const every = [1, 2, 5, 10, 20, 50, 100].find((count) => count * pitch > 3 * pen.em);
    values.forEach((_, bar) => {
      const [x, width, rise] = [(bar + 0.12) * pitch, Math.max(0.76 * pitch, 1), scale * this.valueOf(bar)];
      if (this.isSigned) pen.bar(x, zero, width, rise);
      else pen.rect(x, zero, width, -Math.max(rise, 2), pen.mode);
      const hasRoom = x > 0.5 * pen.em && x < size.width - pen.em;
      if (hasRoom && (bar + first) % every === 0)
        pen.text(bar + first, x + width / 2, height + 1.1 * pen.em, { align: "center" });
    });
    if (!this.send) return;
    const spoken = { valuenow: this.valueOf(chosen), valuemin: this.bottom, valuemax: this.top, valuetext: reading };
    for (const name in spoken) setAttribute(canvas, `aria-${name}`, spoken[name]);
  }
}

export class WeightEditor {
  // Without `send` it is only a picture.
  constructor(panel, send) {
    panel.insertAdjacentHTML("beforeend", parts(Boolean(send)));
    this.root = panel.lastElementChild;
    const [points, bars] = this.root.querySelectorAll("canvas");
    this.pads = { points: new Pad(points, "delay j", 1, send), bars: new Pad(bars, "wave number K", 0, send) };
  }

  // After a patch. `isInHand` says that later edits are still on their way.
  show(isInHand) {
    if (this.root.hidden) return;
    const shown = JSON.parse(this.root.dataset.shown);
    setText(this.root.querySelector(".note"), shown.note);
    setAttribute(this.root.querySelector("#draw-keys"), "hidden", !shown.points);
    for (const [name, pad] of Object.entries(this.pads)) {
      setAttribute(pad.canvas.parentElement, "hidden", !shown[name]);
      if (shown[name]) pad.show(shown[name], shown.colours, isInHand);
    }
  }

  refresh() {
    for (const pad of Object.values(this.pads)) pad.paint();
  }
}
