// The lab book: Record, and the dialog. The server reads, plots and writes; this only keeps.

import { isAllKept, onChange, put, texts } from "./book-store.mjs";
import { showTable } from "./book-table.mjs";
import { applyPatch } from "./controls.mjs";
import { download, setHtml, setText } from "./dom.mjs";
import { panelAt } from "./panel.mjs";
import { alertOf, ask } from "./server.mjs";

const UNKEPT =
  "This browser has no room for the lab book, or keeps nothing for this page. " +
  "Save it as CSV before you close or reload this tab.";

const part = (name) => document.getElementById(`book-${name}`);
const dialog = document.getElementById("book");
const { format, mostRows, longestNote, largestFile } = part("rows").dataset;
const picker = Object.assign(document.createElement("input"), { type: "file", accept: ".csv,.tsv,.txt" });
const removed = []; // the texts of each removal, by their ids
let explore;
let asked = 0; // counts requests for the dialog, so that only the last is shown
let isSaved = false; // as a file, since the last change
let isMeasuring = false;

// A row's fields, if this version may change them.
function fieldsOf(text) {
  try {
    const fields = JSON.parse(text);
    return fields.format === Number(format) && typeof fields.link === "string" ? fields : undefined;
  } catch {
    return undefined;
  }
}

function keep(kind, changes) {
  put(kind, changes);
  isSaved = false;
  complain();
}

function amend(id, changes) {
  const fields = fieldsOf(texts("row")[id]);
  if (fields) keep("row", { [id]: JSON.stringify({ ...fields, ...changes }) });
}

function complain(problem) {
  const problems = [isAllKept() ? "" : UNKEPT, problem].filter(Boolean);
  const box = part("alerts");
  if (box.textContent !== problems.join("")) box.replaceChildren(...problems.map(alertOf));
  if (problem) box.scrollIntoView({ block: "nearest" });
}

function report(text, isProblem) {
  if (isProblem || !isAllKept()) part("status").replaceChildren(alertOf(isProblem ? text : `${text} ${UNKEPT}`));
  else part("status").textContent = text;
}

async function answer(address, sent) {
  for (;;) {
    const reply = await ask(address, sent);
    if (!reply.waiting) return reply;
    setText(part("news"), reply.waiting);
  }
}

// Half of a character, which a box's limit can leave, would have the whole request refused.
const whole = (named) =>
  Object.fromEntries(Object.entries(named).map((pair) => pair.map((text) => text.replace(/\p{Cs}/gu, "?"))));

function post(action, rows = texts("row"), more = {}) {
  const decimal = (1.5).toLocaleString()[1];
  const page = { link: explore.link ?? "", site: new URL("./", location).href, decimal };
  return answer(`api/book/${action}`, { rows: whole(rows), texts: whole({ ...texts("choice"), ...page, ...more }) });
}

// The row is kept before its readings come, so that a reload loses nothing.
async function record() {
  await explore.sending; // a value that was typed just before
  if (!explore.link) return report("There is nothing to record yet.", true);
  if (Object.keys(texts("row")).length >= mostRows) return report(`The lab book is full, at ${mostRows} rows.`, true);
  const id = `r${[...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("-")}`;
  const fields = { format: Number(format), recorded: new Date().toISOString(), link: explore.link, note: "" };
  keep("row", { [id]: JSON.stringify(fields) });
  report("Recording…");
  await takeReadings(true);
}

async function takeReadings(isWatched) {
  if (isMeasuring) return;
  isMeasuring = true;
  const tried = new Set();
  const next = () =>
    Object.entries(texts("row"))
      .map(([id, text]) => ({ id, ...fieldsOf(text) }))
      .find(({ id, link, values }) => link && !values && !tried.has(id));
  let problem;
  for (let row; (row = next()); ) {
    const { link, values, failed } = await answer(`api/book/readings?${new URLSearchParams({ link: row.link })}`);
    if (!values && !failed) continue; // a slow panel is still at work
    tried.add(row.id);
    problem ??= failed;
    if (values) amend(row.id, { link, values });
    if (dialog.open) show();
  }
  isMeasuring = false;
  const count = Object.values(texts("row")).filter(fieldsOf).length;
  if (isWatched || tried.size) report(problem ?? `Recorded row ${count}.`, Boolean(problem));
}

