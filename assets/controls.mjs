// Making the controls show what the server's patch says.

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
  if (element.tagName === "SELECT") {
    element.value = value;
  } else if (element.tagName === "INPUT") {
    if (element.value !== value) window.dash_clientside.set_props(element.id, { value });
  } else {
    for (const button of element.children) {
      setAttribute(button, "aria-pressed", String([value].flat().includes(button.dataset.edit)));
    }
  }
}

function setAttribute(element, name, value) {
  if (typeof value === "boolean") element.toggleAttribute(name, value);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

// `isInHand(element)` says that the visitor has changed it since this patch was asked for.
export function applyPatch(patch, isInHand) {
  for (const [id, { choices, value, html, ...attributes }] of Object.entries(patch)) {
    const element = document.getElementById(id);
    if (!element) continue;
    // The server has escaped this. New words start folded away, as a lesson's answer must.
    if (html !== undefined && html !== element.shown) {
      element.innerHTML = element.shown = html;
      if (element.parentElement.open) element.parentElement.open = false;
    }
    if (choices) setChoices(element, choices);
    if (value !== undefined && !isInHand(element)) setValue(element, value);
    for (const name in attributes) setAttribute(element, name, attributes[name]);
  }
}
