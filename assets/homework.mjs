// The Explore tab leads back to a link that hides the answers: the opening page would show them all.

import { Kept } from "./room.mjs";

const homework = new Kept("sessionStorage", "sgen-homework");

document.addEventListener("click", ({ target }) => {
  if (!target.closest(".masthead nav a")) return;
  const { answers } = document.documentElement.dataset; // only Explore has it
  const isLesson = new URLSearchParams(location.search).has("lesson");
  if (answers) homework.set(answers === "hidden" && !isLesson ? location.search : "");
  document.querySelector(".masthead nav a").search = homework.get() ?? "";
});
