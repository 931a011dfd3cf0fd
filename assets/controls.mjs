// Making the controls show what the server's patch says.

import { setAttribute, setHtml } from "./dom.mjs";

export function createInputs(root) {
  for (const place of root.querySelectorAll("[data-input]")) {
    const input = place.appendChild(document.createElement("input"));
    for (const entry of Object.entries(JSON.parse(place.dataset.input))) input.setAttribute(...entry);
  }
}

function setChoices(element, choices) {
  const wanted = JSON.stringify(choices);
  if (element.choices === wanted) return;
  element.choices = wanted;
  // Items are reused, so that the one with the focus keeps it.
  const isMenu = element.tagName === "SELECT";
  while (element.children.length > choices.length) element.lastChild.remove();
  choices.forEach(([value, label], i) => {
    const item = element.children[i] ?? element.appendChild(document.createElement(isMenu ? "option" : "button"));
    item.textContent = label;
    isMenu ? (item.value = value) : (item.dataset.edit = value);
  });
}

function setValue(element, value) {
  if (element.matches("select, input")) {
    if (element.value !== value) element.value = value;
  } else {
    for (const button of element.children) {
      setAttribute(button, "aria-pressed", String([value].flat().includes(button.dataset.edit)));
    }
  }
}

// `isInHand(element)` says that the visitor has changed it since this patch was asked for.
export function applyPatch(patch, isInHand) {
  for (const [id, { choices, value, html, ...attributes }] of Object.entries(patch)) {
    const element = document.getElementById(id);
    if (!element) continue;
    // New words start folded away, as a lesson's answer must.
    if (html !== undefined && setHtml(element, html)) element.closest("details")?.removeAttribute("open");
    if (choices) setChoices(element, choices);
    for (const name in attributes) setAttribute(element, name, attributes[name]); // a slider's end, before its value
    if (value !== undefined && !isInHand(element)) setValue(element, value);
  }
}
