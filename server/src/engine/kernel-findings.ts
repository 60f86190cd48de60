// Runs the rules about kernel code over one device unit, reading as few bodies as can be shown to be enough.
import { readFunction, readGlobal } from "../languages/c/body";
import type { Declarations, FunctionDeclaration, Traced, Unit, VariableDeclaration } from "../languages/c/unit";
import { remember } from "../base/collections";
import type { Finding } from "../model/finding";
import { isDeviceTarget, type DeviceTarget } from "../model/targets";
import { holdsVector } from "../model/vector-holders";
import { Body, type DeviceCode } from "../facts/kernel-code/body";
import { sameItems } from "../base/equality";
import { SuspectTokens } from "../facts/kernel-code/suspect-tokens";
import { UnitCode } from "../facts/kernel-code/unit-code";
import { screen, type Screened } from "../facts/kernel-code/vector-words";
import { runChecks } from "./rules";
import type { RecordType } from "../model/types";

function bodyFindings(body: Body, code: DeviceCode): Finding[] {
  return runChecks((checks) => checks.body?.(body, code));
}

/** What a stretch of a file gives whichever unit reads it. */
interface PartFacts {
  readonly vectorGlobals: readonly VariableDeclaration[];
  /** Those of its structs that have findings. What these say depends on each unit's code. */
  readonly faultyRecords: Partial<Record<DeviceTarget, readonly RecordType[]>>;
  /** The findings in its code, from the last unit that had to work them out. */
  last?: { readonly screened: Screened; readonly target: DeviceTarget; readonly traced: Traced<CodeFindings> };
}

interface CodeFindings {
  readonly findings: readonly Finding[];
  /** Their findings depend on other functions, so each unit checks them again. */
  readonly farReaching: readonly FunctionDeclaration[];
}

const factsByPart: WeakMap<Declarations, PartFacts> = new WeakMap();

function factsOf(part: Declarations): PartFacts {
  return remember(factsByPart, part, () => {
    const vectorGlobals = part.variables.filter(({ type, initializer }) => initializer && holdsVector(type));
    return { vectorGlobals, faultyRecords: {} };
  });
}

function recordFindings({ records }: Declarations, facts: PartFacts, code: UnitCode): Finding[] {
  const { target } = code;
  const check = (record: RecordType, within?: DeviceCode): Finding[] =>
    runChecks((checks) => checks.deviceStruct?.(record, target, within));
  const faulty = (facts.faultyRecords[target] ??= records.filter((record) => check(record).length > 0));
  return faulty.flatMap((record) => check(record, code));
}

function functionFindings(declaration: FunctionDeclaration, code: UnitCode): Finding[] {
  const syntax = readFunction(code.unit, declaration);
  return bodyFindings(new Body(syntax.body, syntax), code);
}

/** Reads all afresh, so that the trace sees every question. Far-reaching functions' findings go to `others`. */
function checkCode({ functions }: Screened, facts: PartFacts, code: UnitCode, others: Finding[][]): CodeFindings {
  const { unit } = code;
  const suspects = new SuspectTokens(unit);
  const findings = facts.vectorGlobals.map((variable) => {
    if (!suspects.areInValue(variable.type, unit.expand(variable.initializer ?? []))) return [];
    const initializer = readGlobal(unit, variable);
    return bodyFindings(new Body({ kind: "declare", variable, initializer, place: variable.place }), code);
  });
  const farReaching: FunctionDeclaration[] = [];
  for (const declaration of functions) {
    const { body } = declaration;
    // C++ has too many ways to spell a cast or an initialiser.
    if (!body || (unit.language === "opencl" && !suspects.areIn(unit.tokensOf(body)))) continue;
    const before = code.outsideLookups;
    const found = functionFindings(declaration, code);
    (code.outsideLookups === before ? findings : others).push(found);
    if (code.outsideLookups !== before) farReaching.push(declaration);
  }
  return { findings: findings.flat(), farReaching };
}

function codeFindings(screened: Screened, facts: PartFacts, code: UnitCode): readonly Finding[] {
  if (screened.functions.length + facts.vectorGlobals.length === 0) return [];
  const { unit, target } = code;
  const { last } = facts;
  if (
    last?.target === target &&
    sameItems(last.screened.functions, screened.functions) &&
    unit.answersAlike(last.traced)
  ) {
    const { findings, farReaching } = last.traced.result;
    return [...findings, ...farReaching.flatMap((declaration) => functionFindings(declaration, code))];
  }
  const others: Finding[][] = [];
  const traced = unit.traced(() => checkCode(screened, facts, code, others));
  facts.last = { screened, target, traced };
  return [...traced.result.findings, ...others.flat()];
}

/** A header's findings come again, mostly as the same objects, for each unit that reads it. */
export function kernelFindings(unit: Unit): Finding[] {
  const { target } = unit;
  if (!isDeviceTarget(target)) return [];
  const code = new UnitCode(unit, target);
  return screen(unit).flatMap((screened) => {
    const { part } = screened;
    const facts = factsOf(part);
    return [
      ...recordFindings(part, facts, code),
      ...facts.vectorGlobals.flatMap((variable) => runChecks((checks) => checks.global?.(variable, code))),
      ...codeFindings(screened, facts, code),
    ];
  });
}
