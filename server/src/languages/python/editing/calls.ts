// Advice on calls, and edits to them, in Python. Numbers get their sizes from numpy.
import { insertAfter, insertBefore, replace } from "../../../base/edits";
import type { Place, TextEdit } from "../../../base/source";
import type { CallSite } from "../../../model/host-facts";
import { withoutAliases } from "../../../model/types";
import type { CallEdit, CallEditor, CallWording, Conversion, NumberType } from "../../call-editing";
import { closerAfter, hasAt, isDottedName, placeOf, snippetAt, snippetOfFile } from "../../parsing/snippet";
import { pythonLexicon } from "../lexicon";
import { numpyIn, numpyName } from "./spelling";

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
    .filter(({ text }) => text === "set_scalar_arg_dtypes" || text === "set_arg_types")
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

export const pythonWording: CallWording = {
  hasPointerData: true,
  handleSize: "sizeof(cl_mem)",
  localMemoryAdvice: "Pass `LocalMemory` with the number of bytes",
  dataPointerAdvice: "Pass the array itself",
  plainNumber: { name: "a plain Python number", advice: "Pass a numpy scalar" },
};

export const pythonCallEditor: CallEditor = { convertArgument, numberAt, convertUpload };
