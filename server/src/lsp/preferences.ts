// The editor's `openclLayout` settings, checked.
import { definePattern, type Settings } from "../model/settings";
import { deviceTargets, hostTargets, isHostTarget } from "../model/targets";
import { type Theme, themes } from "../render/svg";
import { resolvePath } from "../base/paths";

export const section: string = "openclLayout";

const hintModes = ["sparse", "off", "all"] as const;

export interface Preferences {
  /** With the include paths as they were written. */
  readonly analysis: Settings;
  readonly inlayHints: (typeof hintModes)[number];
  readonly codeLens: boolean;
  readonly hoverByteMap?: boolean;
  readonly theme: Theme;
  /** A setting with a mistake is left at its default. */
  readonly mistakes: readonly string[];
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** Takes the settings bare, or under their section's name. */
export function settingsIn(value: unknown): Record<string, unknown> {
  if (!isObject(value)) return {};
  const inner = value[section];
  return isObject(inner) ? inner : value;
}

export function preferencesFrom(settings: Record<string, unknown>): Preferences {
  const mistakes: string[] = [];

  function oneOf<Value>(name: string, values: readonly Value[]): Value | undefined {
    const given = settings[name] ?? undefined;
    const value = values.find((candidate) => candidate === given);
    if (given !== undefined && value === undefined)
      mistakes.push(`${section}.${name} must be one of ${values.join(", ")}.`);
    return value;
  }

  function strings(name: string): string[] {
    const given = settings[name] ?? [];
    if (Array.isArray(given) && given.every((item) => typeof item === "string")) return given;
    mistakes.push(`${section}.${name} must be a list of strings.`);
    return [];
  }

  const named = [...new Set(strings("hosts"))];
  for (const name of named.filter((host) => !isHostTarget(host))) {
    mistakes.push(
      `${section}.hosts names the unknown platform "${name}". The platforms are ${hostTargets.join(", ")}.`,
    );
  }
  const hosts = named.filter(isHostTarget);
  const defines = strings("defines");
  for (const define of defines.filter((one) => !definePattern.test(one))) {
    mistakes.push(`${section}.defines has "${define}". Write NAME, NAME=value or NAME(x)=value, without -D.`);
  }
  const device = oneOf("device", ["auto", ...deviceTargets] as const);
  return {
    // What is given here wins over opencl-layout.json, so a setting at its default must give nothing.
    analysis: {
      hosts: hosts.length > 0 ? hosts : undefined,
      device: device === "auto" ? undefined : device,
      defines: defines.filter((one) => definePattern.test(one)),
      includePaths: strings("includePaths"),
    },
    inlayHints: oneOf("inlayHints", hintModes) ?? "sparse",
    codeLens: oneOf("codeLens", [true, false]) ?? true,
    hoverByteMap: oneOf("hoverByteMap", [true, false]),
    theme: oneOf("theme", themes) ?? "light",
    mistakes,
  };
}

/** A relative include path starts at each of the folders. */
export function resolvedIn(settings: Settings, folders: readonly string[]): Settings {
  const paths = (settings.includePaths ?? []).map((path) => path.replace(/^\$\{workspaceFolder\}/, "."));
  const bases = folders.length > 0 ? folders : ["/"];
  return {
    ...settings,
    includePaths: [...new Set(paths.flatMap((path) => bases.map((base) => resolvePath(base, path))))],
  };
}
