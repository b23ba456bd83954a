import { Api } from "../client/api";
import { messageOf } from "../dom";
import { changeSite, load } from "../settings";
import type { Errand } from "../wire";
import { fetchPhoto } from "./photos";
import { Relay } from "./relay";
import { siteOf, syncScripts } from "./scripts";

async function run(errand: Errand, sender: chrome.runtime.MessageSender): Promise<unknown> {
  const found = await siteOf(sender);
  if (!found) return null;
  const { origin, site } = found;
  if (errand.kind === "site") return { field: site.field, photo: site.photo };
  if (errand.kind === "remember") return changeSite(origin, errand.pointed);
  const { pairing } = await load();
  if (!pairing) throw new Error("tagahead is not paired.");
  const photo =
    errand.kind === "upload"
      ? new Blob([Uint8Array.from(atob(errand.base64), (byte) => byte.charCodeAt(0))])
      : await fetchPhoto(new URL(errand.url), origin, site);
  return photo instanceof Blob ? { id: await new Api(pairing).upload(photo) } : photo;
}

const relay = new Relay();
let syncing = Promise.resolve();
const sync = () => {
  syncing = syncing.then(syncScripts, syncScripts);
};

// Firefox has no such call; there too, no content script of ours reads the storage.
chrome.storage.local.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" }).catch(() => {});
chrome.runtime.onConnect.addListener((port) => relay.join(port));
chrome.runtime.onMessage.addListener((errand: Errand, sender, reply) => {
  run(errand, sender).then(reply, (error) => reply({ problem: messageOf(error) }));
  return true;
});
chrome.storage.local.onChanged.addListener((changes) => {
  if (changes.pairing) relay.restart();
  if (changes.sites) sync();
});
chrome.permissions.onAdded.addListener(sync);
chrome.permissions.onRemoved.addListener(sync);
chrome.runtime.onInstalled.addListener(sync);
