// The parts below the facade, over files that exist only in memory.
import { Project } from "../../server/src/engine/project";
import { startTreeSitter } from "../../server/src/languages/parsing/tree-sitter";
import { describeType } from "../../server/src/model/describe";
import { withoutAliases } from "../../server/src/model/types";
import { memoryFiles } from "./memory-files";
import { pathOf, root } from "./workspace";

export const namesOf = (paths: readonly string[]) => paths.map((path) => path.slice(root.length + 1));

export async function openProject(texts: Record<string, string>) {
  await startTreeSitter();
  const files = memoryFiles(
    () => Object.keys(texts).map(pathOf),
    (path) => texts[path.slice(root.length + 1)],
  );
  const project = new Project(files, {}, (message) => {
    throw new Error(message);
  });
  await project.files.setFolders([root]);
  return project;
}

/** Each as `name(type, type)`, or `name(?)` if another build may give it other parameters. */
export async function kernelsOf(texts: Record<string, string>) {
  const { devices } = await openProject(texts);
  return devices
    .roots()
    .flatMap((id) => devices.open(id)!.kernels)
    .map(({ name, parameters, doubt }) => {
      const types = parameters
        .map(({ type }) => withoutAliases(type))
        .map((type) => (type.kind === "pointer" ? "*" : describeType(type)));
      return `${name}(${doubt ? "?" : types.join(", ")})`;
    })
    .sort();
}
