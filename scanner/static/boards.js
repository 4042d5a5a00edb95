// Squaretown before the game: add boards, correct them, and lay them out as a town.
"use strict";

/** The tabletop as last seen, and the way to change it. `draw` is called whenever it differs. */
class Tabletop {
  constructor(draw) {
    Object.assign(this, { draw, asked: 0 });
  }

  take(table) {
    const changed = table.step !== this.table?.step;
    this.table = table;
    if (changed) this.draw();
  }

  refresh = async () => {
    const mine = ++this.asked, table = await api("squaretown");
    if (mine === this.asked) this.take(table);
  };

  async act(action, body) {
    try {
      this.asked += 1;
      this.take(await api(`squaretown/${action}`, { step: this.table.step, ...body }));
      closeDialog();
    } catch (error) {
      await this.refresh().catch(() => {});
      throw error;
    }
  }

  button = (label, action, body, attributes) => button(label, () => this.act(action, body), attributes);
  rule = (board, ...fixes) => this.act("rule", { board: this.table.boards.findIndex((other) => other.photo === board.photo), fixes });
  undoButton = () => this.button("Undo", "undo", null, { disabled: !this.table.can_undo });
}

const options = (values, chosen) => values.map((value) => h("option", { value, selected: value === chosen }, value));
const squarePicture = (board, about, query = "") =>
  h("img.evidence.square", { src: boardPicture(board, `evidence/${about}?of=${board.outlines.length}${query}`), alt: `Square ${board.letter}${about}, from the photo` });

function typedForm(label, input, submit) {
  return h("form.row", { onsubmit: acting(() => submit(input.value)) }, field(label, input), h("button", null, "Use"));
}

function effectForm(top, board, square) {
  const input = h("input", { name: `effect ${board.letter}${square}`, list: "effects", required: true, autocomplete: "off", autocapitalize: "none" });
  return [typedForm("What it does", input, (text) => top.rule(board, `${square}=${text}`)), h("datalist", { id: "effects" }, options(top.table.effects))];
}

function requestForm(top, board) {
  const input = h("input", { name: `bring ${board.letter}`, required: true, autocomplete: "off", placeholder: "2 plants and 2 tools" });
  return typedForm("What the crown asks for", input, (text) => top.rule(board, `bring=${text}`));
}

function openSquare(top, board, square) {
  const centres = board.outlines.map(meanPoint), away = (other) => Math.hypot(...centres[other].map((at, axis) => at - centres[square][axis]));
  const joined = (other) => board.links.some((link) => link.includes(square) && link.includes(other));
  const near = [...centres.keys()].filter((other) => other !== square && (joined(other) || away(other) < 2.2));
  const toggle = (label, on, yes, no) => button(label, () => top.rule(board, on ? no : yes), { "aria-pressed": String(on) });
  const agreed = board.effects[square], guess = board.suggested[square];
  dialog(`Square ${board.letter}${square}`, h("div", { tabindex: -1, autofocus: true }, squarePicture(board, square)),
    (agreed || guess) && h("p", null, agreed ? `Agreed: ${agreed}.` : `It seems to say: ${guess}.`),
    square === board.crown ? [h("p", null, `${sentence(board.request)}.`), requestForm(top, board)] : effectForm(top, board, square),
    h("h3", null, "Joined to"),
    h("div.row", null, near.map((other) => toggle(String(other), joined(other), `${square}-${other}=joined`, `${square}-${other}=none`))),
    h("h3", null, "It is"),
    h("div.row", null,
      toggle("Written on", board.written.includes(square), `${square}=written`, `${square}=blank`),
      toggle("The crown", square === board.crown, `crown=${square}`, "crown=none"),
      Object.entries(board.sides).map(([side, at]) => toggle(`The ${side} exit`, at === square, `${side}=${square}`, `${side}=none`)),
      button("No square at all", () => top.rule(board, `${square}=none`))));
}

function boardQuestion(top, board, question) {
  const about = ["crown", "bring"].includes(question.about) ? board.crown : /^\d/.test(question.about) ? question.about : null;
  const no = question.no ? () => top.rule(board, question.no)
    : question.about === "bring" && board.crown !== null ? () => openSquare(top, board, board.crown)
    : () => say(question.about === "edge" ? "Take this board off, and photograph it again." : "Tap the squares that are wrong, and put them right.");
  return h("section.panel.question", { "aria-label": `Question about ${question.about}` },
    h("p", null, question.text), about !== null && squarePicture(board, about, about === board.crown ? "" : "&wide=1"),
    h("div.row", null, button("Yes", () => top.rule(board, question.yes), { class: "main" }), button("No", no, { class: "main" })));
}

