/** Runs the content script on the sites that the person has turned on, and nowhere else. */

import { load, pattern, type Site } from "../settings";
import type { Order } from "../wire";

const SCRIPT = "content.js";

function isGranted(origin: string): Promise<boolean> {
  return chrome.permissions.contains({ origins: [pattern(origin)] });
}

/** The site that a message comes from, if it is turned on. */
export async function siteOf(
  sender?: chrome.runtime.MessageSender,
): Promise<{ origin: string; site: Site } | undefined> {
  const origin = sender?.origin ?? "";
  const site = (await load()).sites[origin];
  return site && (await isGranted(origin)) ? { origin, site } : undefined;
}

export async function syncScripts(): Promise<void> {
  const matches: string[] = [];
  for (const origin of Object.keys((await load()).sites)) {
    if (await isGranted(origin)) matches.push(pattern(origin));
  }
  const scripts = [{ id: "content", js: [SCRIPT], matches, allFrames: true }];
  const [registered] = await chrome.scripting.getRegisteredContentScripts();
  if (!matches.length) await chrome.scripting.unregisterContentScripts();
  else if (registered) await chrome.scripting.updateContentScripts(scripts);
  else await chrome.scripting.registerContentScripts(scripts);

  // Tabs that are already open follow at once. Most have no script to answer, which is no fault.
  const changed: Order = { kind: "changed" };
  for (const { id } of await chrome.tabs.query({})) {
    if (id) chrome.tabs.sendMessage(id, changed).catch(() => {});
  }
  for (const { id } of matches.length ? await chrome.tabs.query({ url: matches }) : []) {
    const target = { tabId: id as number, allFrames: true };
    chrome.scripting.executeScript({ target, files: [SCRIPT] }).catch(() => {});
  }
}
