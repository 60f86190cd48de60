// The shape of opencl-layout.json. It validates the file and gives editors their JSON schema.
import * as z from "zod/mini";
import { severities, type RuleName, type Severity } from "../model/finding";
import { definePattern, type DeclaredWrapper } from "../model/settings";
import type { Side } from "../base/source";
import { deviceTargets, hostTargets, type DeviceTarget, type HostTarget } from "../model/targets";
import { readJson, type JsonFile, type Mistake } from "./checked-json";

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
  readonly baseline?: string;
  readonly overrides?: readonly (BuildEntry & { readonly files?: string | readonly string[]; readonly side?: Side })[];
  readonly pairs?: readonly PairEntry[];
  readonly notPairs?: readonly PairEntry[];
  readonly wrappers?: readonly DeclaredWrapper[];
  readonly rules?: Partial<Record<RuleName, Severity | "off">>;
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
  const position = z.int().check(z.minimum(0), z.describe("An argument, counted from 0."));
  const operand = z.union([position, z.literal("this")], 'should be an argument, counted from 0, or "this"');
  const kernel = optional(operand, "The kernel or its name. The default is the one just made, or else the object.");
  const binds = object({
    kernel,
    index: z.union([position, z.literal("next")], 'should be an argument, counted from 0, or "next"'),
    value: position,
    size: optional(position, "The argument that gives the size. The value is then passed by its address."),
    variadic: optional(z.boolean(), "Whether the arguments after the value go to the following indices."),
  });
  const makes = object({
    name: position,
    into: optional(operand, "What holds the kernel. The default is the result."),
  });
  const wrapper = object({
    function: text.check(z.describe("Its name, after that of its class if it has one: Runner::add.")),
    makes: optional(makes, "It makes a kernel from a name."),
    binds: optional(binds, "It binds a value to a kernel's parameter."),
    launches: optional(object({ kernel }), "It launches a kernel."),
  }).check(z.refine((one) => Boolean(one.makes ?? one.binds ?? one.launches), "should have makes, binds or launches"));
  const level = z.optional(z.enum([...severities, "off"]));
  return object({
    $schema: z.optional(z.string()),
    hosts: optional(z.array(z.enum(hostTargets)).check(z.minLength(1)), "The platforms that the host code runs on."),
    device: optional(z.enum(deviceTargets), "The device's address width."),
    exclude: optional(z.array(text), "Globs of files and folders to leave out."),
    baseline: optional(text, "A file, made by check --write-baseline, whose findings are not reported."),
    ...build,
    overrides: optional(z.array(override), "Build options for some files, or for the host. They add to the others."),
    pairs: optional(pairs, "Structs that are twins, whatever their names."),
    notPairs: optional(pairs, "Structs that are not twins, however alike they look."),
    wrappers: optional(z.array(wrapper), "What functions that cannot be followed do with kernels."),
    rules: optional(object(Object.fromEntries(ruleNames.map((rule) => [rule, level]))), "A severity for a rule."),
  });
}

export function configJsonSchema(ruleNames: readonly RuleName[]): object {
  const schema = z.toJSONSchema(configSchema(ruleNames), { target: "draft-7" });
  return { title: "OpenCL Layout", allowComments: true, allowTrailingCommas: true, ...schema };
}

interface ConfigReading {
  readonly file: ConfigFile;
  readonly mistakes: readonly Mistake[];
  readonly json: JsonFile;
}

/** A top-level key with a mistake in it is left out, and the others still apply. */
export function readConfigFile(text: string, ruleNames: readonly RuleName[]): ConfigReading {
  const json = readJson(text, "The config");
  if (json.value === undefined) return { file: {}, mistakes: json.syntaxMistake ? [json.syntaxMistake] : [], json };
  const schema = configSchema(ruleNames);
  const sound = Object.entries(json.value ?? {}).filter(
    ([key, entry]) => schema.safeParse({ [key]: entry as unknown }).success,
  );
  return { file: schema.parse(Object.fromEntries(sound)), mistakes: json.mistakesAgainst(schema), json };
}
