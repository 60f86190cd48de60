// The name of a struct or of a member, in every twin that spells it alike. A twin with a name of its own keeps it.
import { remember } from "../../base/collections";
import { nameOf } from "../../base/paths";
import { contains, type Place, placeKey, type SourceFile, span, textAt } from "../../base/source";
import { declarationKey } from "../../facts/twins/identity";
import { indexOf } from "../../index/indexer";
import { memberOf } from "../../languages/c/body/members";
import { cLexicon } from "../../languages/c/lexicon";
import type { Unit } from "../../languages/c/unit";
import type { HostLanguage } from "../../languages/language";
import type { Hazard } from "../../model/finding";
import { type Field, innermostElement, namesOf, type RecordType } from "../../model/types";
import { lastName } from "../audit/subject";
import { fieldKey, wordPattern } from "../editing/code";
import { isConfig, type Spelling } from "./spellings";
import {
  inString,
  isSpelledLikeC,
  type NameContext,
  Neighbours,
  type Subject,
  unread,
  type Uses,
  type Verdict,
} from "./uses";

const inOtherLanguage: Verdict = { unseen: "is used in host code whose types are not followed" };

/** The struct, its twins, and the other copies of which those are twins. */
function familyOf(record: RecordType, { pairs }: NameContext): RecordType[] {
  const family = new Map([[declarationKey(record), record]]);
  for (const key of family.keys()) {
    for (const twins of pairs.map(({ device, host }) => [device, host])) {
      if (twins.some((one) => declarationKey(one) === key))
        for (const one of twins) family.set(declarationKey(one), one);
    }
  }
  return [...family.values()];
}

function recordsIn({ parts }: Unit): RecordType[] {
  return parts.flatMap(({ records }) => records);
}

function hasWord({ text }: Pick<SourceFile, "text">, words: readonly string[]): boolean {
  return words.length > 0 && new RegExp(wordPattern(words)).test(text);
}

function plainNamesOf(record: RecordType): string[] {
  return namesOf(record).map(lastName);
}

export function structSubject(record: RecordType, name: string, context: NameContext): Subject {
  const family = familyOf(record, context).filter((one) => plainNamesOf(one).includes(name));
  const bodies = new Set(family.map(({ bodyPlace }) => placeKey(bodyPlace)));
  const qualifiers = new Set([name, ...family.flatMap(({ within }) => within.split("::"))]);
  const hazards: Hazard[] = [];

  function standingIn(unit: Unit): "holds" | "rivals" | undefined {
    const isOwn = ({ bodyPlace }: RecordType): boolean => bodies.has(placeKey(bodyPlace));
    const named = recordsIn(unit).filter((one) => plainNamesOf(one).includes(name));
    const aliases = unit.parts.flatMap((part) => part.aliases).filter((alias) => alias.name === name);
    const namesakes = [
      ...named.filter((one) => !isOwn(one)),
      ...aliases.filter((alias) => {
        const type = innermostElement(unit.complete(alias));
        return type.kind === "record" ? !isOwn(type) : type.kind !== "incomplete" && type.kind !== "unknown";
      }),
      ...unit.functionsNamed(name).filter(({ qualifier, scope }) => qualifier === undefined && !scope.record),
    ];
    if (!recordsIn(unit).some(isOwn)) return namesakes.length > 0 ? "rivals" : undefined;
    for (const { place } of namesakes) hazards.push({ reason: `something else is called \`${name}\` too`, place });
    return "holds";
  }

  /** Without types to go by, a file means the twin if it declares it, or names the module that does. */
  function inTwinLanguage({ source, start, kind }: Spelling): Verdict {
    const twin = family.find(
      ({ place }) => !isSpelledLikeC(place.source) && context.languageOf(place.source) === context.languageOf(source),
    );
    const home = twin?.place.source;
    const declaresOwn = context.pairs.some(({ host }) => host.place.source.path === source.path && host.name === name);
    if (home?.path !== source.path && declaresOwn) return "other";
    if (!home || kind !== "word") return kind === "word" ? inOtherLanguage : inString;
    const module = nameOf(home.path).replace(/\..*/, "");
    const qualifier = /(\w*)\s*(?:\.|::)\s*$/.exec(source.text.slice(Math.max(0, start - 80), start))?.[1];
    const seesIt = home.path === source.path || (module !== name && hasWord(source, [module]));
    return seesIt && (qualifier ?? module) === module ? "own" : inOtherLanguage;
  }

  function judge(spelling: Spelling, uses: Uses): Verdict {
    const { source, kind } = spelling;
    if (isConfig(source)) return kind === "string" && uses.rivalled.size === 0 ? "own" : inString;
    if (!isSpelledLikeC(source)) return inTwinLanguage(spelling);
    if (kind !== "word")
      return !uses.reach.has(source) && (kind === "string" || uses.rivalled.has(source)) ? "other" : inString;
    const word = new Neighbours(spelling);
    if (word.isSelected) return "other";
    const verdict = uses.byReach(spelling);
    const qualifier = word.text(-1) === "::" && /^\w/.test(word.text(-2)) ? word.text(-2) : name;
    if (verdict !== "own" || qualifiers.has(qualifier)) return verdict;
    return /^(?:std|cl|glm|boost|compute|Eigen)$/.test(qualifier) ? "other" : unread;
  }

  return {
    name,
    declarations: family.map(({ place }) => place).filter((place) => place.fromMacro ?? textAt(place) === name),
    standingIn,
    isOwn: () => false,
    judge,
    hazards: () => hazards,
    clash: (newName, uses) => uses.namesake(newName, [...uses.reach, ...uses.places.map(({ source }) => source)]),
  };
}

