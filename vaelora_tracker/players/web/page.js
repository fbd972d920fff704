"use strict";
// Every text from the fight goes in through textContent, and so stays text.

const SILENCE = 10000; // The server shows a sign of life every four seconds.
const RETRY = 1000;
const SMALLEST = 0.55;

const byId = (id) => document.getElementById(id);
let view = JSON.parse(byId("view").textContent);
let source = null;
let heard = 0;
let isLost = false;

function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...children.filter(Boolean));
  return element;
}

function fill(id, ...children) {
  byId(id).textContent = "";
  byId(id).append(...children.filter(Boolean));
}

function figure(who, place, everyone) {
  const isApart = place > 0 && !who.ordered && everyone[place - 1].ordered;
  const part = (name) => who[name] && make("span", name, who[name]);
  return make(
    "li",
    [who.side, who.tone, who.turn, isApart ? "apart" : ""].join(" "),
    make("span", "who", make("bdi", "name", who.name), part("turn")),
    make("span", "health", part("state"), part("track"), part("figures")),
    who.statuses.length && make("span", "statuses", ...who.statuses.map((s) => make("bdi", "", s))),
  );
}

function roll(thrown) {
  const dice = thrown.dice.map((die) => make("span", die.counts ? "counts" : "", `${die.face}`));
  return make(
    "li",
    "",
    make("span", "who", make("bdi", "", thrown.who), " ", make("span", "kind", thrown.kind)),
    make("span", "result", thrown.result),
    dice.length && make("span", "dice", ...dice),
  );
}

function fit() {
  const order = byId("order");
  const overflows = () => order.scrollHeight > order.clientHeight + 1;
  const shrink = (from, to) => {
    for (let scale = from; scale >= to; scale -= 0.05) {
      order.style.setProperty("--scale", scale);
      if (!overflows()) return true;
    }
    return false;
  };
  order.className = "";
  order.style.setProperty("--rows", Math.ceil(order.children.length / 2));
  if (shrink(1.1, 0.7)) return;
  order.className = "crowded";
  if (shrink(0.8, SMALLEST)) return;
  order.className = "";
  const up = order.querySelector(".up");
  if (up) order.scrollTop = up.offsetTop - order.clientHeight / 4;
}

function drawState() {
  const why = isLost ? "reconnecting…" : view.stale && "waiting for the save…";
  fill("stale", why && `Stale: ${why}`);
  byId("stale").hidden = !why;
  document.body.className = why ? "stale" : "";
  fit();
}

function draw() {
  const round = view.round ? `Round ${view.round}` : "";
  const headline = view.active || (view.phase !== "turns" && view.phase_title) || round || "Getting ready";
  fill("round", headline !== round && [round, view.active && view.phase_title].filter(Boolean).join(" · "));
  fill("up", headline);
  byId("up").className = headline.length > 28 ? "long" : "";
  fill("next", view.next && "Next: ", view.next && make("bdi", "", view.next));
  fill("order", ...view.combatants.map(figure));
  fill("rolls", ...view.rolls.map(roll));
  drawState();
}

function setLost(lost) {
  if (lost === isLost) return;
  isLost = lost;
  drawState();
}

function connect() {
  if (source) source.close();
  heard = Date.now();
  source = new EventSource(`${location.pathname.replace(/\/$/, "")}/events`);
  source.addEventListener("alive", () => (heard = Date.now()));
  source.onmessage = (message) => {
    heard = Date.now();
    view = JSON.parse(message.data);
    isLost = false;
    draw();
  };
  // The browser's own retrying gives up after some kinds of failure; `check` never does.
  source.onerror = () => {
    source.close();
    setLost(true);
  };
}

// After sleep, a connection can look open and be dead.
function check() {
  if (source.readyState === EventSource.CLOSED || Math.abs(Date.now() - heard) > SILENCE) {
    setLost(true);
    connect();
  }
}

draw();
connect();
setInterval(check, RETRY);
document.addEventListener("visibilitychange", check);
window.addEventListener("resize", fit);
