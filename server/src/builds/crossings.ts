// Which of a device unit's structs cross the boundary in their own right.
import type { Unit } from "../languages/c/unit";
import { addTo } from "../base/collections";
import type { Kernel, Variable } from "../model/declarations";
import type { SourceFile } from "../base/source";
import { isUnknown } from "../base/unknown";
import { innermostElement, withoutAliases, type RecordType, type Type } from "../model/types";
import { cLexicon } from "../languages/c/lexicon";
import { indexOf } from "../index/indexer";

/** A kernel's parameter that holds or points to a struct. */
export interface Crossing {
  readonly kernel: string;
  readonly index: number;
  readonly isByValue: boolean;
}

function carriedBy({ type }: Variable): { readonly type: Type; readonly isByValue: boolean } | undefined {
  const bare = withoutAliases(type);
  if (bare.kind !== "pointer") return { type: bare, isByValue: true };
  return bare.space === "local" ? undefined : { type: innermostElement(bare.to), isByValue: false };
}

/** An empty list means that it is pointed to in global or constant memory, though by no kernel's parameter. */
export function crossingsIn(
  unit: Unit,
  kernels: readonly Kernel[],
  files: readonly SourceFile[],
): Map<RecordType, Crossing[]> {
  const crossings = new Map<RecordType, Crossing[]>();
  for (const { name, parameters } of kernels) {
    parameters.forEach((parameter, index) => {
      const carried = carriedBy(parameter);
      if (carried?.type.kind === "record")
        addTo(crossings, carried.type, { kernel: name, index, isByValue: carried.isByValue });
    });
  }
  // Bodies are not preprocessed, so their tokens are taken as written.
  const pointees = new Set<string>();
  for (const source of files) for (const name of indexOf(source, cLexicon).pointees) pointees.add(name);
  for (const name of pointees) {
    const named = unit.typeNamed(name) ?? unit.typeNamed(`struct ${name}`);
    const type = named && innermostElement(named);
    if (type?.kind === "record" && !crossings.has(type)) crossings.set(type, []);
  }
  return crossings;
}

/** Empty records for the types that kernels take but nothing defines, so that they can be reported as not checked. */
export function undefinedParameterTypes(unit: Unit, kernels: readonly Kernel[]): RecordType[] {
  const records = new Map<string, RecordType>();
  for (const parameter of [...new Set(kernels.map(({ parameters }) => parameters))].flat()) {
    const type = carriedBy(parameter)?.type;
    const problem = type?.kind === "incomplete" && !records.has(type.name) ? unit.complete(type) : undefined;
    if (type?.kind !== "incomplete" || !isUnknown(problem)) continue;
    const place = parameter.typePlace;
    const places = { place, keywordPlace: place, bodyPlace: place, declarationPlace: place };
    const { name } = type;
    records.set(name, {
      kind: "record",
      keyword: "struct",
      language: unit.language,
      name,
      aliases: [],
      within: "",
      bases: [],
      fields: [],
      problem,
      ...places,
    });
  }
  return [...records.values()];
}
