// What the terminal, the report and the editor all say of a kernel.
import type { Gap } from "../base/gap";
import type { KernelVerdict, ParameterVerdict, Status } from "../model/verdict";

export const statusWords: Readonly<Record<Status, string>> = {
  checked: "checked",
  partly: "partly checked",
  "not-checked": "not checked",
};

/** "9 of 9 bound, 2 launches". */
export function wiringOf({ parameters, launches }: KernelVerdict): string {
  const bound = parameters.filter(({ bindings }) => bindings.length > 0).length;
  return `${bound} of ${parameters.length} bound, ${launches.length} ${launches.length === 1 ? "launch" : "launches"}`;
}

export function declarationOf({ type, name }: Pick<ParameterVerdict, "type" | "name">): string {
  return type.endsWith("*") ? type + name : `${type} ${name}`;
}

/** It starts in lower case, to follow a place. */
export function reasonAndRemedy({ reason, remedy }: Gap): string {
  return `${reason}.${remedy ? ` ${remedy}` : ""}`;
}

export function gapText(gap: Gap): string {
  return reasonAndRemedy(gap).replace(/^[a-z]/, (letter) => letter.toUpperCase());
}
