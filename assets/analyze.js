// The Analyze page's upload. A file goes to the server as it is: Dash's own upload would read all
// of it into base 64 first, however large, and shows no progress. Its ticket, column and settings
// stay in this tab's storage, so that a reload or a visit to another page keeps them.
window.sgenAnalyze = (() => {
  const STORED = "sgen-upload";
  const REOPENED = "sgen-reopened";
  const part = (name) => document.getElementById(`analyze-${name}`);
  const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
  let upload = null;
  let isOnlyHere = false; // a copied tab shows the same upload, which must then not be replaced
  let sending = null;
  let shownName = "";

  const opening = (show) => ({ upload, show, at: Date.now() });
  const open = () => dash_clientside.set_props("analyze-opened", { data: opening(true) });

  function store() {
    try {
      sessionStorage.setItem(STORED, JSON.stringify(upload));
    } catch {} // a page embedded in another site may have no storage
  }

  function setBusy(isBusy, status) {
    part("drop").setAttribute("aria-busy", isBusy);
    document.getElementById("analyze").toggleAttribute("data-receiving", isBusy);
    part("status").textContent = status;
  }

  // A file that cannot be read leaves the last series open.
  function finish(file, { ticket, error }) {
    sending = null;
    if (error) {
      const props = { role: "alert", children: `Could not read ${file.name}: ${error}` };
      dash_clientside.set_props("analyze-alerts", { children: { namespace: "dash_html_components", type: "P", props } });
      setBusy(false, shownName);
      return part("drop").scrollIntoView({ block: "nearest" });
    }
    upload = { ticket, file: file.name };
    isOnlyHere = true;
    store();
    open();
  }

  function send(file) {
    if (!file) return;
    sending?.abort();
    const { limit } = part("drop").dataset;
    if (file.size > limit) return finish(file, { error: `it is larger than the limit of ${limit >> 20} MB` });
    const request = (sending = new XMLHttpRequest());
    setBusy(true, "Sending…");
    request.upload.onprogress = ({ loaded, total }) => setBusy(true, `Sending… ${Math.round((100 * loaded) / total)}%`);
    request.upload.onload = () => setBusy(true, `Reading ${file.name}…`);
    request.onload = request.onerror = () => {
      if (request.response?.waiting) return setTimeout(() => request === sending && send(file), 1000);
      finish(file, request.response ?? { error: "the server did not take it" });
    };
    request.open("POST", "api/upload");
    if (isOnlyHere) request.setRequestHeader("Sgen-Replaces", upload.ticket);
    request.responseType = "json";
    request.send(file);
  }

  function start() {
    const input = part("drop").appendChild(create("input", { type: "file" }));
    input.addEventListener("change", () => {
      send(input.files[0]);
      input.value = ""; // so that the same file can be chosen again
    });
    document.addEventListener("dragover", (event) => event.preventDefault());
    document.addEventListener("drop", (event) => {
      event.preventDefault();
      send(event.dataTransfer.files[0]);
    });

    const sendText = (text) => text.trim() && send(new File([text], "pasted.txt"));
    const box = create("textarea", { className: "control", rows: 5, placeholder: "0.63\n0.44\n0.91" });
    box.setAttribute("aria-label", "Numbers, or cells from a spreadsheet");
    const button = create("button", { textContent: "Analyze these", onclick: () => sendText(box.value) });
    part("paste").append(box, button);
    part("back").addEventListener("click", open);

    // The panels that judge a fit wait until it is made.
    const training = document.getElementById("panel-training");
    new MutationObserver(() => {
      const isFitted = training.getAttribute("aria-busy") === "false" && training.querySelector(".offer:not([hidden])");
      if (isFitted) dash_clientside.set_props("analyze-fitted", { data: { address: training.followed, at: Date.now() } });
    }).observe(training, { attributeFilter: ["aria-busy"] });

    window.addEventListener("storage", ({ key }) => {
      if (key === REOPENED) isOnlyHere = false;
    });
    try {
      upload = JSON.parse(sessionStorage.getItem(STORED));
      if (upload) localStorage.setItem(REOPENED, Math.random()); // which the other tabs hear
    } catch {}
    return opening(!new URLSearchParams(location.search).has("example"));
  }

  // What the page has come to show.
  function remember(state) {
    if (state.upload?.ticket === upload?.ticket) upload = state.upload; // and not one that is replaced
    store();
    history.replaceState(null, "", state.search || location.pathname);
    shownName = state.example ? "" : state.upload.file;
    if (!sending) setBusy(false, shownName);
    part("back").hidden = !(state.example && upload);
    part("back").textContent = upload ? `Back to ${upload.file}` : "";
    if (state.is_unread) part("form").open = true;
  }

  return { start, remember };
})();
