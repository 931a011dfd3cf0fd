// What a lesson's card does in the browser. It needs no server, so a saved page has it too.

const PHONE = matchMedia("(max-width: 760px)");
const CLICKER = { PageDown: "lesson-next", PageUp: "lesson-back" };
const ARROWS = { ArrowRight: "lesson-next", ArrowLeft: "lesson-back" };

// A clicker's page keys work even while a slider has the focus. The arrows are left to whatever uses them.
export function turnByClicker(event) {
  const { key, target } = event;
  if (event.defaultPrevented || event.repeat || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (target.closest("dialog, textarea")) return;
  const usesArrows = target.closest("input, select, .panel [tabindex]");
  const button = document.getElementById(CLICKER[key] ?? (usesArrows ? "" : ARROWS[key]));
  if (!button || document.getElementById("lesson").hidden) return;
  event.preventDefault();
  if (!button.hidden) button.click();
}

// On a phone the card fills half the screen, and what a change does may lie under the dock.
function showResult({ type, target }) {
  if (!PHONE.matches || !target.closest(type === "input" ? ".rail, select" : "#lesson-try")) return;
  document.querySelector(".panel[data-pointed] .view")?.scrollIntoView({ block: "nearest" });
}

function showAnswer({ target }) {
  if (target.matches("#lesson-reveal[open]")) target.scrollIntoView({ block: "nearest" });
}

document.addEventListener("input", showResult);
document.addEventListener("click", showResult);
document.addEventListener("toggle", showAnswer, true);

let shownStep = "";

// After a patch: a new step starts with its card, its controls and its panel in sight.
export function bringStepIntoView() {
  const card = document.getElementById("lesson");
  const step = card.hidden ? "" : document.getElementById("lesson-place").textContent;
  if (step === shownStep) return;
  shownStep = step;
  scrollTo(0, 0);
  // A phone needs its whole height. An embedded page would scroll the site around it too.
  if (step && PHONE.matches && window === parent) card.scrollIntoView();
  const rail = document.querySelector(".rail");
  if (!rail) return;
  const control = rail.querySelector("[data-pointed]:not([hidden])");
  control?.closest("details")?.setAttribute("open", "");
  const isOutOfSight = control && control.offsetTop + control.offsetHeight > rail.clientHeight;
  rail.scrollTop = isOutOfSight ? control.offsetTop - 8 : 0;
}
