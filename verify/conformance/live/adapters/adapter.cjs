// Lets `verify conform` play a game that is written in JavaScript. It needs only Node.js.
//
// End your program with `serve(newGame)`. `newGame(players, settings, unknowns)` gives an object
// with these methods. Only the first two are required, and each may be async.
//
//   legal()      the moves on offer, spelt as in logs; none once the game is over
//   play(move)   makes one of them, and all that follows by itself
//   mover()      the seat that decides, or "chance"
//   weights()    when chance moves: a number for each legal move
//   scores()     by seat
//   view(seat)   all that the seat is shown, as anything that JSON can hold
//   winners()    once the game is over: a list of seats
//   ending()     once the game is over: the id of the ending
"use strict";
const { createInterface } = require("node:readline");

async function stateOf(game, players) {
  const state = { legal: Array.from(await game.legal(), String) };
  const keys = state.legal.length ? ["mover", "weights", "scores"] : ["scores", "winners", "ending"];
  for (const key of keys) {
    const isDue = key !== "weights" || (state.mover ?? "chance") === "chance";
    if (isDue && game[key]) state[key] = await game[key]();
  }
  if (game.view) {
    state.views = await Promise.all(Array.from({ length: players }, (_, seat) => game.view(seat)));
  }
  return state;
}

// JSON would write these as {}, and so hide what they give away.
function listed(_, value) {
  return value instanceof Map || value instanceof Set ? [...value] : value;
}

// Answers until the input ends. What the game logs goes to standard error.
async function serve(newGame) {
  console.log = console.info = console.debug = console.error;
  let game, players;
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    if (request.new) {
      players = request.new.players;
      game = await newGame(players, request.new.settings, request.new.unknowns);
    } else {
      await game.play(request.play);
    }
    process.stdout.write(JSON.stringify(await stateOf(game, players), listed) + "\n");
  }
}

exports.serve = serve;
