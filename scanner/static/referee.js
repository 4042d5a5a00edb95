// A game of Squaretown. The server's rules decide everything; this shows what is due and sends the choice.
"use strict";

const oneToken = (kind) => kind.replace(/s$/, "");

class Play {
  constructor(screen, top) {
    Object.assign(this, { screen, top, zoomed: false, query: {} });
  }

  name = (pawn) => this.game.players[pawn].name;
  spotList = (name, chosen) => h("select", { name }, options(Object.keys(this.table.centres), chosen));

  dice() {
    return [
      this.top.button("Roll the die", "roll", null, { class: "main huge" }),
      h("div.row.faces", { role: "group", "aria-label": "Or say what a real die shows" },
        [1, 2, 3, 4, 5, 6].map((face) => this.top.button(face, "roll", { face }, { "aria-label": `Rolled ${face}` }))),
    ];
  }

  /** "Where can I land?", for pawns that stand on the table. */
  async ask(from, to) {
    const steps = this.game.die;
    if (!steps) return say("Roll first, or tap what the die shows.");
    this.query = { from, to, step: this.table.step, ...(await api("squaretown/moves", { start: from, steps, to })) };
    this.draw();
  }

  shortGame() {
    const { from, to, ends, reason } = this.query, die = this.game.die, start = this.spotList("from");
    if (!die) return this.dice();
    return [
      h("p", { role: "status" }, h("span.die", null, die), " ", !from ? "Where can I land? Tap the square that your pawn is on."
        : to ? reason ?? `${to} is fine.` : `From ${from} you can land on ${ends.map(({ end }) => end).join(", ")}. Tap a square to check it.`),
      h("div.row", null, this.top.button("Next player", "end-turn", null, { class: "main" }),
        from ? button("Another pawn", () => { this.query = {}; this.draw(); }) : this.top.button("Roll again", "roll")),
      h("details", null, h("summary", null, "Name the square instead"), typedForm("My pawn is on", start, (spot) => this.ask(spot))),
    ];
  }

  /** What an agreed effect leaves to the player, then the button that carries it out. */
  obeying(task) {
    const { needs, pawn } = task, pickers = (count, name, kinds) => Array.from({ length: count }, (_, at) => h("select", { name: name + at }, options(kinds)));
    const offered = Object.keys(needs.offered ?? {}), kinds = pickers(offered.length > 1 ? needs.kinds : 0, "kind", offered), wanted = pickers(needs.wanted, "wanted", TOKEN_KINDS);
    const others = this.game.players.map((player, at) => at !== pawn && h("option", { value: at }, player.name));
    const spot = needs.spot && this.spotList("target"), other = needs.pawn && h("select", { name: "other" }, others);
    const values = (selects) => selects.map((select) => select.value);
    this.choosing = spot || this.choosing;
    return [
      h("div.row", null, kinds.map((select) => field("Token", select)), wanted.map((select) => field("In exchange for", select)),
        spot && field("Square (or tap it)", spot), other && field("Player", other)),
      h("div.row", null,
        button(task.by_hand ? "We have done it" : "Do it", () => this.top.act("obey", {
          pawn, kinds: values(kinds), wanted: values(wanted), spot: spot ? spot.value : null, other: other ? Number(other.value) : null,
        }), { class: "main" }),
        !task.by_hand && this.top.button("Skip it", "waive", { pawn })),
    ];
  }

  writing(task) {
    const board = boardOf(this.table, task.spot), square = Number(task.spot.slice(1)), agree = (text) => this.top.rule(board, `${square}=${text}`);
    const said = task.by_hand ? "Do what it says. Use Change by hand for pawns, tokens, squares or boards." : task.effect && `${sentence(task.effect)}.`;
    return [
      h("h3", null, `${this.name(task.pawn)} reads ${task.spot}`), squarePicture(board, square),
      h("p", null, said ?? (task.suggested ? `Does it say: ${task.suggested}?` : "What does it do?")),
      task.effect ? this.obeying(task) : [
        h("div.row", null, task.suggested && button("Yes, it does", () => agree(task.suggested), { class: "main" }), button("We will do it ourselves", () => agree("other"))),
        effectForm(this.top, board, square),
      ],
    ];
  }

  meeting(task) {
    return task.company.map((pawn) => {
      const player = this.game.players[pawn];
      return [h("h3", null, `${player.name} is here`), h("div.row", null,
        !player.protected && Object.keys(player.tokens).map((kind) => this.top.button(`Take ${player.name}'s ${oneToken(kind)}`, "rob", { pawn, kind })),
        this.top.button(`Push ${player.name}`, "push", { pawn }))];
    });
  }

