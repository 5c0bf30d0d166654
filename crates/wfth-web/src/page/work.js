// Runs in the page's own world, before its scripts: follows the work that input sets off.
//
// Each timer, animation frame, request and message carries the `Cause` of the code that started
// it. Work is awaited while its chain leads back to input or to the page's loading and does not
// look like a loop. All other work (clocks, polling, animations) is background.

/**
 * @typedef {object} Cause
 * @property {number} delay the milliseconds of timers that the chain may still wait for
 * @property {number} timers how many more timers it may set
 * @property {number} frames how many more animation frames it may ask for
 * @property {number} messages how many more messages it may post
 * @property {{address: string, timers: number}[]} requests what it has asked for so far, and when
 */

/** @typedef {{cause: Cause, what: string, since: number, answered?: boolean}} Job */

/** @type {Cause} Long enough for a search box that waits until the typing has stopped. */
const INPUT = { delay: 1000, timers: 8, frames: 3, messages: 200, requests: [] };
/** @type {Cause} */
const LOADING = { ...INPUT, delay: 250 };
/** A chain is polling once it has asked one address this often in a row, or after this many pauses. */
const POLLING = { requests: 8, pauses: 2 };
/** How many `await`s in a row still count as the code that an event started. */
const AWAIT_DEPTH = 32;
/** How long something that may never come is awaited: a socket's answer, a hidden tab's frame. */
const ANSWER_MS = 500;
const INPUT_EVENTS = [
  "pointerdown", "pointerup", "pointerover", "click", "wheel", "keydown", "keyup", "beforeinput", "input", "change", "drop",
];
/** What the driver's agent sends when it acts without real input. */
const DRIVER_EVENTS = ["wfth:input", "wfth:scroll"];
/** More follows these with the next frame: a dialog's `close`, or further scrolling. */
const FRAME_EVENTS = ["beforetoggle", "scroll", "wfth:scroll"];

const { setTimeout: realSetTimeout, requestAnimationFrame: realRequestFrame, queueMicrotask: realQueueMicrotask } = window;
const realPostMessage = MessagePort.prototype.postMessage;
const now = performance.now.bind(performance);

/** @type {Set<Job>} */
const jobs = new Set();
/** @type {string[]} What was given up on. It stays until the driver says that it has heard. */
const abandoned = [];
/** @type {Cause | null} The cause of tasks that we can't trace, until the page has settled. */
let latest = null;
/** @type {object | null} Stands for the present task while that is background work. */
let background = null;
let inputs = 0;
let stirred = false;
/** @type {((value: unknown) => void)[]} */
const sleepers = [];

const causeNow = () => (background ? null : latest);

/**
 * Credits the code that runs from here to the end of this task to a cause.
 * @param {Cause | null} cause
 */
function resume(cause) {
  if (cause) {
    latest = cause;
    stirred = true;
    background = null;
  }
  if (cause || !latest) return;
  const task = (background = {});
  let depth = AWAIT_DEPTH;
  realQueueMicrotask(function leave() {
    if (background !== task) return;
    if (depth-- > 0) realQueueMicrotask(leave);
    else background = null;
  });
}

/**
 * @param {Cause | null} cause null for background work
 * @param {string} what
 */
function begin(cause, what) {
  if (!cause) return null;
  const job = { cause, what, since: now() };
  jobs.add(job);
  return job;
}

function wakeSleepers() {
  for (const wake of sleepers.splice(0)) wake(null);
}

/** @param {Job | null | undefined} job */
function drop(job) {
  if (!job || !jobs.delete(job)) return null;
  wakeSleepers();
  return job.cause;
}

/** @param {Job | null | undefined} job */
function finish(job) {
  resume(drop(job));
}

/** @param {Job} job */
function abandon(job) {
  if (drop(job)) abandoned.push(job.what);
}

/**
 * Begins a job that may never finish.
 * @param {Cause | null} cause
 * @param {string} what
 * @param {(job: Job) => unknown} giveUp
 */
function beginBriefly(cause, what, giveUp = drop) {
  const job = begin(cause, what);
  if (job) realSetTimeout(() => giveUp(job), ANSWER_MS);
  return job;
}

/**
 * Notes that a request has its headers. What is left of it may be a stream without an end.
 * @param {Job | null} job
 */
function markAnswered(job) {
  if (!job || job.answered) return job;
  Object.assign(job, { answered: true, since: now() });
  wakeSleepers();
  return job;
}

/**
 * The present cause with one of its allowances used, or null where that has run out.
 * @param {"timers" | "frames" | "messages"} kind
 * @param {number} delay
 */
function spend(kind, delay = 0) {
  const cause = causeNow();
  if (!cause || cause[kind] === 0 || delay > cause.delay) return null;
  return { ...cause, [kind]: cause[kind] - 1, delay: cause.delay - delay };
}

