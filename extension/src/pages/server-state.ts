import { Api, type Pairing } from "../client/api";
import { h, messageOf } from "../dom";

/** A line that says whether the paired server answers. */
export function serverState(pairing?: Pairing): HTMLElement {
  const line = h("p", { class: "state", role: "status" }, pairing ? "Connecting…" : "Not paired");
  if (!pairing) return line;
  new Api(pairing).user().then(
    (user) => {
      line.classList.add("good");
      line.textContent = `Paired with ${new URL(pairing.server).host} as ${user}`;
    },
    (error) => {
      line.textContent = messageOf(error);
    },
  );
  return line;
}
