import { io, type Socket } from "socket.io-client";
import type { Pairing } from "./api";
import { Audience, type Link } from "./link";

const ACK_MS = 30_000;

export class SocketLink extends Audience implements Link {
  private readonly socket: Socket;

  constructor({ server, token }: Pairing) {
    super();
    this.socket = io(server, {
      auth: { token },
      transports: ["websocket"],
      forceNew: true,
      reconnectionDelay: 300,
      reconnectionDelayMax: 3000,
    })
      .on("connect", () => this.announce({ kind: "link", state: "online" }))
      .on("disconnect", (reason) => {
        this.announce({ kind: "link", state: "off" });
        if (reason === "io server disconnect") this.socket.connect();
      })
      .on("connect_error", () => {
        // The socket stops trying only when the server itself has said no.
        this.announce({ kind: "link", state: this.socket.active ? "off" : "refused" });
      })
      .on("suggestions", (body) => this.announce({ kind: "suggestions", body }))
      .on("status", (body) => this.announce({ kind: "status", body }));
  }

  async request(event: string, body: object): Promise<unknown> {
    if (!this.socket.connected) return null;
    return this.socket
      .timeout(ACK_MS)
      .emitWithAck(event, body)
      .then(
        (ack) => ack ?? {},
        () => null,
      );
  }

  close(): void {
    this.socket.off().close();
  }
}
