// The registry of libraries. Of those that serve one language, the first that answers a call has it.
import { boostCompute } from "../libraries/boost-compute";
import { cApiLibrary } from "../libraries/c-api";
import { javaCollectionsLibrary } from "../libraries/java-collections";
import { javaLangLibrary } from "../libraries/java-lang";
import { javaNioLibrary } from "../libraries/java-nio";
import { joclLibrary } from "../libraries/jocl";
import { lwjglLibrary } from "../libraries/lwjgl";
import { openClHpp } from "../libraries/opencl-hpp";
import { pyOpenClLibrary } from "../libraries/pyopencl";
import { pythonBuiltinsLibrary } from "../libraries/python-builtins";
import { pythonBytesLibrary } from "../libraries/python-bytes";
import type { LibrarySet } from "../libraries/registration";
import { standardLibraries } from "../libraries/standard";

export const librarySets: readonly LibrarySet[] = [
  cApiLibrary,
  openClHpp,
  boostCompute,
  standardLibraries,
  lwjglLibrary,
  joclLibrary,
  javaNioLibrary,
  javaCollectionsLibrary,
  javaLangLibrary,
  pyOpenClLibrary,
  pythonBytesLibrary,
  pythonBuiltinsLibrary,
];
