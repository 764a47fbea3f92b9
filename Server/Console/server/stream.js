/** Three missed heartbeats. */
const LONGEST_SILENCE = 45_000;
const LONGEST_PAUSE = 10_000;

/**
 * @typedef {object} StreamListener
 * @property {(environment: string) => void} onRevision Also called for every environment on each connection.
 * @property {(isLive: boolean) => void} onState
 */

/**
 * Follows the server's revisions until `signal` ends. A hidden tab hangs up: browsers allow six connections to
 * a server, and streams in the background must not use up the one that a kill needs.
 * @param {import("./api.js").API} api
 * @param {StreamListener} listener
 * @param {AbortSignal} signal
 */
export function followRevisions(api, listener, signal) {
  let connection = new AbortController();
  let [timer, failures] = [0, 0];

  function hangUp() {
    clearTimeout(timer);
    connection.abort();
    connection = new AbortController();
  }

  async function connect() {
    hangUp();
    if (document.hidden) return listener.onState(false);
    const mine = connection;
    const watch = () => {
      clearTimeout(timer);
      timer = setTimeout(() => mine.abort(), LONGEST_SILENCE);
    };
    try {
      watch();
      const response = await api.open({ path: ["stream"] }, mine.signal);
      for await (const line of lines(response)) {
        watch();
        if (!line.startsWith("data:")) continue;
        failures = 0;
        listener.onState(true);
        listener.onRevision(JSON.parse(line.slice("data:".length)).environment);
      }
    } catch {
      // However the stream ended, it is shown as offline and tried again.
    }
    if (mine !== connection) return;
    listener.onState(false);
    clearTimeout(timer);
    timer = setTimeout(connect, Math.min(LONGEST_PAUSE, 250 * 2 ** failures++) * (0.5 + Math.random() / 2));
  }

  document.addEventListener("visibilitychange", connect, { signal });
  addEventListener("online", connect, { signal });
  addEventListener("offline", connect, { signal });
  signal.addEventListener("abort", hangUp);
  connect();
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; (chunk = await reader?.read()) && !chunk.done; ) {
    const parts = (rest + chunk.value).split("\n");
    rest = parts.pop() ?? "";
    yield* parts;
  }
}
