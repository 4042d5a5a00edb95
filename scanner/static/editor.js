// Show one stored map and take rulings on it. The server scores; this only asks and draws.
"use strict";

/** Every cell and link, in reading order. */
const PLACES = [1, 2, 3, 4].flatMap((row) => [
  ...[..."ABCD"].flatMap((column, at) => [column + row, at < 3 && `${column}${row}-${"ABCD"[at + 1]}${row}`]),
  ...(row < 4 ? [..."ABCD"].map((column) => `${column}${row}-${column}${row + 1}`) : []),
]).filter(Boolean);
const LINK_STATES = { road: "Road", none: "No road", cancelled: "Cancelled" };

const linkState = (sheet, link) => (sheet.roads.includes(link) ? "road" : sheet.cancelled.includes(link) ? "cancelled" : "none");
const flatPicture = (sheet) => sheet.corners && `api/sheets/${sheet.id}/flat?at=${sheet.corners.flat()}`;
const postRuling = (sheet, fixes) => api(`sheets/${sheet.id}/rule`, { fixes, corners: sheet.corners });

function evidence(sheet, about) {
  const src = `api/sheets/${sheet.id}/evidence/${about}?at=${sheet.corners?.flat()}&as=${linkState(sheet, about)}`;
  const onerror = ({ target }) => target.replaceWith(h("p.soft", null, "The photo cannot be shown. It may have moved."));
  return sheet.corners && PLACES.includes(about) && h("img.evidence", { src, alt: `${about}, enlarged from the photo`, onerror });
}

async function pickCard(choose) {
  const cards = await api("cards"), list = h("ul.list");
  const pick = async (card) => { await choose(card); closeDialog(); };
  const input = h("input", { autocapitalize: "none", autocomplete: "off", oninput: narrow });
  function narrow() {
    const words = input.value.toLowerCase().split(/[\s,]+/);
    const found = cards.filter((card) => words.every((word) => card.name.includes(word)));
    show(list, found.map((card) => h("li", null, button(card.name, () => pick(card.text), { style: { flex: 1 } }))));
  }
  narrow();
  dialog("Which card?",
    h("form.row", { onsubmit: acting(() => pick(input.value)) }, field("A word on it, or a home-made card's text", input), h("button", null, "Use")),
    list);
}

/** A question with its evidence and two buttons. `correct` is for a no that needs more said. */
function questionPanel(sheet, question, rule, correct) {
  const otherCard = () => pickCard((card) => rule(`card=${card}`));
  const no = question.no ? () => rule(question.no) : question.about === "card" ? otherCard : correct;
  return h("section.panel.question", { "aria-label": `Question about ${question.about}` },
    h("p", null, question.text),
    evidence(sheet, question.about),
    h("div.row", null,
      question.yes && button("Yes", () => rule(question.yes), { class: "main", "data-answer": "y" }),
      button(question.yes ? "No" : "Choose the card", no, { class: "main", "data-answer": "n" })));
}

function placeCorners(sheet, done) {
  const corners = sheet.corners?.map(([x, y]) => [x / sheet.size[0], y / sheet.size[1]]) ?? [[0.2, 0.25], [0.8, 0.25], [0.8, 0.75], [0.2, 0.75]];
  const photo = h("img", { src: `api/sheets/${sheet.id}/photo`, alt: "The whole photo", draggable: "false" });
  const outline = svg("polygon", { fill: "#0b57a422", stroke: ROAD, "stroke-width": 2, "vector-effect": "non-scaling-stroke" });
  const handles = corners.map((corner, at) => {
    function moveTo(x, y) {
      corner.splice(0, 2, ...[x, y].map((share) => Math.min(1, Math.max(0, share))));
      Object.assign(handle.style, { left: `${100 * corner[0]}%`, top: `${100 * corner[1]}%` });
      outline.setAttribute("points", corners.join(" "));
    }
    const handle = h("button", {
      "aria-label": `Corner ${at + 1}. Drag it, or use the arrow keys`,
      onpointerdown: (event) => handle.setPointerCapture(event.pointerId),
      onpointermove: (event) => {
        const box = photo.getBoundingClientRect();
        if (handle.hasPointerCapture(event.pointerId)) moveTo((event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
      },
      onkeydown: (event) => {
        const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
        if (step) event.preventDefault(), moveTo(corner[0] + step[0] / 100, corner[1] + step[1] / 100);
      },
    });
    moveTo(...corner);
    return handle;
  });
  dialog("Place the grid's corners",
    h("div.corners", null, photo, svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }, outline), handles),
    h("div.row", null, button("Read it again", () => done(corners), { class: "main" })));
}

class MapEditor {
  /** `changed` is called after each ruling made here. */
  constructor(changed = () => {}) {
    this.element = h("div.editor");
    this.announcer = h("p.unseen", { role: "status" });
    this.changed = changed;
  }

  /** Draws again only if the map has changed, so that polling disturbs nobody. */
  async load(id) {
    const asked = (this.asked = {}), sheet = await api(`sheets/${id}`);
    if (asked === this.asked && JSON.stringify(sheet) !== JSON.stringify(this.sheet)) this.draw(sheet);
  }

  async apply(answer) {
    this.asked = null;
    this.draw(await answer);
    closeDialog();
    await this.changed(this.sheet);
  }

  post = (path, body = {}) => this.apply(api(`sheets/${this.sheet.id}/${path}`, body));
  rule = (...fixes) => this.apply(postRuling(this.sheet, fixes));

