// The live game of Town by Turn, as every phone sees it.
"use strict";

const posterLink = (game) => h("a.button", { href: `api/games/${game.id}/poster.jpg`, download: `town-by-turn-${game.date}.jpg` }, "Save the picture");

function cardPanel(card) {
  const line = (name, value, kind = "") => [h(`dt${kind}`, null, name), h(`dd${kind}`, null, value)];
  return h("section.panel.card", { "aria-label": "The card" }, h("dl", null,
    card.landmarks.map((mark) => line(mark.word, mark.cell)),
    line("VISIT", card.visit, ".rule"), line("CLOSED", card.closed, ".rule"), line("ROAD LIMIT", card.limit, ".rule")));
}

async function gameScreen(screen) {
  const top = h("div"), bottom = h("div"), clock = h("span.big", { role: "timer" }), editor = new MapEditor(refresh);
  let table, drawn, clockOffset, asked = 0;

  async function act(action, body) {
    try {
      asked += 1;
      await draw(await api(`table/${action}`, { version: table.version, ...body }));
    } catch (error) {
      await refresh().catch(() => {});
      throw error;
    }
  }
  const action = (label, name, body, attributes) => button(label, () => act(name, body), attributes);

  async function refresh() {
    const mine = ++asked, latest = await api("table");
    if (mine === asked) await draw(latest);
  }

  function seating() {
    const name = h("input", { name: "player", maxlength: 40, autocomplete: "off", required: true });
    const after = h("select", { name: "after" }, h("option", { value: "" }, "At the end"), table.players.map((player) => h("option", { value: player }, `After ${player}`)));
    const onsubmit = acting(async () => {
      const typed = name.value;
      name.value = "";
      await act("join", { name: typed, after: after.value });
    });
    return [
      h("ol.list", null, table.players.map((player) => h("li", null, h("span", null, player), action("Remove", "leave", { name: player }, { "aria-label": `Remove ${player}`, "data-key": player })))),
      h("form.row", { onsubmit }, field("Name", name), table.round && field("Seat", after), h("button", null, "Add")),
    ];
  }

  function setUp() {
    const first = h("select", { name: "first" }, table.players.map((player) => h("option", { value: player }, player)));
    const open = h("input", { type: "checkbox", name: "open" });
    return [
      h("h2", null, "Who is playing?"), h("p.soft", null, "4 to 12 players, in seating order. Every phone sees the same game."), seating(),
      table.players.length > 0 && field("First player", first),
      h("label.tick", null, open, "Open planning: talk about routes during turns"),
      button("Start the game", () => act("start", { first: first.value, open_planning: open.checked }), { class: "main huge" }),
      h("p.soft", null, `${counted(table.cards_left, "card")} not yet played.`),
      table.set_aside.length > 0 && h("div.row", null, putBack()),
    ];
  }
  const putBack = () => action(`Put back ${counted(table.set_aside.length, "card")} set aside`, "put-back");

  function offered({ maps, recorded }) {
    if (recorded) return refresh();
    const use = (map) => button("Count it", async () => { await act("record", { sheet: map.sheet }); closeDialog(); });
    dialog(maps.some((map) => map.text !== null) ? "Which map counts?" : "No map was read",
      table.rounds.at(-1).map?.step > 0 && h("p", null, "The map that counts now has rulings on it. Close this to keep it."),
      maps.map((map) => h("section.panel", null, h("p", null, map.message ? sentence(map.message) : mapLine(map)),
        h("div.row", null, map.text === null ? button("Correct it by hand", async () => { await act("record", { sheet: map.sheet }); closeDialog(); }) : use(map)))));
  }

  function beforeThePhoto(round) {
    const choose = button("Pick a paper card", () => pickCard((card) => act("choose", { card })));
    if (!round.card) return [action("Deal a card", "deal", null, { class: "main huge" }), h("div.row", null, choose)];
    return [
      cardPanel(round.card),
      h("div.row", null, readAloud(round.card.spoken),
        round.turns === 0 && (round.timer_ends ? action("Stop the timer", "timer", { on: false }) : action("Plan for 60 s", "timer", { on: true }))),
      round.timer_ends && h("p.centre", null, clock),
      round.turns === 0 && h("details", null, h("summary", null, "Another card"), h("div.row", null, action("Swap", "deal"), action("Set aside", "set-aside"), choose)),
      h("details", null, h("summary", null, "Count the turns"),
        h("p.centre", { role: "status" }, h("b", null, round.turns < 16 ? `Turn ${round.turns + 1} of 16: ${round.player}` : "All 16 turns are taken.")),
        h("div.row", null, action("Back", "turn-back", null, { disabled: round.turns === 0 }), action("Next turn", "turn", null, { disabled: round.turns === 16 }))),
      photoButtons("Photograph the map", offered, table.round),
    ];
  }

  function steps() {
    return h("ol.steps", null, [0, 1, 2].map((at) => {
      const map = table.rounds[at]?.map, current = table.round && at === table.rounds.length - 1;
      const label = `Map ${at + 1}${map && map.score !== null ? `: ${map.score}` : ""}`;
      return h("li", { "aria-current": current && "step" }, map && !current ? h("a", { href: `#score/${map.sheet}` }, label) : label);
    }));
  }

  function ending(game) {
    const state = game.maps.map((map) => `${map.step}${map.score}`).join("-");
    const words = game.total === null ? "A map has no score." : `${game.total} of 9: ${game.label}.`;
    return [
      steps(), h("div.centre", { role: "status" }, game.total !== null && h("h2.big", null, `${game.total} of 9`), h("h3", null, sentence(game.label)),
        h("p.soft", null, game.open_planning ? "Open planning" : "Quiet planning", game.sure === false && ". A map still has a question, so this may change."),
        game.repeated_cards?.map((card) => h("p.soft", null, `The card (${card}) was used twice.`))),
      game.total !== null && h("img.panel", { src: `api/games/${game.id}/poster.jpg?${state}`, alt: `The three towns. ${words}` }),
      h("div.row", null, game.total !== null && posterLink(game), readAloud(words)), action("Play again", "end", null, { class: "main huge" }),
    ];
  }

  function tick() {
    const ends = table?.round && table.rounds.at(-1).timer_ends, left = Math.ceil(ends - Date.now() / 1000 - clockOffset);
    const text = !ends ? "" : left > 0 ? `${left} s` : "Time to draw";
    if (left <= 0 && /\d/.test(clock.textContent) && ends) say("Planning is over."), navigator.vibrate?.(300);
    if (clock.textContent !== text) clock.textContent = text;
    if (screen.isConnected) setTimeout(tick, 200);
  }

  async function draw(latest) {
    table = latest;
    clockOffset = table.now - Date.now() / 1000;
    const round = table.round && table.rounds.at(-1), state = JSON.stringify({ ...table, now: 0 });
    if (round?.sheet) await editor.load(round.sheet);
    if (state === drawn || table !== latest) return;
    drawn = state;
    editor.element.hidden = editor.announcer.hidden = !round?.sheet;
    show(top, table.game ? ending(table.game) : !round ? setUp() : [
      steps(), !round.sheet && [h("h2", null, `${round.starter} starts`), h("p", null, `${round.keeper} keeps score. ${table.open_planning ? "Open" : "Quiet"} planning.`), beforeThePhoto(round)],
    ]);
    show(bottom, round && [
      round.sheet && [
        action(table.rounds.length < 3 ? "On to the next map" : "See the total", "next", null, { class: "main huge", disabled: round.map.score === null }),
        h("div.row", null, filePicker("", "Retake the photo", async ([file]) => offered(await sendPhoto(file, table.round)), { accept: PHOTO_KINDS })),
      ],
      h("details", null, h("summary", null, `Players (${table.players.length})`), seating(),
        h("div.row", null, table.set_aside.length > 0 && putBack(),
          button("End the game", () => confirmFirst("End the game?", "It gets no total. Its maps are kept under Past games.", "End it", () => act("end"))))),
    ]);
  }

  show(screen, top, editor.element, bottom);
  await refresh();
  tick();
  return refresh;
}
