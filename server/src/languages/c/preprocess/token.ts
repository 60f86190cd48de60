// Preprocessing tokens. Each is also the place where it was written.
import type { Place, SourceFile } from "../../../base/source";
import type { Unknown } from "../../../base/unknown";

/** A `deferred` token stands for a whole `{ ... }` that was skipped; its text is `{}`. */
export type TokenKind = "word" | "number" | "string" | "character" | "punctuator" | "deferred" | "end";

/**
 * A token is also the place where it was written. A macro's arguments keep their own places;
 * what the macro's body adds has the place of the outermost call, and `fromMacro`.
 */
export class Token implements Place {
  fromMacro: boolean = false;
  spaceBefore: boolean = false;
  startsLine: boolean = false;
  /** It named a macro during that macro's own expansion, so it never expands. */
  painted: boolean = false;
  /** Another build may have other text here: it depends on a macro whose value is not known. */
  doubt: Unknown | undefined = undefined;
  /** On a `{`: the `#pragma pack` value in force. */
  pack: number | Unknown | undefined = undefined;
  deferred: Deferred | undefined = undefined;
  /** Reading the source again from this offset gives this token first. It is -1 in the midst of a macro's output. */
  resumeAt: number = -1;

  constructor(
    readonly kind: TokenKind,
    readonly text: string,
    readonly source: SourceFile,
    readonly start: number,
    readonly end: number,
  ) {}

  /** The same token, as if it were written at that place. */
  at(place: Place): Token {
    const copy = new Token(this.kind, this.text, place.source, place.start, place.end);
    copy.fromMacro = place.fromMacro === true;
    copy.spaceBefore = this.spaceBefore;
    copy.painted = this.painted;
    copy.doubt = this.doubt;
    return copy;
  }
}

/** A place that does not keep the whole token alive. */
export function placeOf({ source, start, end, fromMacro }: Token): Place {
  return { source, start, end, fromMacro };
}

/** For a declaration that ends without one. */
export function semicolonAfter({ source, end }: Token): Token {
  return new Token("punctuator", ";", source, end, end);
}

/** The tokens as text, spaced as they were written. */
export function spell(tokens: readonly Token[]): string {
  let text = "";
  for (const token of tokens) text += text !== "" && token.spaceBefore ? ` ${token.text}` : token.text;
  return text;
}

/** A function's head, its body or a brace initialiser, braces included, that is expanded only when someone asks. */
export interface Deferred {
  readonly place: Place;
  /** Braces, as against a head. */
  readonly isBody?: boolean;
  /** Present if a macro opened it, so that it could not be skipped as text. */
  readonly tokens?: readonly Token[];
  /** The stretch of preprocessing that met it, and how many macro changes that had made by then. */
  readonly stretch: object;
  readonly macroChanges: number;
  /** The files that are included inside it. */
  readonly includes?: readonly SourceFile[];
  /** The doubt of the conditional around it. */
  readonly doubt?: Unknown;
}
