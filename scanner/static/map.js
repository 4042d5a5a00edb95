// Draw a record's map. Shapes carry the meaning: a solid line, dashes with a cross, a question mark.
"use strict";

const CELLS = [1, 2, 3, 4].flatMap((row) => [..."ABCD"].map((column) => column + row));
const ROAD = "#0b57a4", DOUBT = "#a33b00", INK = "#23201c";
const MAP_EDGE = 0.26; // cells kept for the axis labels

/** The middle of a cell (`B2`) or of a link (`B2-C2`), in cells. */
function middle(place) {
  const points = place.split("-").map((cell) => [cell.charCodeAt(0) - 64.5, cell[1] - 0.5]);
  return [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
}

function rimmed(d, colour, width, dashes) {
  const style = { d, fill: "none", "stroke-linecap": "round", "stroke-dasharray": dashes };
  return [svg("path", { ...style, stroke: "white", "stroke-width": width + 0.035 }), svg("path", { ...style, stroke: colour, "stroke-width": width })];
}

function mapLabel(x, y, text, colour) {
  const width = Math.min(0.96, 0.1 + 0.092 * text.length);
  const squeezed = text.length > 9 ? { textLength: 0.88, lengthAdjust: "spacingAndGlyphs" } : {};
  return [
    svg("rect", { x: x - width / 2, y: y - 0.105, width, height: 0.21, rx: 0.05, fill: "white", stroke: colour, "stroke-width": 0.014 }),
    svg("text", { x, y, fill: colour, ...squeezed }, text),
  ];
}

function drawMap(sheet, picture, plain = false) {
  const lines = (links) => links.map((link) => `M${link.split("-").map(middle).join("L")}`).join("");
  const crosses = sheet.cancelled.map((link) => `M${middle(link)}m-.08-.08l.16.16m0-.16l-.16.16`).join("");
  const asked = sheet.questions.map((question) => question.about).filter((about) => /^[A-D][1-4]/.test(about));
  const at = (cell, down) => [middle(cell)[0], middle(cell)[1] + down];
  const reading = [
    rimmed(lines(sheet.cancelled), DOUBT, 0.022, ".07 .09"),
    rimmed(crosses, DOUBT, 0.035),
    rimmed(lines(sheet.roads), ROAD, 0.05),
    CELLS.map((cell) => {
      const words = sheet.landmarks.filter((mark) => mark.cell === cell).map((mark) => mark.word);
      return words.length > 0 && mapLabel(...at(cell, -0.36), words.join(", "), INK);
    }),
    sheet.played && [mapLabel(...at(sheet.played.visit, 0.36), "visit", ROAD), mapLabel(...at(sheet.played.closed, 0.36), "closed", DOUBT)],
    asked.map((about) => {
      const [x, y] = middle(about);
      return [svg("circle", { cx: x, cy: y, r: 0.13, fill: DOUBT, stroke: "white", "stroke-width": 0.02 }), svg("text", { x, y, fill: "white" }, "?")];
    }),
  ];
  return svg(
    "svg",
    { viewBox: `${-MAP_EDGE} ${-MAP_EDGE} ${4 + MAP_EDGE} ${4 + MAP_EDGE}`, "aria-hidden": "true" },
    svg("path", { d: "M0 0H4V4H0ZM1 0V4M2 0V4M3 0V4M0 1H4M0 2H4M0 3H4", fill: "white", stroke: "#b5ab98", "stroke-width": 0.015 }),
    picture && svg("image", { href: picture, width: 4, height: 4, opacity: plain ? 1 : 0.85 }),
    [0, 1, 2, 3].map((at) => [svg("text", { x: at + 0.5, y: -0.13 }, "ABCD"[at]), svg("text", { x: -0.14, y: at + 0.5 }, at + 1)]),
    !plain && reading,
  );
}
