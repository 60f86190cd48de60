import { execFileSync } from "node:child_process";

/** Runs git without the user's own settings. */
export function git(cwd: string, command: string): void {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const settings = ["user.name=test", "user.email=test@localhost", "protocol.file.allow=always"];
  execFileSync("git", [...settings.flatMap((one) => ["-c", one]), ...command.split(" ")], { cwd, env, stdio: "pipe" });
}

/** Makes the folder a repository that tracks all that is in it. */
export function committed(folder: string, initFlags = ""): string {
  for (const command of [`init -q ${initFlags}`.trim(), "add -f .", "commit -qm start"]) git(folder, command);
  return folder;
}
