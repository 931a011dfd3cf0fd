// The lab book's table. Rows are reused, so that a note that is being typed keeps its place.

import { setAttribute, setHtml, setText } from "./dom.mjs";

const REMOVE = '<td><button data-book="remove">✕</button></td>';
const ROW = `<th scope="row"></th><td><a>Open</a></td><td class="remark"><input type="text" autocomplete="off"></td>${REMOVE}`;
const UNREAD = `<td></td>${REMOVE}`;

function rowFor(body, id, parts) {
  const found = [...body.rows].find((row) => row.dataset.id === id && row.parts === parts);
  const row = found ?? Object.assign(document.createElement("tr"), { parts, innerHTML: parts });
  row.dataset.id = id;
  return row;
}

function readRow(body, { id, link, cells, isWaiting }, number, note, longestNote) {
  const row = rowFor(body, id, ROW);
  const [opener, input, remover] = row.querySelectorAll("a, input, button");
  for (const old of row.querySelectorAll(".figure")) old.remove();
  const figures = cells.map((cell) => `<td class="figure">${isWaiting ? "…" : cell}</td>`);
  input.parentElement.insertAdjacentHTML("beforebegin", figures.join(""));
  setText(row.cells[0], String(number));
  Object.assign(opener, { href: `./?${link}`, hidden: !link }).dataset.open = link;
  input.maxLength = longestNote;
  if (input.value !== note) input.value = note;
  setAttribute(opener, "aria-label", `Open row ${number}`);
  setAttribute(input, "aria-label", `Note on row ${number}`);
  setAttribute(remover, "aria-label", `Remove row ${number}`);
  return row;
}

function unreadRow(body, { id, problem }, columns) {
  const row = rowFor(body, id, UNREAD);
  Object.assign(row.cells[0], { colSpan: columns, className: "unread" });
  setText(row.cells[0], `${problem}, so it cannot be shown. It is kept, and goes into the file to hand in.`);
  setAttribute(row.querySelector("button"), "aria-label", "Remove the row that cannot be shown");
  return row;
}

export function showTable(table, { heads, rows, unread }, noteOf, longestNote) {
  const titles = ["Row", "", ...heads, "Note", ""].map((head) => (head ? `<th scope="col">${head}</th>` : "<td></td>"));
  setHtml(table.createTHead(), `<tr>${titles.join("")}</tr>`);
  const body = table.tBodies[0] ?? table.createTBody();
  const wanted = [
    ...rows.map((row, i) => readRow(body, row, i + 1, noteOf(row.id), longestNote)),
    ...unread.map((row) => unreadRow(body, row, titles.length - 1)),
  ];
  for (const row of [...body.rows]) if (!wanted.includes(row)) row.remove();
  wanted.forEach((row, i) => body.rows[i] === row || body.insertBefore(row, body.rows[i] ?? null));
}