function boardEditor(top, board) {
  const add = (where) => top.rule(board, `add=${where}`), squares = h("select", { name: "square" }, options([...board.outlines.keys()]));
  const between = h("input", { name: "between", required: true, placeholder: "3+5", autocomplete: "off" });
  return [
    h("p", null, h("a", { href: "#squaretown" }, top.table.game ? "Back to the game" : "Back to the town")),
    h("h2", null, `Board ${board.letter}`), h("p", { role: "status" }, `${sentence(board.headline)}. Crown: ${board.crown === null ? "none" : board.request}.`),
    board.questions.map((question) => boardQuestion(top, board, question)),
    drawBoard(board, (square) => openSquare(top, board, square), (pixel) => confirmFirst("Add a square here?", "It is joined to the squares beside it.", "Add it", () => add(pixel))),
    h("p.soft.centre", null, "Tap a square to read or correct it, or an empty place to add one."),
    board.advice.length > 0 && h("section.panel", null, h("h3", null, "For its author"), h("ul", null, board.advice.map((note) => h("li", null, note)))),
    h("details", null, h("summary", null, "Squares by number"),
      typedForm("Open square", squares, (square) => openSquare(top, board, Number(square))), typedForm("Add a square between two", between, add)),
    h("div.row", null, top.undoButton(), !top.table.game && button("Take this board off", async () => {
      await top.act("remove", { board: top.table.boards.indexOf(board) });
      location.hash = "#squaretown";
    })),
  ];
}

function boardList(top) {
  return h("ul.list", null, top.table.boards.map((board, at) => h("li", null,
    h("div", null, h("a", { href: `#squaretown/${board.letter}` }, `Board ${board.letter}`), " ",
      h(`span.badge.${board.status}`, null, board.questions.length ? counted(board.questions.length, "question") : "sure"),
      h("div.soft", null, board.crown === null ? "No crown" : sentence(board.request), board.advice.length > 0 && ` · ${counted(board.advice.length, "tip")}`)),
    top.button("Turn", "place", { board: at, column: board.column, row: board.row, quarters: board.quarters + 1 }, { "aria-label": `Turn board ${board.letter}`, "data-key": board.letter }))));
}

function addBoards(top, selector) {
  return filePicker(selector, top.table.boards.length ? "Add another board" : "Photograph a board", async (files) => {
    for (const file of files) {
      say("Reading the board…");
      top.take(await api("squaretown/photos", file));
    }
    say("");
  }, { accept: PHOTO_KINDS, multiple: true, "data-key": "board" });
}

function arranging(top) {
  const table = top.table, typed = h("input", { name: "layout", value: table.layout, "data-fresh": true, autocomplete: "off" });
  const drop = (board, column, row) => top.act("place", { board: table.boards.indexOf(board), column, row, quarters: board.quarters });
  return [
    drawTown(table, { drop }), h("p.soft.centre", null, "Drag a board to move it. Dots join the exits that meet."),
    table.warnings.map((warning) => h("p.panel.question", null, warning)), boardList(top),
    h("details", null, h("summary", null, "Type the arrangement"),
      typedForm("Rows of letters; a dot is a gap", typed, (layout) => top.act("arrange", { layout })),
      h("div.row", null, top.button("Suggest one", "arrange"), h("a.button", { href: `api/squaretown/town.jpg?${table.step}`, download: "squaretown.jpg" }, "Save the picture"))),
  ];
}

function startForm(top) {
  const crowns = top.table.boards.filter((board) => board.crown !== null).map((board) => board.letter + board.crown);
  const names = h("input", { name: "names", required: true, autocomplete: "off", placeholder: "Ada, Ben, Cy" });
  const target = h("input", { name: "target", type: "number", min: 1, max: 20, value: 1, required: true }), spot = h("select", { name: "start" }, options(crowns));
  const [full, scatter, unlimited] = ["full", "scatter", "unlimited"].map((name) => h("input", { type: "checkbox", name, checked: name === "scatter" }));
  const onsubmit = acting(() => top.act("start", {
    names: names.value.split(/[,;]/).filter((name) => name.trim()), target: Number(target.value), spot: spot.value,
    full: full.checked, scatter: scatter.checked, unlimited: unlimited.checked,
  }));
  return h("form", { onsubmit }, h("h2", null, "Play"), field("Players in order, with commas", names),
    h("div.row", null, field("Points to win", target), field("Start on the crown", spot)),
    h("label.tick", null, full, "Full game: pawns and tokens on the screen"),
    h("div.if-full", null, h("label.tick", null, scatter, "Lay the tokens out for us"), h("label.tick", null, unlimited, "Unlimited spares")),
    h("button.main.huge", null, "Start the game"));
}

async function squaretownScreen(screen, letter) {
  const top = new Tabletop(() => {
    const { boards, game } = top.table, board = boards.find((board) => board.letter === letter);
    if (board) return show(screen, boardEditor(top, board));
    if (game) return play.draw();
    show(screen, h("h2", null, boards.length ? "The town" : "Squaretown"),
      boards.length ? arranging(top) : h("p", null, "Photograph three or more boards, one at a time, from above. They join into a town, and this page referees."),
      boards.length < 3 ? addBoards(top, ".main.huge") : [h("div.row", null, addBoards(top, "")), startForm(top)],
      top.table.step > 0 && h("div.row", null, top.undoButton(),
        button("Clear the table", () => confirmFirst("Clear the table?", "Every board and its photo goes, for good.", "Clear it", () => top.act("clear")))));
  });
  const play = new Play(screen, top);
  await top.refresh();
  return top.refresh;
}
