// One declaration, in any scope: tells its kind, and reads typedefs, `using` and variables.
import { unknown, type Unknown } from "../../base/unknown";
import { withoutAliases, type AliasType, type RecordType, type Type, type LibraryType } from "../../model/types";
import { describeType } from "../../model/describe";
import { declarationLimits } from "../../base/limits/declarations";
import { requireWithin } from "../../base/limit-error";
import type { Place } from "../../base/source";
import { setState } from "./preprocess/macro-table";
import type { Token } from "./preprocess/token";
import { alignmentOf, readAttributes, type Attributes } from "./attributes";
import { nextAtTop, splitAtCommas } from "./brackets";
import { convert, evaluateTyped } from "./constants";
import { Cursor, placeOfRange } from "./cursor";
import { asVector, completeWherePossible, readDeclarator, variableOf } from "./declarators";
import { declareFunction, type FunctionShape } from "./functions";
import { soundsLikeLayout } from "./keywords";
import { lookUp, namespacePath, nameText, readName, usedNamespaces, type Name } from "./names";
import type { Mutable, Reading } from "./reading";
import { doubtIn, nameByTypedef } from "./records";
import { readSpecifiers, type Specifiers } from "./specifiers";
import { memberScopes, namespaceAt, usingKey } from "./symbols";
import { readTemplate } from "./template-declarations";
import { isInstanceReference, libraryTemplate } from "./templates";
import type { Scope, VariableDeclaration } from "./unit";

/** Reads the declarators of a declaration that is neither a typedef nor static. */
export type DeclaratorHandler = (cursor: Cursor, specifiers: Specifiers) => void;

export function readDeclaration(
  reading: Reading,
  tokens: readonly Token[],
  scope: Scope,
  readFields: DeclaratorHandler | undefined,
  shape: FunctionShape | undefined,
): void {
  const cursor = new Cursor(tokens);
  const { text } = cursor.token;
  if (text === "static_assert" || text === "_Static_assert") return;
  if (text === "extern" && cursor.peek(1).text === "template") return;
  if (reading.isCpp && text === "template") readTemplate(reading, tokens, scope);
  else if (reading.isCpp && text === "using") readUsing(reading, cursor, scope);
  else if (reading.isCpp && text === "namespace") readNamespaceAlias(reading, cursor, scope);
  else if (shape && isMacroCall(tokens, shape, scope)) {
    const args = splitAtCommas(tokens.slice(shape.open + 1, shape.close), true);
    reading.found.macroCalls.push({ name: text, args, scope, place: placeOfRange(tokens, 0, shape.close + 1) });
    // A brace too many leaves statements outside their function.
    if (!/^(?:for|if|while|switch)$/.test(text)) reading.found.missing.push(text);
  } else if (shape && !isConstantFromName(reading, tokens, shape, scope))
    declareFunction(reading, tokens, shape, scope);
  else {
    const specifiers = readSpecifiers(reading, cursor, scope);
    if (specifiers.defined) finishRecord(reading, specifiers.defined, specifiers, cursor);
    if (specifiers.isTypedef) readTypedefs(reading, cursor, specifiers, scope);
    else if (readFields && !specifiers.isStatic) readFields(cursor, specifiers);
    else readVariables(reading, cursor, specifiers, scope);
  }
}

function isMacroCall(tokens: readonly Token[], { nameIndex, close }: FunctionShape, scope: Scope): boolean {
  return nameIndex === 0 && !scope.names && close >= tokens.length - 2;
}

/** `const int rows(columns);` has the form of a prototype. */
function isConstantFromName(reading: Reading, tokens: readonly Token[], shape: FunctionShape, scope: Scope): boolean {
  const { nameIndex, open, close } = shape;
  if (!reading.isCpp || scope.record || close !== open + 2 || close !== tokens.length - 2) return false;
  if (!tokens.slice(0, nameIndex).some(({ text }) => text === "const" || text === "constexpr")) return false;
  const name = readName(new Cursor(tokens.slice(open + 1, close)), true);
  const kind = name && lookUp(reading, name, scope)?.kind;
  return kind === "variable" || kind === "enumerator";
}

/** What surrounds a struct's braces can change its layout too. */
function finishRecord(reading: Reading, record: Mutable<RecordType>, specifiers: Specifiers, cursor: Cursor): void {
  const { tokens, token } = cursor;
  record.declarationPlace = placeOfRange(tokens);
  record.problem ??= specifiers.problem ?? doubtIn(tokens);
  const isFollowed =
    cursor.peek(1).kind === "word" ? !cursor.peek(1).text.startsWith("__attribute") : cursor.peek(1).text === "(";
  const mayBeMacro = soundsLikeLayout(token.text) && !(specifiers.isTypedef && cursor.peek(1).text === ";");
  if (token.kind === "word" && (isFollowed || mayBeMacro)) {
    record.problem ??= reading.unexpected(token);
    // The name that follows the macro is still the struct's.
    cursor.index++;
    if (cursor.is("(")) cursor.takeBracketed();
  }
}

