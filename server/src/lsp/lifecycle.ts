// LSP allows requests only between `initialize` and `shutdown`. The library leaves that to the server.
import { ErrorCodes, Message, ResponseError, type ResponseMessage } from "vscode-languageserver";

export class Lifecycle {
  private stage: "new" | "running" | "shut-down" = "new";

  constructor(private readonly respond: (response: ResponseMessage) => void) {}

  /** Whether the message is to be handled. A request that is not has been refused. */
  admits(message: Message): boolean {
    if (Message.isNotification(message)) return this.stage === "running" || message.method === "exit";
    if (!Message.isRequest(message)) return true;
    const error = this.objectionTo(message.method);
    if (error) this.respond({ jsonrpc: message.jsonrpc, id: message.id, error: error.toJson() });
    else this.stage = message.method === "shutdown" ? "shut-down" : "running";
    return !error;
  }

  private objectionTo(method: string): ResponseError | undefined {
    if (this.stage === "shut-down")
      return new ResponseError(ErrorCodes.InvalidRequest, "The server has been shut down.");
    if ((method === "initialize") === (this.stage === "new")) return undefined;
    return this.stage === "new"
      ? new ResponseError(ErrorCodes.ServerNotInitialized, "The first request must be `initialize`.")
      : new ResponseError(ErrorCodes.InvalidRequest, "The server is already initialized.");
  }
}
