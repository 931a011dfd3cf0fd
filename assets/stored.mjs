// What a saved page holds in place of a server's replies. `sgen_core/service/packing.py` writes it.

import { unzlibSync } from "./inflate.mjs";
import { bytesOf } from "./painter.mjs";

export function storedBytes(name) {
  return unzlibSync(bytesOf(document.getElementById(`stored-${name}`).textContent));
}

// It was stored as every value's first byte, then every second one, and so on.
function interleaved(planes, width) {
  const [bytes, count] = [new Uint8Array(planes.length), planes.length / width];
  for (let plane = 0; plane < width; plane++) {
    for (let i = 0; i < count; i++) bytes[i * width + plane] = planes[plane * count + i];
  }
  return bytes.buffer;
}

function fillArrays(value) {
  if (value?.bdata?.stored) value.bdata = interleaved(storedBytes(value.bdata.stored), Number(value.dtype[1]));
  else if (value && typeof value === "object") Object.values(value).forEach(fillArrays);
  return value;
}

export const stored = (name) => fillArrays(JSON.parse(new TextDecoder().decode(storedBytes(name))));
