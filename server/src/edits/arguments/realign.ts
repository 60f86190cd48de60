// Writes a line-up into the host's code, so that each argument is bound at the index where it belongs.
// A parameter without an argument gets a call or an item whose value is an undeclared name, which no compiler or run
// lets pass. Where some argument is not written in a form that can be changed, there is no edit at all.
import { distinctBy, groupBy } from "../../base/collections";
import { type Place, placeKey, textAt, type TextEdit } from "../../base/source";
import type { BlankArgument, Takes } from "../../languages/call-editing";
import type { HostLanguage } from "../../languages/language";
import { closerAfter, placeOf, snippetAt, splitAtCommas } from "../../languages/parsing/snippet";
import type { Variable } from "../../model/declarations";
import type { Hazard } from "../../model/finding";
import type { LineUp, Misplacement } from "../../model/signatures";
import { withoutAliases } from "../../model/types";
import { numberTypeOf } from "../call-fixes";
import type { FixContext } from "../fix";
import { CallList } from "./calls";
import { definitionOf } from "./constants";
import { inCalls, inConstants, type Renumbering } from "./indices";
import { type Entry, relist } from "./lists";
import { payloadOf, type WrittenArgument, writtenArguments } from "./written";

export interface Realignment {
  /** What is renumbered, such as "the enum". Absent if only the order changes. */
  readonly renumbers?: string;
  readonly edits: readonly TextEdit[];
  readonly hazards: readonly Hazard[];
}

export function placeholderFor({ name }: Variable): string {
  return `TODO_${name}`;
}

function isMoved({ from, to }: WrittenArgument): boolean {
  return from.some((index, at) => to[at] !== undefined && to[at] !== index);
}

function isDropped({ to }: WrittenArgument): boolean {
  return to.includes(undefined);
}

function allOf<Item>(items: readonly (Item | undefined)[]): Item[] | undefined {
  return items.includes(undefined) ? undefined : (items as Item[]);
}

class Realigner {
  private readonly written: readonly WrittenArgument[];
  private readonly calls: CallList;

  constructor(
    private readonly misplacement: Misplacement,
    private readonly lineUp: LineUp,
    private readonly language: HostLanguage,
    private readonly context: FixContext,
  ) {
    this.written = writtenArguments(misplacement.bindings, lineUp, language);
    this.calls = new CallList(this.inForm("numbered", "counted"), language);
  }

  private inForm(...forms: WrittenArgument["form"][]): WrittenArgument[] {
    return this.written.filter(({ form }) => forms.includes(form));
  }

  private takes(parameter: Variable): Takes {
    const type = withoutAliases(parameter.type);
    if (type.kind === "pointer") return type.space === "local" ? "local" : "memory";
    if (type.kind === "opaque") return type.name === "sampler_t" ? "sampler" : "memory";
    return numberTypeOf(type, this.context.device) ?? "struct";
  }

  private blank(at: number, { site, size, value }: WrittenArgument): BlankArgument | undefined {
    const parameter = this.misplacement.kernels[0].parameters[at];
    const neighbour = { ...site, size, value };
    return (
      parameter && this.language.callEditor.blankArgument(neighbour, this.takes(parameter), placeholderFor(parameter))
    );
  }

  /** The arguments between which a new one goes. */
  private around(at: number): { readonly next: WrittenArgument[]; readonly previous: WrittenArgument[] } {
    const targets = this.written.flatMap(({ to }) => to.flatMap((one) => one ?? []));
    const having = (target: number): WrittenArgument[] => this.written.filter(({ to }) => to.includes(target));
    return {
      next: having(Math.min(...targets.filter((target) => target > at))),
      previous: having(Math.max(...targets.filter((target) => target < at))),
    };
  }

  private isListed(at: number): boolean {
    const { next, previous } = this.around(at);
    return (next[0] ?? previous[0])?.form === "listed";
  }

  /** The items of the list that a name is given, where a call spreads it. */
  private spreadItems(value: Place): Place[] | undefined {
    const name = snippetAt(value, this.language.lexicon).at(-1);
    const tokens = (name && definitionOf(name.text, value, this.context)?.value) ?? [];
    const isList = ["(", "[", "{"].includes(tokens[0]?.text ?? "") && closerAfter(tokens, 0) === tokens.length - 1;
    return isList ? allOf(splitAtCommas(tokens.slice(1, -1)).map(placeOf)) : undefined;
  }

