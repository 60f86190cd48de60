// The registry of libraries. Of those that serve one language, the first that answers a call has it.
import { boostCompute } from "../libraries/boost-compute";
import { cApiLibrary } from "../libraries/c-api";
import { kernelsByName } from "../libraries/c-api/by-name";
import { unreadWrappers } from "../libraries/c-api/unread-wrappers";
import { clooLibrary } from "../libraries/cloo";
import { dotnetLibrary } from "../libraries/dotnet";
import { dotnetOpenClLibrary } from "../libraries/dotnet-opencl";
import { javaCollectionsLibrary } from "../libraries/java-collections";
import { javaLangLibrary } from "../libraries/java-lang";
import { javaNioLibrary } from "../libraries/java-nio";
import { joclLibrary } from "../libraries/jocl";
import { jogampLibrary } from "../libraries/jogamp";
import { lwjglLibrary } from "../libraries/lwjgl";
import { oclLibrary } from "../libraries/ocl";
import { opencl3Library } from "../libraries/opencl3";
import { openClHpp } from "../libraries/opencl-hpp";
import { openClNetLibrary } from "../libraries/opencl-net";
import { openTkLibrary } from "../libraries/opentk";
import { pyOpenClLibrary } from "../libraries/pyopencl";
import { pythonBuiltinsLibrary } from "../libraries/python-builtins";
import { pythonBytesLibrary } from "../libraries/python-bytes";
import type { LibrarySet } from "../libraries/registration";
import { silkNetLibrary } from "../libraries/silk-net";
import { rustStandardLibrary } from "../libraries/rust-std";
import { standardLibraries } from "../libraries/standard";

export const librarySets: readonly LibrarySet[] = [
  cApiLibrary,
  openClHpp,
  boostCompute,
  kernelsByName,
  unreadWrappers,
  standardLibraries,
  silkNetLibrary,
  openTkLibrary,
  clooLibrary,
  openClNetLibrary,
  dotnetOpenClLibrary,
  dotnetLibrary,
  jogampLibrary,
  lwjglLibrary,
  joclLibrary,
  javaNioLibrary,
  javaCollectionsLibrary,
  javaLangLibrary,
  pyOpenClLibrary,
  pythonBytesLibrary,
  pythonBuiltinsLibrary,
  oclLibrary,
  opencl3Library,
  rustStandardLibrary,
];
