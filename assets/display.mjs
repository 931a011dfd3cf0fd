// How a page is looked at, live or saved: its theme, one panel filling the screen, its dialogs and menus.

const page = document.documentElement;
document.querySelector("title").id = "tab"; // by which a patch names it
const dark = matchMedia("(prefers-color-scheme: dark)");

// Not by the address's fragment: Explore would take that for a jump, and start anew.
function skipToContent(_, event) {
  event.preventDefault();
  const content = document.querySelector("main .panels:not([hidden])") ?? document.querySelector("main");
  content.tabIndex = -1;
  content.focus({ preventScroll: true });
}

// `clicks` has the page's own actions, by selector. `onCover` hears when a panel grows or shrinks.
export function startDisplay(clicks, repaint, onCover) {
  function switchTheme() {
    const isDark = page.dataset.theme ? page.dataset.theme === "dark" : dark.matches;
    page.dataset.theme = isDark ? "light" : "dark";
    repaint();
    try {
      localStorage.setItem("theme", page.dataset.theme);
    } catch {} // a page embedded in another site may have no storage
  }

  function enlarge(panel) {
    for (const button of document.querySelectorAll("[data-enlarge]")) {
      const root = button.closest(".panel");
      root.toggleAttribute("data-enlarged", root === panel);
      button.setAttribute("aria-pressed", root === panel);
    }
    page.toggleAttribute("data-covered", Boolean(panel)); // :has() would be judged anew in every frame of a drag
    onCover();
    if (panel) page.requestFullscreen?.().catch(() => {}); // if refused, it still fills the window
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  const actions = Object.entries({
    ...clicks,
    "#skip": skipToContent,
    "#theme": switchTheme,
    "[data-close]": (button) => button.closest("dialog").close(),
    "[data-enlarge]": (button) => enlarge(button.getAttribute("aria-pressed") === "true" ? null : button.closest(".panel")),
  });
  document.addEventListener("click", (event) => {
    for (const menu of document.querySelectorAll(".corner [open]")) menu.open = !!event.target.closest("summary");
    for (const [selector, act] of actions) {
      const element = event.target.closest(selector);
      if (element) return act(element, event);
    }
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && enlarge(null));
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || enlarge(null));
  dark.addEventListener("change", repaint);
  try {
    page.dataset.theme = localStorage.getItem("theme") ?? "";
  } catch {}
}
