// A `printf` in a kernel whose format does not fit its arguments.
import { measure } from "../../layout/measure";
import { describeType } from "../../model/describe";
import type { Evidence, Violation, Severity } from "../../model/finding";
import { textAt, type Place } from "../../base/source";
import type { CallExpression, Expression, LiteralExpression } from "../../model/syntax";
import type { DeviceTarget } from "../../model/targets";
import { withoutAliases } from "../../model/types";
import { deviceName, isFloating, lanesOf } from "../../model/vectors";
import { someNode, withoutParentheses } from "../../model/walk";
import type { Body, DeviceCode } from "../../facts/kernel-code/body";
import { fixedValue } from "../../facts/kernel-code/constants";
import { categoryOf, conversionsIn, faultIn, lengthBySize, starsIn, type Conversion } from "./conversions";
import { shown } from "../../facts/kernel-code/spelling";

export interface FormatEvidence extends Evidence {
  readonly kind: "printf-format";
  /** The conversion's own characters. */
  readonly place: Place;
  readonly replacement: string;
  readonly call: Place;
  readonly value: Expression;
  /** The type that gives one width to a value whose width follows the device's. */
  readonly cast?: string;
  /** Why it may be the argument that is wrong, and not the conversion. */
  readonly doubt?: string;
}

export function isFormatEvidence(evidence: Evidence | undefined): evidence is FormatEvidence {
  return evidence?.kind === "printf-format";
}

/** An argument as printf sees it. */
type Printed =
  | { readonly kind: "string" | "pointer" | "other" }
  | {
      readonly kind: "integer" | "floating";
      readonly lanes: number;
      readonly size: number;
      readonly element: string;
    };

const fixedWidths: Readonly<Record<string, string>> = { size_t: "ulong", ptrdiff_t: "long" };

function isStringLiteral(expression: Expression): boolean {
  const node = withoutParentheses(expression);
  if (node.kind === "conditional") return isStringLiteral(node.whenTrue) && isStringLiteral(node.whenFalse);
  return node.kind === "literal" && typeof node.value === "string";
}

function printed(argument: Expression, target: DeviceTarget): Printed | undefined {
  if (isStringLiteral(argument)) return { kind: "string" };
  const bare = argument.type && withoutAliases(argument.type);
  if (!bare || someNode(argument, ({ isDoubtful }) => isDoubtful === true)) return undefined;
  if (bare.kind === "pointer" || bare.kind === "array") return { kind: "pointer" };
  const numbers = lanesOf(bare);
  if (!numbers) return bare.kind === "record" ? { kind: "other" } : undefined;
  const { element, lanes } = numbers;
  const measured = measure(element, target);
  if (measured.kind !== "known" || measured.size > 8) return undefined;
  return { kind: isFloating(element) ? "floating" : "integer", lanes, size: measured.size, element: element.name };
}

/** An error where no driver can print the value, and a warning where some do. */
function misfit(conversion: Conversion, argument: Printed): Severity | undefined {
  const category = categoryOf(conversion);
  if (category === "string" && argument.kind === "string") return undefined;
  if (category === "string") return argument.kind === "pointer" ? "warning" : "error";
  const isAddress = argument.kind === "string" || argument.kind === "pointer";
  if (category === "pointer") return isAddress ? undefined : "warning";
  if (!("lanes" in argument)) return argument.kind === "pointer" && category === "integer" ? "warning" : "error";
  if (argument.kind !== (category === "character" ? "integer" : category)) return "error";
  if (argument.lanes !== (conversion.lanes ?? 1)) return "error";
  if (argument.lanes > 1) return conversion.length === lengthBySize.get(argument.size) ? undefined : "error";
  return argument.kind === "integer" && (conversion.length === "l") !== (argument.size === 8) ? "warning" : undefined;
}

/** The type of fixed width for an integer that is as wide as the device's pointers. */
function castFor(argument: Printed | undefined): string | undefined {
  return argument && "element" in argument ? fixedWidths[argument.element] : undefined;
}

/** The conversion that prints the argument, and keeps as much as it can of the one that was written. */
function rightConversion(written: Conversion, argument: Printed): string | undefined {
  const { flags, width, precision, letter } = written;
  const category = categoryOf(written);
  if (starsIn(written) > 0 || !category || argument.kind === "other") return undefined;
  if (!("lanes" in argument)) {
    if (category === "string" && argument.kind === "pointer") return undefined;
    const kept = category === "string" ? precision : "";
    return `%${flags.replace(/[^-]/g, "")}${width}${kept}${argument.kind === "string" ? "s" : "p"}`;
  }
  const { kind, lanes, size, element } = argument;
  const isCharacter = category === "character" && kind === "integer" && lanes === 1 && size < 8;
  const isUnsigned = /^(u|size_t)/.test(element);
  const integerLetter = isUnsigned ? "u" : "d";
  const own = kind === "floating" ? "f" : integerLetter;
  const keepsLetter = isCharacter || (category === kind && !(isUnsigned && /[di]/.test(letter)));
  const scalarLength = kind === "integer" && (size === 8 || castFor(argument)) ? "l" : "";
  const length = lanes > 1 ? `v${lanes}${lengthBySize.get(size) ?? ""}` : scalarLength;
  return `%${flags}${width}${category === kind ? precision : ""}${length}${keepsLetter ? letter : own}`;
}

/** Each conversion's characters in the source, if the literal spells them all plainly. */
function placesOf(literal: LiteralExpression, conversions: readonly Conversion[]): Place[] | undefined {
  const { place } = literal;
  const written = place.fromMacro ? [] : conversionsIn(textAt(place));
  if (written.length !== conversions.length || written.some(({ text }, index) => text !== conversions[index]?.text)) {
    return undefined;
  }
  return written.map(({ start, text }) => ({
    source: place.source,
    start: place.start + start,
    end: place.start + start + text.length,
  }));
}