  fullGame() {
    const { move, ends, tasks, die } = this.game, top = this.top;
    if (move && !move.steps) return [move.pawn !== this.game.turn && h("p", null, `Roll to move ${this.name(move.pawn)}'s pawn.`), this.dice()];
    if (move) {
      return [h("p", { role: "status" }, die && h("span.die", null, die), ` Move ${move.own ? "" : `${this.name(move.pawn)}'s pawn `}${counted(move.steps, "square")}. Tap where it lands.`),
        h("div.row", null, ends.map(({ end }) => top.button(end, "land", { spot: end }, { class: "main", "data-end": end, "aria-label": `Land on ${this.describe(end)}` })))];
    }
    return [
      tasks.map((task) => h("section.panel", null, task.kind === "tokens"
        ? h("div.row", null, top.button(`${this.name(task.pawn)} picks up ${task.tokens}`, "pick-up", { pawn: task.pawn }))
        : this[task.kind](task))),
      this.game.may_end_turn && h("div.row", null, top.button("End the turn", "end-turn", null, { class: "main" })),
    ];
  }

  describe(spot) {
    const board = boardOf(this.table, spot), square = Number(spot.slice(1));
    const writing = square === board.crown ? `a crown: ${board.request}` : board.effects[square] ?? (board.written.includes(square) && "writing");
    const pawns = this.game.players.filter((player) => this.game.full && player.at === spot).map((player) => player.name);
    return [spot, writing, ...Object.entries(this.game.tokens[spot] ?? {}).map(([kind, count]) => `${count} ${count > 1 ? kind : oneToken(kind)}`), ...pawns].filter(Boolean).join(", ");
  }

  tokenButtons(holder, label) {
    return h("ul.list", null, TOKEN_KINDS.map((kind) => h("li", null, h("span", null, kind), [false, true].map((more) =>
      this.top.button(more ? "+" : "−", "give", { ...holder, kind, more }, { class: "step", "aria-label": `One ${oneToken(kind)} ${more ? "more" : "less"} ${label}` })))));
  }

  openSpot(spot) {
    const board = boardOf(this.table, spot), square = Number(spot.slice(1)), top = this.top;
    dialog(`Square ${spot}`, squarePicture(board, square), h("p", null, `${this.describe(spot)}.`),
      h("div.row", null, top.button(this.game.closed.includes(spot) ? "Open it again" : "Close it for good", "close", { spot }), button("Change what it is", () => openSquare(top, board, square))),
      this.game.full && [h("div.row", null, this.game.players.map((player, pawn) => top.button(`Put ${player.name} here`, "put", { pawn, spot }))), this.tokenButtons({ spot }, `on ${spot}`)]);
  }

  tap = (spot) => {
    const game = this.game;
    if (this.choosing) return (this.choosing.value = spot), say(`${spot} is chosen.`);
    if (game.ends.length) return this.top.act("land", { spot });
    if (!game.full && game.die) return this.query.from ? this.ask(this.query.from, spot) : this.ask(spot);
    return this.openSpot(spot);
  };

  scores() {
    const game = this.game, notes = (player) => [player.holds, player.misses > 0 && `misses ${counted(player.misses, "turn")}`, player.doubled && "next roll doubled",
      player.bonus > 0 && `+${player.bonus} to rolls`, player.protected && "safe from theft"].filter(Boolean).join(" · ");
    const award = (pawn, more) => this.top.button(more ? "+" : "−", "award", { pawn, more }, { class: "step", disabled: game.over, "aria-label": `A point ${more ? "to" : "from"} ${this.name(pawn)}`, "data-key": `${pawn}${more}` });
    return h("ol.list.panel", { "aria-label": "Scores" }, game.players.map((player, pawn) => h("li", { "aria-current": pawn === game.turn && !game.over && "true" },
      h("div", null, h("b", null, `${pawn + 1}. ${player.name}`), game.full && h("div.soft", null, `On ${player.at} with ${notes(player)}`)),
      award(pawn, false), h("b", null, `${player.score}/${game.target}`), award(pawn, true))));
  }

  byHand() {
    const top = this.top, game = this.game, spot = this.spotList("spot");
    return [
      h("details", null, h("summary", null, "Change by hand"),
        typedForm("Pawns, tokens or writing on", spot, (name) => this.openSpot(name)),
        game.full && h("div.row", null, game.players.map((player, pawn) => button(`${player.name}'s tokens`, () => dialog(`${player.name} has ${player.holds}`, this.tokenButtons({ pawn }, `for ${player.name}`))))),
        h("div.row", null, !game.over && top.button("Nobody can score: finish", "finish"),
          button("Leave the game", () => confirmFirst("Leave the game?", "The boards stay on the table.", "Leave it", () => top.act("leave"))))),
      h("details", null, h("summary", null, "Move or add boards"), arranging(top), h("div.row", null, addBoards(top, ""))),
    ];
  }

  draw() {
    const table = (this.table = this.top.table), game = (this.game = table.game);
    if (this.query.step !== table.step) this.query = {};
    this.choosing = null;
    const due = game.over ? this.top.button("Play again", "leave", null, { class: "main huge" }) : game.full ? this.fullGame() : this.shortGame();
    const scrolled = this.view && [this.view.scrollLeft, this.view.scrollTop];
    this.view = h("div.townview", { class: this.zoomed && "zoomed", tabindex: 0, role: "group", "aria-label": "The town" },
      drawTown(table, { tap: this.tap, ends: this.query.ends ?? game.ends, from: this.query.from }));
    show(this.screen,
      h("h2", { "aria-live": "polite" }, game.over ? game.log.at(-1) : `${this.name(game.turn)}'s turn`),
      h("p.soft", { role: "status" }, game.log.slice(-2, game.over ? -1 : undefined).join(" ")),
      due, this.view, game.full && tokenKey(),
      h("div.row", null, this.top.undoButton(), button(this.zoomed ? "Zoom out" : "Zoom in", () => { this.zoomed = !this.zoomed; this.draw(); }, { "data-key": "zoom" })),
      this.scores(),
      h("ul.soft", null, table.boards.map((board) => board.crown !== null && h("li", null, `Crown ${board.letter}${board.crown}: ${board.request}`)), game.full && h("li", null, `Spares: ${game.spares}`)),
      this.byHand());
    if (scrolled) this.view.scrollTo(...scrolled);
  }
}
