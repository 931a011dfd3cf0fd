// The live loop of Explore. The link is the only state. Edits go to the server one at a time, a
// newer value of a control replaces one that is still waiting, and slow work starts at rest.

import "./answers.mjs";
import { applyPatch, createInputs } from "./controls.mjs";
import { offerFilm } from "./keepsakes.mjs";
import { bringStepIntoView } from "./lesson.mjs";
import { panelAt, refreshPlots } from "./panel.mjs";
import { Player } from "./player.mjs";
import { last } from "./reel.mjs";
import { alertOf, announce, ask } from "./server.mjs";
import { WeightEditor } from "./weight-editor.mjs";

const REST = 150; // milliseconds
const REST_WHEN_LED = 700; // longer than between the links of a teacher's drag

// Whether two edits are values of one drag, so that the later makes the earlier needless.
const isSameDrag = (edit, other) => edit.repeats && edit.element === other?.element && edit.gesture === other.gesture;

export class Explore {
  constructor(root) {
    this.root = root;
    this.waiting = [];
    this.live = [];
    this.room = "";
    this.panels = [...root.querySelectorAll("[data-panel]:not(#panel-playback)")].map(panelAt);
    this.player = new Player(document.getElementById("panel-playback"));
    this.editor = new WeightEditor(this.player.root, (edit) => this.edit(edit));
    offerFilm(this.player.root);
    createInputs(root);
    this.listen();
    addEventListener("popstate", () => {
      this.load(location.search.slice(1));
      this.tell("sgen:edit");
    });
    this.load(location.search.slice(1));
  }

  listen() {
    const edit = (element, value, repeats) => this.edit({ element: element.id, value, repeats });
    const isBox = (element) => element.matches(".control input[type=text]");
    const commit = (box) => {
      if (box.typed) edit(box, box.value);
      box.typed = false;
    };
    this.root.addEventListener("input", ({ target }) => {
      if (isBox(target)) target.typed = true;
      else if (target.closest(".control")) edit(target, target.value, true);
    });
    this.root.addEventListener("keydown", ({ target, key }) => key === "Enter" && commit(target));
    this.root.addEventListener("focusout", ({ target }) => commit(target));
    document.addEventListener("click", ({ target }) => {
      const button = target.closest("[data-edit], [data-act]");
      if (button) edit(button.closest("[id]"), button.dataset.edit ?? "");
    });
  }

  tell(name, detail) {
    this.root.dispatchEvent(new CustomEvent(name, { detail }));
  }

  // By the visitor's own hand. A change of display leaves the experiment as it is.
  edit(edit) {
    if (edit.element !== "display") this.tell("sgen:edit");
    this.send(edit);
  }

  // A jump, unlike a drag, gets its own place in the history. The keys that the server names
  // stay as they are, and so do those in `kept`.
  open(link, kept = []) {
    const whole = this.keeping([...(this.root.dataset.kept?.split(" ") ?? []), ...kept], link);
    this.tell("sgen:edit");
    this.writeAddress();
    history.pushState(null, "", `?${whole}`);
    this.load(whole);
  }

  // A teacher's link says everything but how large to show it.
  follow(link, isJump) {
    isJump ||= this.waiting.some((edit) => edit.isLed && edit.isJump);
    this.waiting = [];
    this.send({ link: this.keeping(["display"], link), isJump, isLed: true });
  }

  keeping(keys, link) {
    const [now, next] = [this.link ?? location.search, link].map((text) => new URLSearchParams(text));
    const staying = keys.filter((key) => now.has(key) && !next.has(key));
    return [link, ...staying.map((key) => `${key}=${encodeURIComponent(now.get(key))}`)].join("&");
  }

  // What a lesson tries for the student acts on the running system, as the student's own hand would.
  load(link) {
    this.waiting = [];
    this.send({ link, isJump: !new URLSearchParams(link).has("tried") });
  }

