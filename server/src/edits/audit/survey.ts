// Every use of one struct, on one side, in the whole workspace. It does not depend on the fix, so one survey serves all
// the fixes that are proposed for a finding.
import { remember } from "../../base/collections";
import type { Place, SourceFile } from "../../base/source";
import { closingBracket } from "../../languages/c/brackets";
import { namesOf, type RecordType, sideOf } from "../../model/types";
import { isInKernelText } from "../code-files";
import type { Code } from "../editing/code";
import { between } from "../editing/rewrite";
import type { FixContext } from "../fix";
import { pairsHolding, recordKey } from "../plan/relatives";
import { declareCallbackType } from "./callbacks";
import { enterBase } from "./declarations";
import type { Dependence } from "./dependence";
import { Flow } from "./flow";
import { Ledger } from "./ledger";
import { adoptUnits, isExtern, linksTo, otherHosts, unreadFiles } from "./other-files";
import { Sources } from "./sources";
import { steps } from "./steps";
import { lastName, Subject } from "./subject";
import { statementAround, tokensIn, writtenIn } from "../editing/written";

export interface Survey {
  readonly flow: Flow;
  /** The code that may be rewritten: all that uses the struct, but for templates. */
  readonly code: Code;
}

const surveys: WeakMap<FixContext, Map<string, Survey>> = new WeakMap();

export function surveyOf(record: RecordType, context: FixContext): Survey {
  const all = remember(surveys, context, () => new Map<string, Survey>());
  return remember(all, `${sideOf(record.language)} ${recordKey(record)}`, () => survey(record, context));
}

function survey(record: RecordType, context: FixContext): Survey {
  const side = sideOf(record.language);
  const sources = new Sources(context, side, record.bodyPlace.source);
  const subject = new Subject(record, sources.records, sources.aliases);
  const ledger = new Ledger(subject, sources);
  const flow = new Flow(
    subject,
    sources,
    ledger,
    side === "device" ? context.device : (context.hosts[0] ?? "linux-x64"),
    steps,
  );

  nameTypes(flow);
  const plainNames = (): string[] =>
    [...ledger.types].filter(([, type]) => subject.isPlainData(subject.holderIn(type) ?? record)).map(([name]) => name);
  const namesakes = adoptUnits(sources, plainNames());
  findTakers(flow);
  nameTypes(flow);
  accountForTypes(flow);
  readPastedNames(flow);
  for (const base of subject.bases) enterBase(flow, base);
  for (const name of ledger.types.keys()) flow.read(name);
  for (const holder of sources.records) {
    if (!subject.holderIn(holder)) continue;
    const isDerived = subject.isSameOrDerived(holder, record);
    if (!isDerived && !subject.isPlainData(holder)) continue;
    for (const routine of sources.routinesIn(holder)) flow.add(routine);
    // A method may be switched off as a whole.
    if (holder.language !== "c" && holder.language !== "opencl") ledger.watchMembers(holder, holder.bodyPlace);
  }
  // These may be declared with no name of a holder, as in `struct { ... } all[4];`.
  for (const { name, type } of [...sources.variables, ...[...sources.records].flatMap(({ fields }) => fields)]) {
    if (subject.holderIn(type)) flow.read(name);
  }
  flow.run();

  const routines = [...flow.routines];
  const kernels = routines.flatMap(({ declaration, parameters }) =>
    declaration?.isKernel && parameters.some(({ type }) => subject.holderIn(type)) ? declaration : [],
  );
  const twins = pairsHolding(recordKey(record), context).map(({ host }) => host);
  const defined = new Set(ledger.sharedNames.filter((name) => isDefinedHere(flow, name)));
  flow.dependences.push(
    ...ledger.dependences(otherSideOf(sources)),
    ...externalVariables(flow),
    ...otherHosts(sources, kernels, twins),
    ...linksTo(namesakes, defined),
    ...unreadFiles(sources, plainNames(), ledger.sharedNames),
    ...sources
      .problems()
      .map(({ reason, place }) => ({ on: "anything", reason: `not all code was read: ${reason}`, place }) as const),
  );
  if (sources.files.size === 0)
    flow.depend("anything", `the code that uses ${subject.name} was not found`, record.place);
  const roots = routines.filter(({ isGeneric }) => !isGeneric).flatMap((routine) => routine.roots);
  const { listTypes, forwardings } = flow;
  return {
    flow,
    code: { roots, files: new Set(sources.files.keys()), records: sources.records, listTypes, forwardings },
  };
}

/** Whoever defines such a global has the old layout built in. */
function externalVariables({ sources, subject, routines }: Flow): Dependence[] {
  const held = [...sources.variables].filter(
    ({ type }) => subject.isPlainData(subject.holderIn(type) ?? subject.record) && subject.holderIn(type),
  );
  const isUsed = (name: string): boolean =>
    [...routines].some(
      ({ declaration, place }) => declaration && writtenIn(place.source).indicesIn(name, place).length > 0,
    );
  return held
    .filter(
      ({ name }) => held.every((each) => each.name !== name || (isExtern(each) && !each.initializer)) && isUsed(name),
    )
    .map(({ name, place }) => ({ on: "bytes", reason: `\`${name}\` is defined outside the code that is read`, place }));
}

function isDefinedHere({ routines, sources, subject }: Flow, name: string): boolean {
  const isFunction = [...routines].some(({ declaration }) => declaration?.name === name && declaration.body);
  return (
    isFunction ||
    [...sources.variables].some((each) => each.name === name && !each.isStatic && subject.holderIn(each.type))
  );
}

