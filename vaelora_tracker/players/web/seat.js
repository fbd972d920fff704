// A player's own part of the page: picking a character, answering, and proposing.

const ADDRESS = location.pathname.replace(/\/$/, "");
const PATIENCE = 3000;
const MOST_BUTTONS = 24;
const LONG_NAME = 20;

let seat = null; // Null while phones cannot answer.
let opened = null; // The menu that is open: "characters", "leave", or the place of a move.
let failure = "";
let typed = ""; // The number in the field. It outlasts a redraw of the same question.

function ownSecret() {
  const digits = [...crypto.getRandomValues(new Uint8Array(16))];
  const fresh = digits.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  try {
    if (!/^[0-9a-f]{32}$/.test(localStorage.getItem("secret"))) localStorage.setItem("secret", fresh);
    return localStorage.getItem("secret");
  } catch (error) {
    return fresh; // With storage turned off, the seat lasts until a reload.
  }
}
const secret = ownSecret();

async function send(tap) {
  const sentFrom = seat;
  typed = "";
  for (const control of byId("seat").querySelectorAll("button")) control.disabled = true;
  const isTaken = await fetch(`${ADDRESS}/play`, {
    method: "POST",
    referrerPolicy: "same-origin", // Without it, some browsers leave the origin out.
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ secret, token: seat.token, ...tap }),
  }).then((response) => response.ok, () => false);
  const recover = () => {
    if (seat !== sentFrom) return;
    failure = "That did not get through. Try again.";
    drawSeat();
  };
  setTimeout(recover, isTaken ? PATIENCE : 0);
}

function button(label, detail, act, classes = "") {
  const element = make("button", classes, make("bdi", "", label), detail && make("small", "", detail));
  element.type = "button";
  element.onclick = act;
  return element;
}

const opens = (menu) => () => {
  opened = menu;
  drawSeat();
  drawOrder();
};
const title = (text) => make("h3", "", make("bdi", "", text));
const note = (text) => text && make("p", "note", make("bdi", "", text));
const buttons = (classes, ...all) => make("div", `buttons ${classes}`, ...all);
const named = (names, each) => buttons(names.some((name) => name.length > LONG_NAME) ? "list" : "", ...names.map(each));
const back = () => button("Back", "", opens(null), "quiet");

function numbers({ low, high }) {
  const answer = (number) => send({ do: "answer", number });
  if (high - low < MOST_BUTTONS) {
    const all = Array.from({ length: high - low + 1 }, (_, place) => low + place);
    return buttons("numbers", ...all.map((number) => button(`${number}`, "", () => answer(number))));
  }
  const field = Object.assign(make("input", ""), { type: "number", min: low, max: high, required: true, value: typed });
  field.oninput = () => (typed = field.value);
  if (low >= 0) field.inputMode = "numeric";
  field.setAttribute("aria-label", "Your result");
  const form = make("form", "buttons", field, make("button", "", "Send"));
  form.onsubmit = (event) => {
    event.preventDefault();
    answer(field.valueAsNumber);
  };
  return form;
}

function question(asked) {
  const option = (one, choice) => button(one.label, one.detail, () => send({ do: "answer", choice }));
  return [
    note(asked.about),
    title(asked.text),
    note(asked.hint),
    asked.options.length ? buttons("", ...asked.options.map(option)) : numbers(asked),
    asked.rolls && button("Roll for me", "", () => send({ do: "answer" }), "wide"),
  ];
}

function aim(move) {
  const propose = (targets) => send({ do: "propose", choice: opened, targets });
  const picked = new Set();
  const confirm = button("Propose", "", () => propose([...picked]), "wide confirm");
  confirm.disabled = true;
  const target = (name, place) =>
    button(name, "", (event) => {
      if (!move.several) return propose([place]);
      if (!picked.delete(place)) picked.add(place);
      event.currentTarget.setAttribute("aria-pressed", picked.has(place));
      confirm.disabled = !picked.size;
    });
  return [title(`${move.label}: whom?`), named(move.targets, target), move.several && confirm, back()];
}

function moves() {
  if (seat.moves[opened]) return aim(seat.moves[opened]);
  const move = (one, choice) =>
    button(one.label, one.detail, one.targets.length ? opens(choice) : () => send({ do: "propose", choice }));
  return [title("Your turn"), buttons("", ...seat.moves.map(move))];
}

function panel() {
  const leave = () => send({ do: "leave" });
  if (seat.code) {
    return [title(`Waiting for the GM to let you play ${seat.name}`), note(`Your code is ${seat.code}.`), button("Cancel", "", leave, "quiet")];
  }
  if (!seat.name) {
    if (opened !== "characters") return [button("Play a character", "", opens("characters"), "quiet")];
    const pick = (name) => button(name, "", () => send({ do: "join", name }));
    return [title("Who are you?"), named(seat.characters, pick), back()];
  }
  if (seat.question) return question(seat.question);
  if (seat.proposed) {
    return [title(seat.proposed), note("Waiting for the GM."), button("Take it back", "", () => send({ do: "withdraw" }), "quiet")];
  }
  if (seat.moves.length) return moves();
  if (opened === "leave") return [button(`Stop playing ${seat.name}`, "", leave, "wide"), back()];
  return [button(`You are ${seat.name}`, "", opens("leave"), "quiet")];
}

// A long order may put one's own row off the screen, so it is shown above as well.
function drawOwnRow() {
  const own = seat && !seat.code && view.combatants.find((who) => who.side === "pc" && who.name === seat.name);
  byId("own-panel").hidden = !own;
  fill("own", own && figure(own));
}

function drawSeat() {
  byId("seat").hidden = !seat;
  drawOwnRow();
  if (!seat) return;
  const rolled = seat.rolled && make("ol", "rolls", roll(Object.assign({}, seat.rolled, { who: "Rolled for you:" })));
  fill("seat", ...panel(), note(failure || seat.notice), rolled);
  byId("seat").className = byId("seat").querySelector("h3") ? "calls" : "";
}

function takeSeat(news) {
  if (JSON.stringify(news) === JSON.stringify(seat)) return;
  const isNew = !news || !seat || news.token !== seat.token || news.name !== seat.name;
  const isCalled = isNew && news && (news.question || news.moves.length);
  if (isNew) opened = null;
  if (JSON.stringify(news && news.question) !== JSON.stringify(seat && seat.question)) typed = "";
  seat = news;
  failure = "";
  drawSeat();
  drawOrder();
  if (isCalled) {
    // A finger already on its way down was meant for what was there before.
    byId("seat").classList.add("settling");
    setTimeout(() => byId("seat").classList.remove("settling"), 300);
    byId("seat").scrollIntoView({ block: "nearest" });
  }
}
