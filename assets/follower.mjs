// A student's side of a class. The page asks the room twice a second, and takes the teacher's link
// until the student changes something.

import { setAttribute, setText } from "./dom.mjs";
import { Kept, element, interceptChoices, newSecret, showPoll, shownQuestion } from "./room.mjs";
import { ask, pause } from "./server.mjs";

const [GAP, GAP_WHILE_AWAY] = [500, 1500]; // milliseconds

const joined = new Kept("sessionStorage", "sgen-follows"); // so that it outlasts a visit to another page
const ballots = new Kept("localStorage", "sgen-votes"); // one voter for all of a browser's tabs

export class Follower {
  constructor(explore) {
    this.explore = explore;
    explore.root.addEventListener("sgen:edit", () => this.room && this.setFollowing(false));
    explore.root.addEventListener("sgen:shown", () => this.room && this.show());
    document.addEventListener("visibilitychange", () => this.room && this.keepAsking());
    element("following-rejoin").onclick = () => this.setFollowing(true);
    element("following-leave").onclick = () => this.leave();
    interceptChoices((choice) => this.vote(choice));
  }

  get lastRoom() {
    return joined.get();
  }

  join(room, isFollowing) {
    Object.assign(this, { room, teacher: {}, poll: {}, isAway: false });
    joined.set(room);
    if (ballots.get()?.room !== room) ballots.set({ room, voter: newSecret(), votes: {} });
    this.setFollowing(isFollowing);
    this.keepAsking();
  }

  leave() {
    if (!this.room) return;
    this.setFollowing(false);
    this.room = this.turn = undefined;
    joined.set(undefined);
    element("following").hidden = true;
    showPoll({});
  }

  // The address names the room only while following, so that a reload keeps a student's own state.
  setFollowing(isFollowing) {
    if (isFollowing === this.isFollowing) return;
    this.isFollowing = isFollowing;
    this.explore.setRoom(isFollowing ? this.room : "");
    if (isFollowing && this.teacher.link) this.takeLink(true);
    this.show();
  }

  // A phone that wakes starts again at once, and does not wait for a request from before its sleep.
  async keepAsking() {
    const turn = (this.turn = {});
    while (turn === this.turn && !document.hidden) {
      const query = new URLSearchParams({ room: this.room, since: this.teacher.changed ?? 0 });
      const reply = await ask(`api/room/follow?${query}`);
      if (turn !== this.turn) return;
      if (reply.poll || reply.isAway) this.hear(reply);
      await pause(this.isAway ? GAP_WHILE_AWAY : GAP);
    }
  }

  hear({ isAway = false, link, changed, jumped, ...poll }) {
    Object.assign(this, { isAway, poll });
    if (link) {
      const isJump = jumped !== this.teacher.jumped;
      this.teacher = { link, changed, jumped };
      if (this.isFollowing) this.takeLink(isJump);
    }
    this.sendVote();
    this.show();
  }

  takeLink(isJump) {
    this.explore.follow(this.teacher.link, isJump);
  }

  get ownChoice() {
    return ballots.get()?.votes[this.poll.question];
  }

  vote(choice) {
    const { name, isOpen } = shownQuestion();
    if (!this.room || name !== this.poll.question) return false;
    if (this.poll.tally) return !isOpen; // too late for the class, but not for a student on their own
    const kept = ballots.get();
    ballots.set({ ...kept, votes: { ...kept.votes, [name]: choice } });
    this.sendVote();
    this.show();
    return true;
  }

  // Sent again to a new poll, as after a restart of the server.
  async sendVote() {
    const [{ question, poll, tally }, choice] = [this.poll, this.ownChoice];
    const ballot = `${poll} ${choice}`;
    if (!choice || tally || this.isSending || ballot === this.sent) return;
    this.isSending = true;
    const reply = await ask("api/room/vote", { room: this.room, voter: ballots.get().voter, question, choice });
    this.isSending = false;
    if (!reply.waiting) [this.sent, this.refusal] = [ballot, reply.failed];
    if (this.room) this.show();
  }

  show() {
    const own = this.isFollowing ? "Following the class." : "On your own.";
    setAttribute(element("following"), "hidden", false);
    setText(element("following-state"), this.isAway ? "Nobody is leading this class just now." : own);
    setAttribute(element("following-rejoin"), "hidden", this.isFollowing || this.isAway);
    const { name, isOpen } = shownQuestion();
    if (!name || name !== this.poll.question) return showPoll({});
    if (this.ownChoice) {
      for (const button of element("choice").children) {
        setAttribute(button, "aria-pressed", String(Number(button.dataset.edit) === this.ownChoice));
      }
    }
    showPoll(this.poll.tally ? { tally: this.poll.tally } : { words: isOpen ? this.voteInWords() : "" });
  }

  voteInWords() {
    if (!this.ownChoice) return "Choose one. Nobody sees who chose what.";
    if (this.sent !== `${this.poll.poll} ${this.ownChoice}`) return "Sending your choice…";
    return this.refusal ?? "Counted. You may still change it.";
  }
}
