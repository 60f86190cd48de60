// Lets `npm install --global git+URL` work. To prepare its temporary clone npm runs a second `npm install` there, which
// inherits `--global` and so installs a link to the clone. The first npm would then unpack through that link, and delete
// the clone. This puts back the empty folder that it expects.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import path from "node:path";

const { npm_config_global_prefix: prefix, npm_package_name: name, _PACOTE_NO_PREPARE_: isSecondNpm } = process.env;
const clone = realpathSync(".");

if (prefix && name && !isSecondNpm && /[\\/]_cacache[\\/]tmp[\\/]git-clone[^\\/]*$/.test(clone)) {
  const installed = path.join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (existsSync(installed) && realpathSync(installed) === clone) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