function readTypedefs(reading: Reading, cursor: Cursor, specifiers: Specifiers, scope: Scope): void {
  const doubt =
    specifiers.defined || specifiers.type?.kind === "enum"
      ? undefined
      : cursor.tokens.find((token) => token.doubt)?.doubt;
  do {
    const { name, type, attributes, isConst } = readDeclarator(reading, cursor, specifiers, scope);
    if (!name?.place) return;
    const leftover = cursor.is(",") || cursor.is(";") || cursor.atEnd ? undefined : reading.unexpected(cursor.token);
    const problem = doubt ?? specifiers.problem ?? attributes.problem ?? leftover;
    if (specifiers.defined) specifiers.defined.problem ??= problem;
    const isElaborated = /^(?:struct|union)\b/.test(specifiers.spelling);
    const target = specifiers.defined ? type : (problem ?? type);
    declareAlias(
      reading,
      { name: nameText(name), place: name.place, target, attributes, isElaborated, isConst },
      scope,
    );
  } while (cursor.accept(","));
}

interface Alias {
  readonly name: string;
  readonly place: Place;
  readonly target: Type;
  readonly attributes: Attributes;
  readonly isElaborated: boolean;
  readonly isConst: boolean;
}

function declareAlias(reading: Reading, alias: Alias, scope: Scope): void {
  const { name, place, attributes, isElaborated, isConst } = alias;
  let { target } = alias;
  const isTopLevel = !scope.names;
  if (isTopLevel && isInstanceReference(target)) target = completeWherePossible(reading, target);
  else if (target.kind === "incomplete" && !target.isTag) reading.found.missing.push(target.name);

  if (target.kind === "record" && reading.ownRecords.has(target) && (target.name === "" || !scope.record)) {
    const record: Mutable<RecordType> = target;
    if (record.name === "") record.place = place;
    nameByTypedef(record, name, isElaborated);
  } else if (target.kind === "incomplete" && target.isTag && isTopLevel) {
    setState(reading.macros, `<typedef of ${scope.path}${target.name}>`, name);
  }
  if (isTooDeep(target))
    target = unknown(`typedefs are nested more than ${declarationLimits.declarationNesting.most} deep`, place);
  const conflict = isTopLevel ? conflictWithEarlier(reading, name, place, target, scope) : undefined;
  const type: AliasType = {
    kind: "alias",
    name,
    target: conflict ?? target,
    aligned: alignmentOf(attributes),
    isConst: isConst || undefined,
    place,
  };
  reading.symbols.declare(scope, name, { kind: "type", type });
  reading.found.aliases.push(type);
}

function isTooDeep(type: Type): boolean {
  for (let depth = 0; depth < declarationLimits.declarationNesting.most; depth++) {
    if (type.kind === "alias") type = type.target;
    else if (type.kind === "array") type = type.element;
    else return false;
  }
  return true;
}

/** No compiler takes two meanings for one name, so one of them lies in a conditional that was misjudged. */
function conflictWithEarlier(
  reading: Reading,
  name: string,
  place: Place,
  target: Type,
  scope: Scope,
): Unknown | undefined {
  const earlier = reading.symbols.declaredIn(scope, name);
  if (earlier?.kind !== "type" || earlier.type.kind !== "alias" || earlier.type.place?.source !== place.source)
    return undefined;
  const [before, now] = [withoutAliases(earlier.type), withoutAliases(target)];
  if (earlier.type.place.start === place.start || before.kind === "incomplete" || before === now) return undefined;
  const isSame = before.kind !== "record" && describeType(before) === describeType(now);
  return isSame ? undefined : unknown(`\`${name}\` is defined twice, differently`, place);
}

function takesArguments({ name, role, args }: LibraryType): boolean {
  const isContainer = role === "container" && !/string(?:_view)?$|^Q(?:String|ByteArray)$/.test(name);
  return args.length === 0 && (isContainer || /::(?:KernelFunctor|make_kernel|vector|array|mapped_view)$/.test(name));
}

