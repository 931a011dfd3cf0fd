// Links on their way out of the page, and into it.

import { createInputs } from "./controls.mjs";
import { setText } from "./dom.mjs";
import { alertOf, ask, pause } from "./server.mjs";

const AWAY = "The server is not answering, so there is no link yet. It will appear when the server is back.";
const [WORDS, TICKS, RESULTS] = [["title", "caption"], ["controls", "panels", "answers"], ["link", "embed", "step"]];
const PATIENCE = 800; // milliseconds; later, Safari no longer takes a copy for the click's doing
const NOTE_LASTS = 10_000;

const part = (name) => document.getElementById(`share-${name}`);

// A classroom's page is plain HTTP, where there is no navigator.clipboard. The older command
// copies what is selected, and in Safari does nothing otherwise.
export function copy(text, button) {
  const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  field.style.cssText = "position: fixed; top: 0; opacity: 0; font-size: 16px"; // no scroll or zoom
  button.after(field); // and not in the body, which is inert behind a dialog
  field.focus();
  field.setSelectionRange(0, text.length);
  const copied = Boolean(text) && document.execCommand("copy");
  field.remove();
  button.focus();
  button.label ??= button.textContent;
  button.textContent = copied ? "Copied" : text ? "Not allowed here" : "No link yet";
  setTimeout(() => (button.textContent = button.label), 1500);
}

export class Share {
  constructor(dialog, explore) {
    Object.assign(this, { dialog, explore, note: document.getElementById("copied") });
    createInputs(dialog);
    part("choices").addEventListener("input", () => this.describe());
    part("form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.openPasted();
    });
  }

  // Whoever gets a lesson's link makes their own prediction.
  get address() {
    const query = this.explore?.link?.replace(/&choice=\d+/, "");
    return query ? new URL(`?${query}`, location).href : location.href;
  }

  // False if an edit is still on its way, so that the link is not yet that of the controls.
  async isCurrent() {
    await Promise.race([this.explore.sending, pause(PATIENCE)]);
    return !this.explore.sending;
  }

  async copyLink(button) {
    if (this.explore?.sending && !(await this.isCurrent())) {
      return this.tell("Not copied: the server has not yet answered your last change.");
    }
    const { address } = this;
    const { pathname, search } = new URL(address);
    copy(`${this.note.dataset.base}${pathname.split("/").pop()}${search}`, button);
    const { audience, advice } = await ask("api/share/audience", { address });
    if (audience) this.tell(audience, Boolean(advice));
  }

  tell(text, offersSaving = false) {
    const [sentence, offer] = this.note.children;
    this.note.hidden = false;
    setText(sentence, text);
    offer.hidden = !offersSaving;
    clearTimeout(this.noteTimer);
    this.noteTimer = setTimeout(() => (this.note.hidden = true), NOTE_LASTS);
  }

  // What was typed and ticked stays, for as long as the state does.
  open() {
    this.note.hidden = true;
    if (this.address !== this.filledFor) this.filledFor = undefined;
    part("pasted").replaceChildren();
    this.show({});
    this.dialog.showModal();
    return this.describe();
  }

  async describe() {
    const turn = (this.turn = {});
    for (const button of this.dialog.querySelectorAll("[data-copy]")) button.disabled = true;
    part("choices").hidden = !this.filledFor;
    while (this.dialog.open) {
      const isCurrent = !this.explore?.sending || (await this.isCurrent());
      const { address } = this;
      const chosen = address === this.filledFor ? readForm() : {};
      const reply = isCurrent ? await ask("api/share/describe", { address, ...chosen }) : { waiting: AWAY };
      if (turn !== this.turn) return;
      if (reply.form && address !== this.filledFor) {
        fillForm(reply.form);
        this.filledFor = address;
      }
      this.show(reply);
      if (!reply.waiting) return;
    }
  }

  show(reply) {
    const problem = reply.waiting ? AWAY : (reply.failed ?? "");
    if (part("alerts").textContent !== problem) part("alerts").replaceChildren(...(problem ? [alertOf(problem)] : []));
    for (const name of RESULTS.filter(part)) setText(part(name), reply[name] ?? "");
    for (const button of this.dialog.querySelectorAll("[data-copy]")) button.disabled = !reply.link;
    setText(part("audience"), [reply.audience, reply.advice].filter(Boolean).join(" "));
    part("audience").classList.toggle("warning", Boolean(reply.advice));
    part("code").replaceChildren(reply.link ? codeOf(reply) : "");
    document.dispatchEvent(new CustomEvent("sgen:share", { detail: reply.link?.split("?")[1] ?? "" }));
  }

  async openPasted() {
    const pages = [...document.querySelectorAll(".masthead nav a")].map((link) => link.pathname.split("/").pop());
    const { address, failed } = await ask("api/share/pasted", { text: part("paste").value, pages });
    if (address) location.assign(address);
    else part("pasted").replaceChildren(alertOf(failed ?? "The server is not answering. Try again in a moment."));
  }
}

function codeOf({ code, link }) {
  if (!code) return `No QR code fits this link, which has ${link.length.toLocaleString("en")} characters.`;
  return Object.assign(new Image(), { src: code, alt: "QR code of the link" });
}

function fillForm(form) {
  const box = ([value, label, isTicked]) =>
    `<label><input type="checkbox" value="${value}"${isTicked ? " checked" : ""}><span>${label}</span></label>`;
  for (const name of WORDS) part(`own-${name}`).value = form[name];
  for (const name of TICKS) part(name).innerHTML = form[name].map(box).join("");
  part("choices").hidden = false;
}

function readForm() {
  const ticked = (name) => [...part(name).querySelectorAll(":checked")].map((box) => box.value);
  return Object.fromEntries([...WORDS.map((name) => [name, part(`own-${name}`).value]), ...TICKS.map((name) => [name, ticked(name)])]);
}
