// The names that `using namespace` brings in from headers that are never read. Without this list, a bare `move` could
// not be told from a function of some other missing header.
import { words } from "../keywords";

const namesByNamespace: ReadonlyMap<string, ReadonlySet<string>> = new Map([
  [
    "std::",
    words(
      "addressof any apply async atomic back_inserter begin bind call_once copy copy_n cref end endl exchange fill " +
        "fill_n find for_each forward forward_as_tuple future get ifstream initializer_list invoke istringstream " +
        "jthread list lock_guard make_optional make_pair make_shared make_tuple make_unique max min move mutex nullopt " +
        "optional ostream ostringstream packaged_task pair promise ref reference_wrapper shared_future size " +
        "static_pointer_cast dynamic_pointer_cast stringstream swap thread tie to_string transform tuple unique_lock " +
        "variant visit cout cerr",
    ),
  ],
  [
    "cl::",
    words(
      "Local __local NullRange ImageFormat Error copy enqueueReadBuffer enqueueWriteBuffer enqueueMapBuffer " +
        "enqueueCopyBuffer enqueueUnmapMemObject SVMAllocator allocate_svm pointer coarse_svm_vector fine_svm_vector",
    ),
  ],
  ["boost::", words("shared_ptr scoped_ptr scoped_array shared_array make_shared optional function bind ref thread")],
  ["boost::compute::", words("copy copy_n copy_async fill fill_n dim make_buffer_iterator image_format system")],
]);

/** Those that a subclass of a library's class may call without `this`. */
export const inheritedMethods: ReadonlySet<string> = words(
  "setArg set_arg set_args enqueueNDRangeKernel enqueueTask enqueueWriteBuffer enqueueReadBuffer build createKernels " +
    "push_back emplace_back size data resize at",
);

/** They are called bare on the standard library's own objects, whose namespace is then searched. */
const foundByArgument: ReadonlySet<string> = words("begin end cbegin cend next swap");

/** The first of the namespaces that has the name. */
export function libraryNamespaceOf(name: string, used: readonly string[]): string | undefined {
  if (foundByArgument.has(name)) return "std::";
  return used.find((path) => namesByNamespace.get(path)?.has(name));
}
