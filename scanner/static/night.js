// Game night: score one map, and look back at past ones.
"use strict";

const PHOTO_KINDS = "image/*,.heic,.heif,.pdf";
const mapLine = (map) => (map.score === null ? (map.text === null ? "No map" : "No card yet") : `${map.score} of 3: ${map.card}`);

async function sendPhoto(file, round) {
  say("Reading the photo…");
  const answer = await api(round ? `photos?round=${round}` : "photos", file);
  say("");
  return answer;
}

function photoButtons(label, opened, round) {
  return [
    filePicker(".main.huge", label, async ([file]) => opened(await sendPhoto(file, round)), { accept: PHOTO_KINDS }),
    h("div.row", null, button("Tap a map in by hand", async () => opened(await api("blank", { round })))),
  ];
}

async function scoreScreen(screen, id) {
  const opened = ({ maps }) => {
    if (maps.length === 1) location.hash = `#score/${maps[0].sheet}`;
    else dialog(`${maps.length} were found`, h("ul.list", null, maps.map((map) => h("li", null, h("a", { href: `#score/${map.sheet}` }, mapLine(map))))),
      h("p.soft", null, "They are all kept under Past games."));
  };
  if (!id) {
    const sample = { roads: ["A1-B1", "B1-C1", "B1-B2", "B2-B3", "A3-B3", "B3-C3", "C3-D3", "D3-D4"], cancelled: [], questions: [],
      landmarks: [{ word: "snap", cell: "A1" }, { word: "your", cell: "C1" }, { word: "town", cell: "A3" }, { word: "here", cell: "D4" }] };
    return show(screen, h("h2", null, "Score a finished map"),
      h("p", null, "Photograph it from above, with the whole grid in view, before you decorate."),
      photoButtons("Take or choose a photo", opened), h("div.map", { style: { maxWidth: "14rem" } }, drawMap(sample)));
  }
  const editor = new MapEditor();
  show(screen, editor.element, photoButtons("Score another photo", opened));
  await editor.load(id);
  return () => editor.load(id);
}

async function pastScreen(screen) {
  function draw({ games, maps }) {
    const remove = (what, path) => button("Delete", () => confirmFirst(`Delete ${what}?`, "Its photos and rulings go too, for good.", "Delete it",
      async () => draw(await api(`${path}/delete`, {}))), { "aria-label": `Delete ${what}` });
    const gamePanel = (game) => h("section.panel", null,
      h("h3", null, game.total !== null && `${game.total} of 9: `, game.label),
      h("p.soft", null, `${game.date} · ${game.players.join(", ")}`),
      h("ul.list", null, game.maps.map((map) => h("li", null, h("a", { href: `#score/${map.sheet}` }, mapLine(map))))),
      h("div.row", null, game.total !== null && posterLink(game), remove(`the game of ${game.date}`, `games/${game.id}`)));
    show(screen,
      [false, true].map((open) => {
        const some = games.filter((game) => game.open_planning === open);
        return [h("h2", null, open ? "Open-planning games" : "Quiet games"), some.length ? some.map(gamePanel) : h("p.soft", null, "None yet.")];
      }),
      games.length > 0 && h("div.row", null, h("a.button", { href: "api/games.csv", download: true }, "Export all games as CSV")),
      maps.length > 0 && [h("h2", null, "Single maps"),
        h("ul.list", null, maps.map((map) => h("li", null, h("a", { href: `#score/${map.sheet}` }, mapLine(map)), remove("this map", `sheets/${map.sheet}`))))]);
  }
  draw(await api("history"));
}

startPage({ score: scoreScreen, game: gameScreen, past: pastScreen, squaretown: squaretownScreen });
