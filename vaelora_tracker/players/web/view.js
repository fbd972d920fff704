"use strict";
// The script keeps to syntax that an old TV's browser knows: no `?.` and no `??`.
// Drawing the view. Every text from the fight goes in as a text node, and so stays text.

const TV = matchMedia("(min-width: 900px) and (min-height: 520px) and (orientation: landscape)");
const byId = (id) => document.getElementById(id);
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const FEW_ROLLS = 3; // An upright phone shows these above a long order, and the rest on request.
let view = JSON.parse(byId("view").textContent);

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

const labelled = (label, value, classes) =>
  make("span", classes, make("bdi", "label", label), " ", make("bdi", "", value));

function figure(who) {
  const part = (name) => who[name] && make("span", name, who[name]);
  const chips = [
    ...(who.engaged.length && !view.zones.length ? [labelled("fighting", who.engaged.join(", "), "engaged")] : []),
    ...who.statuses.map((status) => make("bdi", "status", status)),
    ...who.supplies.map((supply) => labelled(supply.label, supply.value, "supply")),
    ...who.powers.map((power) => labelled(power.name, power.state, `power ${power.ready ? "" : "spent"} ${power.state ? "" : "steady"}`)),
  ];
  return make(
    "li",
    [who.side, who.tone, who.turn].join(" "),
    make("span", "who", make("bdi", "name", who.name), part("turn")),
    make("span", "health", part("state"), part("track"), who.figures && labelled(who.measure, who.figures, "figures")),
    chips.length && make("span", "chips", ...chips),
  );
}

function kin(foes) {
  const turn = ["up", "next"].find((one) => foes.some((who) => who.turn === one));
  const state = (word) => {
    const members = foes.filter((who) => who.state === word);
    const number = (who) => make("b", who.turn, who.name.slice(who.kind.length).trim().replace(/^\d/, "#$&") || "•");
    return make("span", `kin ${members[0].tone}`, make("span", "state", `${word}: `), ...members.map(number));
  };
  return make(
    "li",
    ["foe", foes.every((who) => who.tone === "down") ? "down" : "", turn].join(" "),
    make("span", "who", make("bdi", "name", foes[0].kind), make("span", "label", ` ×${foes.length}`), turn && make("span", "turn", turn)),
    make("span", "health", ...[...new Set(foes.map((who) => who.state))].map(state)),
  );
}

// Foes of a kind who follow each other share a row; in a crowd, so do those who do not.
function rows(isCrowd) {
  const groups = [];
  for (const who of view.combatants) {
    const isKin = ([first]) => who.side === "foe" && first.side === "foe" && first.kind === who.kind;
    const group = (isCrowd ? groups : groups.slice(-1)).find(isKin);
    if (group) group.push(who);
    else groups.push([who]);
  }
  return groups.map((group, place) => {
    const row = group.length > 1 ? kin(group) : figure(group[0]);
    row.classList.toggle("apart", place > 0 && !group[0].ordered && groups[place - 1][0].ordered);
    return row;
  });
}

function roll(thrown) {
  const dice = thrown.dice.map((die) => make("span", die.counts ? "counts" : "", `${die.face}`));
  const against = thrown.against.length && make("span", "kind", " against ", make("bdi", "", thrown.against.join(", ")));
  return make(
    "li",
    "",
    make("span", "who", make("bdi", "", thrown.who), " ", make("bdi", "kind", thrown.deed), against),
    make("span", "result", thrown.result, thrown.outcome && make("span", "outcome", thrown.outcome)),
    dice.length && make("span", "dice", ...dice),
  );
}