/** The members of that name, also those of the unnamed structs that the struct holds. */
function membersNamed(record: RecordType, name: string): Field[] {
  const { field } = memberOf(record, name);
  const unnamed = record.fields.map(({ type }) => innermostElement(type));
  return field
    ? [field]
    : unnamed.flatMap((type) => (type.kind === "record" && type.name === "" ? membersNamed(type, name) : []));
}

/** For a struct in a language other than C and C++. */
interface MemberJudge {
  readonly language: HostLanguage;
  judge(spelling: Spelling): "own" | "other" | undefined;
}

function memberJudge(record: RecordType, name: string, context: NameContext): MemberJudge {
  const language = context.languageOf(record.place.source);
  const declared = membersNamed(record, name).map(({ place }) => placeKey(place));
  const uses = language.structEditor?.memberUses?.(record, context);
  return {
    language,
    judge: (spelling) => {
      if (context.languageOf(spelling.source) !== language) return "other";
      return declared.includes(placeKey(spelling)) ? "own" : uses?.(spelling);
    },
  };
}

export function memberSubject(record: RecordType, name: string, context: NameContext): Subject {
  const family = familyOf(record, context).filter((one) => membersNamed(one, name).length > 0);
  const fields = family.flatMap((one) => membersNamed(one, name));
  const keys = new Set(fields.map(fieldKey));
  const isOwn = (field: Field | undefined): boolean => field !== undefined && keys.has(fieldKey(field));
  const signs = family.flatMap((one) => [...plainNamesOf(one), nameOf(one.place.source.path)]);
  /** The structs that have the member, by their own or by inheritance, and the code in which a bare word may mean it. */
  const holders = new Set(family);
  const scopes = family.map(({ declarationPlace }) => declarationPlace);
  const otherStructs = new Set<string>();
  const holderNames = new Set(family.flatMap(plainNamesOf));
  const naming = new Map<SourceFile, boolean>();
  const namesHolder = (source: SourceFile): boolean =>
    remember(naming, source, () => hasWord(source, [...holderNames]));
  const judgesFor = (records: readonly RecordType[]): MemberJudge[] =>
    records.filter(({ place }) => !isSpelledLikeC(place.source)).map((one) => memberJudge(one, name, context));
  const namesakes = context.pairs
    .map(({ host }) => host)
    .filter((one) => membersNamed(one, name).some((field) => !isOwn(field)));
  const [judges, rivalJudges] = [judgesFor(family), judgesFor(namesakes)];

  function standingIn(unit: Unit): "holds" | "rivals" | undefined {
    const own = recordsIn(unit).filter((one) => membersNamed(one, name).some(isOwn));
    if (own.length === 0)
      return recordsIn(unit).some((one) => plainNamesOf(one).some((each) => signs.includes(each)))
        ? "rivals"
        : undefined;
    for (const one of recordsIn(unit))
      for (const each of plainNamesOf(one)) (own.includes(one) ? holderNames : otherStructs).add(each);
    for (const one of own.filter((each) => !holders.has(each))) {
      holders.add(one);
      scopes.push(one.bodyPlace);
    }
    for (const { qualifier, head, body } of unit.parts.flatMap(({ functions }) => functions)) {
      if (qualifier !== undefined && body && holderNames.has(lastName(qualifier)))
        scopes.push(span(head.place, body.place));
    }
    return "holds";
  }

  function inC(spelling: Spelling, uses: Uses): Verdict {
    const word = new Neighbours(spelling);
    const [before, owner] = [word.text(-1), word.text(-2)];
    const isOffset = before === "," && [-4, -5].some((at) => word.text(at).endsWith("offsetof"));
    if ((isOffset || before === "::") && holderNames.has(owner) !== otherStructs.has(owner))
      return holderNames.has(owner) ? uses.byReach(spelling) : "other";
    // No member of a shared struct can be called, but a constructor initialises one so.
    if (word.text(1) === "(" && before !== ":" && before !== ",") return "other";
    const isBare = !word.isSelected && !/^(?:[(,]|::)$/.test(before) && word.directive === undefined;
    const holds = (body: Place): boolean => body.source === spelling.source && contains(body, spelling.start);
    // Another version of the struct, or of a method, may be switched off in a file that names the struct.
    const isFree = uses.meanings.freeBodies.some(holds) || !namesHolder(spelling.source);
    return isBare && isFree && !scopes.some(holds) ? "other" : unread;
  }

  function inTwinLanguage(spelling: Spelling): Verdict {
    const isClaimedBy = (all: readonly MemberJudge[]): boolean => all.some((one) => one.judge(spelling) === "own");
    const [isOurs, isRivals] = [isClaimedBy(judges), isClaimedBy(rivalJudges)];
    if (isOurs !== isRivals) return isOurs ? "own" : "other";
    if (!isOurs && judges.every((one) => one.judge(spelling) === "other")) return "other";
    return spelling.kind === "word" ? inOtherLanguage : inString;
  }

  function judge(spelling: Spelling, uses: Uses): Verdict {
    const { source, kind, start } = spelling;
    const isInC = isSpelledLikeC(source);
    if (!isInC && judges.some(({ language }) => language === context.languageOf(source)))
      return inTwinLanguage(spelling);
    const seesIt = uses.reach.has(source) || (!uses.rivalled.has(source) && hasWord(source, signs));
    if (!seesIt) return "other";
    if (!isInC) return kind === "word" ? inOtherLanguage : inString;
    if (kind !== "word") return /[.>=]/.test(source.text.charAt(start - 1)) ? inString : "other";
    if (uses.reach.has(source)) return inC(spelling, uses);
    const hasMethods = [...holderNames].some((holder) => source.text.includes(`${holder}::`));
    return hasMethods || new Neighbours(spelling).isSelected ? uses.byReach(spelling) : "other";
  }

  function clash(newName: string, uses: Uses): Hazard | undefined {
    const sibling = [...holders].flatMap((one) => membersNamed(one, newName))[0]?.place;
    const inScope = scopes.flatMap((scope) =>
      uses.spellingsOf(newName, scope.source).filter(({ start }) => contains(scope, start)),
    )[0];
    const macro = [...uses.reach].flatMap((source) =>
      indexOf(source, cLexicon).macros.flatMap((one) => (one.name === newName ? { ...one, source } : [])),
    )[0];
    const place = sibling ?? inScope ?? macro;
    return place && { reason: `\`${newName}\` is already in use`, place };
  }

  return {
    name,
    declarations: fields.map(({ place }) => place),
    standingIn,
    isOwn: (declared) => !("kind" in declared) && isOwn(declared),
    judge,
    clash,
  };
}
