// The teacher's side of a class. The page tells its room the link after each change, and once a
// second anyway: that counts the votes, and opens the room again if the server has restarted.

import { setAttribute, setText } from "./dom.mjs";
import { Kept, element, interceptChoices, newSecret, showPoll, shownQuestion } from "./room.mjs";
import { announce, ask, pause } from "./server.mjs";

const [SHORTEST_GAP, LONGEST_GAP] = [150, 1000]; // milliseconds
const KEY_LASTS = 3_600_000; // after its last use, as a room does

const room = new Kept("localStorage", "sgen-leads"); // its key, and the one tab that leads it
const thisTab = new Kept("sessionStorage", "sgen-tab");

export class Leader {
  constructor(explore) {
    this.explore = explore;
    this.changed = this.jumped = Date.now();
    explore.root.addEventListener("sgen:shown", ({ detail }) => this.takeUp(detail));
    element("leading-end").onclick = () => this.end();
    element("poll-close").onclick = () => explore.send({ element: "choice", value: "0" });
    interceptChoices(() => this.key);
  }

  get wasLeading() {
    const { tab, used } = room.get() ?? {};
    return Boolean(tab) && tab === thisTab.get() && Date.now() - used < KEY_LASTS;
  }

  showInvitation() {
    if (!this.key) this.start();
    element("leading").showModal();
  }

  // A class whose tab was closed goes on under the same code.
  start() {
    const { key, used } = room.get() ?? {};
    this.key = key && Date.now() - used < KEY_LASTS ? key : newSecret();
    thisTab.set(newSecret());
    room.set({ key: this.key, tab: thisTab.get(), used: Date.now() });
    this.changed = Date.now();
    this.leading = this.lead(this.key);
    this.invite(this.key);
    this.show();
  }

  async invite(key) {
    let reply;
    do {
      reply = await ask("api/room/invite", { key, address: location.origin + location.pathname });
      if (key !== this.key) return;
      this.invitation = reply;
      this.show();
    } while (reply.waiting);
  }

  async lead(key) {
    while (key === this.key) {
      if (room.get()?.tab !== thisTab.get()) return this.stop("Another tab leads the class now.");
      room.set({ key, tab: thisTab.get(), used: Date.now() });
      const news = new Promise((resolve) => (this.wake = resolve));
      const { link, changed, jumped } = this;
      const tally = this.poll?.question === shownQuestion().name ? this.poll?.tally : undefined;
      const reply = link ? await ask("api/room/lead", { key, link, changed, jumped, tally }) : {};
      if (reply.poll) this.poll = reply;
      if (reply.failed !== this.problem) announce(reply.failed ?? "");
      this.problem = reply.failed;
      this.show();
      await pause(link ? SHORTEST_GAP : 0);
      await Promise.race([news, pause(LONGEST_GAP)]);
    }
  }

  takeUp({ link, isJump }) {
    this.link = link;
    this.changed = Math.max(Date.now(), this.changed + 1);
    if (isJump) this.jumped = this.changed;
    if (!this.key) return;
    this.wake();
    this.show();
  }

  stop(words) {
    this.key = this.poll = this.invitation = this.problem = undefined;
    element("leading").close();
    announce(words);
    this.show();
  }

  async end() {
    const { key } = this;
    room.set(undefined);
    this.stop("The class has ended.");
    this.wake();
    await this.leading; // a request still on its way would open the room again
    await ask("api/room/end", { key });
  }

  show() {
    const { link = "", code, warning, waiting, failed } = this.invitation ?? {};
    setAttribute(element("lead"), "aria-pressed", String(Boolean(this.key)));
    setText(element("leading-link"), link);
    setText(element("leading-warning"), this.problem ?? failed ?? waiting ?? warning ?? "");
    setAttribute(element("leading-code"), "hidden", !code);
    setAttribute(element("leading-code"), "src", code ?? false);
    const { name, isOpen } = shownQuestion();
    if (!this.key || !name) return showPoll({});
    const { votes = 0, tally } = this.poll?.question === name ? this.poll : {};
    showPoll(isOpen ? { words: `${votes} ${votes === 1 ? "has" : "have"} chosen.`, canClose: true } : { tally });
  }
}
