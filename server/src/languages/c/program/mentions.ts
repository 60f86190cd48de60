// The functions that a trace starts from. A plain name counts wherever it stands. A qualified one is a library's class,
// such as `cl::Kernel`, and counts only where an object of it is made: many programs have a `Kernel` of their own.
import { innermostElement, withoutAliases, type Type } from "../../../model/types";
import { search, union, type Found, type Mention } from "./search";
import type { ProgramUnits } from "./units";
import { flagsOf, use } from "./uses";

function makesObject({ code, item, uses: { flags } }: Mention, path: string, name: string): boolean {
  const isConstructed = (key: string): boolean => ((flags.get(key) ?? 0) & use.constructed) !== 0;
  if (item.kind === "variable" ? !item.initializer : !isConstructed(name)) return isConstructed(path);
  const entity =
    item.kind === "variable" ? ({ kind: "type", type: item.type } as const) : code.unit.lookup(name, item.scope);
  const type = entity?.kind === "type" ? withoutAliases(entity.type) : undefined;
  // The function may have a `using` of its own.
  return isConstructed(path) || (entity ? type?.kind === "library" && type.name === path : flags.has("using"));
}

/** A string, or an array of them. */
function isText(type: Type): boolean {
  const element = innermostElement(type);
  if (element.kind === "pointer") return isText(element.to);
  return "name" in element && (element.name === "char" || element.name.startsWith("std::string"));
}

/** The variables that are named after a function beside its name as a string, as `my_clCreateKernel` is by its loader. */
function pointersAmong(loaders: readonly Mention[], names: readonly string[]): string[] {
  const words = loaders.flatMap(({ code, uses }) =>
    [...uses.flags.keys()]
      .map((key) => key.replace(/^\./, ""))
      .filter(
        (word) =>
          /^\w+$/.test(word) &&
          names.some((name) => word !== name && word.endsWith(name)) &&
          code.unit.functionsNamed(word).length === 0,
      ),
  );
  return [...new Set(words)];
}

function makersOf(units: ProgramUnits, path: string): Found {
  const [space = "", name = ""] = path.split("::").slice(-2);
  const naming = new Set(units.workspace.filesWithIdentifier(space));
  const opening = units.workspace.filesWithIdentifier("using").filter((file) => naming.has(file));
  return search(units, {
    names: [name],
    seeing: [...naming],
    isReader: (code, file) => naming.has(file) || opening.some((one) => code.reads(one)),
    accepts: (mention) => makesObject(mention, path, name),
  });
}

export function mentioning(units: ProgramUnits, all: readonly string[]): Found {
  const names = all.filter((name) => !name.includes("::"));
  const loaders: Mention[] = [];
  const plain = search(units, {
    names,
    inStrings: true,
    accepts: (mention) => {
      const isLoader = names.some((name) => mention.uses.flags.has(`"${name}"`));
      if (isLoader) loaders.push(mention);
      return isLoader || names.some((name) => flagsOf(mention.uses, name) !== 0);
    },
  });
  // A name that is kept in a constant, as loaders keep the API's, is used wherever that constant is.
  const constants = plain.callables.flatMap(({ variable }) => (variable && isText(variable.type) ? variable.name : []));
  const leads = [...constants, ...pointersAmong(loaders, names)];
  const indirect = search(units, {
    names: leads,
    accepts: ({ uses }) => leads.some((name) => flagsOf(uses, name) !== 0),
  });
  return union([plain, indirect, ...all.filter((name) => name.includes("::")).map((path) => makersOf(units, path))]);
}
