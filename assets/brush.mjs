// Painting values onto the delay line, or onto the ring. Time stands still under the finger.

import { setAttribute } from "./dom.mjs";

// Sets the places from one [place, value] to another along a straight line: a pointer skips some.
export function bridge(stroke, [from, fromValue], [to, value]) {
  const steps = Math.abs(to - from);
  for (let i = 0; i < steps; i++)
    stroke.set(from + Math.sign(to - from) * i, fromValue + ((value - fromValue) * i) / steps);
  stroke.set(to, value);
}

export class Brush {
  constructor(element, player) {
    Object.assign(this, { element, player, stroke: new Map() });
    element.onpointerdown = (event) => {
      if (event.button) return;
      element.setPointerCapture(event.pointerId);
      this.setDown(true);
      this.touch(event);
    };
    element.onpointermove = (event) => this.isDown && this.touch(event);
    element.onpointerup = () => this.isDown && this.lift();
    element.onpointercancel = () => {
      this.setDown(false);
      player.takeNews();
    };
  }

  cover(diagram) {
    const { x, y, width, height } = diagram.cells;
    this.diagram = diagram;
    setAttribute(this.element, "style", `left:${x}px;top:${y}px;width:${width}px;height:${height}px`);
    setAttribute(this.element, "data-ring", diagram.scenery.ring);
  }

  setDown(isDown) {
    Object.assign(this, { isDown, previous: undefined });
    this.player.moveOrStop();
  }

  touch({ clientX, clientY }) {
    const { left, top } = this.player.screen.getBoundingClientRect();
    const cell = this.diagram.cellAt(clientX - left, clientY - top);
    const isNear =
      this.previous && !(this.diagram.scenery.ring && 2 * Math.abs(cell[0] - this.previous[0]) > this.diagram.count);
    bridge(this.stroke, isNear ? this.previous : cell, cell);
    this.previous = cell;
    this.player.paint();
  }

  lift() {
    const { count, scenery } = this.diagram;
    const paint = Array.from({ length: count }, (_, i) =>
      this.stroke.has(i) ? this.stroke.get(i) * scenery.edge : null,
    );
    this.setDown(false);
    this.player.runner.wish({ paint });
    this.player.showWhetherBusy();
  }

  // A stroke is shown over the cells until the server has made it part of them.
  over(cells) {
    return this.stroke.size ? cells.map((value, i) => (this.stroke.has(i) ? 127 * this.stroke.get(i) : value)) : cells;
  }

  dry() {
    if (!this.isDown) this.stroke.clear();
  }
}
