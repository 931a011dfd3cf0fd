// A few strokes, on a canvas or into SVG. Points are flat lists: x, y, x, y, …

export const escaped = (text) => Object.assign(document.createElement("i"), { textContent: text }).innerHTML;

// The colours and the type in force at an element.
export function styleAt(element) {
  const css = getComputedStyle(element);
  const style = { em: parseFloat(css.fontSize), family: css.fontFamily };
  for (const name of ["ink", "soft", "rule", "edge", "well", "card", "accent"]) {
    style[name] = css.getPropertyValue(`--${name}`).trim();
  }
  return style;
}

// A cleared canvas's pen, for a picture of this size in CSS pixels.
export function penOn(canvas, { width, height }, style, ratio = window.devicePixelRatio) {
  const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.lineJoin = "bevel";
  return new Pen(context, style);
}

export class Pen {
  constructor(context, style) {
    // A line of exactly one pixel is several times quicker to draw than one a shade wider.
    Object.assign(this, style, { context, thin: Math.max(Math.round(style.em / 6) / 2, 1) });
  }

  begin(alpha) {
    this.context.globalAlpha = alpha;
    this.context.beginPath();
    return this.context;
  }

  fill(colour) {
    this.context.fillStyle = colour;
    this.context.fill();
  }

  stroke(colour, width) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width * this.thin }).stroke();
  }

  // NaN breaks the path.
  path(points, alpha) {
    const context = this.begin(alpha);
    for (let i = 0, joined = false; i < points.length; i += 2) {
      const present = !Number.isNaN(points[i] + points[i + 1]);
      if (present) joined ? context.lineTo(points[i], points[i + 1]) : context.moveTo(points[i], points[i + 1]);
      joined = present;
    }
  }

  line(points, colour, width = 1, alpha = 1) {
    this.path(points, alpha);
    this.stroke(colour, width);
  }

  dashes([x, y, toX, toY], colour) {
    const count = 2 * Math.ceil(Math.hypot(toX - x, toY - y) / (0.6 * this.em)) + 1;
    const at = (i) => [x + ((toX - x) * i) / count, y + ((toY - y) * i) / count];
    const points = [];
    for (let i = 0; i < count; i += 2) points.push(...at(i), ...at(i + 1), NaN, NaN);
    this.line(points, colour);
  }

  area(points, colour, alpha = 1) {
    this.path(points, alpha);
    this.fill(colour);
  }

  rect(x, y, width, height, colour, alpha = 1) {
    Object.assign(this.context, { globalAlpha: alpha, fillStyle: colour });
    this.context.fillRect(Math.min(x, x + width), Math.min(y, y + height), Math.abs(width), Math.abs(height));
  }

  // From the line at `y`, up for a positive height and down for a negative one, in its sign's colour.
  bar(x, y, width, height, alpha = 1) {
    this.rect(x, y, width, -height, this.tint(height), alpha);
  }

  tint(value) {
    return value < 0 ? this.negative : this.positive;
  }

  disc(x, y, radius, colour, rim) {
    this.begin(1).arc(x, y, radius, 0, 2 * Math.PI);
    if (colour) this.fill(colour);
    if (rim) this.stroke(rim, 1.2);
  }

  // The rounded ground of a chart.
  ground({ x, y, width, height }) {
    const [context, radius] = [this.begin(0.6), 0.45 * this.em];
    const [left, right, top, bottom] = [x + radius, x + width - radius, y + radius, y + height - radius];
    [
      [right, bottom],
      [left, bottom],
      [left, top],
      [right, top],
    ].forEach((corner, i) => context.arc(...corner, radius, (i * Math.PI) / 2, ((i + 1) * Math.PI) / 2));
    this.fill(this.well);
  }

  setType(size, bold) {
    const font = `${bold ? 600 : 400} ${size * this.em}px ${this.family}`;
    if (font !== this.font) this.context.font = this.font = font;
  }

  widthOf(text) {
    this.setType(1, false);
    return this.context.measureText(text).width;
  }

  text(text, x, y, { align = "left", colour = this.soft, size = 1, bold = false } = {}) {
    this.setType(size, bold);
    Object.assign(this.context, { globalAlpha: 1, fillStyle: colour, textAlign: align }).fillText(text, x, y);
  }

  image(canvas, { x, y, width, height }) {
    this.begin(1).drawImage(canvas, x, y, width, height);
  }
}

const short = (...numbers) => numbers.map((number) => Number(number.toFixed(2))).join(" ");

// As much of a canvas's context as a Pen uses, written down as SVG elements.
export class SvgContext {
  constructor() {
    this.parts = [];
  }

  beginPath() {
    this.d = "";
  }

  moveTo(x, y) {
    this.d += `M${short(x, y)}`;
  }

  lineTo(x, y) {
    this.d += `L${short(x, y)}`;
  }

  arc(x, y, radius, from, to) {
    const at = (angle) => short(x + radius * Math.cos(angle), y + radius * Math.sin(angle));
    const bend = `A${short(radius, radius)} 0 0 1 `;
    this.d += `${this.d ? "L" : "M"}${at(from)}${bend}${at((from + to) / 2)}${bend}${at(to)}`;
  }

  add(tag, attributes, content = "") {
    this.parts.push(`<${tag} ${attributes} opacity="${short(this.globalAlpha)}">${content}</${tag}>`);
  }

  fill() {
    this.add("path", `d="${this.d}" fill="${this.fillStyle}"`);
  }

  stroke() {
    const pen = `stroke="${this.strokeStyle}" stroke-width="${short(this.lineWidth)}" stroke-linejoin="bevel"`;
    this.add("path", `d="${this.d}" fill="none" ${pen}`);
  }

  fillRect(x, y, width, height) {
    this.add("path", `d="M${short(x, y)}h${short(width)}v${short(height)}h${short(-width)}" fill="${this.fillStyle}"`);
  }

  fillText(text, x, y) {
    const anchor = { left: "start", center: "middle", right: "end" }[this.textAlign];
    const looks = `text-anchor="${anchor}" fill="${this.fillStyle}" style="font:${this.font.replace(/"/g, "'")}"`;
    this.add("text", `x="${short(x)}" y="${short(y)}" ${looks}`, escaped(text));
  }

  measureText(text) {
    return Object.assign(document.createElement("canvas").getContext("2d"), { font: this.font }).measureText(text);
  }

  drawImage(canvas, x, y, width, height) {
    this.add("image", `x="${x}" y="${y}" width="${width}" height="${height}" href="${canvas.toDataURL()}"`);
  }
}
