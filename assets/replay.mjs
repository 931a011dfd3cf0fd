// Explore in a saved page. A move leads to another stored state, which is sketched within the
// frame, and drawn in full at rest.

import { applyPatch, createInputs } from "./controls.mjs";
import { setHtml } from "./dom.mjs";
import { glimpseOf, prepareGlimpses } from "./glimpses.mjs";
import { offerFilm } from "./keepsakes.mjs";
import { bringStepIntoView } from "./lesson.mjs";
import { panelAt, refreshPlots } from "./panel.mjs";
import { Player } from "./player.mjs";
import { Recording } from "./recording.mjs";
import { WeightEditor } from "./weight-editor.mjs";

const REST = 150; // milliseconds

export class Replay {
  // `onShow(state)` is called once the controls show it.
  constructor(root, states, onShow) {
    Object.assign(this, { root, states, onShow });
    this.panels = [...root.querySelectorAll("[data-panel]:not(#panel-playback)")].map(panelAt);
    const playback = document.getElementById("panel-playback");
    if (playback) {
      this.player = new Player(playback, (onNews) => new Recording(onNews, () => glimpseOf(this.state).stretch));
      this.editor = new WeightEditor(playback);
      offerFilm(playback);
    }
    createInputs(root);
    for (const box of root.querySelectorAll("input[type=text]")) Object.assign(box, { readOnly: true, tabIndex: -1 });
    document.getElementById("all-settings").open = !matchMedia("(max-width: 760px)").matches;
    root.addEventListener("input", ({ target }) => this.show(this.state.slides[target.id][target.value]));
    const openAddress = () => this.show(Math.max(states.findIndex(({ place }) => `#${place}` === location.hash), 0), true);
    addEventListener("hashchange", openAddress);
    openAddress();
  }

  // False if this button leads to no stored state.
  press(id) {
    const number = this.state.presses[id];
    if (number !== undefined) this.show(number, id === "lesson-next" || id === "lesson-back");
    return number !== undefined;
  }

  // The first prediction stands.
  choose(choice) {
    if (!("choice" in this.state.presses)) return;
    this.choice = choice;
    this.press("choice");
  }

  show(number, isJump) {
    const state = (this.state = this.states[number]);
    if (isJump) this.choice = undefined;
    const { patch, choices, settings, sketches } = glimpseOf(state);
    applyPatch({ ...patch, ...choices[this.choice] }, () => false);
    setHtml(document.getElementById("settings"), settings);
    for (const slider of this.root.querySelectorAll("input[type=range]")) slider.disabled = !(slider.id in state.slides);
    this.onShow(state);
    this.player?.outdate();
    this.player?.follow(state.link, isJump);
    this.editor?.show();
    for (const panel of this.panels) panel.outdate(false);
    const shown = this.panels.filter(({ root }) => !root.hidden);
    for (const panel of shown) panel.write(sketches[panel.root.dataset.panel]);
    for (const panel of shown) panel.measure();
    for (const panel of shown) panel.paintAtOnce();
    bringStepIntoView();
    clearTimeout(this.restTimer);
    this.restTimer = setTimeout(() => this.rest(), REST);
  }

  rest() {
    const { views, place, slides } = this.state;
    for (const panel of this.panels) {
      if (panel.root.hidden) panel.root.setAttribute("aria-busy", "false");
      else panel.follow(views[panel.root.dataset.panel]);
    }
    this.player?.rest();
    prepareGlimpses(Object.values(slides).flat().map((number) => this.states[number]));
    try {
      if (place) history.replaceState(null, "", `#${place}`);
    } catch {} // a page inside another's frame may have no address of its own
  }

  // After a change of theme.
  repaint() {
    refreshPlots();
    this.player?.refresh();
    this.editor?.refresh();
  }
}