/** @param {unknown} target */
function beginRequest(target) {
  const cause = causeNow();
  const address = String(target instanceof Request ? target.url : target).replace(/[?#].*/s, "");
  if (!cause) return null;
  const earlier = cause.requests.filter((request) => request.address === address).map((request) => request.timers);
  if (earlier.length >= POLLING.requests || new Set([...earlier, cause.timers]).size > POLLING.pauses) return null;
  return begin({ ...cause, requests: [...cause.requests, { address, timers: cause.timers }] }, `the request for ${address}`);
}

/**
 * Replaces a method with a proxy, which keeps its name, length and source text.
 * @param {any} owner
 * @param {string} name
 * @param {(call: (...args: any[]) => any, args: any[], self: any) => unknown} replacement
 */
function wrap(owner, name, replacement) {
  if (typeof owner?.[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, args) => replacement((...given) => Reflect.apply(original, self, given), args, self),
  });
}

/**
 * Follows a function that calls back later and returns a number to cancel that by.
 * @param {string} schedule
 * @param {string} cancel
 * @param {(delay: number) => Job | null} start
 */
function followCallbacks(schedule, cancel, start) {
  /** @type {Map<number, Job>} */
  const waiting = new Map();
  wrap(window, schedule, (call, [callback, ...more]) => {
    if (typeof callback !== "function") return call(callback, ...more);
    const job = start(Math.max(0, Number(more[0]) || 0));
    const id = call((/** @type {unknown[]} */ ...args) => {
      waiting.delete(id);
      finish(job);
      return callback.apply(window, args);
    }, ...more);
    if (job) waiting.set(id, job);
    return id;
  });
  wrap(window, cancel, (call, args) => {
    drop(waiting.get(args[0]));
    waiting.delete(args[0]);
    return call(...args);
  });
}

/**
 * Follows a method that returns a promise.
 * @param {unknown} owner
 * @param {string} name
 * @param {(args: any[]) => Job | null} start
 */
function followPromise(owner, name, start) {
  wrap(owner, name, (call, args) => {
    const promise = call(...args);
    const job = start(args);
    return promise.finally(() => finish(job));
  });
}

/**
 * Follows a method whose effect shows as an event, if at all.
 * @param {unknown} owner
 * @param {string} name
 * @param {string} event
 * @param {EventTarget} [source] where the event comes, if not at the method's own object
 */
function followAnswer(owner, name, event, source) {
  wrap(owner, name, (call, args, self) => {
    const result = call(...args);
    const job = beginBriefly(spend("timers"), `a ${event} event`);
    if (job) (source ?? self).addEventListener(event, () => finish(job), { capture: true, once: true });
    return result;
  });
}

const beginFrame = () => (document.hidden ? null : beginBriefly(spend("frames"), "an animation frame"));

followCallbacks("setTimeout", "clearTimeout", (delay) => begin(spend("timers", delay), "a timer"));
followCallbacks("setInterval", "clearInterval", () => null);
followCallbacks("requestAnimationFrame", "cancelAnimationFrame", beginFrame);
followPromise(window, "fetch", ([target]) => beginRequest(target));
for (const reader of ["arrayBuffer", "blob", "bytes", "formData", "json", "text"]) {
  followPromise(Response.prototype, reader, () => markAnswered(begin(causeNow(), "the body of an answer")));
}
followPromise(Reflect.get(window, "Scheduler")?.prototype, "postTask", ([, options]) => begin(spend("messages", options?.delay), "a task"));
followPromise(ReadableStreamDefaultReader.prototype, "read", () => beginBriefly(spend("messages"), "the next part of a stream", abandon));
followAnswer(WebSocket.prototype, "send", "message");
followAnswer(Worker.prototype, "postMessage", "message");
for (const move of ["back", "forward", "go"]) followAnswer(History.prototype, move, "popstate", window);

wrap(IDBDatabase.prototype, "transaction", (call, args) => {
  const transaction = call(...args);
  const job = begin(spend("messages"), "a database transaction");
  for (const end of ["complete", "abort"]) transaction.addEventListener(end, () => finish(job), true);
  return transaction;
});

// Frameworks render in slices, posting a message to themselves between them.
wrap(MessagePort.prototype, "postMessage", (call, args) => {
  const cause = spend("messages");
  if (cause) resume(cause);
  return call(...args);
});

/** @type {WeakMap<XMLHttpRequest, unknown>} */
const opened = new WeakMap();
wrap(XMLHttpRequest.prototype, "open", (call, args, request) => {
  opened.set(request, args[2] === false ? null : args[1]);
  return call(...args);
});
wrap(XMLHttpRequest.prototype, "send", (call, args, request) => {
  const result = call(...args);
  if (opened.get(request) === null) return result;
  const job = beginRequest(opened.get(request));
  const ended = new AbortController();
  const options = { capture: true, signal: ended.signal };
  for (const type of ["readystatechange", "load", "error"]) {
    request.addEventListener(type, () => resume(job && jobs.has(job) ? job.cause : null), options);
  }
  request.addEventListener("readystatechange", () => markAnswered(job), options);
  request.addEventListener("loadend", () => {
    ended.abort();
    finish(job);
  }, options);
  return result;
});

function hearInput() {
  inputs++;
  resume(INPUT);
}

/** @param {Event} event */
function hearEvent(event) {
  if (event.isTrusted ? INPUT_EVENTS.includes(event.type) : DRIVER_EVENTS.includes(event.type)) hearInput();
  if (FRAME_EVENTS.includes(event.type) && Reflect.get(event, "newState") !== "open") awaitFrames(1);
}

/** Adding a listener twice does nothing, and `document.open` removes them all. */
function addListeners() {
  for (const type of [...INPUT_EVENTS, ...DRIVER_EVENTS, ...FRAME_EVENTS]) {
    addEventListener(type, hearEvent, { capture: true, passive: true });
  }
}

/** A window keeps its scripts when its first, empty document gives way to one of the same origin. */
function start() {
  if (document.readyState === "loading") latest = LOADING;
  addListeners();
}

/**
 * A message box stops the page and its frames, so they get to describe themselves first.
 * @param {Window} view
 */
function announceFreeze(view) {
  try {
    view.dispatchEvent(new Event("wfth:freeze"));
  } catch {
    // It is of another origin.
  }
  for (let index = 0; index < view.length; index++) announceFreeze(view[index]);
}

for (const box of ["alert", "confirm", "prompt"]) {
  wrap(window, box, (call, args) => {
    for (const view of [top, opener]) if (view) announceFreeze(view);
    const answer = call(...args);
    hearInput();
    return answer;
  });
}

/** @param {number} count */
function awaitFrames(count) {
  const job = beginFrame();
  if (!job) return;
  realRequestFrame(() => {
    finish(job);
    if (count > 1) awaitFrames(count - 1);
  });
}

const turns = new MessageChannel();
/** @type {((value: unknown) => void)[]} */
const turnTakers = [];
turns.port1.onmessage = () => turnTakers.shift()?.(null);

/** Lets the tasks that are queued now run. */
function turn() {
  return new Promise((resolve) => {
    turnTakers.push(resolve);
    realPostMessage.call(turns.port2, null);
  });
}

/** In a sandboxed frame that may run no scripts, no callback of ours would ever come. */
function runsScripts() {
  let heard = false;
  const probe = new EventTarget();
  probe.addEventListener("probe", () => (heard = true));
  probe.dispatchEvent(new Event("probe"));
  return heard;
}

/**
 * Waits until no awaited work is left, or for `limit` milliseconds. A request that stays
 * unanswered for too long is taken for one that the server holds open, and becomes background.
 * @param {{patience: number, bodyPatience: number, limit: number, frames: number}} options
 * @returns {Promise<{busy?: string, abandoned: string[], mark?: number}>}
 */
async function settle({ patience, bodyPatience, limit, frames }) {
  if (!runsScripts()) return { abandoned };
  const end = now() + limit;
  const expiry = (/** @type {Job} */ job) => job.since + (job.answered ? bodyPatience : patience);
  if (frames > 0) {
    latest ??= INPUT;
    awaitFrames(frames);
  }
  do {
    const wasStirred = stirred;
    stirred = false;
    await turn();
    // The task that was running may have queued others behind our first turn.
    if (wasStirred) await turn();
    for (const job of jobs) {
      if (now() >= expiry(job)) abandon(job);
    }
    const [oldest] = jobs;
    if (!oldest) continue;
    if (now() >= end) return { busy: oldest.what, abandoned };
    await new Promise((resolve) => {
      sleepers.push(resolve);
      realSetTimeout(resolve, [...jobs].reduce((soonest, job) => Math.min(soonest, expiry(job)), end) - now());
    });
    stirred = true;
  } while (stirred);
  addListeners();
  return { abandoned, mark: latest ? inputs : undefined };
}

/**
 * Ends the crediting of untraced tasks, unless there was input after the `settle` that gave this mark.
 * @param {number | null} mark
 * @param {number} heard how much of what was abandoned the driver has been told
 */
function rest(mark, heard) {
  abandoned.splice(0, heard);
  if (mark === inputs) latest = null;
}

Object.defineProperty(window, Symbol.for("wfth"), { value: { settle, rest, start } });
start();

export {};
