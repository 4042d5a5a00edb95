// Review an archive: one question at a time, any sheet on request, and folders dropped on the page.
"use strict";

const MOST_LISTED = 200;
const skipped = new Set(); // of "sheet about"
const answers = []; // each can take itself back

async function questionsScreen(screen) {
  const archive = await api("archive"), rows = new Map(archive.sheets.map((row) => [row.sheet, row]));
  const open = (row) => row.questions.filter((question) => !skipped.has(`${row.sheet} ${question.about}`));

  async function ask(first) {
    const row = first && open(first).length ? first : archive.sheets.find((row) => open(row).length);
    const undo = button(["Undo ", h("kbd", null, "U")], async () => ask(rows.get(await answers.pop()(rows))), { disabled: !answers.length, "data-answer": "u" });
    if (!row) {
      return show(screen, h("h2", null, skipped.size ? "Only skipped questions are left" : "Nothing is left to settle"),
        h("p", null, `${(await api("archive")).summary}. ${archive.name} follows your answers.`),
        h("div.row", null, skipped.size > 0 && button("Ask them again", () => { skipped.clear(); return ask(); }), undo, h("a.button", { href: "#sheets" }, "See all sheets")));
    }
    const sheet = await api(`sheets/${row.sheet}`), [question] = open(row);
    const follow = (row, after) => (row.questions = [...row.questions.filter((other) => other.about === "retake"), ...after.questions]);
    async function rule(fix) {
      const before = row.questions;
      if (question.about === "retake") {
        await api(`sheets/${sheet.id}/retake`, { same: fix === question.yes });
        row.questions = fix === question.yes ? [] : sheet.questions;
        answers.push(async (rows) => {
          await api(`sheets/${sheet.id}/retake`, { same: null });
          rows.get(sheet.id).questions = before;
          return sheet.id;
        });
      } else {
        const after = await postRuling(sheet, [fix]);
        follow(row, after);
        answers.push(async (rows) => {
          follow(rows.get(sheet.id), await api(`sheets/${sheet.id}/undo`, { step: after.step }));
          return sheet.id;
        });
      }
      await ask(row);
    }
    const panel = questionPanel(sheet, question, rule, () => (location.hash = `#sheet/${sheet.id}`));
    for (const answer of panel.querySelectorAll("[data-answer]")) answer.append(h("kbd", null, answer.dataset.answer.toUpperCase()));
    if (question.about === "retake") {
      const figure = (row) => h("figure", null, h("img", { src: `api/sheets/${row.sheet}/flat`, alt: "The flattened map" }), h("figcaption.soft", null, row.place));
      panel.firstChild.after(h("div.pair", null, figure(row), figure(rows.get(row.retake_of))));
    }
    show(screen,
      h("h2", null, row.place),
      h("p.soft", { role: "status" }, `${counted(archive.sheets.reduce((sum, row) => sum + open(row).length, 0), "question")} left. `,
        sheet.played && `As it stands: ${sheet.score} of 3 on ${sheet.played.name}.`),
      h("div.asking", null,
        h("div", null, panel, h("div.row", null,
          button(["Skip ", h("kbd", null, "S")], () => { skipped.add(`${row.sheet} ${question.about}`); return ask(row); }, { "data-answer": "s" }),
          undo, h("a.button", { href: `#sheet/${sheet.id}` }, "Open the sheet"))),
        h("div.map", { style: { width: "100%" } }, drawMap({ ...sheet, questions: [question] }, flatPicture(sheet)))));
  }
  await ask();
}

async function sheetsScreen(screen) {
  const archive = await api("archive"), list = h("div.panel");
  const state = (row) => (row.retake ? "retake" : row.status);
  const search = h("input", { type: "search", oninput: narrow });
  function narrow() {
    const words = search.value.toLowerCase();
    const found = archive.sheets.filter((row) => `${row.place} ${state(row)} ${row.disagreement ? "disagrees" : ""}`.toLowerCase().includes(words));
    show(list,
      h("ul.list", null, found.slice(0, MOST_LISTED).map((row) => h("li", null,
        h("div", null, row.sheet ? h("a", { href: `#sheet/${row.sheet}` }, row.place) : row.place, h("div.soft", null, row.disagreement ?? row.message)),
        row.retake !== null && button("Ask about the retake again", async () => { await api(`sheets/${row.sheet}/retake`, { same: null }); location.hash = "#questions"; }),
        row.score !== null && h("b", null, `${row.score} of 3`), h(`span.badge.${row.status}`, null, state(row))))),
      h("p.soft", { role: "status" }, found.length > MOST_LISTED ? `The first ${MOST_LISTED} of ${found.length}. Type more to narrow them.` : counted(found.length, "sheet")));
  }
  narrow();
  show(screen, h("h2", null, archive.name), h("p", null, `${archive.summary}.`), field("Find by name, or by unsure, no-map, error, retake or disagrees", search), list);
}

async function sheetScreen(screen, id) {
  const editor = new MapEditor();
  show(screen, h("p", null, h("a", { href: "#questions" }, "Back to the questions")), editor.element);
  await editor.load(id);
}

/** `files` are pairs of a path and a File. */
async function addFiles(files) {
  const bar = h("progress", { max: files.length, value: 0, "aria-label": "Progress" }), step = h("p", { role: "status" }, "Copying the files…");
  dialog("Adding photos", step, bar);
  const refused = [];
  for (const [name, file] of files) {
    await api(`files?name=${encodeURIComponent(name)}`, file).catch((error) => refused.push(`${name}: ${error.message}`));
    bar.value += 1;
  }
  step.textContent = "Reading the maps…";
  for (let status = await api("batch", {}); status.reading; status = await api("status")) {
    Object.assign(bar, { max: status.total || 1, value: status.done });
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
  if (refused.length) return dialog("Some files were left out", refused.map((line) => h("p", null, line)), h("a.button", { href: "#sheets" }, "See the rest"));
  if (location.hash === "#sheets") location.reload();
  location.hash = "#sheets";
}

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath, await new Promise((resolve, reject) => entry.file(resolve, reject))]];
  const reader = entry.createReader(), files = [];
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length;) {
    for (const inner of some) files.push(await filesIn(inner));
  }
  return files.flat();
}

function addScreen(screen) {
  const add = (files) => addFiles(files.map((file) => [file.webkitRelativePath || file.name, file]));
  show(screen, h("h2", null, "Add photos"),
    h("p", null, "Drop a folder, a zip file or some photos anywhere on this page. They are copied to a folder beside the results, and scored."),
    h("div.row", null, filePicker(".main", "Choose a folder", add, { webkitdirectory: true }), filePicker("", "Choose files", add, { multiple: true })));
}

addEventListener("dragover", (event) => { event.preventDefault(); document.body.classList.add("dropping"); });
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (entries.length) acting(async () => addFiles((await Promise.all(entries.map(filesIn))).flat()))();
});
addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]") || !/^[ynsu]$/i.test(event.key)) return;
  const answer = document.querySelector(`.asking [data-answer="${event.key.toLowerCase()}"], [data-answer="u"][data-answer="${event.key.toLowerCase()}"]`);
  if (answer) event.preventDefault(), answer.click();
});
setInterval(() => api("status").then((status) => status.problem, (error) => error.message).then((problem) => {
  const place = document.getElementById("problem");
  if (place.textContent !== (problem ?? "")) place.textContent = problem ?? "";
}), 2000);
startPage({ questions: questionsScreen, sheets: sheetsScreen, sheet: sheetScreen, add: addScreen });
