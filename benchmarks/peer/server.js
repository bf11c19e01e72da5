// boardgame.io holding what our table holds: four hidden hands and the deal's moves. It checks only that
// the cards are held. Usage: node server.js PORT STORAGE_FOLDER

const http = require("node:http");
const { INVALID_MOVE } = require("boardgame.io/core");
const { FlatFile, Origins, Server } = require("boardgame.io/server");

const [port, folder] = process.argv.slice(2);
// Deals still to come stay out of the state, as ours stay in the database.
const laterDeals = [];

const game = {
  name: "dtz",
  disableUndo: true,
  setup(_context, { deals }) {
    const [hands, ...later] = deals.map((deal) => deal.map((hand) => hand.split(" ")));
    return { table: laterDeals.push(later) - 1, hands, moves: [] };
  },
  playerView: ({ G, playerID }) => ({
    hand: G.hands[playerID],
    sizes: G.hands.map((hand) => hand.length),
    moves: G.moves.slice(-4),
  }),
  moves: {
    play: {
      client: false,
      move({ G, playerID, events }, cards, next, endsDeal) {
        for (const card of cards) {
          const at = G.hands[playerID].indexOf(card);
          if (at < 0) return INVALID_MOVE;
          G.hands[playerID].splice(at, 1);
        }
        G.moves.push([playerID, cards]);
        if (endsDeal) Object.assign(G, { hands: laterDeals[G.table].shift(), moves: [] });
        events.endTurn({ next });
      },
    },
  },
};

// Its `run` takes no host, and would listen on every interface.
const listen = http.Server.prototype.listen;
http.Server.prototype.listen = function (wanted, ready) {
  return listen.call(this, { port: wanted, host: "127.0.0.1", backlog: 4096 }, ready);
};

Server({ games: [game], origins: [Origins.LOCALHOST, /127\.0\.0\.1/], db: new FlatFile({ dir: folder }) }).run(
  Number(port),
  () => console.log("ready"),
);
