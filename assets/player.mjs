// The panel of the running system: its buttons, and a picture for every frame of the screen.
// Paused, hidden, covered, scrolled away or in a background tab, it neither paints nor asks for anything.

import { Brush } from "./brush.mjs";
import { decimal, grouped } from "./diagram.mjs";
import { setAttribute, setText } from "./dom.mjs";
import { penOn, styleAt } from "./pen.mjs";
import { last } from "./reel.mjs";
import { Runner } from "./runner.mjs";
import { Tableau } from "./tableau.mjs";

const SCREEN = `<div class="screen" role="img" aria-label="The network, its series, its portrait and its rhythms, all moving">
  <canvas></canvas><canvas></canvas><div class="brush" title="Drag here to set the values by hand"></div></div>
  <p class="summary" aria-live="polite"></p>`;
const icon = (name, path) =>
  `<button class="glyph" title="${name}" aria-label="${name}"><svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg></button>`;
const BUTTONS = `<div class="buttons"><button class="play"></button>
  ${icon("Back", "M4 3v10M13 3.500v9L6.500 8z")}${icon("Step", "M12 3v10M3 3.500v9L9.500 8z")}
  <button title="Go back to the link's start">Restart</button>
  <button title="Add a random amount to every value">Kick</button></div>`;
const FOLLOW = `<button id="start-follow" title="Start the other panels on the rhythm that leads now" hidden></button>`;
const STUCK = "With no noise, a rhythm that has died out cannot grow again. Kick it, or raise σ.";
const LONGEST_TICK = 0.1; // seconds: after a longer gap it goes on from where it was
const LEAST_AREA = 1050; // square ems; in less room the type shrinks
const SLOW = 5; // samples a second at which numbers can be read

export class Player {
  // `runnerFor(onNews)` makes what keeps its time.
  constructor(root, runnerFor = (onNews) => new Runner(onNews)) {
    const [view, tools] = [".view", ".tools"].map((part) => root.querySelector(part));
    view.innerHTML = SCREEN;
    tools.insertAdjacentHTML("afterbegin", BUTTONS);
    (tools.querySelector("#speed-control") ?? tools.firstChild).insertAdjacentHTML("afterend", FOLLOW);
    tools.insertAdjacentHTML("beforeend", '<p class="note" aria-live="polite"></p>');
    view.after(tools);
    [this.screen, this.summary] = view.children;
    [this.backdrop, this.canvas] = this.screen.children;
    [this.follower, this.note] = tools.querySelectorAll("#start-follow, .note");
    this.root = root;
    this.runner = runnerFor(() => this.takeNews());
    this.brush = new Brush(this.screen.lastElementChild, this);
    this.listen(tools.querySelectorAll(".buttons button"));
    this.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  listen([play, back, step, restart, kick]) {
    const wish = (wish, pauses) => () => {
      if (pauses) this.setPlaying(false);
      if (this.runner.link) this.runner.wish(wish);
      this.showWhetherBusy();
    };
    this.playButton = play;
    play.onclick = () => this.setPlaying(!this.isPlaying);
    back.onclick = wish({ back: true }, true);
    step.onclick = wish({ step: true }, true);
    restart.onclick = wish({ anew: true });
    kick.onclick = wish({ kick: true });
    new ResizeObserver(() => this.refresh()).observe(this.screen);
    new IntersectionObserver((entries) => {
      this.isInSight = last(entries).isIntersecting;
      this.moveOrStop();
    }).observe(this.screen);
    document.addEventListener("visibilitychange", () => this.moveOrStop());
  }

  // The page is about to have a new link.
  outdate() {
    this.isAtRest = false;
    this.showWhetherBusy();
  }

  // A jump to another experiment starts it anew.
  follow(link, isJump, latency) {
    this.hasJumped ||= isJump;
    if (this.root.hidden) return;
    if (link !== this.runner.link) this.exponent = undefined;
    this.runner.follow(link, this.hasJumped, latency);
    this.hasJumped = false;
  }

  rest() {
    this.isAtRest = true;
    this.takeNews();
  }

  showWhetherBusy() {
    setAttribute(this.root, "aria-busy", String(!this.isAtRest || this.runner.isWorking));
  }

  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    this.playButton.textContent = isPlaying ? "Pause" : "Play";
    this.moveOrStop();
    this.takeNews();
  }

  moveOrStop() {
    const isCovered = document.querySelector("[data-enlarged]:not(#panel-playback)");
    const isSeen = ((this.isInSight && !isCovered) || this.onPaint) && !document.hidden;
    this.runner.isMoving = Boolean(this.isPlaying && isSeen && !this.brush.isDown);
    cancelAnimationFrame(this.nextTick);
    let before;
    const tick = (now) => {
      this.nextTick = requestAnimationFrame(tick);
      if (!this.runner.reel) return;
      this.runner.advance(Math.min((now - (before ?? now)) / 1000, LONGEST_TICK));
      before = now;
      this.paint();
    };
    if (this.runner.isMoving) this.nextTick = requestAnimationFrame(tick);
  }