  openLink(link) {
    const sheet = this.sheet, state = linkState(sheet, link), words = h("div");
    if (!sheet.corners) return this.rule(`${link}=${state === "road" ? "none" : "road"}`);
    dialog(link.replace("-", " to "), evidence(sheet, link), words,
      h("div.row", null, Object.entries(LINK_STATES).map(([to, label]) =>
        button(label, () => this.apply(postRuling(sheet, [`${link}=${to}`])), { "aria-pressed": String(to === state) }))));
    api(`sheets/${sheet.id}/ruling/${link}`).then((lines) => show(words, lines.map((line, at) => h(at ? "p.soft" : "p", null, line))), () => {});
  }

  openCell(cell) {
    const sheet = this.sheet, cellsOf = (word) => sheet.landmarks.filter((mark) => mark.word === word).map((mark) => mark.cell);
    const words = new Set([...(sheet.played?.landmarks ?? []), ...sheet.landmarks.filter((mark) => mark.cell === cell)].map((mark) => mark.word));
    const toggle = (word) => {
      const cells = cellsOf(word).includes(cell) ? cellsOf(word).filter((other) => other !== cell) : [...cellsOf(word), cell];
      return this.apply(postRuling(sheet, [`${word}=${cells.join("+") || "none"}`]));
    };
    dialog(`Cell ${cell}`, evidence(sheet, cell),
      h("p", null, words.size ? "Which landmark is drawn here, with its word?" : "Choose the card first."),
      h("div.row", null, [...words].map((word) => button(word, () => toggle(word), { "aria-pressed": String(cellsOf(word).includes(cell)) }))));
  }

  target(place) {
    const sheet = this.sheet, isLink = place.includes("-");
    const [left, top] = middle(place).map((at) => `${(100 * (at + MAP_EDGE)) / (4 + MAP_EDGE)}%`);
    const holds = isLink ? LINK_STATES[linkState(sheet, place)] : sheet.landmarks.filter((mark) => mark.cell === place).map((mark) => mark.word).join(", ");
    return button(null, () => (isLink ? this.openLink(place) : this.openCell(place)),
      { "aria-label": `${place.replace("-", " to ")}: ${holds || "no landmark"}`, "data-key": place, style: { left, top } });
  }

  tools() {
    const sheet = this.sheet, isMap = sheet.text !== null;
    const corners = sheet.has_photo && button("Place the corners", () => placeCorners(sheet, (corners) => this.post("corners", { corners })));
    const byHand = (sheet.corners || !isMap) && button("Tap it in by hand", () => this.post("by-hand"));
    const undo = button("Undo", () => this.post("undo", { step: sheet.step }), { disabled: !sheet.step });
    if (!isMap) return h("div.row", null, corners, byHand, sheet.step > 0 && undo);
    return [
      h("div.row", null, undo, readAloud(sheet.spoken)),
      h("details", null, h("summary", null, "Wrong card, way up or grid?"),
        h("div.row", null,
          button("Change the card", () => pickCard((card) => this.rule(`card=${card}`))),
          sheet.corners && [
            button("Turn the map", () => this.rule(`turn=${(sheet.turn + 90) % 360}`)),
            button("Mirror it", () => this.rule(`mirrored=${sheet.mirrored ? "no" : "yes"}`)),
            button(this.plain ? "Show the reading" : "Show only the photo", () => { this.plain = !this.plain; this.draw(sheet); }, { "data-key": "plain" }),
          ],
          corners, byHand, button("This is no map", () => this.post("dismiss")))),
    ];
  }

  draw(sheet) {
    this.sheet = sheet;
    const score = sheet.score === null ? "No score yet" : `${sheet.score} of 3`;
    const correct = () => say("Tap the roads and cells that are wrong, then answer Yes.");
    const body = sheet.text === null
      ? [h("h2", null, "No map was read"), h("p.panel.question", null, sentence(sheet.message)),
        sheet.has_photo && h("img.evidence", { src: `api/sheets/${sheet.id}/photo`, alt: "The photo" })]
      : [
        h("div.score", null, h("h2.big", null, score), h(`span.badge.${sheet.status}`, null, sheet.questions.length ? counted(sheet.questions.length, "question") : "sure")),
        sheet.played && h("p.soft", null, `${sheet.played.name} · limit ${sheet.played.limit}`),
        h("div.map", { role: "group", "aria-label": "The map. Each cell and link is a button" }, drawMap(sheet, flatPicture(sheet), this.plain), PLACES.map((place) => this.target(place))),
        h("p.soft.centre", null, sheet.corners ? "Tap a road or a cell to see it close up, or to overrule it." : "Tap between cells for a road, or a cell for a landmark."),
        sheet.questions.map((question) => questionPanel(sheet, question, this.rule, correct)),
        sheet.boxes.length > 0 && h("ul.list.panel", { style: { padding: ".3rem .8rem" } }, sheet.boxes.map((box) =>
          h("li", null, h("span.box", { role: "img", "aria-label": box.passed ? "Earned" : "Lost" }, box.passed && "✓"),
            h("div", null, h("b", null, box.name), h("div.soft", null, box.text))))),
      ];
    show(this.element, body, this.tools());
    this.element.after(this.announcer);
    this.announcer.textContent = sheet.text === null ? sheet.message : `${score}, ${sheet.status}.`;
  }
}
