// Staying in touch with the server.

const SILENCE = 10000; // The server shows a sign of life every four seconds.
const RETRY = 1000;

let source = null;
let heard = 0;
let trouble = ""; // Why the page is out of touch.

function setTrouble(why) {
  if (trouble !== why) drawView((trouble = why));
}

// The server answers 404 to a link that the GM has replaced.
async function explainLoss() {
  if (!trouble) setTrouble("reconnecting…");
  const isReplaced = await fetch(`${ADDRESS}/`, { method: "HEAD" }).then((response) => response.status === 404, () => false);
  if (trouble) setTrouble(isReplaced ? "this link no longer works. Ask the GM for the new one." : "reconnecting…");
}

function connect() {
  if (source) source.close();
  heard = Date.now();
  source = new EventSource(`${ADDRESS}/events?secret=${secret}`);
  source.addEventListener("alive", () => (heard = Date.now()));
  source.addEventListener("seat", (message) => takeSeat(JSON.parse(message.data)));
  source.onmessage = (message) => {
    heard = Date.now();
    view = JSON.parse(message.data);
    drawView((trouble = ""));
    drawOwnRow();
  };
  // The browser's own retrying gives up after some kinds of failure; `check` never does.
  source.onerror = () => {
    source.close();
    explainLoss();
  };
}

function check() {
  // A browser allows six connections to a server, so a tab out of sight must not hold one.
  if (document.hidden) return source && source.close();
  // After sleep, a connection can look open and be dead.
  const isSilent = source && Math.abs(Date.now() - heard) > SILENCE;
  if (isSilent) setTrouble("reconnecting…");
  if (!source || isSilent || source.readyState === EventSource.CLOSED) connect();
}

drawView("");
check();
setInterval(check, RETRY);
document.addEventListener("visibilitychange", check);
window.addEventListener("resize", drawOrder);
