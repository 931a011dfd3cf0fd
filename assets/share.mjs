// Links on their way out of the page, and into it.

// A classroom's page is plain HTTP, where there is no navigator.clipboard.
export function copy(text, button) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  button.label ??= button.textContent;
  button.textContent = document.execCommand("copy") ? "Copied" : "Not allowed here";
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
