// Steps through a recorded film: the network with its values moving, beside the trajectory so far.
// Time is only an index into what the server sent, so rewinding replays the same noise.

const STEPS_A_SECOND = 5;
const [POSITIVE, NEGATIVE] = ["#2f86e0", "#e06c00"];
const PARTS = `<div class="scenes"><svg viewBox="0 0 460 220" role="img" aria-label="The network"></svg>
  <svg viewBox="-125 -110 235 235" role="img" aria-label="The trajectory so far"></svg></div>
  <div class="transport"><button>Play</button><button>Step</button><button>Back</button><button>Rewind</button>
  <div class="track"><input type="range" min="0" value="0" aria-label="Time t"></div></div>`;

const number = (value) => value.toFixed(3).replace("-", "−");
const tint = (value) => (value < 0 ? NEGATIVE : POSITIVE);
const label = (x, y, text, anchor = "middle") => `<text x="${x}" y="${y}" text-anchor="${anchor}">${text}</text>`;
const bar = (x, value, edge, width) => {
  const height = (Math.abs(value) / edge) * 24;
  return `<rect x="${x}" y="${value < 0 ? 48 : 48 - height}" width="${width}" height="${height}" fill="${tint(value)}"/>`;
};

function delayLine({ N, edge, series, output, values, weights }, t) {
  const count = Math.min(N, values.length);
  const past = [...values, ...series.slice(0, t + 1)].slice(-count).reverse();
  const pitch = 384 / count;
  const centre = (j) => 46 + (j + 0.5) * pitch;
  const unit = (h) => 238 + (h - (weights.length - 1) / 2) * 70;
  const wires = weights.flatMap((row, h) =>
    row.map((J, j) => `<path d="M${centre(j)} 74L${unit(h)} 128" stroke="${tint(J)}" opacity="${Math.abs(J) * 0.7}"/>`),
  );
  const units = weights.map(
    (_, h) => `<path class="wire" d="M${unit(h)} 150L238 174"/><rect class="unit" x="${unit(h) - 24}" y="128"
      width="48" height="24" rx="12"/>${label(unit(h), 144, "tanh")}`,
  );
  const cells = past.map((value, j) => bar(centre(j) - 0.4 * pitch, value, edge, 0.8 * pitch));
  const [stored, clean] = [series[t + 1], output[t + 1]];
  return `<rect class="unit" x="46" y="22" width="384" height="52" rx="4"/>
    <g class="moving" style="--pitch:${-pitch}px">${cells.join("")}</g>${wires.join("")}${units.join("")}
    ${label(46, 14, "newest", "start")}${label(430, 14, N > count ? `${count} of the ${N} values` : "oldest", "end")}
    ${N > count ? label(444, 52, "…") : ""}<path class="wire" d="M238 174v18H18V48h24m-7-5l7 5l-7 5"/>
    ${label(246, 184, `output ${number(clean)}`, "start")}${label(128, 184, `+ noise ${number(stored - clean)}`)}
    ${label(18, 212, `t = ${t}: the new value is ${number(stored)}`, "start")}`;
}

function ring({ N, edge, series, values }, t) {
  const units = values[t].map((value, i, all) => {
    const angle = (2 * Math.PI * i) / (all.length + (N >= all.length));
    const [x, y] = [230 + 84 * Math.sin(angle), 100 - 84 * Math.cos(angle)];
    return `<circle class="unit" cx="${x}" cy="${y}" r="10"/>
      <circle cx="${x}" cy="${y}" r="${10 * Math.min(Math.abs(value) / edge, 1)}" fill="${tint(value)}"/>`;
  });
  return `${units.join("")}${label(230, 96, `${values[t].length} of ${N + 1} units,`)}${label(230, 112, "each fed by all")}
    ${label(18, 212, `t = ${t}: the unit shown is at ${number(series[t + 1])}`, "start")}`;
}

function trajectory({ edge, series }, t) {
  const place = (time) => [(100 * series[time + 1]) / edge, (-100 * series[time]) / edge];
  const dots = Array.from({ length: t + 1 }, (_, time) => `M${place(time)}h0`).join("");
  const [x, y] = place(t);
  return `<path class="wire" d="M-100 0H100M0 -100V100" opacity="0.3"/>
    <rect class="wire" x="-100" y="-100" width="200" height="200" opacity="0.3"/>
    <path d="${dots}" stroke="${POSITIVE}" stroke-width="4" stroke-linecap="round"/>
    <path class="wire" d="M${place(Math.max(t - 1, 0))}L${x},${y}"/><circle class="now" cx="${x}" cy="${y}" r="5"/>
    ${label(0, 118, "S(t)")}<g transform="rotate(-90)">${label(0, -108, "S(t − 1)")}</g>`;
}

export class Player {
  constructor(before) {
    this.root = Object.assign(document.createElement("div"), { className: "player", innerHTML: PARTS });
    before.before(this.root);
    [this.network, this.portrait] = this.root.querySelectorAll("svg");
    this.slider = this.root.querySelector("input");
    const [play, step, back, rewind] = this.root.querySelectorAll("button");
    const paused = (time) => () => {
      this.setPlaying(false);
      this.go(time());
    };
    this.playButton = play;
    play.onclick = () => this.setPlaying(!this.timer);
    step.onclick = paused(() => this.time + 1);
    back.onclick = paused(() => this.time - 1);
    rewind.onclick = paused(() => 0);
    this.slider.oninput = paused(() => this.slider.valueAsNumber);
    this.time = 0;
  }

  load(film) {
    this.film = film;
    this.last = this.slider.max = film.series.length - 2;
    this.go(this.time);
  }

  setPlaying(playing) {
    clearInterval(this.timer);
    if (playing && this.time === this.last) this.go(0);
    const advance = () =>
      this.time < this.last && this.root.checkVisibility() ? this.go(this.time + 1) : this.setPlaying(false);
    this.timer = playing && setInterval(advance, 1000 / STEPS_A_SECOND);
    this.playButton.textContent = playing ? "Pause" : "Play";
  }

  go(time) {
    this.root.classList.toggle("forward", time === this.time + 1);
    this.time = this.slider.value = Math.min(Math.max(time, 0), this.last);
    this.network.innerHTML = (this.film.ring ? ring : delayLine)(this.film, this.time);
    this.portrait.innerHTML = trajectory(this.film, this.time);
  }
}
