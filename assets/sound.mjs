// Plays the series once, when asked.

import { announce } from "./server.mjs";

const audio = new Audio();
let isFetching = false;

// The second click of a double click is not a wish to stop.
export async function listen(button, address, { detail: clicks }) {
  if (isFetching || clicks > 1) return;
  if (!audio.paused) return audio.pause();
  audio.onplay = audio.onpause = () => button.setAttribute("aria-pressed", !audio.paused);
  isFetching = true;
  try {
    const response = await fetch(address);
    if (!response.headers.get("Content-Type").startsWith("audio")) {
      const { waiting, failed } = await response.json();
      return announce(waiting ? "The server is busy. Press Listen again in a moment." : failed);
    }
    URL.revokeObjectURL(audio.src);
    audio.src = URL.createObjectURL(await response.blob());
    await audio.play();
  } catch {
    announce("The sound could not be played.");
  } finally {
    isFetching = false;
  }
}
