/** Reads and edits an input, a text area or a contenteditable element as one plain text. */

type Box = HTMLInputElement | HTMLTextAreaElement;

const isBox = (element: Element): element is Box => element.matches("input, textarea");

/** The text nodes, each with its place in the whole; blocks and `<br>` count as a line break. */
function layOut(element: HTMLElement): { text: string; runs: { node: Text; start: number }[] } {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  const runs = [];
  let text = "";
  let breaks = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Text) {
      text += breaks;
      runs.push({ node, start: text.length });
      text += node.data;
      breaks = "";
    } else if (text && /^(BR|P|DIV|LI)$/.test(node.nodeName)) {
      breaks = "\n";
    }
  }
  return { text: text.replace(/[\u00a0\u200b]/g, " "), runs };
}

export function textOf(element: HTMLElement): string {
  return isBox(element) ? element.value : layOut(element).text;
}

export function caretOf(element: HTMLElement): number {
  if (isBox(element)) return element.selectionEnd ?? element.value.length;
  const { text, runs } = layOut(element);
  const selection = getSelection();
  const run = runs.find(({ node }) => node === selection?.focusNode);
  return run && selection ? run.start + selection.focusOffset : text.length;
}

/** Replaces part of the text as typing would, so that the site's scripts and undo see it. */
export function replace(element: HTMLElement, start: number, end: number, text: string): void {
  element.focus();
  // The command edits whatever has focus.
  if ((element.getRootNode() as Document | ShadowRoot).activeElement !== element) {
    throw new Error("The field would not take focus.");
  }
  if (isBox(element)) {
    element.setSelectionRange(start, end);
  } else {
    const { runs } = layOut(element);
    const point = (at: number): [Node, number] => {
      const run = runs.findLast((run) => run.start <= at);
      return run ? [run.node, Math.min(at - run.start, run.node.length)] : [element, 0];
    };
    getSelection()?.setBaseAndExtent(...point(start), ...point(end));
  }
  if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
}
