// What a host language gives to the rest of the program. Each language's folder exports one `HostLanguage`, and
// engine/languages.ts lists them. Lower layers are handed that list, and never ask which language they have.
import { extensionOf } from "../base/paths";
import type { SourceFile } from "../base/source";
import type { RecordType } from "../model/types";
import type { StringBuilding } from "./embedded/string-building";
import type { Lexicon } from "./parsing/lexicon";

export interface HostLanguage {
  /** The name of its folder. */
  readonly id: string;
  /** As messages call it. */
  readonly name: string;
  /** In lower case, without the dot. */
  readonly extensions: readonly string[];
  /** The editor's language ids, each with the extension that an unsaved document of it is read under. */
  readonly editorIds: Readonly<Record<string, string>>;
  readonly lexicon: Lexicon;
  readonly strings: StringBuilding;
  /**
   * The structs that a file declares, in its order, laid out by the same rules on every host. C and C++ have none here:
   * theirs depend on includes and macros, and so belong to a unit (builds/host-units.ts).
   */
  structsIn?(source: SourceFile, workspace: SourceSearch): RecordType[];
  /** The device structs whose text the file generates at run time, and puts in front of its kernels. */
  generatedStructsIn?(source: SourceFile): RecordType[];
}

/** The other files of one language. */
export interface SourceSearch {
  sourcesWithIdentifier(name: string): readonly SourceFile[];
}

export function languageOf(languages: readonly HostLanguage[], path: string): HostLanguage | undefined {
  const extension = extensionOf(path);
  return languages.find(({ extensions }) => extensions.includes(extension));
}
