declare module "*.css";

declare function acquireVsCodeApi(): {
  postMessage(message: import("./messages").FromWebview): void;
  setState(state: unknown): void;
};
