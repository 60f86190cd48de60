// What a host language gives to the rest of the program. Each language's folder exports one `HostLanguage`, and
// engine/languages.ts lists them. Lower layers are handed that list, and never ask which language they have.
import type { Memo } from "../base/memo";
import { extensionOf } from "../base/paths";
import type { SourceFile } from "../base/source";
import type { Program } from "../model/program";
import type { HostTarget } from "../model/targets";
import type { RecordType } from "../model/types";
import type { Units } from "./c/unit";
import type { StringBuilding } from "./embedded/string-building";
import type { Lexicon } from "./parsing/lexicon";
import type { CallEditor, CallWording } from "./call-editing";
import type { StructEditor } from "./struct-editing";

export interface HostLanguage {
  /** The name of its folder. */
  readonly id: string;
  /** As messages call it. */
  readonly name: string;
  /** In lower case, without the dot. */
  readonly extensions: readonly string[];
  /** Those of the files that say how its code is built. */
  readonly projectExtensions?: readonly string[];
  /** The editor's language ids, each with the extension that an unsaved document of it is read under. */
  readonly editorIds: Readonly<Record<string, string>>;
  readonly lexicon: Lexicon;
  readonly strings: StringBuilding;
  /** What opens a comment that runs to the end of its line. */
  readonly lineComment: string;
  /** Its keywords that C and C++ lack. No rename gives one to a word of its code. */
  readonly keywords?: ReadonlySet<string>;
  /** A kernel can be asked for as `program.name`. */
  readonly namesKernelsAsMembers?: boolean;
  readonly callWording: CallWording;
  readonly callEditor: CallEditor;
  /** For the structs of `structsIn`. Those of C and C++ are edited together with the kernel's, in edits/. */
  readonly structEditor?: StructEditor;
  /** The names of its OpenCL bindings: as identifiers anywhere, or only before `::`. The C API's own names count in any language. */
  readonly openClPackages: { readonly modules?: readonly string[]; readonly namespaces?: readonly string[] };
  /**
   * The structs that a file declares, in its order, laid out by the same rules on every host. C and C++ have none here:
   * theirs depend on includes and macros, and so belong to a unit (builds/host-units.ts).
   */
  structsIn?(source: SourceFile, workspace: SourceSearch): RecordType[];
  /** The device structs whose text the file generates at run time, and puts in front of its kernels. */
  generatedStructsIn?(source: SourceFile): RecordType[];
  /** Its host code, for trace/. One program serves a workspace for as long as that is open, through every edit. */
  programOf?(workspace: ProgramWorkspace): Program;
}

/**
 * What a `Program` is made from. Every answer comes from a memo cell. A program keeps its own work in cells too, so
 * that whoever asks it comes to depend on the files that the answer rests on, and on no others.
 */
export interface ProgramWorkspace extends Pick<SourceSearch, "projectFilesOf"> {
  readonly memo: Pick<Memo, "cell" | "keyed" | "keyedByPair" | "index" | "track" | "noteGap" | "allowInterruption">;
  readonly target: HostTarget;
  source(path: string): SourceFile | undefined;
  /** Only this language's host files, without any copy of a library that is modelled. */
  filesWithIdentifier(name: string): readonly string[];
  /** Likewise, those in which a whole string literal is this identifier. */
  filesWithString(name: string): readonly string[];
  /** Where only a part of the workspace is read: the files outside that part which have the identifier. */
  unreadFilesWith?(name: string): readonly string[];
  /** Whether a file uses a binding of OpenCL, or has a name that speaks of it. */
  speaksOfOpenCl(path: string): boolean;
  /** For C and C++. */
  readonly units: Units;
}

/** The other files of one language. */
export interface SourceSearch {
  source(path: string): SourceFile | undefined;
  sourcesWithIdentifier(name: string): readonly SourceFile[];
  /** Those with one of its `projectExtensions` in the file's folder and in the folders around that, nearest first. */
  projectFilesOf(path: string): readonly SourceFile[];
}

export function languageOf(languages: readonly HostLanguage[], path: string): HostLanguage | undefined {
  const extension = extensionOf(path);
  return languages.find(({ extensions }) => extensions.includes(extension));
}