/** An instance of a template goes by its arguments, which have their own names. */
function nameTypes({ sources, subject, ledger }: Flow): void {
  for (const record of [...sources.records, subject.record]) {
    if (!subject.is(record) && (record.name.includes("<") || !subject.holderIn(record))) continue;
    for (const name of namesOf(record)) ledger.types.set(lastName(name), record);
  }
  for (const alias of sources.aliases) if (subject.holderIn(alias)) ledger.types.set(alias.name, alias);
}

function findTakers({ sources, subject, ledger }: Flow): void {
  const routines = [...ledger.types.keys()].flatMap((name) =>
    sources.filesWith(name).flatMap((file) => sources.routinesWith(file, name)),
  );
  for (const { owner, declaration, parameters } of routines) {
    const isImplicit =
      declaration?.name === lastName(owner?.name ?? "") || /^operator(?:=|\[\])$/.test(declaration?.name ?? "");
    if (owner && isImplicit && parameters.some(({ type }) => subject.isIn(type))) subject.addTaker(owner);
  }
}

/** A macro may paste a type's name together from a word that starts it and one that ends it. */
function readPastedNames(flow: Flow): void {
  const { sources, ledger } = flow;
  const spells = (words: readonly string[]): boolean =>
    [...ledger.types.keys()].some((name) =>
      words.some((start) => start !== name && name.startsWith(start) && words.includes(name.slice(start.length))),
    );
  for (const written of sources.filesWith("##").map(writtenIn)) {
    for (const { name, subject: macro, start, end } of written.directives) {
      const body = written.tokens.slice(start, end).map(({ text }) => text);
      if (name !== "define" || !body.includes("##")) continue;
      for (const user of sources.filesWith(macro).map(writtenIn)) {
        const argumentsAt = (index: number): string[] =>
          user.text(index + 1) === "("
            ? user.tokens.slice(index, closingBracket(user.tokens, index + 1)).map(({ text }) => text)
            : [];
        if (user.indicesOf(macro).some((index) => spells([...body, ...argumentsAt(index)]))) flow.read(macro);
      }
    }
  }
}

/** Marks the definitions of types, and notes what their form alone depends on. */
function accountForTypes(flow: Flow): void {
  const { sources, subject, ledger } = flow;
  for (const record of sources.records) {
    const { bodyPlace, declarationPlace, keywordPlace, place } = record;
    const isHolder = subject.holderIn(record) !== undefined;
    const isNamedAlike = namesOf(record).some((name) => ledger.types.has(lastName(name)));
    if (!isHolder && !isNamedAlike) continue;
    ledger.mark(place);
    const hasUnknownBase = record.bases.some(({ type }) => !ledger.isUnderstood(type));
    if (!hasUnknownBase || !subject.isPlainData(record))
      ledger.mark(between(bodyPlace.source, keywordPlace.start, bodyPlace.start));
    const [first, ...others] = tokensIn(between(bodyPlace.source, bodyPlace.end, declarationPlace.end));
    if (first && tokensIn(declarationPlace)[0]?.text === "typedef")
      ledger.mark(between(first.source, first.start, (others.at(-1) ?? first).end));
    if (isHolder) noteForm(flow, record);
  }
  for (const alias of sources.aliases) {
    declareCallbackType(flow, alias);
    if (alias.place && ledger.types.has(alias.name) && ledger.isUnderstood(alias))
      ledger.mark(statementAround(alias.place));
  }
  for (const call of sources.macroCalls)
    if (call.name === "BOOST_COMPUTE_ADAPT_STRUCT") for (const token of call.args.flat()) ledger.mark(token);
}

function noteForm(flow: Flow, holder: RecordType): void {
  const { subject, ledger } = flow;
  if (!subject.isIn(holder)) return;
  const { keywordPlace: place } = holder;
  if (holder.keyword === "union" && holder.fields.length > 1 && !subject.is(holder)) {
    flow.depend("bytes", `a union lays other members over ${subject.name}`, place);
  }
  if (!subject.is(holder) && (holder.packed || holder.pack !== undefined)) {
    const allocator = { alignment: holder.pack ?? 1 };
    flow.note({ on: "alignment", record: subject.record, allocator, reason: "a packed struct holds it", place });
  }
  const tokens = tokensIn(holder.bodyPlace);
  for (const [index, token] of tokens.entries()) {
    const end = token.text === "operator" ? tokens.findIndex(({ text }, at) => at > index && /^[;{]$/.test(text)) : -1;
    if (tokens[end - 1]?.text !== "default" || !/^(?:<=?|>=?|[=!]=)$/.test(tokens[index + 1]?.text ?? "")) continue;
    ledger.comparesByDefault = true;
    ledger.mark(statementAround(token));
    if (subject.is(holder)) flow.comparisons.push({ place: token, isOrdering: tokens[index + 1]?.text === "<=" });
  }
}

/** In a file that both sides read, a declaration that is switched off for one may be the other's. */
function otherSideOf(own: Sources): (token: Place) => boolean {
  const others = new Map<SourceFile, Sources>();
  const side = own.side === "host" ? "device" : "host";
  return (token) => {
    const other = remember(others, token.source, () => new Sources(own.context, side, token.source));
    return (
      isInKernelText(own.context, token) ||
      (other.files.has(token.source) && other.declarationLength(token) < own.declarationLength(token))
    );
  };
}