async function show() {
  const turn = ++asked;
  dialog.setAttribute("aria-busy", "true");
  const reply = await post("show");
  if (turn !== asked) return;
  complain(reply.failed);
  if (!reply.failed) await draw(reply);
  if (turn === asked) dialog.setAttribute("aria-busy", "false");
}

async function draw(reply) {
  const [rows, choices] = [texts("row"), texts("choice")];
  dialog.toggleAttribute("data-empty", !reply.rows.length && !reply.unread.length);
  showTable(part("rows").firstChild, reply, (id) => fieldsOf(rows[id])?.note ?? "", longestNote);
  setHtml(part("common"), reply.common);
  applyPatch(reply.menus, () => false);
  for (const box of dialog.querySelectorAll("textarea")) {
    if (box.value !== (choices[box.name] ?? "")) box.value = choices[box.name] ?? "";
  }
  const panel = panelAt(part("chart"));
  panel.write(reply.view);
  panel.measure();
  await panel.paintAtOnce();
}

function tell(news) {
  setText(part("news"), news);
  part("undo").hidden = !removed.length;
}

function remove(ids, news) {
  const rows = texts("row");
  removed.push(Object.fromEntries(ids.filter((id) => id in rows).map((id) => [id, rows[id]])));
  keep("row", Object.fromEntries(ids.map((id) => [id, undefined])));
  tell(news);
  part("status").textContent = "";
  part("undo").focus({ preventScroll: true });
  show();
}

function undo() {
  keep("row", { ...removed.pop(), ...texts("row") });
  tell("Restored.");
  if (!removed.length) dialog.querySelector("[data-close]").focus({ preventScroll: true });
  show();
  takeReadings();
}

async function save(action, name, type) {
  const { text, failed } = await post(action);
  complain(failed);
  if (failed) return;
  download(new Blob([text], { type }), name);
  isSaved = true;
  tell(`Saved as ${name}.`);
}

const inBase64 = (file) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve((reader.result ?? "").split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });

async function add(file) {
  const refuse = (why) => complain(`Could not read ${file.name}: ${why}.`);
  if (file.size > largestFile) return refuse(`it is larger than the limit of ${largestFile >> 20} MB`);
  const before = texts("row");
  const { rows, message, failed } = await post("add", before, { file: await inBase64(file) });
  if (failed) return refuse(failed.replace(/\.$/, ""));
  const now = texts("row"); // a row that was edited meanwhile is left as it is
  keep("row", Object.fromEntries(Object.entries(rows).filter(([id]) => now[id] === before[id])));
  tell(message);
  show();
  takeReadings();
}

const ACTIONS = {
  record,
  async open() {
    tell("");
    dialog.showModal();
    takeReadings();
    await show();
    part("rows").scrollTop = part("rows").scrollHeight; // to the newest
  },
  remove: (button) => remove([button.closest("tr").dataset.id], "A row was removed."),
  clear() {
    const ids = Object.entries(texts("row")).flatMap(([id, text]) => (fieldsOf(text) ? id : []));
    remove(ids, `Rows removed: ${ids.length}.`);
  },
  undo,
  hand_in: () => save("hand_in", "lab-book.html", "text/html"),
  save: () => save("save", "lab-book.csv", "text/csv"),
  add: () => picker.click(),
};

export function act(button, page) {
  explore = page;
  return ACTIONS[button.dataset.book](button);
}

dialog.addEventListener("input", ({ target }) => {
  if (target.matches("input")) amend(target.closest("tr").dataset.id, { note: target.value });
  else keep("choice", { [target.name]: target.value });
  if (target.matches("select")) show();
});
picker.addEventListener("change", () => {
  const [file] = picker.files;
  picker.value = ""; // so that the same file can be chosen again
  if (file) add(file);
});
onChange(() => dialog.open && show());
document.addEventListener("sgen:open", () => dialog.close());
addEventListener("beforeunload", (event) => {
  if (isAllKept() || isSaved) return;
  event.preventDefault();
  event.returnValue = UNKEPT;
});
