// Writing only what has changed, since any write makes the browser work out styles again.

export function setAttribute(element, name, value) {
  if (typeof value === "boolean") element.toggleAttribute(name, value);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// For HTML whose text the server has escaped. True if it changed.
export function setHtml(element, html) {
  if (element.shown === html) return false;
  element.innerHTML = element.shown = html;
  return true;
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
