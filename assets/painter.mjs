// Paints a Plotly figure's scatter traces, and its axes, on a canvas in about a millisecond.
// It knows nothing of any panel. Plotly takes 15 ms a graph, and far longer for a cloud of dots.

const TYPES = { i1: Int8Array, u2: Uint16Array, f4: Float32Array, f8: Float64Array };

export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

// As for Plotly, the data are in base 64 or in a buffer.
export function unpack({ dtype, bdata }) {
  return new TYPES[dtype](typeof bdata === "string" ? bytesOf(bdata).buffer : bdata);
}

// From a value on an axis to a pixel between `from` and `to`.
function ruler({ range: [low, high], type }, from, to) {
  const along = type === "log" ? Math.log10 : (value) => value;
  return (value) => from + ((along(value) - low) / (high - low)) * (to - from);
}

function pixels(packed, axis, from, to) {
  // A sketch gives positions, not values: the axis runs from 2^14 to 3 × 2^14, and 0 is a gap.
  const position = (value) => (value ? from + (value / 32768 - 0.5) * (to - from) : NaN);
  const place = packed.dtype === "u2" ? position : ruler(axis, from, to);
  const values = unpack(packed);
  const places = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) places[i] = place(values[i]);
  return places;
}

function paintTrace(pen, trace, xs, ys, weight) {
  pen.globalAlpha = 1;
  if (trace.mode.includes("lines")) {
    pen.beginPath();
    let joined = false;
    for (let i = 0; i < xs.length; i++) {
      const present = !Number.isNaN(xs[i] + ys[i]);
      if (present) joined ? pen.lineTo(xs[i], ys[i]) : pen.moveTo(xs[i], ys[i]);
      joined = present;
    }
    if (trace.fill) {
      pen.fillStyle = trace.fillcolor;
      pen.fill();
    }
    pen.strokeStyle = trace.line.color;
    pen.lineWidth = trace.line.width * weight;
    pen.lineJoin = "bevel";
    pen.setLineDash(trace.line.dash === "solid" ? [] : [6, 4]);
    if (trace.line.width) pen.stroke();
  }
  if (!trace.marker) return;
  const size = trace.marker.size * weight;
  pen.fillStyle = trace.marker.color;
  pen.globalAlpha = trace.marker.opacity ?? 1;
  for (let i = 0; i < xs.length; i++) {
    if (trace.meta === "cloud") {
      pen.fillRect(xs[i] - size / 2, ys[i] - size / 2, size, size);
    } else {
      pen.beginPath();
      pen.arc(xs[i], ys[i], size / 2, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

function paintAxes(pen, { xaxis, yaxis }, box, style) {
  const writeTitle = ({ title }, x, y) => {
    pen.font = `${title.font.size}px ${style.family}`;
    pen.fillText(title.text.replace(/<\/?sub>/g, ""), x, y);
  };
  const x = ruler(xaxis, box.left, box.right);
  const y = ruler(yaxis, box.bottom, box.top);
  pen.fillStyle = style.grid;
  for (const tick of xaxis.tickvals) pen.fillRect(x(tick) - 0.5, box.top, 1, box.bottom - box.top);
  for (const tick of yaxis.tickvals) pen.fillRect(box.left, y(tick) - 0.5, box.right - box.left, 1);
  pen.strokeStyle = style.grid;
  pen.strokeRect(box.left - 0.5, box.top - 0.5, box.right - box.left + 1, box.bottom - box.top + 1);
  pen.font = `${style.size}px ${style.family}`;
  pen.fillStyle = style.ink;
  pen.textAlign = "right";
  yaxis.tickvals.forEach((tick, i) =>
    pen.fillText(yaxis.ticktext[i], box.left - 5, y(tick) + 0.35 * style.size),
  );
  pen.textAlign = "center";
  xaxis.tickvals.forEach((tick, i) =>
    pen.fillText(xaxis.ticktext[i], x(tick), box.bottom + style.size + 4),
  );
  writeTitle(xaxis, (box.left + box.right) / 2, box.height - 0.3 * style.size);
  pen.save();
  pen.rotate(-Math.PI / 2);
  writeTitle(yaxis, -(box.top + box.bottom) / 2, style.size);
  pen.restore();
}

export function paint(canvas, traces, layout, box, style, withAxes) {
  const ratio = window.devicePixelRatio;
  const [width, height] = [Math.round(box.width * ratio), Math.round(box.height * ratio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  // The hint keeps the canvas on the CPU, where thousands of small marks are quickest.
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.clearRect(0, 0, width, height);
  pen.save();
  pen.scale(ratio, ratio);
  if (withAxes) paintAxes(pen, layout, box, style);
  pen.beginPath();
  pen.rect(box.left, box.top, box.right - box.left, box.bottom - box.top);
  pen.clip();
  for (const trace of traces) {
    const xs = pixels(trace.x, layout.xaxis, box.left, box.right);
    const ys = pixels(trace.y, layout.yaxis, box.bottom, box.top);
    paintTrace(pen, trace, xs, ys, style.weight);
  }
  pen.restore();
}
