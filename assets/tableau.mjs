// The whole picture of the running system: which parts it has, and where each lies in any space.

import { LineDiagram, RingDiagram } from "./diagram.mjs";
import { Bars, Landscape, Portrait } from "./portraits.mjs";
import { Distance, Trace } from "./traces.mjs";

const [GAP, HEADING] = [1.3, 1.6]; // ems
const INVITATION = "paint on them";

// Boxes side by side, or one under another. A size of 0 takes what the others leave.
function split(box, direction, sizes, gap) {
  const [start, extent] = direction === "across" ? ["x", "width"] : ["y", "height"];
  const left = box[extent] - gap * (sizes.length - 1) - sizes.reduce((sum, size) => sum + size);
  let at = box[start];
  return sizes.map((size) => {
    const part = { ...box, [start]: at, [extent]: size || left };
    at += part[extent] + gap;
    return part;
  });
}

function arrange(box, em, { modes, landscape, ring, twin }) {
  const [gap, heading] = [GAP * em, HEADING * em];
  const across = (row, ...sizes) => split(row, "across", sizes, gap);
  const down = (column, ...sizes) => split(column, "down", sizes, gap / 2);
  const barsWidth = Math.max(6.5, 1.7 * modes.length) * em;
  const last = (side) => (modes.length ? [landscape ? side : Math.min(barsWidth, side)] : []);
  if (box.width > 3.4 * box.height) {
    const side = box.height - heading;
    const diagramWidth = ring ? side + 10 * em : Math.max(0.32 * box.width, 25.5 * em);
    const [diagram, trace, portrait, rhythms] = across(box, diagramWidth, 0, side, ...last(side));
    return { diagram, trace, portrait, rhythms };
  }
  if (box.width > 1.15 * box.height) {
    const side = Math.min((ring ? 0.56 : 0.5) * (box.height - gap / 2) - heading, 0.38 * box.width);
    const [upper, lower] = ring ? down(box, side + heading, 0) : down(box, 0, side + heading);
    const [diagram, portrait] = across(upper, 0, side);
    const [trace, rhythms] = across(lower, 0, ...(modes.length ? [side] : []));
    return { diagram, trace, portrait, rhythms };
  }
  const share = box.height * (twin ? 0.8 : 1);
  const side = Math.min((box.width - gap) / 2, 0.29 * share);
  const [diagram, trace, lower] = down(box, 0.38 * share, 0, side + heading);
  const [portrait, rhythms] = across(lower, side, 0);
  return { diagram, trace, portrait, rhythms };
}

export class Tableau {
  constructor(box, em, scenery) {
    const boxes = arrange(box, em, scenery);
    const under = (area) => ({ ...area, y: area.y + HEADING * em, height: area.height - HEADING * em });
    const square = (area) => {
      const side = Math.min(area.width, area.height);
      return { ...area, width: side, height: side };
    };
    const [trace, distance] = scenery.twin
      ? split(boxes.trace, "down", [boxes.trace.height / 2, 0], 0.2 * em)
      : [boxes.trace];
    this.diagram = new (scenery.ring ? RingDiagram : LineDiagram)(under(boxes.diagram), em, scenery);
    this.parts = [
      this.diagram,
      new Trace(under(trace), em, scenery),
      new Portrait(square(under(boxes.portrait)), em, scenery),
    ];
    if (distance) this.parts.push(new Distance(under(distance), em));
    if (scenery.landscape) this.parts.push(new Landscape(under(boxes.rhythms), em, scenery));
    else if (scenery.modes.length) this.parts.push(new Bars(under(boxes.rhythms), em, scenery));
  }

  still(pen) {
    for (const part of this.parts) {
      const { x, y } = part.box;
      pen.text(part.title, x, y - 0.45 * pen.em, { colour: pen.ink, bold: true });
      part.still(pen);
    }
  }

  // Only the screen can be painted on, and not a saved picture.
  invite(pen) {
    const { title, box } = this.diagram;
    if (box.width > 1.15 * pen.widthOf(title + INVITATION))
      pen.text(INVITATION, box.x + box.width, box.y - 0.45 * pen.em, { align: "right" });
  }

  moving(pen, moment) {
    for (const part of this.parts) part.moving(pen, moment);
  }
}
