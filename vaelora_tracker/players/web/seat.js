// A player's own part of the page: picking a character, answering, and proposing.

const ADDRESS = location.pathname.replace(/\/$/, "");
const PATIENCE = 3000;
const DOUBLE_TAP = 600; // A second tap this soon after the first was meant for the same button.
const GLANCE = 350; // A finger that lands this soon after a change was already on its way.
const MOST_BUTTONS = 24;
const LONG_NAME = 20;

let seat = null; // Null while phones cannot answer.
let opened = null; // The menu that is open: "characters", "leave", or the place of a move.
let failure = "";
let typed = ""; // The number in the field. It outlasts a failed send, and a redraw of the same question.
let isSending = false;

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

let deafUntil = 0;
let touched = 0; // When the finger of the tap in hand came down.
let wake = 0;

// Ignores the taps that begin before this time, and dims the buttons meanwhile.
function ignoreTapsUntil(time) {
  deafUntil = Math.max(deafUntil, time);
  byId("seat").classList.add("settling");
  clearTimeout(wake);
  wake = setTimeout(() => byId("seat").classList.remove("settling"), deafUntil - performance.now());
}

// A tap counts from when the finger came down, and a key from when it was pressed.
const timeOf = (event) => (event.detail ? touched : event.timeStamp);
document.addEventListener("pointerdown", (event) => (touched = event.timeStamp), true);

// Wraps the handler of a control that replaces the panel, so that a double tap is one tap.
const once = (act) => (event) => {
  event.preventDefault();
  if (timeOf(event) < deafUntil) return;
  ignoreTapsUntil(performance.now() + DOUBLE_TAP);
  act();
};

async function send(tap) {
  const sentFrom = seat;
  const recover = () => {
    if (seat !== sentFrom) return;
    isSending = false;
    failure = `${"number" in tap ? `Your ${tap.number}` : "That"} did not get through. Try again.`;
    drawSeat();
  };
  const timer = setTimeout(recover, PATIENCE);
  isSending = true;
  for (const control of byId("seat").querySelectorAll("button")) control.disabled = true;
  const isTaken = await fetch(`${ADDRESS}/play`, {
    method: "POST",
    referrerPolicy: "same-origin", // Without it, some browsers leave the origin out.
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ secret, token: seat.token, ...tap }),
  }).then((response) => response.ok, () => false);
  if (!isTaken) {
    clearTimeout(timer);
    recover();
  }
}

function button(label, detail, act, classes = "") {
  const element = make("button", classes, make("bdi", "", label), detail && make("small", "", detail));
  element.type = "button";
  element.onclick = once(act);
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
const named = (all, each) => buttons(all.some((one) => one.label.length > LONG_NAME) ? "list" : "", ...all.map(each));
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
  form.onsubmit = once(() => answer(field.valueAsNumber));
  return form;
}

// Buttons that toggle, up to `most` at once, and one that sends their places.
function picker(options, most, label, act) {
  const picked = new Set();
  const confirm = button(label, "", () => act([...picked]), "wide confirm");
  confirm.disabled = true;
  const toggle = (option, place) => {
    const element = button(option.label, option.detail);
    let toggled = -Infinity;
    element.onclick = (event) => {
      if (timeOf(event) < Math.max(deafUntil, toggled + DOUBLE_TAP)) return;
      toggled = performance.now();
      if (!picked.delete(place) && picked.size < most) picked.add(place);
      element.setAttribute("aria-pressed", picked.has(place));
      confirm.disabled = !picked.size;
    };
    return element;
  };
  return [named(options, toggle), confirm];
}

function answers(asked) {
  if (!asked.options.length) return [numbers(asked)];
  if (asked.many) return picker(asked.options, Infinity, "Send", (picks) => send({ do: "answer", picks }));
  return [buttons("", ...asked.options.map((one, choice) => button(one.label, one.detail, () => send({ do: "answer", choice }))))];
}

function question(asked) {
  return [
    note(asked.about),
    title(asked.text),
    asked.facing && make("p", "facing", make("bdi", "", asked.facing)),
    note(asked.hint),
    ...answers(asked),
    asked.rolls && button("Roll for me", "", () => send({ do: "answer" }), "wide"),
    asked.is_mend && button("Leave it as it is", "", () => send({ do: "withdraw" }), "quiet"),
  ];
}

