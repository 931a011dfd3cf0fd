// What the teacher's page and a follower's have in common: their secrets, and the tally on the card.

import { setAttribute, setText } from "./dom.mjs";

export const element = (id) => document.getElementById(id);

export function newSecret() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// A value in "localStorage", for the browser, or in "sessionStorage", for the tab.
// A page embedded in another site may have no storage, and then keeps it for as long as it lives.
export class Kept {
  constructor(storage, name) {
    Object.assign(this, { storage, name });
  }

  get() {
    try {
      return JSON.parse(window[this.storage].getItem(this.name)) ?? this.spare;
    } catch {
      return this.spare;
    }
  }

  set(value) {
    try {
      window[this.storage].setItem(this.name, JSON.stringify(value ?? null));
    } catch {
      this.spare = value;
    }
  }
}

// The question on the card, if it has one with choices.
export function shownQuestion() {
  const { dataset } = element("choice");
  const isShown = !element("choice-control").hidden && !element("lesson").hidden;
  return isShown ? { name: dataset.question, isOpen: !("closed" in dataset) } : {};
}

// In a class a press on a choice is a vote, and must not open the answer. `take` says if it was one.
export function interceptChoices(take) {
  element("choice").addEventListener("click", (event) => {
    const button = event.target.closest("[data-edit]");
    if (button && take(Number(button.dataset.edit))) event.stopPropagation();
  });
}

export function showPoll({ tally, words = "", canClose = false }) {
  const total = tally?.reduce((sum, count) => sum + count, 0);
  [...element("choice").children].forEach((button, i) => {
    setText(button.lastChild, total ? String(tally[i]) : "");
    setAttribute(button, "style", total ? `--share: ${(100 * tally[i]) / total}%` : "");
  });
  setAttribute(element("poll"), "hidden", !words);
  setAttribute(element("poll-close"), "hidden", !canClose);
  setText(element("poll-state"), words);
}