function typeName({ type }: Expression): string {
  if (!type) return "";
  const numbers = type.kind !== "alias" && type.kind !== "enum" ? lanesOf(type) : undefined;
  return numbers ? deviceName(numbers) : describeType(type);
}

interface Fault {
  readonly severity: Severity;
  readonly problem: string;
}

function faultOf(
  conversion: Conversion,
  value: Expression | undefined,
  argument: Printed | undefined,
): Fault | undefined {
  const written = `\`${conversion.text}\``;
  const undefinedBecause = faultIn(conversion);
  if (undefinedBecause)
    return { severity: "warning", problem: `${written} is undefined in a kernel, because ${undefinedBecause}.` };
  if (!value)
    return {
      severity: "error",
      problem: `${written} prints garbage, because no argument is left for it. Pass one, or remove it.`,
    };
  const severity = argument && misfit(conversion, argument);
  if (!severity) return undefined;
  if (conversion.letter === "s" && argument.kind === "pointer") {
    return {
      severity,
      problem: `${written} is undefined for \`${shown(value)}\`, because in a kernel it takes only a string literal.`,
    };
  }
  const effect = severity === "error" ? "prints a wrong value" : "prints a wrong value on some drivers";
  const actual = argument.kind === "string" ? "is a string" : `has type \`${typeName(value)}\``;
  return { severity, problem: `${written} ${effect}, because \`${shown(value)}\` ${actual}.` };
}

const doubts = {
  miscounted: "the call has more or fewer arguments than conversions, so this one may be in the wrong place",
  bits: "the conversion may be meant to show the number's bits",
  unrelated: "the argument is of another sort than the conversion, so another argument may be meant",
} as const;

/** Whether the argument may be the wrong one. Two that suit each other's conversions were surely swapped. */
function doubtAbout(
  conversion: Conversion,
  argument: Printed,
  conversions: readonly Conversion[],
  printedValues: readonly (Printed | undefined)[],
): keyof typeof doubts | "swapped" | undefined {
  if (misfit(conversion, argument) === undefined) return undefined;
  const isSwappedWith = (other: Conversion, index: number): boolean => {
    const its = printedValues[index];
    return (
      its !== undefined && misfit(other, its) !== undefined && !misfit(other, argument) && !misfit(conversion, its)
    );
  };
  if (conversions.length !== printedValues.length) return "miscounted";
  if (conversions.some(isSwappedWith)) return "swapped";
  const category = categoryOf(conversion);
  if (!("lanes" in argument) || category === "string" || category === "pointer") return "unrelated";
  return argument.kind === "floating" && /[oxX]/.test(conversion.letter) ? "bits" : undefined;
}

function callFindings(call: CallExpression, body: Body, code: DeviceCode): Violation[] {
  const [first, ...values] = call.args.map(({ value }) => withoutParentheses(value));
  if (first?.kind === "name" && body.owner?.isKernel && body.owner.parameters.some((it) => it === first.variable)) {
    const message = `This format is undefined, because \`${first.name}\` is not known when the kernel is compiled. Use a string literal.`;
    return [{ severity: "warning", message, place: first.place, targets: [], related: [] }];
  }
  const named = first?.kind === "name" && first.variable && fixedValue(first.variable, body, code);
  const literal = named ? withoutParentheses(named) : first;
  if (!first || literal?.kind !== "literal" || typeof literal.value !== "string" || literal.isDoubtful) return [];
  // Such an argument may stand for several, or for none.
  if (values.some((value) => value.isDoubtful && !value.type)) return [];
  const conversions = conversionsIn(literal.value.split("\0")[0] ?? "");
  const places = literal === first ? placesOf(literal, conversions) : undefined;
  const findings: Violation[] = [];
  const printedValues = values.map((value) => printed(value, code.target));
  let next = 0;
  for (const [index, conversion] of conversions.entries()) {
    next += starsIn(conversion);
    const [value, argument] = [values[next], printedValues[next]];
    next++;
    const fault = faultOf(conversion, value, argument);
    if (!fault) continue;
    if (!value && !faultIn(conversion) && (call.isDoubtful || values.some(({ kind }) => kind === "other"))) break;
    const doubt = argument && doubtAbout(conversion, argument, conversions, printedValues);
    const replacement = argument && doubt !== "swapped" ? rightConversion(conversion, argument) : undefined;
    const to = castFor(argument);
    const place = places?.[index];
    const evidence: FormatEvidence | undefined =
      place && value && replacement && doubt !== "swapped"
        ? {
            kind: "printf-format",
            place,
            replacement,
            call: call.place,
            value,
            cast: to,
            doubt: doubt && doubts[doubt],
          }
        : undefined;
    const advice = replacement ? ` Use \`${replacement}\`${to ? ` with a cast to \`${to}\`` : ""}.` : "";
    findings.push({
      severity: fault.severity,
      message: fault.problem + (doubt === "swapped" ? " The arguments look swapped." : advice),
      place: place ?? first.place,
      targets: [],
      related: value ? [{ place: value.place, message: `The argument for \`${conversion.text}\`.` }] : [],
      suppressibleAt: [call.place],
      evidence,
    });
    // After these it is anyone's guess which argument goes with which conversion.
    if (!value || !categoryOf(conversion)) break;
  }
  return findings;
}

export function printfFindings(body: Body, code: DeviceCode): Violation[] {
  return body.callsOf("printf").flatMap((call) => callFindings(call, body, code));
}
