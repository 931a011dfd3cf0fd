// While answers are hidden, so are the controls' tooltips, which no style can reach.

const page = document.documentElement;

function follow() {
  const areHidden = page.dataset.answers !== "shown";
  for (const control of document.querySelectorAll(".control")) {
    control.help ??= control.title;
    control.title = areHidden ? "" : control.help;
  }
}

new MutationObserver(follow).observe(page, { attributeFilter: ["data-answers"] });
