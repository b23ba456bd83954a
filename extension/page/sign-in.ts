import { Api } from "../src/client/api";
import { fill, h, messageOf } from "../src/dom";

const KEY = "tagahead-token";

interface Access {
  api: Api;
  extensionFolder?: string;
}

/** The local user needs no token; on a team's server the page asks for one and remembers it. */
export async function signIn(element: HTMLElement): Promise<Access> {
  const setup = await fetch("/api/v1/setup");
  if (setup.ok) {
    const { token, extension_folder } = await setup.json();
    return { api: admit(token), extensionFolder: extension_folder };
  }
  const saved = localStorage.getItem(KEY);
  const isGood =
    saved &&
    (await withToken(saved)
      .user()
      .catch(() => ""));
  return { api: admit(isGood ? saved : await prompt(element)) };
}

export function signOut(): void {
  localStorage.removeItem(KEY);
  location.reload();
}

function withToken(token: string): Api {
  return new Api({ server: location.origin, token });
}

/** Leaves the token where the extension's popup looks for it when the person pairs. */
function admit(token: string): Api {
  document.head.append(h("meta", { name: KEY, content: token }));
  return withToken(token);
}

function prompt(element: HTMLElement): Promise<string> {
  const input = h("input", {
    class: "input",
    type: "password",
    required: true,
    autocomplete: "off",
  });
  const problem = h("p", { class: "problem", role: "alert" });
  const form = h(
    "form",
    { class: "card sign-in" },
    h("h1", {}, "Sign in"),
    h(
      "p",
      { class: "muted" },
      "Whoever runs this server makes you a token with ",
      h("code", {}, "tagahead token create NAME"),
      ". If that is you, leave out the name.",
    ),
    h("label", {}, "Access token", input),
    problem,
    h("button", { class: "button primary" }, "Sign in"),
  );
  fill(element, form);
  input.focus();
  return new Promise((resolve) => {
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const token = input.value.trim();
      try {
        await withToken(token).user();
        localStorage.setItem(KEY, token);
        resolve(token);
      } catch (error) {
        problem.textContent = messageOf(error);
      }
    });
  });
}
