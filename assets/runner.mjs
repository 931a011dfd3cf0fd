// Keeps the running system's time, and asks the server for each next piece. To change something is
// to have the server replay up to the moment on screen, make the change, and go on from there.

import { Reel, last } from "./reel.mjs";
import { ask, pause } from "./server.mjs";

const [FIRST_PIECE, LATER_PIECES, RESERVE] = [0.8, 4, 0.45]; // seconds of the picture
const [SHORTEST_GAP, LONGEST_GAP] = [30, 1000]; // milliseconds between the changes of a drag

export class Runner {
  constructor(onNews) {
    Object.assign(this, { onNews, wishes: [], playhead: 0, isMoving: false, problem: "" });
  }

  get place() {
    return this.reel.placeOf(this.playhead);
  }

  get frame() {
    return this.reel?.frames[this.place];
  }

  get isWorking() {
    return this.wishes.length > 0;
  }

  // `latency` is that of the request which gave the link.
  follow(link, anew, latency) {
    this.latency = latency;
    if (link === this.link && !anew) return;
    this.link = link;
    if (anew || this.wishes.length < 2) this.wish({ anew });
  }

  // One of {anew}, {kick}, {paint}, {step} and {back}; with none it only takes up the link.
  wish(wish) {
    this.wishes.push(wish);
    if (this.wishes.length === 1) this.grantWishes();
  }

  async grantWishes() {
    while (this.wishes.length) {
      const [wish] = this.wishes;
      // A drag leaves gaps, and longer ones the busier the server is.
      const wait = Object.values(wish).some(Boolean) ? 0 : this.nextChange - performance.now();
      if (wait > 0) await pause(wait);
      const began = performance.now();
      if (await this.branch(wish)) this.wishes.shift();
      const now = performance.now();
      this.nextChange = now + Math.min(Math.max(2 * (this.latency + now - began), SHORTEST_GAP), LONGEST_GAP);
      this.onNews();
    }
  }

  // False if it must be asked for again.
  async branch({ anew, back, ...acts }) {
    const { link } = this;
    const isNewLink = link !== this.reel?.end.link;
    if (!(isNewLink || anew || back || this.problem || Object.values(acts).some(Boolean))) return true;
    this.extension = undefined;
    const way = this.reel && !anew ? this.reel.wayTo(this.frame.time - (back ? 1 : 0)) : {};
    const seconds = this.isMoving ? FIRST_PIECE : 0;
    const piece = await ask("api/running/piece", { link, ...way, ...acts, seconds, scenery: isNewLink });
    if (piece.waiting) return false;
    this.problem = piece.failed ?? "";
    if (piece.failed) return true;
    if (piece.isNew) this.reel = new Reel();
    this.reel.splice(piece);
    this.scenery = piece.scenery ?? this.scenery;
    [this.speed, this.isSlowed] = [piece.speed, piece.isSlowed];
    // Time has gone on meanwhile. A slider lets it, but a kick must be seen from its first moment.
    if (acts.step) this.playhead = piece.end.time;
    else if (piece.isNew || back || acts.kick || acts.paint) this.playhead = piece.begin.time;
    this.advance(0);
    return true;
  }

  advance(seconds) {
    const end = last(this.reel.frames).time;
    this.playhead = Math.min(this.playhead + seconds * this.speed, end + 0.999);
    const isShort = end - this.playhead < RESERVE * this.speed;
    if (isShort && this.isMoving && !this.extension && !this.isWorking && !this.problem) this.extend();
  }

  askExponent() {
    return ask(`api/running/exponent?${new URLSearchParams({ link: this.link })}`);
  }

  async extend() {
    const checkpoint = this.reel.end;
    const asked = (this.extension = ask("api/running/piece", {
      link: checkpoint.link,
      checkpoint,
      seconds: LATER_PIECES,
    }));
    const piece = await asked;
    if (asked !== this.extension) return; // a change has overtaken it
    this.extension = undefined;
    this.problem = piece.failed ?? "";
    if (piece.rows) this.reel.splice(piece);
    if (piece.failed) this.onNews();
  }
}
