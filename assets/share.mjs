// Links on their way out of the page, and into it.

// A classroom's page is plain HTTP, where there is no navigator.clipboard. The older command
// copies what is selected, and in Safari does nothing otherwise.
export function copy(text, button) {
  const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  field.style.cssText = "position: fixed; top: 0; opacity: 0; font-size: 16px"; // no scroll or zoom
  button.after(field); // and not in the body, which is inert behind a dialog
  field.focus();
  field.setSelectionRange(0, text.length);
  const copied = document.execCommand("copy");
  field.remove();
  button.focus();
  button.label ??= button.textContent;
  button.textContent = copied ? "Copied" : "Not allowed here";
  setTimeout(() => (button.textContent = button.label), 1500);
}

// Only the page's name and the query are taken from it: the other server is never asked.
export function openPasted(text) {
  const [, path, query] = text.trim().match(/^(?:([^?=]*)(?:\?|$))?(.*)$/s);
  const pages = [...document.querySelectorAll(".masthead nav a")];
  const name = (address) => address.split("/").at(-1);
  const page = pages.find((link) => name(link.pathname) === name(path ?? "")) ?? pages[0];
  location.assign(`${page.pathname}?${query}`);
}
