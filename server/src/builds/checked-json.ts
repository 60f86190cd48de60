// Reads a JSON file that people edit, and words each mistake with its place. The build makes this a bundle of its own.
import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Node, ParseError } from "jsonc-parser";
import type * as z from "zod/mini";

export interface Mistake {
  readonly start: number;
  readonly end: number;
  readonly message: string;
}

export type JsonPath = readonly (string | number)[];

export interface JsonFile {
  /** Undefined if the file is empty or has a mistake in its syntax. */
  readonly value: unknown;
  /** Only the first, since later ones mostly follow from it. */
  readonly syntaxMistake?: Mistake;
  /** Of the value at that path, or else of the one around it. */
  rangeOf(path: JsonPath): { readonly start: number; readonly end: number };
  /** In the order of the text. */
  mistakesAgainst(schema: z.ZodMiniType): Mistake[];
}

const expectations: Readonly<Record<string, string>> = { array: "a list", object: "an object", string: "a string" };

function complaintOf(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "is missing";
  switch (issue.code) {
    case "invalid_type":
      return `should be ${expectations[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `cannot be ${JSON.stringify(issue.input)}. Use ${issue.values.join(", ")}`;
    case "invalid_union":
      return "should be a string or a list of strings";
    case "too_big":
      return `should not be longer than ${issue.maximum} characters`;
    default:
      return "should not be empty";
  }
}

function parse(text: string, title: string): { root?: Node; value?: unknown; syntaxMistake?: Mistake } {
  try {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return { root, value: root && getNodeValue(root) };
    const words = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    const message = `${title} is not valid JSON: ${words.toLowerCase()}.`;
    return { syntaxMistake: { start: first.offset, end: first.offset + first.length, message } };
  } catch (error) {
    // The JSON parser recurses without a bound.
    if (!(error instanceof RangeError)) throw error;
    return { syntaxMistake: { start: 0, end: 0, message: "Its brackets are nested too deeply to be read." } };
  }
}

/** Comments and trailing commas are allowed. `title` opens a sentence: "The config". */
export function readJson(text: string, title: string): JsonFile {
  const { root, value, syntaxMistake } = parse(text, title);

  function rangeOf(path: JsonPath, part: "key" | "value" = "value"): { start: number; end: number } {
    const node = root && (findNodeAtLocation(root, [...path]) ?? findNodeAtLocation(root, path.slice(0, -1)) ?? root);
    const { offset = 0, length = 0 } = (part === "key" && node?.parent?.children?.[0]) || (node ?? {});
    return { start: offset, end: offset + length };
  }

  function mistakeAt(path: JsonPath, complaint: string, part: "key" | "value"): Mistake {
    const name = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
    return { ...rangeOf(path, part), message: `${name === "" ? title : `\`${name.slice(1)}\``} ${complaint}.` };
  }

  function mistakesAgainst(schema: z.ZodMiniType): Mistake[] {
    const issues = schema.safeParse(value, { error: complaintOf }).error?.issues ?? [];
    const mistakes = issues.flatMap((issue) => {
      const path = issue.path.filter((step) => typeof step !== "symbol");
      return issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => mistakeAt([...path, key], issue.message, "key"))
        : [mistakeAt(path, issue.message, "value")];
    });
    return mistakes.sort((a, b) => a.start - b.start);
  }

  return { value, syntaxMistake, rangeOf, mistakesAgainst };
}
