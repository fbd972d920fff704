// Staying in touch with the server.

const SILENCE = 10000; // The server shows a sign of life every four seconds.
const RETRY = 1000;

let source = null;
let heard = 0;
let isLost = false;

function setLost() {
  if (!isLost) drawView((isLost = true));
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
    drawView((isLost = false));
    drawOwnRow();
  };
  // The browser's own retrying gives up after some kinds of failure; `check` never does.
  source.onerror = () => {
    source.close();
    setLost();
  };
}

function check() {
  // A browser allows six connections to a server, so a tab out of sight must not hold one.
  if (document.hidden) return source && source.close();
  // After sleep, a connection can look open and be dead.
  const isSilent = source && Math.abs(Date.now() - heard) > SILENCE;
  if (isSilent) setLost();
  if (!source || isSilent || source.readyState === EventSource.CLOSED) connect();
}

drawView(false);
check();
setInterval(check, RETRY);
document.addEventListener("visibilitychange", check);
window.addEventListener("resize", drawOrder);