  takeNews() {
    if (!this.runner.isWorking) this.brush.dry();
    if (!this.runner.isMoving) this.paint();
    setText(this.summary, this.isPlaying || !this.runner.reel ? "" : this.inWords());
    if (this.runner.problem) setText(this.note, this.runner.problem);
    if (this.isAtRest && !this.root.hidden && this.runner.scenery?.twin) this.findExponent();
    this.showWhetherBusy();
  }

  async findExponent() {
    const { link } = this.runner;
    if (this.exponent || this.exponentAsked === link) return;
    this.exponentAsked = link;
    const reply = await this.runner.askExponent();
    this.exponentAsked = undefined;
    if (link === this.runner.link && !reply.waiting)
      this.exponent = reply.failed ? { text: "λ is out of reach" } : reply;
    this.takeNews();
  }

  // After a change of size or theme.
  refresh() {
    const [{ clientWidth: width, clientHeight: height }, style] = [this.screen, styleAt(this.screen)];
    style.em = Math.min(style.em, Math.sqrt((width * height) / LEAST_AREA));
    const margin = 0.3 * style.em;
    this.room = { box: { x: margin, y: 0, width: width - margin, height: height - margin }, width, height, style };
    this.scenery = undefined;
    this.paint();
  }

  // All that the moving parts are drawn from.
  moment() {
    const { reel, place, frame, speed, scenery, isMoving } = this.runner;
    const playhead = isMoving ? this.runner.playhead : frame.time;
    const slides = isMoving && frame.stride === 1;
    const slide = slides ? Math.min((playhead - frame.time) * Math.max(SLOW / speed, 1), 1) : 1;
    const cells = this.brush.over(frame.cells);
    return {
      reel,
      place,
      frame,
      cells,
      playhead,
      slide,
      speed,
      scenery,
      exponent: this.exponent,
      isSlow: !isMoving || speed <= SLOW,
    };
  }

  paint() {
    if (!this.runner.reel || !this.room?.width) return;
    const moment = this.moment();
    const style = { ...this.room.style, ...moment.scenery.colours };
    if (moment.scenery !== this.scenery) {
      this.scenery = moment.scenery;
      this.tableau = new Tableau(this.room.box, style.em, this.scenery);
      const pen = penOn(this.backdrop, this.room, style);
      this.tableau.still(pen);
      if (!this.runner.isRecorded) this.tableau.invite(pen);
      this.brush.cover(this.tableau.diagram);
      setAttribute(this.root, "data-twin", this.scenery.twin);
    }
    this.tableau.moving(penOn(this.canvas, this.room, style), moment);
    this.onPaint?.();
    this.advise(moment);
    const mark = last(moment.reel.marks);
    setAttribute(this.root, "data-change", mark ? `${mark.label} at t = ${mark.time}` : "");
    setAttribute(this.root, "data-time", moment.frame.time);
    this.root.dataset.frame = Number(this.root.dataset.frame) + 1;
  }

  advise({ frame: { amplitudes }, scenery: { modes, rivals, silent, start, noisy, sample } }) {
    const [strongest, { follower }] = [Math.max(...amplitudes), this];
    const leader = strongest > silent ? modes[amplitudes.indexOf(strongest)] : undefined;
    setAttribute(follower, "hidden", !rivals);
    setAttribute(follower, "disabled", !leader || leader.start === start);
    setAttribute(follower, "data-edit", leader?.start ?? "");
    setText(follower, leader?.start === start ? "Panels show this rhythm" : "Make the panels follow");
    const isStuck = !noisy && modes.some(({ expected }, m) => expected && amplitudes[m] < 1e-9);
    const { problem, isSlowed, speed } = this.runner;
    const slowed = isSlowed ? `A network of this size runs at most ${grouped(speed)} ${sample}s a second here.` : "";
    setText(this.note, problem || (isStuck ? STUCK : slowed));
  }

  inWords() {
    const { frame, scenery } = this.runner;
    const sentences = [
      `Paused at t = ${grouped(frame.time)}.`,
      `The newest value is ${decimal(last(frame.recent), 4)}.`,
    ];
    scenery.modes.forEach(({ name }, m) =>
      sentences.push(`The amplitude at K = ${name} is ${decimal(frame.amplitudes[m], 4)}.`),
    );
    if (frame.distance) sentences.push(`The twin's distance is ${frame.distance[0].toExponential(3)}.`);
    if (frame.distance && this.exponent) sentences.push(`${this.exponent.text}.`);
    return sentences.join(" ");
  }
}
