// Takes the runner's place in a saved page. It plays one recorded stretch round and round.

import { Reel, last } from "./reel.mjs";
import { Runner } from "./runner.mjs";

export class Recording extends Runner {
  // `stretchOf(link)` gives what was recorded.
  constructor(onNews, stretchOf) {
    super(onNews);
    Object.assign(this, { stretchOf, isRecorded: true });
  }

  // A slider keeps the moment, so that an orbit need not grow again at every stop.
  follow(link, anew) {
    const elapsed = this.reel && !anew ? (this.playhead - this.begin) / this.speed : 0;
    this.link = link;
    this.stretch = this.stretchOf(link);
    const { scenery, leadIn, pieces } = this.stretch;
    [this.scenery, this.speed, this.begin] = [scenery, pieces[0].speed, pieces[0].begin.time];
    this.rewind();
    if (!leadIn.length) this.playhead = Math.min(this.begin + elapsed * this.speed, this.reel.end.time);
    this.onNews();
  }

  rewind() {
    this.reel = new Reel();
    for (const piece of [...this.stretch.leadIn, ...this.stretch.pieces]) this.reel.splice(piece);
    this.playhead = this.begin;
  }

  // The one kick that was recorded came at the stretch's end.
  wish({ anew, kick, step, back }) {
    if (anew || kick) this.rewind();
    if (kick) {
      this.playhead = this.reel.end.time;
      for (const piece of this.stretch.kicked) this.reel.splice(piece);
    }
    if (step || back) this.playhead = (this.reel.frames[this.place + (step ? 1 : -1)] ?? this.frame).time;
    this.onNews();
  }

  advance(seconds) {
    this.playhead += seconds * this.speed;
    if (this.playhead >= last(this.reel.frames).time + 1) this.rewind();
  }

  async askExponent() {
    return this.stretch.exponent;
  }
}
