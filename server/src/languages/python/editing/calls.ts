// Advice on calls, and edits to them, in Python. Numbers get their sizes from numpy.
import { insertAfter, insertBefore, replace } from "../../../base/edits";
import type { Place, TextEdit } from "../../../base/source";
import type { CallSite } from "../../../model/host-facts";
import { withoutAliases } from "../../../model/types";
import type {
  BlankArgument,
  CallEdit,
  CallEditor,
  CallWording,
  Conversion,
  NumberType,
  Takes,
} from "../../call-editing";
import {
  closerAfter,
  hasAt,
  isDottedName,
  placeOf,
  snippetAt,
  snippetOfFile,
  splitAtCommas,
} from "../../parsing/snippet";
import { pythonLexicon } from "../lexicon";
import { numpyIn, numpyName } from "./spelling";
import { typeDeclarers } from "../builtin-types";

const scalarType = /^(?:u?int|float|double|single|u?long|u?short|u?char|half|bool)(?:\d*|[cp_])$/;

/** The `np.int64` of `np.int64(n)`. */
function scalarTypeIn(value: Place): Place | undefined {
  const tokens = snippetAt(value, pythonLexicon);
  const open = tokens.findIndex(({ text }) => text === "(");
  const callee = tokens.slice(0, open);
  const isWhole = open > 0 && closerAfter(tokens, open) === tokens.length - 1 && isDottedName(callee);
  return isWhole && scalarType.test(callee.at(-1)?.text ?? "") ? placeOf(callee) : undefined;
}

function convertArgument({ value }: CallSite, { given, wanted, keepsLanes }: Conversion): CallEdit | undefined {
  // `*args` stands for several arguments.
  if (!value || hasAt(snippetAt(value, pythonLexicon), 0, "*")) return undefined;
  const numpy = numpyIn(value.source);
  const type = `${numpy.name}.${numpyName(wanted)}`;
  // Declared argument types, not the value, decide what is sent.
  const hazards = snippetOfFile(value, pythonLexicon)
    .filter(({ text }) => typeDeclarers.includes(text))
    .map(({ place }) => ({ reason: "the types that are declared here may decide what is sent", place }));
  const edit = (edits: readonly TextEdit[], title: string = `Pass it as ${type}`): CallEdit => ({
    title,
    edits: [...numpy.edits, ...edits],
    hazards,
  });
  const wrap = (before: string, after: string): TextEdit[] => [insertBefore(value, before), insertAfter(value, after)];

  const bare = given && withoutAliases(given);
  if (wanted.lanes === 1) {
    const callee = bare && scalarTypeIn(value);
    return edit(callee ? [replace(callee, type)] : wrap(`${type}(`, ")"));
  }
  if (bare?.kind !== "array") return undefined;
  if (wanted.lanes !== 3 || bare.length !== 3) return edit(wrap(`${numpy.name}.asarray(`, `, ${type})`));
  // With a plain 0, numpy would take 64-bit unsigned lanes through floating point.
  const conversion = keepsLanes ? "" : `.astype(${type})`;
  return edit(wrap(`${numpy.name}.append(`, `, ${type}(0))${conversion}`), "Add a fourth lane");
}

function numberAt(place: Place): bigint | number | undefined {
  const tokens = snippetAt(place, pythonLexicon);
  const isNegative = hasAt(tokens, 0, "-");
  const [literal, more] = tokens.slice(Number(isNegative));
  if (literal?.kind !== "number" || more) return undefined;
  const text = literal.text.replaceAll("_", "");
  const value = /^(?:\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)$/i.test(text) ? BigInt(text) : Number(text);
  if (Number.isNaN(value)) return undefined;
  return isNegative ? -value : value;
}

function convertUpload(array: Place, creation: Place, wanted: NumberType): CallEdit | undefined {
  // Such a buffer lives in the array, and would live in a copy.
  const sharesMemory = snippetAt(creation, pythonLexicon).some(({ text }) => text === "USE_HOST_PTR");
  if (sharesMemory || !isDottedName(snippetAt(array, pythonLexicon))) return undefined;
  const numpy = numpyIn(array.source);
  const type = `${numpy.name}.${numpyName(wanted)}`;
  const edits = [...numpy.edits, insertAfter(array, `.astype(${type})`)];
  return { title: `Convert the array to ${type}`, edits, hazards: [] };
}

function blankArgument({ place, isConverted }: CallSite, takes: Takes, name: string): BlankArgument {
  const numpy = numpyIn(place.source);
  const isTyped = typeof takes === "object" && takes.lanes === 1 && numpy.edits.length === 0;
  const type = isTyped ? `${numpy.name}.${numpyName(takes)}` : undefined;
  return { value: type && !isConverted ? `${type}(${name})` : name, declaredType: type ?? "None" };
}

/** The list of that length that is declared for a kernel of the same name, nearest before the call. */
function declaredTypesOf({ place }: CallSite, count: number): Place[] | undefined {
  const call = snippetAt(place, pythonLexicon);
  const open = call.findIndex(({ text }) => text === "(");
  const kernel = call[open - (hasAt(call, open - 1, "set_args") ? 3 : 1)]?.text;
  const tokens = snippetOfFile(place, pythonLexicon);
  const lists = tokens.flatMap(({ text }, at) => {
    const isList = hasAt(tokens, at + 2, "[") || hasAt(tokens, at + 2, "(");
    if (!typeDeclarers.includes(text) || tokens[at - 2]?.text !== kernel || !isList) return [];
    const items = splitAtCommas(tokens.slice(at + 3, closerAfter(tokens, at + 2))).flatMap(
      (item) => placeOf(item) ?? [],
    );
    return items.length === count ? [items] : [];
  });
  return lists.findLast(([first]) => first && first.start < place.start) ?? lists[0];
}

/** The `array` of `to_device(queue, array)`. */
function arraySentBy(call: Place): Place | undefined {
  const tokens = snippetAt(call, pythonLexicon);
  const open = tokens.findIndex(({ text }) => text === "(");
  const [, array = []] = tokens[open - 1]?.text === "to_device" ? splitAtCommas(tokens.slice(open + 1, -1)) : [];
  return placeOf(hasAt(array, 1, "=") ? array.slice(2) : array);
}

function uploadByRows(given: Place, call: Place): CallEdit | undefined {
  const array = given === call ? arraySentBy(call) : given;
  if (!array || snippetAt(call, pythonLexicon).some(({ text }) => text === "USE_HOST_PTR")) return undefined;
  const numpy = numpyIn(array.source);
  const edits = [...numpy.edits, insertBefore(array, `${numpy.name}.ascontiguousarray(`), insertAfter(array, ")")];
  return { title: `Upload it through ${numpy.name}.ascontiguousarray`, edits, hazards: [] };
}

export const pythonWording: CallWording = {
  hasPointerData: true,
  handleSize: "sizeof(cl_mem)",
  localMemoryAdvice: "Pass `LocalMemory` with the number of bytes",
  dataPointerAdvice: "Pass the array itself",
  plainNumber: { name: "a plain Python number", advice: "Pass a numpy scalar" },
};

export const pythonCallEditor: CallEditor = {
  blankArgument,
  declaredTypesOf,
  convertArgument,
  numberAt,
  convertUpload,
  uploadByRows,
};
