// Lowers callables, each in the unit that defines it, and keeps the result for as long as that unit stays the same.
import { anchorKey } from "../../../base/anchors";
import type { Gap } from "../../../base/gap";
import { span } from "../../../base/source";
import type { Expression, Procedure } from "../../../model/ir";
import type { RecordType } from "../../../model/types";
import { lowerTokens } from "../lower/expressions";
import { block, evaluation, Lowering, type Linkage } from "../lower/lowering";
import { lowerFunction, lowerGlobalValue, lowerMemberInitializers } from "../lower/procedures";
import { lookUp, parseName } from "../names";
import { enclosingRecord, innerScope } from "../symbols";
import type { Scope, VariableDeclaration } from "../unit";
import { type CCallable } from "./callables";
import { boundDeclaration, instanceKey, shapeOf, type Instance } from "./signatures";
import { methodsNamed, pathOfClass, scopeOf } from "./classes";
import type { Definition } from "./definitions";
import { globalOf, isTableOfData, staticLocalOf, variablesNamed } from "./globals";
import type { Platforms } from "./platform";
import { typeIdentity } from "./type-keys";
import type { UnitCode } from "./units";

function loweringIn(code: UnitCode, callable: CCallable, scope: Scope, self?: RecordType): Lowering {
  const linkage: Linkage = {
    functionName: callable.name,
    globalOf: (variable) => globalOf(code, variable),
    staticLocalOf: (variable, type) => staticLocalOf(callable, variable, type),
    hasMethod: (record, name) =>
      code.unit.functionsNamed(name).length > 0 && methodsNamed(code, record, name).length > 0,
    pathOf: (record) => pathOfClass(code, record),
  };
  return new Lowering(code.unit, linkage, scope, callable.place, self);
}

/** Those of the first declaration, which the definition's unit need not have. */
function defaultsOf(origin: UnitCode, callable: CCallable, instance: Instance): (Expression | undefined)[] | undefined {
  const { parameters } = shapeOf(origin, instance);
  if (!parameters.some(({ initializer }) => initializer)) return undefined;
  const lowering = loweringIn(origin, callable, innerScope(boundDeclaration(origin, instance).scope));
  return parameters.map(({ initializer }) => initializer && lowerTokens(lowering, initializer));
}

export function lowerDefinition(
  platforms: Platforms,
  origin: UnitCode,
  callable: CCallable,
  instance: Instance,
  { code, declaration }: Definition,
): Procedure | Gap {
  const isShared = !callable.bindings && !callable.id.endsWith(">");
  return code.cell(`procedure ${isShared ? callable.id : instanceKey(instance)}`, () => {
    const { unit } = code;
    const signature = unit.signatureOf(declaration);
    const tokens = declaration.body ? unit.tokensOf(declaration.body) : [];
    if (tokens.length === 0 && unit.problem)
      return { cause: "limit", reason: unit.problem.reason, place: declaration.place };
    const record = enclosingRecord(signature.scope);
    const lowering = loweringIn(code, callable, signature.scope, callable.owner && record);
    const procedure = lowerFunction(
      lowering,
      signature,
      tokens,
      declaration.place,
      callable.isConstructor ? record : undefined,
    );
    const { problem } = lowering;
    if (problem) code.units.workspace.memo.noteGap({ cause: "limit", reason: problem.reason, place: problem.place });
    const extent = span(declaration.head.place, (declaration.body ?? declaration.head).place);
    const differsOn = platforms.differingAt([extent, ...lowering.named]) | platforms.differingIn(tokens);
    const declared = defaultsOf(code.units.codeOf(origin.root), callable, instance);
    const defaults = signature.parameters.map(
      ({ initializer }, index) => declared?.[index] ?? (initializer && lowerTokens(lowering, initializer)),
    );
    return { defaults, differsOn, ...procedure };
  });
}

export function lowerImplicitConstructor(code: UnitCode, callable: CCallable, record: RecordType): Procedure {
  return code.cell(`constructor ${typeIdentity(record)}`, () => {
    const lowering = loweringIn(code, callable, innerScope(scopeOf(record)), record);
    return { parameters: [], body: block(record.place, lowerMemberInitializers(lowering, record, [], record.place)) };
  });
}

/** The declaration that other code sees of what is defined here, with the scope of the initialiser. */
function declarationOf(code: UnitCode, variable: VariableDeclaration): VariableDeclaration {
  const { qualifier, name, scope } = variable;
  if (qualifier === undefined) return variable;
  const find = (reading: Parameters<typeof lookUp>[0]): VariableDeclaration | undefined => {
    const entity = lookUp(reading, parseName(`${qualifier}::${name}`), scope);
    return entity?.kind === "variable" ? entity : undefined;
  };
  return code.unit.ask(find, () => undefined) ?? variable;
}

/** Undefined if it has none, or is only data. */
export function initialValueOf(
  code: UnitCode,
  callable: CCallable,
  given: VariableDeclaration,
): Expression | undefined {
  return code.cell(`value ${callable.id} ${typeIdentity(given.scope.record)}`, () => {
    const same = variablesNamed(code, given.name).find(({ place }) => anchorKey(place) === anchorKey(given.place));
    const variable = given.scope.record ? given : (same ?? given);
    if (isTableOfData(variable)) return undefined;
    return lowerGlobalValue(loweringIn(code, callable, innerScope(declarationOf(code, variable).scope)), variable);
  });
}

export function lowerInitializer(code: UnitCode, callable: CCallable, variable: VariableDeclaration): Procedure {
  const { place } = variable;
  const global = globalOf(code, declarationOf(code, variable));
  const value = initialValueOf(code, callable, variable) ?? {
    kind: "unknown",
    place,
    reason: `\`${variable.name}\` is a table of data`,
  };
  return {
    parameters: [],
    body: evaluation({ kind: "store", place, target: { kind: "global", place, global }, value }),
  };
}
