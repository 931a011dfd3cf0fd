// "Scan this" beside a reading. Its click is an edit of the Scan panel's menu, like any other.

const scanPanel = () => document.getElementById("measure")?.closest("[data-panel]");

export function scanButton(panelName, quantity, label) {
  if (!quantity || !scanPanel()) return "";
  const name = `Scan this: ${label.replace(/<[^>]*>/g, "").replace(/"/g, "&quot;")}`;
  const id = `measure-${panelName}_${quantity}`;
  return `<button id="${id}" class="scan-this" data-edit="${quantity}" title="Scan this" aria-label="${name}"></button>`;
}

function whenShown(root, act) {
  if (!root.hidden) return act();
  new MutationObserver((_, watcher) => {
    if (root.hidden) return;
    watcher.disconnect();
    act();
  }).observe(root, { attributeFilter: ["hidden"] });
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest(".scan-this")) return;
  whenShown(scanPanel(), () => {
    scanPanel().scrollIntoView({ block: "center" });
    document.getElementById("scan").focus({ preventScroll: true });
  });
});
