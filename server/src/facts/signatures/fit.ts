// How well an argument's type would suit a parameter, whichever index it is bound at. It is coarser than the rules,
// since it only chooses between line-ups: a clash here is a fault on every chosen host, and all else is left to them.
import { measure } from "../../layout/measure";
import { readAlike, type Shape, shapeOf } from "../../layout/number-shape";
import { abiOf } from "../../layout/targets";
import type { Argument, Binding, Platform } from "../../model/bindings";
import type { Variable } from "../../model/declarations";
import { constantOf, soleSizeIn } from "../../model/quantity";
import type { Target } from "../../model/targets";
import { innermostElement, type RecordType, type Type, withoutAliases } from "../../model/types";
import { bufferElementOf, structOf } from "../calls/bound-parameters";
import { nameStem } from "../../base/name-words";
import { containsName, memberLikeness } from "../twins/likeness";

/** Best first. */
const fits = ["fits", "doubtful", "clashes"] as const;
export type Fit = (typeof fits)[number];

function sizeOn(type: Type | undefined, target: Target): number | undefined {
  const measured = type && measure(type, target);
  return measured?.kind === "known" ? measured.size : undefined;
}

function bytesSent({ size }: Binding, { host }: Platform): number | undefined {
  const isOneValue = size?.factors.length === 0 && size.symbols.length === 0;
  return constantOf(size) ?? (isOneValue ? sizeOn(soleSizeIn(size), host) : undefined);
}

function isFloating({ kind }: Shape): boolean {
  return kind === "floating";
}

/** Of a width that a build option may choose, as that of `real`. */
function widthFit({ typePlace }: Variable, type: Type): Fit {
  return typePlace.fromMacro || (type.kind === "alias" && type.place) ? "doubtful" : "clashes";
}

function elementFit(given: Type, wanted: Type, parameter: Variable, { host, device }: Platform): Fit {
  const [held, read] = [shapeOf(given, host), shapeOf(wanted, device)];
  if (held?.size === 1 || read?.size === 1) return "fits";
  if (!held || !read) {
    const other = innermostElement(held ? wanted : given);
    return (held ?? read) && other.kind === "record" ? "doubtful" : "fits";
  }
  if (readAlike(held, read) || (held.size === 2 && read.size === 2)) return "fits";
  return isFloating(held) === isFloating(read) ? widthFit(parameter, wanted) : "clashes";
}

function bestOf(all: readonly Fit[]): Fit {
  return fits.find((fit) => all.includes(fit)) ?? "fits";
}

function contentsFit(argument: Argument, parameter: Variable, platform: Platform): Fit {
  const wanted = bufferElementOf(parameter);
  if (argument.kind !== "buffer" || !wanted) return "fits";
  const ofEach = argument.buffers.map(({ contents }) =>
    contents.map(({ type, evidence }) => {
      const fit = elementFit(type, wanted, parameter, platform);
      return evidence === "size" && fit === "clashes" ? "doubtful" : fit;
    }),
  );
  return bestOf(ofEach.map(bestOf));
}

function objectFit(binding: Binding, wanted: "buffer" | "image" | "sampler", platform: Platform): Fit {
  const { argument, size } = binding;
  const { pointerSize } = abiOf(platform.host);
  switch (argument.kind) {
    case "unknown":
    case "bare-handle":
      return "fits";
    case "null":
      return size === undefined || bytesSent(binding, platform) === pointerSize ? "fits" : "clashes";
    case "data": {
      const shape = shapeOf(argument.type, platform.host);
      const bytes = sizeOn(innermostElement(argument.type), platform.host);
      const mayBeHandle =
        bytes === undefined || bytes === 1 || (bytes === pointerSize && !(shape && isFloating(shape)));
      return mayBeHandle ? "doubtful" : "clashes";
    }
    case "buffer": {
      const mayBeImage = argument.buffers.every(({ isMadeElsewhere }) => isMadeElsewhere);
      return wanted === "buffer" || (wanted === "image" && mayBeImage) ? "fits" : "clashes";
    }
    case "array-object":
      return wanted === "buffer" ? "fits" : "clashes";
    case "host-address":
      return wanted === "buffer" || argument.wrapper ? "fits" : "clashes";
    default:
      return argument.kind === wanted ? "fits" : "clashes";
  }
}

function valueFit(binding: Binding, parameter: Variable, platform: Platform): Fit {
  const { argument } = binding;
  if (argument.kind === "plain-number") return "fits";
  if (argument.kind !== "data" && argument.kind !== "unknown") return "clashes";
  const given = argument.kind === "data" ? argument.type : undefined;
  if (structOf(parameter) && (!given || innermostElement(given).kind === "record")) return "fits";
  const [held, read] = [given && shapeOf(given, platform.host), shapeOf(parameter.type, platform.device)];
  if (held && read && held.size > 1 && read.size > 2 && isFloating(held) !== isFloating(read)) return "clashes";
  const [sent, wanted] = [bytesSent(binding, platform), sizeOn(parameter.type, platform.device)];
  const isSized = sent !== undefined && wanted !== undefined && !(argument.kind === "data" && argument.mayBeMany);
  return isSized && sent !== wanted ? widthFit(parameter, parameter.type) : "fits";
}

function fitOn(binding: Binding, parameter: Variable, platform: Platform): Fit {
  const type = withoutAliases(parameter.type);
  if (bufferElementOf(parameter)) {
    const asObject = objectFit(binding, "buffer", platform);
    return asObject === "fits" ? contentsFit(binding.argument, parameter, platform) : asObject;
  }
  if (type.kind === "pointer") {
    return type.space !== "local" || ["local", "null", "unknown"].includes(binding.argument.kind) ? "fits" : "clashes";
  }
  if (type.kind === "unknown" || type.kind === "incomplete") return "fits";
  if (type.kind !== "opaque") return valueFit(binding, parameter, platform);
  if (type.name === "sampler_t") return objectFit(binding, "sampler", platform);
  return type.name.startsWith("image") ? objectFit(binding, "image", platform) : "fits";
}

/** On the host where it fits best. */
export function fitOf(binding: Binding, parameter: Variable, platforms: readonly Platform[]): Fit {
  const all: Fit[] = [];
  for (const platform of platforms) if (all.at(-1) !== "fits") all.push(fitOn(binding, parameter, platform));
  return bestOf(all);
}

/** From 0, if none of the structs looks like the twin of the parameter's, to 1. */
export function structLikeness(records: readonly RecordType[], parameter: Variable): number {
  const wanted = structOf(parameter);
  if (!wanted) return 0;
  const likenessOf = (record: RecordType): number => {
    if (record.name !== "" && nameStem(record.name) === nameStem(wanted.name)) return 1;
    return Math.max(containsName(record.name, wanted.name) ? 0.5 : 0, memberLikeness(record, wanted));
  };
  return records.reduce((most, record) => Math.max(most, likenessOf(record)), 0);
}
