// Draw Squaretown's boards and town. Places are in squares, as the server gives them.
"use strict";

const TOKEN_KINDS = ["animals", "plants", "tools", "money"];
const TOKEN_SHAPES = {
  animals: ["M0-.17L.17 .13H-.17Z", "#f3b77f"],
  plants: ["M0-.18L.16 0L0 .18L-.16 0Z", "#a8dba0"],
  tools: ["M-.135-.135h.27v.27h-.27Z", "#b9c6d8"],
  money: ["M-.15 0a.15 .15 0 1 0 .3 0a.15 .15 0 1 0-.3 0", "#f5dc62"],
};
const meanPoint = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
const boardPicture = (board, path) => `api/squaretown/${board.photo}/${path}`;
const boardOf = (table, spot) => table.boards.find((board) => board.letter === spot[0]);

function tokenMark(kind, [x, y]) {
  const [d, fill] = TOKEN_SHAPES[kind];
  return svg("g", { transform: `translate(${x} ${y}) scale(1.35)` },
    svg("path", { d, fill, stroke: INK, "stroke-width": 0.02 }), svg("text", { y: kind === "animals" ? 0.04 : 0, "font-size": 0.17 }, kind[0].toUpperCase()));
}

const tokenKey = () => h("p.soft.key", null, TOKEN_KINDS.map((kind) =>
  h("span", null, svg("svg", { class: "town", viewBox: "-.27 -.27 .54 .54", "aria-hidden": "true" }, tokenMark(kind, [0, 0])), kind)));

function townTag([x, y], text, colour, size = 0.26) {
  const width = size * (0.5 + 0.66 * text.length);
  return [
    svg("rect", { x: x - width / 2, y: y - 0.62 * size, width, height: 1.24 * size, rx: 0.3 * size, fill: colour, stroke: "white", "stroke-width": 0.02 }),
    svg("text", { x, y, fill: "white", "font-size": size }, text),
  ];
}

/** The photo and each square's outline, around (0, 0) and upright. */
function boardGround(board, tap) {
  const [width, height] = board.size;
  return [
    svg("image", { href: boardPicture(board, "flat"), x: -width / 2, y: -height / 2, width, height, preserveAspectRatio: "none" }),
    board.outlines.map((outline, square) => svg("polygon", { points: outline.join(" "), "data-spot": board.letter + square, onclick: acting(() => tap?.(square)) })),
  ];
}

/** One board with what was read on it. `tapGround` gets a place in the photo's pixels. */
function drawBoard(board, tap, tapGround) {
  const [width, height] = board.size, centres = board.outlines.map(meanPoint);
  const stub = ([one, other]) => `M${meanPoint([one, one, one, other, other].map((at) => centres[at]))}L${meanPoint([one, one, other, other, other].map((at) => centres[at]))}`;
  const onclick = acting((event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
    const [origin, across, , down] = board.frame;
    const pixel = origin.map((start, axis) => start + (x / width + 0.5) * (across[axis] - start) + (y / height + 0.5) * (down[axis] - start));
    if (event.target.tagName === "image") return tapGround(pixel.map((at) => Math.max(0, Math.round(at))));
  });
  const picture = svg("svg", { class: "town", viewBox: `${-width / 2} ${-height / 2} ${width} ${height}`, "aria-hidden": "true", onclick },
    boardGround(board, tap),
    svg("g", { class: "marks" }, rimmed(board.links.map(stub).join(""), ROAD, 0.08),
      centres.map(([x, y], square) => [
        townTag(board.written.includes(square) ? [x - 0.32, y - 0.38] : [x, y], String(square), INK),
        square === board.crown ? townTag([x, y + 0.42], "crown", ROAD, 0.22) : Object.values(board.sides).includes(square) && townTag([x, y + 0.34], "exit", ROAD, 0.22),
      ]),
      board.gaps.map((gap) => townTag(gap, "+", DOUBT, 0.4))));
  return picture;
}