  private listEdits(list: readonly WrittenArgument[]): TextEdit[] | undefined {
    const [first] = list;
    const from = list.flatMap((one) => one.from);
    const to = list.flatMap((one) => one.to);
    const isSpread = list.length === 1 && from.length > 1;
    const items = isSpread ? first?.value && this.spreadItems(first.value) : allOf(list.map(payloadOf));
    if (!first || items?.length !== from.length) return undefined;
    const added = this.lineUp.lacking.filter((at) => this.isListed(at) && at >= Math.min(...from));
    const entries = (textOf: (blank: BlankArgument) => string | undefined): Entry[] | undefined => {
      const fresh = added.map((at) => {
        const blank = this.blank(at, list.find(({ site }) => site.isConverted) ?? first);
        const text = blank && textOf(blank);
        return text === undefined ? undefined : ([at, text] as const);
      });
      const old = to.flatMap((target, at) => (target === undefined ? [] : [[target, at] as const]));
      return allOf<readonly [number, Entry]>([...old, ...fresh])
        ?.sort(([a], [b]) => a - b)
        .map(([, entry]) => entry);
    };
    const values = entries(({ size, value }) => (first.size ? `${size}, ${value}` : value));
    const types = this.language.callEditor.declaredTypesOf?.(first.site, items.length);
    const newTypes = types && entries(({ declaredType }) => declaredType);
    if (!values || (types && !newTypes)) return undefined;
    return [...relist(items, values), ...(types && newTypes ? relist(types, newTypes) : [])];
  }

  /** A counter needs the new call in each place that counts. A numbered call is needed once. */
  private newCalls(at: number, renumbering: Renumbering): (TextEdit | undefined)[] {
    const { next, previous } = this.around(at);
    const isBefore = next.length > 0;
    const neighbours = isBefore ? next : previous;
    const counted = neighbours.filter(({ form }) => form === "counted");
    return (counted.length > 0 ? counted : neighbours.slice(0, 1)).map((beside) => {
      const steps = ({ index }: WrittenArgument): boolean => !index || textAt(index).includes("++");
      const model = beside.form === "counted" && !steps(beside) ? (previous.find(steps) ?? beside) : beside;
      const blank = this.blank(at, model);
      const index = beside.form === "counted" ? undefined : (renumbering.newIndices.get(at)?.(model) ?? String(at));
      return blank && this.calls.added(model, blank, index, { beside, isBefore });
    });
  }

  private renumberings(): Renumbering[] {
    const numbered = this.inForm("numbered");
    const { parameters } = this.misplacement.kernels[0];
    const added = this.lineUp.lacking.filter((at) => !this.isListed(at));
    const names = new Map(added.map((at) => [at, parameters[at]?.name ?? ""]));
    const byName = this.misplacement.kind === "misnumbered" ? undefined : inConstants(numbered, names, this.context);
    const inPlace = inCalls(numbered.filter(isMoved), this.context);
    if (!byName || !inPlace) return byName ? [byName] : inPlace ? [inPlace] : [];
    return byName.hazards.length === 0 ? [byName] : [inPlace, byName];
  }

  /** The likeliest first. */
  realignments(): Realignment[] {
    const { kind } = this.misplacement;
    const lists = [...groupBy(this.inForm("listed"), ({ call }) => [placeKey(call)]).values()];
    const isReordering = kind !== "inserted" && kind !== "removed";
    const common = allOf([
      ...lists.map((list) => this.listEdits(list.toSorted((a, b) => (a.from[0] ?? 0) - (b.from[0] ?? 0)))),
      ...(isReordering ? this.inForm("counted").filter(isMoved) : []).map((one) => this.calls.handedOver(one)),
      allOf(
        this.inForm("numbered", "counted")
          .filter(isDropped)
          .map((one) => this.calls.deleted(one)),
      ),
    ]);
    if (!common) return [];
    const unlisted = this.lineUp.lacking.filter((at) => !this.isListed(at));
    return this.renumberings().flatMap((renumbering) => {
      const calls = allOf(unlisted.flatMap((at) => this.newCalls(at, renumbering)));
      if (!calls) return [];
      const renumbers = this.inForm("numbered").some(isMoved) ? renumbering.subject : undefined;
      return { renumbers, edits: [...calls, ...common.flat(), ...renumbering.edits], hazards: renumbering.hazards };
    });
  }
}

export function realignments(misplacement: Misplacement, lineUp: LineUp, context: FixContext): Realignment[] {
  const [first] = misplacement.bindings;
  if (!first) return [];
  const found = new Realigner(
    misplacement,
    lineUp,
    context.languageOf(first.site.place.source),
    context,
  ).realignments();
  return distinctBy(found, ({ renumbers }) => renumbers);
}
