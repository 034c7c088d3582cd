// The frames that this browser holds, and asking for more. delivery.py is the other end.

const AHEAD = 12;
const BEHIND = 3;
// While the user steps, only the nearest starts are worked on, so that the next step finds the browser idle.
const FETCHED_WHILE_STEPPING = 8;
// Streamlit would join a request to a click that came with it, and then run only the request.
const QUIET_MS = 250;

const emptyEdition = (edition) => ({ edition, frames: new Map(), traces: new Map(), refused: new Set(), sketch: null });
const reel = {
  ...emptyEdition(null),
  asked: null, // The id of the request that is yet to be answered.
  isUnsent: false, // Whether Streamlit has yet to send that request.
  isHeld: false, // Whether an input is being dealt with.
  quietAt: 0,
  timer: null,
  send: null,
};

const holds = (stamp) => reel.frames.has(stamp);
const awaits = (stamp) => !holds(stamp) && !reel.refused.has(stamp);

function receive(data) {
  if (data.edition !== reel.edition) Object.assign(reel, emptyEdition(data.edition));
  for (const stamp of data.refused) reel.refused.add(stamp);
  for (const [name, trace] of Object.entries(data.traces)) reel.traces.set(name, trace);
  for (const [stamp, frame] of Object.entries(data.frames)) {
    if (!holds(stamp) && isWhole(frame)) reel.frames.set(stamp, completed(stamp, frame));
  }
  if (data.sketch) reel.sketch ??= { stamp: data.at, frame: data.sketch };
  reel.asked = null;
  askSoon();
}

// A visit begins with a sketch: the headline and the intensity chart, without the slower map and threats.
function sketchOf(stamp) {
  return reel.sketch?.stamp === stamp ? reel.sketch.frame : undefined;
}

// The sketch itself becomes the whole frame, so that its chart is not drawn again.
function completed(stamp, frame) {
  return Object.assign(sketchOf(stamp) ?? {}, frame);
}

function isWhole(frame) {
  return Object.values(frame.figures).every((figure) => !figure || tracesOf(figure).every(Boolean));
}

function tracesOf(figure) {
  return figure.data.map((trace) => (typeof trace === "string" ? reel.traces.get(trace) : trace));
}

// The starts to hold, the most urgent first. They reach further in the direction of travel.
function neighbourhood() {
  const direction = row() === lastRow() ? -1 : row() === 0 ? 1 : start.direction;
  const offsets = [0];
  for (let distance = 1; distance <= AHEAD; distance++) {
    offsets.push(distance * direction);
    if (distance <= BEHIND) offsets.push(-distance * direction);
  }
  return offsets.map((offset) => start.stamps[row() + offset]).filter(Boolean);
}

// No other start is worked on before the first chart, nor under an open menu: each request is a run on the server,
// and two runs delete a download that the browser has yet to collect.
function reach() {
  if (!plotly || document.querySelector(OVERLAYS)) return 1;
  return start.stepping ? FETCHED_WHILE_STEPPING : Infinity;
}

function ask() {
  if (!stage.isConnected || document.hidden || reel.asked || reel.isHeld) return;
  if (performance.now() < reel.quietAt) return askSoon();
  const nearby = isStaged() ? neighbourhood().slice(0, reach()) : [page.at];
  const wanted = nearby.filter(awaits);
  if (!wanted.length) return;
  reel.asked = newId();
  const held = { held: [...reel.frames.keys()], traces: [...reel.traces.keys()] };
  reel.send("request", { id: reel.asked, edition: reel.edition, wanted, ...held });
  reel.isUnsent = true;
  setTimeout(() => (reel.isUnsent = false)); // Streamlit sends it from a timer that is just ahead of this one.
}

function askSoon() {
  clearTimeout(reel.timer);
  reel.timer = setTimeout(ask, reel.quietAt - performance.now());
}

// The quiet counts from when the input has been dealt with, however long that takes.
function holdRequests() {
  reel.isHeld = true;
  setTimeout(() => {
    Object.assign(reel, { isHeld: false, quietAt: performance.now() + QUIET_MS });
    askSoon();
  });
}

document.addEventListener("visibilitychange", askSoon);