function readUsing(reading: Reading, cursor: Cursor, scope: Scope): void {
  cursor.index++;
  const isDirective = cursor.accept("namespace");
  const isEnum = cursor.accept("enum");
  cursor.accept("typename");
  const name = readName(cursor, true);
  if (!name?.place) return;
  if (isEnum) return useEnumerators(reading, name, scope);
  if (isDirective) {
    const used = new Set(usedNamespaces(reading, scope)).add(namespacePath(reading, name, scope));
    requireWithin(declarationLimits.usingDirectives, used.size, name.place);
    const paths = [...used].sort().join(" ");
    if (scope.names) scope.names.set("using namespace", namespaceAt(paths));
    else setState(reading.macros, `<using ${scope.path}>`, paths);
    return;
  }
  const attributes: Attributes = {};
  readAttributes(reading, cursor, scope, attributes);
  if (cursor.accept("=")) {
    const specifiers = readSpecifiers(reading, cursor, scope);
    const declarator = readDeclarator(reading, cursor, specifiers, scope);
    const disputed = declarator.attributes.aligned
      ? unknown("compilers disagree on an alignment after the `=` of a `using`", name.place)
      : undefined;
    const problem =
      cursor.tokens.find((token) => token.doubt)?.doubt ?? specifiers.problem ?? attributes.problem ?? disputed;
    const alias = {
      name: nameText(name),
      place: name.place,
      target: problem ?? asVector(reading, declarator.type, attributes),
      isElaborated: false,
      isConst: declarator.isConst,
    };
    declareAlias(reading, { ...alias, attributes: { ...declarator.attributes, ...attributes } }, scope);
    return;
  }
  useName(reading, name, scope);
  while (cursor.accept(",")) {
    cursor.accept("typename");
    const next = readName(cursor, true);
    if (next) useName(reading, next, scope);
  }
}

function useEnumerators(reading: Reading, name: Name, scope: Scope): void {
  const found = lookUp(reading, name, scope);
  const members = found?.kind === "type" ? memberScopes.get(withoutAliases(found.type)) : undefined;
  for (const [text, enumerator] of members?.names ?? []) reading.symbols.declare(scope, text, enumerator);
}

function useName(reading: Reading, name: Name, scope: Scope): void {
  if (scope.record) {
    const [base, member = ""] = name.parts.slice(-2).map(({ text }) => text);
    scope.names?.set(usingKey(base === member ? undefined : member), namespaceAt(""));
  } else {
    const qualifier = namespacePath(reading, { ...name, parts: name.parts.slice(0, -1) }, scope);
    const last = name.parts.at(-1)?.text ?? "";
    const found = lookUp(reading, name, scope);
    // A library's class template is also found without arguments, but must go on taking them.
    const isTemplate = found?.kind === "type" && found.type.kind === "library" && takesArguments(found.type);
    reading.symbols.declare(scope, last, found && !isTemplate ? found : libraryTemplate(qualifier + last, scope));
  }
}

function readNamespaceAlias(reading: Reading, cursor: Cursor, scope: Scope): void {
  const alias = cursor.peek(1);
  cursor.index += 3;
  const name = readName(cursor, false);
  if (name) reading.symbols.declare(scope, alias.text, namespaceAt(namespacePath(reading, name, scope)));
}

function readVariables(reading: Reading, cursor: Cursor, specifiers: Specifiers, scope: Scope): void {
  // `class Body;` must not look the name up, or its header would be read anew wherever the class is already defined.
  if (!specifiers.type || cursor.is(";")) return;
  const [first = cursor.token] = cursor.tokens;
  do {
    const declarator = readDeclarator(reading, cursor, specifiers, scope, true);
    if (!declarator.name) return;
    if (specifiers.problem && !specifiers.defined) declarator.type = specifiers.problem;
    cursor.accept("=");
    const tokens = cursor.takeUntil(nextAtTop(cursor.tokens, cursor.index, ",", reading.isCpp));
    const variable = variableOf(reading, specifiers, declarator, first, scope);
    if (tokens.length > 0) {
      variable.initializer = tokens;
      const isConstant = variable.isConst || variable.space === "constant";
      if (isConstant) giveValue(reading, variable, tokens);
    }
    if (declarator.name.parts.length === 1) reading.symbols.declare(scope, variable.name, variable);
    reading.found.variables.push(variable);
  } while (cursor.accept(","));
}

function giveValue(reading: Reading, variable: Mutable<VariableDeclaration>, initializer: readonly Token[]): void {
  const bare = withoutAliases(variable.type);
  const isAuto = bare.kind === "opaque";
  if (bare.kind === "scalar" ? /half|float|double/.test(bare.name) : bare.kind !== "enum" && !isAuto) return;
  const tokens = initializer[0]?.deferred?.tokens ?? initializer;
  const result = evaluateTyped(reading, tokens[0]?.text === "{" ? tokens.slice(1, -1) : tokens, variable.scope);
  if (result.kind === "unknown") {
    if (!isAuto) variable.value = result;
    return;
  }
  const { value } = result;
  if (isAuto) variable.deduced = result;
  // Small values fit every integer type, so the target need not be asked.
  variable.value = value >= 0n && value <= 1n ? value : convert(reading, value, bare)?.value;
}
