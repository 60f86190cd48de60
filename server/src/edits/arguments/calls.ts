// Adds, deletes and exchanges the calls that each bind one argument.
import { applyEdits, insertAfter, insertBefore, lineEndAt, opensLine, replace } from "../../base/edits";
import { contains, type Place, textAt, type TextEdit } from "../../base/source";
import type { BlankArgument } from "../../languages/call-editing";
import type { HostLanguage } from "../../languages/language";
import { hasAt, snippetAt } from "../../languages/parsing/snippet";
import { endsLine, newLineAt, withSurroundingSpace } from "../editing/source-text";
import { payloadOf, type WrittenArgument } from "./written";

export class CallList {
  constructor(
    private readonly calls: readonly WrittenArgument[],
    private readonly language: HostLanguage,
  ) {}

  private statementOf({ site }: WrittenArgument): Place | undefined {
    const { callEditor } = this.language;
    return callEditor.statementOf ? callEditor.statementOf(site) : site.statement;
  }

  private linkOf({ site }: WrittenArgument): Place | undefined {
    return this.language.callEditor.linkOf?.(site);
  }

  /** The statement, if it binds nothing else, so that it may be copied or deleted. */
  private ownStatementOf(argument: WrittenArgument): Place | undefined {
    const statement = this.statementOf(argument);
    const isShared = ({ call }: WrittenArgument): boolean =>
      call.source === statement?.source && contains(statement, call.start);
    return this.calls.some((other) => other !== argument && isShared(other)) ? undefined : statement;
  }

  /** How many tokens stand before the `=` that takes the call's result, if one does. */
  private targetLength({ call }: WrittenArgument, statement: Place): number | undefined {
    const leadIn = snippetAt({ ...statement, end: call.start }, this.language.lexicon);
    const isPlain = hasAt(leadIn, leadIn.length - 1, "=") && leadIn.at(-2)?.kind === "word";
    return isPlain ? leadIn.length - 1 : undefined;
  }

  /** A new call in the manner of `model`, before or after the statement of `beside`. */
  added(
    model: WrittenArgument,
    blank: BlankArgument,
    index: string | undefined,
    { beside, isBefore }: { readonly beside: WrittenArgument; readonly isBefore: boolean },
  ): TextEdit | undefined {
    const link = this.linkOf(beside);
    if (link) {
      const [text, gap] = [`.${blank.callee}(${blank.value})`, opensLine(link) ? newLineAt(link) : ""];
      return isBefore ? insertBefore(link, text + gap) : insertAfter(link, gap + text);
    }
    const [anchor, own] = [this.statementOf(beside), this.ownStatementOf(model)];
    const isCounted = beside.form === "counted";
    if (!anchor || !model.value || (isCounted && !this.ownStatementOf(beside))) return undefined;
    const declares = own !== undefined && (this.targetLength(model, own) ?? 0) > 1;
    const copied = own && !declares ? own : model.call;
    const changes = [
      replace(model.value, blank.value),
      ...(model.size && blank.size !== undefined ? [replace(model.size, blank.size)] : []),
      ...(model.index && index !== undefined ? [replace(model.index, index)] : []),
      ...(blank.callee === undefined ? [] : [replace(model.site.namePlace, blank.callee)]),
    ];
    if (!changes.every(({ place }) => place.source === copied.source && contains(copied, place.start)))
      return undefined;
    const inCopy = changes.map(({ place, text }) =>
      replace({ ...place, start: place.start - copied.start, end: place.end - copied.start }, text),
    );
    const terminator = copied === own || this.language.lexicon.hasIndentedBlocks ? "" : ";";
    const text = applyEdits(textAt(copied), inCopy) + terminator;
    const needsLine = opensLine(anchor) || this.language.lexicon.hasIndentedBlocks;
    const gap = needsLine ? newLineAt(anchor) : " ";
    if (isBefore) return insertBefore(anchor, text + gap);
    const rest = { ...anchor, start: anchor.end, end: lineEndAt(anchor.source, anchor.end) };
    const keepsComment = needsLine && snippetAt(rest, this.language.lexicon).length === 0;
    return insertAfter(keepsComment ? rest : anchor, gap + text);
  }

  /** A result that is kept, or joined with others, becomes that of a call that succeeds. */
  deleted(argument: WrittenArgument): TextEdit | undefined {
    const link = this.linkOf(argument);
    if (link && argument.from.length === 1)
      return replace(opensLine(link) && endsLine(link) ? withSurroundingSpace(link) : link, "");
    const [statement, own] = [this.statementOf(argument), this.ownStatementOf(argument)];
    if (!statement || argument.from.length > 1) return undefined;
    if (!own || this.targetLength(argument, own) !== undefined)
      return argument.site.apiCall ? undefined : replace(argument.call, "0");
    const line = { ...own, end: lineEndAt(own.source, own.end) };
    const hasOnlyComment = !endsLine(own) && snippetAt({ ...line, start: own.end }, this.language.lexicon).length === 0;
    return replace(withSurroundingSpace(hasOnlyComment && opensLine(own) ? line : own), "");
  }

  /** Hands a counted call's value to the call that has its new index, among those that it is written with. */
  handedOver(argument: WrittenArgument): TextEdit[] | undefined {
    const { from, to, call, site } = argument;
    const isAhead = (to[0] ?? 0) > (from[0] ?? 0);
    const candidates = this.calls
      .filter((other) => other.from[0] === to[0] && other.call.source === call.source)
      .sort((a, b) => a.call.end - b.call.end);
    const taker = isAhead
      ? candidates.find((other) => other.call.end > call.end)
      : candidates.findLast((other) => other.call.end < call.end);
    const [link, otherLink] = [this.linkOf(argument), taker && this.linkOf(taker)];
    if (link && otherLink) return [replace(otherLink, textAt(link))];
    const [payload, slot] = [payloadOf(argument), taker && payloadOf(taker)];
    if (!taker || !payload || !slot) return undefined;
    // Some libraries have a function for each type.
    const isRenamed = textAt(site.namePlace) !== textAt(taker.site.namePlace) && !site.namePlace.fromMacro;
    return [
      replace(slot, textAt(payload)),
      ...(isRenamed ? [replace(taker.site.namePlace, textAt(site.namePlace))] : []),
    ];
  }
}
