// The shape of opencl-layout.json. It validates the file and gives editors their JSON schema.
import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Node, ParseError } from "jsonc-parser";
import * as z from "zod/mini";
import { severities, type RuleName, type Severity } from "../model/finding";
import { definePattern } from "../model/settings";
import type { Side } from "../base/source";
import { deviceTargets, hostTargets, type DeviceTarget, type HostTarget } from "../model/targets";

export interface BuildEntry {
  readonly defines?: readonly string[];
  readonly includePaths?: readonly string[];
  readonly prelude?: readonly string[];
}

export interface StructEntry {
  readonly struct: string;
  readonly file?: string;
}

export interface PairEntry {
  readonly device: StructEntry;
  readonly host: StructEntry;
}

export interface ConfigFile extends BuildEntry {
  readonly hosts?: readonly HostTarget[];
  readonly device?: DeviceTarget;
  readonly exclude?: readonly string[];
  readonly overrides?: readonly (BuildEntry & { readonly files?: string | readonly string[]; readonly side?: Side })[];
  readonly pairs?: readonly PairEntry[];
  readonly notPairs?: readonly PairEntry[];
  readonly rules?: Partial<Record<RuleName, Severity | "off">>;
}

export interface Mistake {
  readonly start: number;
  readonly end: number;
  readonly message: string;
}

/** Of a path, glob or name. The glob library throws on one that is very long. */
const longestText = 4096;

function optional<T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniOptional<T> {
  return z.optional(schema).check(z.describe(description));
}

/** Its message lists the keys, since a wrong key is usually a misspelt one. */
function object<T extends z.core.$ZodLooseShape>(shape: T): z.ZodMiniObject<T, z.core.$strict> {
  const keys = Object.keys(shape).filter((key) => key !== "$schema");
  return z.strictObject(shape, {
    error: ({ code }) => (code === "unrecognized_keys" ? `is not a key here. Use ${keys.join(", ")}` : undefined),
  });
}

function configSchema(ruleNames: readonly RuleName[]): z.ZodMiniType<ConfigFile> {
  const text = z.string().check(z.minLength(1), z.maxLength(longestText));
  const define = z.string().check(z.regex(definePattern, "should be NAME, NAME=value or NAME(x)=value, without -D"));
  const build = {
    defines: optional(z.array(define), "Macros, as NAME, NAME=value or NAME(x)=value."),
    includePaths: optional(z.array(text), "Folders to search for includes."),
    prelude: optional(z.array(text), "Files or globs that are read first, in this order, as by -include."),
  };
  const struct = object({
    struct: text.check(z.describe("The struct's typedef name or tag.")),
    file: optional(text, "A file or glob that holds it, if the name alone is ambiguous."),
  });
  const pairs = z.array(object({ device: struct, host: struct }));
  const override = object({
    files: optional(z.union([text, z.array(text)]), "Globs of the files that it applies to. The default is all."),
    side: optional(z.enum(["device", "host"]), "The side that it applies to. The default is both."),
    ...build,
  });
  const level = z.optional(z.enum([...severities, "off"]));
  return object({
    $schema: z.optional(z.string()),
    hosts: optional(z.array(z.enum(hostTargets)).check(z.minLength(1)), "The platforms that the host code runs on."),
    device: optional(z.enum(deviceTargets), "The device's address width."),
    exclude: optional(z.array(text), "Globs of files and folders to leave out."),
    ...build,
    overrides: optional(z.array(override), "Build options for some files, or for the host. They add to the others."),
    pairs: optional(pairs, "Structs that are twins, whatever their names."),
    notPairs: optional(pairs, "Structs that are not twins, however alike they look."),
    rules: optional(object(Object.fromEntries(ruleNames.map((rule) => [rule, level]))), "A severity for a rule."),
  });
}

export function configJsonSchema(ruleNames: readonly RuleName[]): object {
  const schema = z.toJSONSchema(configSchema(ruleNames), { target: "draft-7" });
  return { title: "OpenCL Layout", allowComments: true, allowTrailingCommas: true, ...schema };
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

type JsonPath = (string | number)[];

function mistakeAt(root: Node, path: JsonPath, complaint: string, part: "key" | "value"): Mistake {
  const value = findNodeAtLocation(root, path) ?? findNodeAtLocation(root, path.slice(0, -1)) ?? root;
  const { offset, length } = (part === "key" && value.parent?.children?.[0]) || value;
  const name = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
  const subject = name === "" ? "The config" : `\`${name.slice(1)}\``;
  return { start: offset, end: offset + length, message: `${subject} ${complaint}.` };
}

function syntaxMistake({ error, offset, length }: ParseError): Mistake {
  const words = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
  return { start: offset, end: offset + length, message: `The config is not valid JSON: ${words.toLowerCase()}.` };
}

interface ConfigReading {
  readonly file: ConfigFile;
  readonly mistakes: readonly Mistake[];
}

/** A top-level key with a mistake in it is left out, and the others still apply. */
export function readConfigFile(text: string, ruleNames: readonly RuleName[]): ConfigReading {
  try {
    return readNested(text, ruleNames);
  } catch (error) {
    // The JSON parser recurses without a bound.
    if (!(error instanceof RangeError)) throw error;
    return { file: {}, mistakes: [{ start: 0, end: 0, message: "Its brackets are nested too deeply to be read." }] };
  }
}

function readNested(text: string, ruleNames: readonly RuleName[]): ConfigReading {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  // Later syntax errors mostly follow from the first.
  if (!root || errors.length > 0) return { file: {}, mistakes: errors.slice(0, 1).map(syntaxMistake) };

  const schema = configSchema(ruleNames);
  const value: unknown = getNodeValue(root);
  const result = schema.safeParse(value, { error: complaintOf });
  if (result.success) return { file: result.data, mistakes: [] };

  const mistakes = result.error.issues.flatMap((issue) => {
    const path = issue.path.filter((step) => typeof step !== "symbol");
    return issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => mistakeAt(root, [...path, key], issue.message, "key"))
      : [mistakeAt(root, path, issue.message, "value")];
  });
  const sound = Object.entries(value ?? {}).filter(
    ([key, entry]) => schema.safeParse({ [key]: entry as unknown }).success,
  );
  return { file: schema.parse(Object.fromEntries(sound)), mistakes: mistakes.sort((a, b) => a.start - b.start) };
}
