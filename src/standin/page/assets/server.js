const FAILURES = {
  timeout: "The app did not answer in time.",
  not_connected: "The app is not connected.",
  http_error: "The app answered with an error.",
  invalid_response: "The app sent an answer that Slack would refuse.",
};

export async function fetchState(place) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const response = await fetch(`/page/state?${new URLSearchParams({ ...place, timeZone })}`);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}

/** Does something as a person. The answer's `problem` is what to tell them, or "" if all went well. */
export async function send(action) {
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch("/page/act", { method: "POST", headers, body: JSON.stringify(action) });
    const ack = await response.json();
    if (!response.ok) return { problem: ack.error, errors: {} };
    return { problem: ack.ok ? "" : (FAILURES[ack.error] ?? ack.text), errors: ack.errors };
  } catch {
    return { problem: "The stand-in is not running.", errors: {} };
  }
}

/** A browser allows six connections to a host, so a hidden tab gives its stream back. */
export function watchChanges(onChange) {
  let stream;
  const follow = () => {
    stream?.close();
    if (document.hidden) return;
    stream = Object.assign(new EventSource("/page/changes"), { onmessage: onChange, onerror: onChange });
  };
  document.addEventListener("visibilitychange", follow);
  follow();
}