function zone({ name, links, melees, others }) {
  const person = (who) => make("bdi", `${who.side} ${who.turn} ${who.is_down ? "down" : ""}`, who.name);
  const side = (members) => make("span", "side", ...members.map(person));
  const melee = (members) => {
    const sides = [members.filter((who) => who.side !== "foe"), members.filter((who) => who.side === "foe")];
    const [first, second] = sides.filter((some) => some.length);
    return make("p", "melee", side(first), second && make("span", "label", " vs "), second && side(second));
  };
  return make(
    "li",
    "",
    make("p", "", make("bdi", "name", name || "Elsewhere"), links.length && make("bdi", "label", ` next to ${links.join(", ")}`)),
    ...melees.map(melee),
    others.length && make("p", "", side(others)),
  );
}

// Nobody scrolls a TV, so it takes the first layout in which everyone fits. A packed one takes room
// from the heading and the rolls. A crowd is listed by kind, which loses the order, so that comes last.
const LAYOUTS = [
  { columns: 1, from: 1.1, to: 0.8 },
  { columns: 2, from: 0.9, to: 0.7 },
  { columns: 2, from: 0.8, to: 0.6, isPacked: true },
  { columns: 3, from: 0.7, to: 0.55, isPacked: true },
  { columns: 2, from: 0.9, to: 0.7, isCrowd: true },
  { columns: 2, from: 0.8, to: 0.6, isCrowd: true, isPacked: true },
  { columns: 3, from: 0.7, to: 0.5, isCrowd: true, isPacked: true },
  { columns: 4, from: 0.5, to: 0.35, isCrowd: true, isPacked: true },
];
const MOST_ROWS_ABOVE_ROLLS = 6;

// Whether it fits at one of these sizes. It keeps the largest that does, or else the smallest.
function shrink(element, from, to) {
  for (let scale = from; scale > to - 0.01; scale -= 0.025) {
    element.style.fontSize = `${scale}rem`;
    if (element.scrollWidth <= element.clientWidth + 1 && element.scrollHeight <= element.clientHeight + 1) return true;
  }
  return false;
}

function drawOrder() {
  const order = byId("order");
  order.style.cssText = byId("turn").style.cssText = byId("field").style.cssText = "";
  fill("order-title", "Order");
  if (!TV.matches) {
    fill("order", ...rows(false));
    document.body.classList.toggle("packed", order.children.length > MOST_ROWS_ABOVE_ROLLS);
    return;
  }
  LAYOUTS.some(({ columns, from, to, isCrowd, isPacked }) => {
    fill("order", ...rows(isCrowd));
    document.body.classList.toggle("packed", Boolean(isPacked));
    fill("order-title", isCrowd && order.children.length < rows(false).length ? "Combatants, with foes by kind" : "Order");
    order.style.columnCount = columns;
    shrink(byId("field"), 0.75, 0.4);
    return shrink(order, from, to);
  });
  shrink(byId("turn"), 1, 0.45);
  const up = order.querySelector("li.up");
  if (up) order.scrollLeft = up.offsetLeft;
}

function drawView(trouble) {
  const why = trouble || (view.stale && "waiting for the GM's save…");
  fill("stale", why && `Stale: ${why}`);
  byId("stale").hidden = !why;
  document.body.classList.toggle("stale", Boolean(why));
  document.body.classList.toggle("lost", Boolean(trouble));
  const round = view.round ? `Round ${view.round}` : "";
  const between = view.over ? "The fight is over" : "Getting ready";
  const headline = view.active || (view.phase !== "turns" && view.phase_title) || round || between;
  fill("round", headline !== round && [round, view.active && view.phase_title].filter(Boolean).join(" · "));
  fill("up", headline);
  byId("up").className = headline.length > 28 ? "long" : "";
  fill("next", view.next && "Next: ", view.next && make("bdi", "", view.next));
  fill("rolls", ...view.rolls.map(roll));
  byId("more").hidden = view.rolls.length <= FEW_ROLLS;
  byId("field-panel").hidden = !view.zones.length;
  fill("field", ...view.zones.map(zone));
  drawOrder();
}

byId("more").onclick = () => fill("more", byId("rolls").classList.toggle("all") ? "Fewer" : "Earlier rolls");
