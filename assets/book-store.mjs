// Where the lab book is kept. Each row has its own key, so a tab writes only what it has changed.
// What the browser will not keep stays in memory, for as long as the tab is open.

const unkept = new Map();

const prefixOf = (kind) => `sgen-book:${kind}:`;

function kept() {
  try {
    return Object.entries(localStorage);
  } catch {
    return []; // a page embedded in another site may have no storage
  }
}

export const isAllKept = () => !unkept.size;

// The texts of one kind, "row" or "choice", by their names.
export function texts(kind) {
  const prefix = prefixOf(kind);
  const own = [...kept(), ...unkept].filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(own.map(([key, text]) => [key.slice(prefix.length), text]));
}

// With no text, it is removed. Each write tries again whatever had no room before.
export function put(kind, changes) {
  for (const [name, text] of Object.entries(changes)) {
    const key = prefixOf(kind) + name;
    if (text === undefined) remove(key);
    else unkept.set(key, text);
  }
  for (const [key, text] of unkept) {
    try {
      localStorage.setItem(key, text);
      unkept.delete(key);
    } catch {}
  }
}

function remove(key) {
  unkept.delete(key);
  try {
    localStorage.removeItem(key);
  } catch {}
}

// For changes that another tab makes.
export function onChange(listener) {
  addEventListener("storage", ({ key }) => (key === null || key.startsWith("sgen-book:")) && listener());
}
