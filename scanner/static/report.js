// The report's gallery. It draws a page at a time, so that ten thousand sheets stay quick.
"use strict";

const PAGE = 48;
const sheets = JSON.parse(document.getElementById("sheets").textContent);
const ORDERS = {
  "Doubtful first": (a, b) => b.doubt - a.doubt,
  Name: () => 0,
  "Highest score": (a, b) => (b.score ?? -1) - (a.score ?? -1),
  "Lowest score": (a, b) => (a.score ?? 9) - (b.score ?? 9),
  Card: (a, b) => (a.card || "~").localeCompare(b.card || "~"),
  Newest: (a, b) => (b.date ?? "").localeCompare(a.date ?? ""),
};
const order = h("select", { onchange: () => turnTo(0) }, Object.keys(ORDERS).map((name) => h("option", null, name)));
const search = h("input", { type: "search", oninput: () => turnTo(0) });
const tiles = h("div");

function tile(sheet) {
  return h("article.panel", null,
    h("h3", null, sheet.place),
    sheet.isMap && h("div.map", null, drawMap(sheet, sheet.picture && `data:image/webp;base64,${sheet.picture}`)),
    h("p", null, sheet.score !== null && h("b", null, `${sheet.score} of 3 `), h(`span.badge.${sheet.status}`, null, sheet.status), " ", sheet.card),
    sheet.questions.map((question) => h("p.soft", null, `? ${question.text}`)),
    sheet.notes.map((note) => h("p.soft", null, sentence(note))));
}

function turnTo(page) {
  const words = search.value.toLowerCase();
  const found = sheets.filter((sheet) => `${sheet.place} ${sheet.card} ${sheet.status}`.toLowerCase().includes(words)).sort(ORDERS[order.value]);
  const pages = Math.max(1, Math.ceil(found.length / PAGE));
  show(tiles,
    h("div.row", null,
      h("button", { disabled: page === 0, onclick: () => turnTo(page - 1) }, "Previous"),
      h("span", { role: "status" }, `Page ${page + 1} of ${pages}, ${counted(found.length, "sheet")}`),
      h("button", { disabled: page + 1 === pages, onclick: () => turnTo(page + 1) }, "Next")),
    h("div.tiles", null, found.slice(page * PAGE, (page + 1) * PAGE).map(tile)));
}

show(document.getElementById("gallery"), h("div.row", null, field("Order", order), field("Find a file, card or status", search)), tiles);
turnTo(0);