  send(edit) {
    if (isSameDrag(edit, last(this.waiting))) this.waiting.pop();
    this.waiting.push(edit);
    clearTimeout(this.restTimer);
    this.restsAt = performance.now() + (edit.isLed ? REST_WHEN_LED : REST);
    this.sending ??= this.drain().finally(() => (this.sending = undefined));
    for (const panel of this.panels) panel.outdate(!this.live.includes(panel));
    this.player.outdate();
  }

  // A reply is painted while the server works on the next edit.
  async drain() {
    let unpainted;
    while (this.waiting.length || unpainted) {
      const edit = (this.flying = this.waiting.shift());
      const asked = performance.now();
      const request = edit && this.request(edit);
      if (unpainted) await this.show(unpainted);
      unpainted = undefined;
      if (!edit) continue;
      const reply = await request;
      announce(reply.waiting ?? "");
      if (reply.waiting) this.retry(edit);
      else if (reply.failed) this.recover(edit, reply.failed);
      else
        unpainted = {
          ...reply,
          isJump: edit.isJump,
          latency: performance.now() - asked,
          alerts: [...(edit.alerts ?? []), ...reply.alerts],
        };
      this.link = reply.link ?? this.link;
      this.held = reply.held ?? this.held;
    }
    this.restTimer = setTimeout(() => this.rest(), this.restsAt - performance.now());
  }

  request(edit) {
    const { element, value, link, isLed } = edit;
    // Each value of one slider applies to the link from before it first moved. Otherwise
    // rounding would add up.
    if (!isSameDrag(edit, this.previous)) this.base = { link: link ?? this.link ?? "", held: this.held ?? "" };
    this.previous = edit;
    return ask(`api/frame?${new URLSearchParams({ ...this.base, ...(element && { element, value }), ...(isLed && { led: 1 }) })}`);
  }

  retry(edit) {
    if (!isSameDrag(edit, this.waiting[0])) this.waiting.unshift(edit);
  }

  // Go back to the last link that worked, or to the default.
  recover(edit, problem) {
    if (edit.alerts) this.setAlerts([problem]);
    else this.waiting.unshift({ link: this.link ?? "", alerts: [problem] });
  }

  async show({ link, isJump, latency, alerts, patch, views }) {
    this.shown = this.panels.map(({ root }) => root).filter((root) => root.dataset.panel in views);
    this.setAlerts(alerts);
    const { display } = document.documentElement.dataset;
    const inHand = [this.flying, ...this.waiting].map((edit) => edit?.element);
    applyPatch(patch, (control) => control.typed || inHand.includes(control.id));
    if (display !== document.documentElement.dataset.display) this.repaint();
    this.player.follow(link, isJump, latency);
    this.editor.show(inHand.some(Boolean));
    const live = (this.live = this.shown.filter((root) => views[root.dataset.panel]).map(panelAt));
    for (const panel of live) panel.write(views[panel.root.dataset.panel]);
    for (const panel of live) panel.measure();
    await Promise.allSettled(live.map((panel) => panel.paintAtOnce()));
    bringStepIntoView();
    this.tell("sgen:shown", { link, isJump });
  }

  // After a change of theme or of type size.
  repaint() {
    refreshPlots();
    this.player.refresh();
    this.editor.refresh();
  }

  setAlerts(alerts) {
    const box = document.getElementById("alerts");
    if (alerts.length || box.children.length) box.replaceChildren(...alerts.map(alertOf));
  }

  // The class that this page follows, if any.
  setRoom(room) {
    this.room = room;
    this.writeAddress();
  }

  writeAddress() {
    if (this.link) history.replaceState(null, "", `?${this.link}${this.room && `&room=${encodeURIComponent(this.room)}`}`);
  }

  rest() {
    if (this.link === undefined) return;
    this.writeAddress();
    for (const root of this.root.querySelectorAll("[data-panel][hidden]")) root.setAttribute("aria-busy", "false");
    this.player.rest();
    for (const root of this.shown) {
      const query = new URLSearchParams({ name: root.dataset.panel, link: this.link, ...(this.previous.isLed && { led: 1 }) });
      panelAt(root).follow(`api/view/panel?${query}`);
    }
  }
}
