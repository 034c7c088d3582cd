// The start on screen. A step changes it here first, and the server is told once the steps pause.

const TELL_AFTER_MS = 150;
const RESTING_AFTER_MS = 900;

const start = {
  storm: null,
  labels: {}, // By stamp, for each of the storm's starts.
  stamps: [],
  at: null,
  direction: 1,
  move: null, // The id of the last move that the server was told of.
  serverMove: null, // The id of the last move that it has taken.
  untold: null, // A timer, while the server has yet to be told.
  stepping: null, // A timer, while further steps are likely.
  send: null,
};

const newId = () => `${Date.now()} ${Math.random()}`;
const row = () => start.stamps.indexOf(start.at);
const lastRow = () => start.stamps.length - 1;
const serverHasCaughtUp = () => !start.untold && start.serverMove === start.move;

function goTo(wanted) {
  const stamp = start.stamps[Math.max(0, Math.min(wanted, lastRow()))];
  if (stamp === start.at) return;
  keepTyping();
  start.direction = Math.sign(wanted - row());
  start.at = stamp;
  clearTimeout(start.untold);
  start.untold = setTimeout(tellServer, TELL_AFTER_MS);
  clearTimeout(start.stepping);
  start.stepping = setTimeout(rest, RESTING_AFTER_MS);
  showStart();
}

function rest() {
  start.stepping = null;
  showStart();
}

function tellServer() {
  if (!start.untold) return;
  clearTimeout(start.untold);
  start.untold = null;
  start.move = newId();
  start.send("move", { id: start.move, storm: start.storm, at: start.at });
}

// The server's start prevails, unless the server has yet to hear of the latest step.
function hearServer(data, isNewPage) {
  if (isNewPage || data.storm !== start.storm || !(start.at in data.labels)) {
    clearTimeout(start.untold);
    Object.assign(start, { untold: null, move: data.move, direction: 1 });
    pause();
  }
  Object.assign(start, { storm: data.storm, labels: data.labels, stamps: Object.keys(data.labels) });
  start.serverMove = data.move;
  if (serverHasCaughtUp()) start.at = data.at;
}
