// Suggests an entry for the `wrappers` of the config.
import type { DeclaredWrapper } from "./settings";

/** A gap's remedy: the entry of the config that would declare a function. `does` is what it is supposed to do. */
export function suggestWrapper(wrapper: DeclaredWrapper, does: string): string {
  const entry = JSON.stringify(wrapper).replace(/(?<=["}\d],|":)/g, " ");
  return `If \`${wrapper.function}\` ${does}, add \`${entry}\` to \`wrappers\` in opencl-layout.json.`;
}
