// Lets `npm start` and `npm test` work on a fresh clone. It runs before any dependency is there.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

function manifestIn(folder) {
  const file = new URL(`../${folder}/package.json`, import.meta.url);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

const pinned = Object.entries(manifestIn(".").devDependencies);
if (pinned.some(([name, version]) => manifestIn(`node_modules/${name}`)?.version !== version)) {
  console.log("Installing the dependencies...");
  const command = "npm install --include=dev --ignore-scripts --no-audit --no-fund";
  process.exitCode = spawnSync(command, { shell: true, stdio: "inherit" }).status ?? 1;
}