function pieces(table, ends, from) {
  const game = table.game, at = (spot, dx = 0, dy = 0) => [table.centres[spot][0] + dx, table.centres[spot][1] + dy];
  const spread = (count, index, step) => (index - (count - 1) / 2) * Math.min(step, 0.9 / count);
  const pawns = game?.full ? game.players.map((player, pawn) => ({ ...player, pawn })) : [];
  return [
    ends.map(({ route }) => rimmed(`M${route.map((spot) => at(spot)).join("L")}`, DOUBT, 0.07)),
    game?.closed.map((spot) => rimmed(`M${at(spot)}m-.35-.35l.7 .7m0-.7l-.7 .7`, INK, 0.1)),
    Object.entries(game?.tokens ?? {}).map(([spot, tokens]) => {
      const kinds = Object.entries(tokens).flatMap(([kind, count]) => Array(Math.min(count, 4)).fill(kind));
      return kinds.map((kind, index) => tokenMark(kind, at(spot, spread(kinds.length, index, 0.4), 0.24)));
    }),
    pawns.map((player) => {
      const together = pawns.filter((other) => other.at === player.at);
      const [x, y] = at(player.at, spread(together.length, together.indexOf(player), 0.55), -0.12), moving = player.pawn === (game.move?.pawn ?? game.turn);
      return [svg("circle", { cx: x, cy: y, r: 0.33, fill: moving ? ROAD : "white", stroke: moving ? "white" : ROAD, "stroke-width": 0.07 }),
        svg("text", { x, y, "font-size": 0.42, fill: moving ? "white" : ROAD }, player.pawn + 1)];
    }),
    from && townTag(at(from), "from", INK, 0.34),
    ends.map(({ end }) => townTag(at(end), end, DOUBT, 0.42)),
  ];
}

/** `tap` gets a square's name. With `drop`, boards can be dragged, and it gets one with its new column and row. */
function drawTown(table, { tap, drop, ends = [], from } = {}) {
  const edge = table.slot.map((side) => (drop ? 0.22 * side : 0)), [width, height] = table.size.map((side, axis) => side + 2 * edge[axis]);
  const pointer = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
  function tile(board) {
    let grip;
    const lay = (dx, dy) => group.setAttribute("transform", `translate(${board.middle[0] + dx} ${board.middle[1] + dy}) rotate(${90 * board.quarters})`);
    const dragging = drop && {
      onpointerdown: (event) => { grip = pointer(event); group.setPointerCapture(event.pointerId); },
      onpointermove: (event) => grip && lay(pointer(event).x - grip.x, pointer(event).y - grip.y),
      onpointercancel: () => { grip = null; lay(0, 0); },
      onpointerup: acting((event) => {
        const { x, y } = pointer(event), [column, row] = [x, y].map((at, axis) => Math.floor(at / table.slot[axis]));
        grip = null;
        lay(0, 0);
        if (column !== board.column || row !== board.row) return drop(board, column, row);
      }),
    };
    const group = svg("g", { class: drop && "loose", "data-board": board.letter, ...dragging }, boardGround(board, (square) => tap?.(board.letter + square)));
    lay(0, 0);
    return group;
  }
  const picture = svg("svg", { class: "town", viewBox: `${-edge[0]} ${-edge[1]} ${width} ${height}`, "aria-hidden": "true" },
    table.boards.map(tile),
    svg("g", { class: "marks" },
      rimmed(table.seams.map((seam) => `M${seam.map((spot) => table.centres[spot]).join("L")}`).join(""), ROAD, 0.12, ".02 .24"),
      table.boards.map((board) => [
        townTag(board.middle.map((at, axis) => at - table.slot[axis] / 2 + 0.8), board.letter, INK, 0.7),
        board.crown !== null && townTag(table.centres[board.letter + board.crown].map((at, axis) => at + 0.55 * axis), "crown", ROAD, 0.28),
      ]),
      pieces(table, ends, from)));
  return picture;
}