function aim({ label, targets, most }) {
  const propose = (picks) => send({ do: "propose", choice: opened, picks });
  const target = (one, place) => button(one.label, one.detail, () => propose([place]));
  const choices = most > 1 ? [note(`Pick up to ${most}.`), ...picker(targets, most, "Propose", propose)] : [named(targets, target)];
  return [title(`${label}: whom?`), ...choices, back()];
}

function moves() {
  if (seat.moves[opened]) return aim(seat.moves[opened]);
  const move = (one, choice) =>
    button(one.label, one.detail, one.targets.length ? opens(choice) : () => send({ do: "propose", choice }));
  return [title("Your turn"), buttons("", ...seat.moves.map(move))];
}

function offers() {
  const offer = (one, choice) => button(one.label, one.detail, () => send({ do: "react", choice }));
  const pass = button("Pass", "", () => send({ do: "pass" }));
  return make("div", "offers", title("You may use"), buttons("", ...seat.offers.map(offer), pass));
}

function panel() {
  const leave = () => send({ do: "leave" });
  if (seat.code) {
    return [title(`Waiting for the GM to let you play ${seat.name}`), note(`Your code is ${seat.code}.`), button("Cancel", "", leave, "quiet")];
  }
  if (!seat.name) {
    if (opened !== "characters") return [button("Play a character", "", opens("characters"), "quiet")];
    const pick = ({ label }) => button(label, "", () => send({ do: "join", name: label }));
    return [title("Who are you?"), named(seat.characters.map((label) => ({ label })), pick), back()];
  }
  if (seat.question) return question(seat.question);
  if (seat.proposed) {
    return [title(seat.proposed), note("Waiting for the GM."), button("Take it back", "", () => send({ do: "withdraw" }), "quiet")];
  }
  if (seat.moves.length) return moves();
  if (opened === "leave") return [button(`Stop playing ${seat.name}`, "", leave, "wide"), back()];
  return [button(`You are ${seat.name}`, "", opens("leave"), "quiet")];
}

function sentAnswer({ text, roll: thrown, change }, choice) {
  const label = { retract: "Take it back", mend: "Ask for a mend" }[change];
  return make(
    "div",
    "sent",
    thrown ? make("ol", "rolls", roll(Object.assign({}, thrown, { who: text }))) : note(text),
    label && button(label, "", () => send({ do: "change", choice }), "quiet"),
  );
}

// A long order may put one's own row off the screen, and others' rolls one's own, so both are shown here too.
function drawOwnRow() {
  const own = seat && !seat.code && view.combatants.find((who) => who.side === "pc" && who.name === seat.name);
  byId("own-panel").hidden = !own;
  fill("own", own && figure(own));
  const isOutOfSight = (thrown) => !view.rolls.slice(0, FEW_ROLLS).some((one) => isSame(one, thrown));
  fill("own-rolls", ...(own && own.rolls.some(isOutOfSight) ? own.rolls.map(roll) : []));
}

function drawSeat() {
  byId("seat").hidden = !seat;
  drawOwnRow();
  if (!seat) return;
  const notice = failure || seat.notice;
  fill("seat", seat.offers.length && offers(), ...panel(), notice && make("p", "notice", make("bdi", "", notice)), ...(opened === null ? seat.sent.map(sentAnswer) : []));
  byId("seat").classList.toggle("calls", Boolean(byId("seat").querySelector("h3")));
}

function takeSeat(news) {
  if (isSame(news, seat)) return;
  const isNew = !news || !seat || news.token !== seat.token || news.name !== seat.name;
  if (isNew) opened = null;
  if ((isNew && isSending) || !isSame(news && news.question, seat && seat.question)) typed = "";
  seat = news;
  failure = "";
  isSending = false;
  drawSeat();
  drawOrder();
  ignoreTapsUntil(performance.now() + GLANCE);
  if (isNew && news && (news.question || news.offers.length || news.moves.length)) byId("seat").scrollIntoView({ block: "nearest" });
}
