// Lets `npm start`, `npm test` and `npm pack` work on a fresh clone. It runs before any dependency is there.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

function manifestIn(folder) {
  const file = new URL(`../${folder}/package.json`, import.meta.url);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

const pinned = Object.entries(manifestIn(".").devDependencies);
if (pinned.some(([name, version]) => manifestIn(`node_modules/${name}`)?.version !== version)) {
  console.error("Installing the dependencies...");
  // npm hands its own flags on to scripts, so those of `npm install --global` and `npm pack --dry-run` are undone.
  const local = "--global=false --location=project --dry-run=false --prefix .";
  const command = `npm install ${local} --include=dev --ignore-scripts --no-audit --no-fund`;
  const cwd = fileURLToPath(new URL("..", import.meta.url));
  // Standard output is left to `npm pack`, whose callers read the file's name there.
  process.exitCode = spawnSync(command, { cwd, shell: true, stdio: ["ignore", 2, 2] }).status ?? 1;
}
