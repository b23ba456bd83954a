import type { Failure } from "../protocol";

/** A server's origin, and the token that it knows this person by. */
export interface Pairing {
  server: string;
  token: string;
}

interface Call {
  method?: string;
  /** A Blob goes as it is; anything else goes as JSON. */
  body?: unknown;
  signal?: AbortSignal;
}

/** The HTTP API. Paths follow /api/v1; a failure throws with the server's own message. */
export class Api {
  constructor(readonly pairing: Pairing) {}

  async json<Body>(path: string, call: Call = {}): Promise<Body> {
    return (await this.send(path, call)).json();
  }

  async blob(path: string, call: Call = {}): Promise<Blob> {
    return (await this.send(path, call)).blob();
  }

  /** Resolves to the photo's id. */
  async upload(photo: Blob, signal?: AbortSignal): Promise<string> {
    return (await this.json<{ id: string }>("/photos", { body: photo, signal })).id;
  }

  /** Resolves to the name of the token's user. */
  async user(): Promise<string> {
    return (await this.json<{ user: string }>("/me")).user;
  }

  private async send(path: string, { method, body, signal }: Call): Promise<Response> {
    const { server, token } = this.pairing;
    const isJson = body !== undefined && !(body instanceof Blob);
    const headers = new Headers({ Authorization: `Bearer ${token}` });
    if (isJson) headers.set("Content-Type", "application/json");
    const response = await fetch(`${server}/api/v1${path}`, {
      method: method ?? (body === undefined ? "GET" : "POST"),
      body: isJson ? JSON.stringify(body) : body,
      headers,
      signal,
      redirect: "error",
    }).catch((error) => {
      throw signal?.aborted ? error : new Error(`No tagahead server answers at ${server}.`);
    });
    if (response.ok) return response;
    const failure: Partial<Failure> = await response.json().catch(() => ({}));
    throw new Error(failure.error?.message ?? `${server} answered with status ${response.status}.`);
  }
}
