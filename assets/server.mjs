// Asking the server, patiently: a busy or lost server is asked again until it answers.

const TIMEOUT = 30_000;
const RETRY = 700;
const LOST = "The server is not answering. The page will go on by itself when it is back.";

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function announce(text) {
  const status = document.getElementById("status");
  if (status && status.textContent !== text) status.textContent = text;
}

export function alertOf(text) {
  const alert = document.createElement("p");
  alert.setAttribute("role", "alert");
  alert.textContent = text;
  return alert;
}

let lostAlert;
function setLost(lost) {
  if (lost) lostAlert ??= document.body.appendChild(alertOf(LOST));
  else lostAlert = lostAlert?.remove();
}

// A saved page has no server, and holds the replies itself.
let storedReply;
export function answerFrom(replyTo) {
  storedReply = replyTo;
}

// The reply; {waiting} with a reason to ask again; or {failed} with the cause. `sent` is posted.
export async function ask(address, sent) {
  if (storedReply) return storedReply(address);
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), TIMEOUT);
  const post = sent && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(sent) };
  try {
    const response = await fetch(address, { signal: patience.signal, ...post });
    if (response.status > 501) throw new Error("a proxy has lost the server");
    setLost(false);
    if (!response.ok) return { failed: `The server could not do this (error ${response.status}).` };
    const reply = await response.json();
    if (reply.waiting) await pause(RETRY * (0.5 + Math.random()));
    return reply;
  } catch {
    setLost(true);
    await pause(RETRY);
    return { waiting: "Waiting for the server." };
  } finally {
    clearTimeout(timer);
  }
}
