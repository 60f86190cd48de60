// The ways in which Java programs keep their kernels and arguments.
import { describe, test } from "vitest";
import { expectDoubted, expectFollowed } from "../support/idioms";

const imports = "import static org.jocl.CL.*;\nimport java.util.*;\nimport java.util.function.*;\nimport org.jocl.*;\n";
const expand = (code) =>
  code
    .replace(/^(package .*;)?/, `$1\n${imports}`)
    .replace(/CREATE\((.*?)\);/g, "clCreateKernel(program, $1, null);")
    .replace(/BUFFER/g, "clCreateBuffer(context, 0, 32, Pointer.to(new float[8]), null)")
    .replace(/MEMORY\((.*?), (.*?), (.*?)\);/g, "clSetKernelArg($1, $2, Sizeof.cl_mem, Pointer.to($3));")
    .replace(
      /INTEGER\((.*?), (.*?), (.*?)\);/g,
      "clSetKernelArg($1, $2, Sizeof.cl_int, Pointer.to(new int[] { $3 }));",
    );
const filesOf = (code) =>
  Object.fromEntries(
    Object.entries(typeof code === "string" ? { "Main.java": code } : code).map(([name, text]) => [name, expand(text)]),
  );
const inMain = (statements, members = "") =>
  `class Main { ${members}\n static void run() { cl_kernel k = CREATE("step");\n${statements} } }`;

describe("follows", () => {
  test.each(
    Object.entries({
      "a subclass's constructor and inherited fields": {
        "Base.java":
          "abstract class Base { protected final cl_kernel kernel; Base(String name) { kernel = CREATE(name); } }",
        "Step.java":
          'class Step extends Base { Step() { super("step"); }\n void run() { MEMORY(kernel, 0, BUFFER);\n INTEGER(kernel, 1, 8); } }',
      },
      "an interface with two implementations": inMain(
        "List<Argument> all = List.of(new Data(), new Count());\n for (int i = 0; i < all.size(); i++) all.get(i).bind(k, i);",
        `interface Argument { void bind(cl_kernel k, int i); }
      static class Data implements Argument { public void bind(cl_kernel k, int i) { MEMORY(k, i, BUFFER); } }
      static class Count implements Argument { public void bind(cl_kernel k, int i) { INTEGER(k, i, 8); } }`,
      ),
      "overloads and a fluent counter": inMain(
        "new Binder(k).add(BUFFER).add(8);",
        `static class Binder { final cl_kernel k; int next = 0; Binder(cl_kernel k) { this.k = k; }
        Binder add(cl_mem m) { MEMORY(k, next++, m); return this; }
        Binder add(int v) { INTEGER(k, next++, v); return this; }
        Binder add(float v) { clSetKernelArg(k, next++, 4, Pointer.to(new float[] { v })); return this; } }`,
      ),
      "Object... and instanceof": inMain(
        "bind(k, BUFFER, 8);",
        `static void bind(cl_kernel k, Object... args) { int i = 0; for (Object one : args) {
        if (one instanceof cl_mem) MEMORY(k, i, (cl_mem) one);
        else if (one instanceof Float f) clSetKernelArg(k, i, 4, Pointer.to(new float[] { f }));
        else if (one instanceof Integer) INTEGER(k, i, (Integer) one);
        i++; } }`,
      ),
      "enums for names and indices": `class Main { enum Name { other, step } enum Slot { data, count }
      final Map<Name, cl_kernel> kernels = new EnumMap<>(Name.class);
      Main() { for (Name name : Name.values()) if (name.ordinal() > 0) { cl_kernel k = CREATE(name.name()); kernels.put(name, k); } }
      void run() { cl_kernel k = kernels.get(Name.step); MEMORY(k, Slot.data.ordinal(), BUFFER);\n INTEGER(k, Slot.count.ordinal(), 8); } }`,
      "an enum with a field, in a switch": `class Main { enum Pass { FIRST("st"); final String stem; Pass(String stem) { this.stem = stem; } }
      static int slot(Pass pass) { return switch (pass) { case FIRST -> 1; default -> 5; }; }
      void run() { cl_kernel k = CREATE(String.format("%sep", Pass.FIRST.stem));\n MEMORY(k, 0, BUFFER);\n INTEGER(k, slot(Pass.FIRST), 8); } }`,
      "a map of kernels by name": `class Main { static final String[] NAMES = { "step" }; static Map<String, cl_kernel> kernels = new HashMap<>();
      static { for (String name : NAMES) { cl_kernel k = CREATE(name); kernels.put(name, k); } }
      void run() { cl_kernel k = kernels.get("step"); MEMORY(k, 0, BUFFER);\n INTEGER(k, 1, 8); } }`,
      "lambdas and method references": inMain(
        "Consumer<cl_mem> bind = m -> { MEMORY(k, 0, m); };\n bind.accept(BUFFER); apply(Main::count, k);",
        "static void count(cl_kernel k) { INTEGER(k, 1, 8); }\n static void apply(Consumer<cl_kernel> f, cl_kernel k) { f.accept(k); }",
      ),
      "an anonymous class that a thread runs": inMain(
        "cl_mem m = BUFFER; new Thread(new Runnable() { public void run() { MEMORY(k, 0, m);\n INTEGER(k, 1, 8); } }).start();",
      ),
      "an inner class": `class Main { cl_kernel k = CREATE("step");\n cl_mem m = BUFFER;
      class Job { void run() { MEMORY(k, 0, m);\n INTEGER(Main.this.k, 1, 8); } } }`,
      "a record, and helpers from another package": {
        "gpu/Handles.java":
          "package gpu;\npublic record Handles(cl_kernel kernel, cl_mem data) { public static final int COUNT = 1; }",
        "gpu/Util.java":
          "package gpu;\npublic class Util { public static void bind(Handles h, int at) { MEMORY(h.kernel(), 0, h.data());\n INTEGER(h.kernel(), at, 8); } }",
        "app/Main.java": `package app;\nimport static gpu.Util.bind;\nimport gpu.*;\n${inMain("bind(new Handles(k, BUFFER), Handles.COUNT);")}`,
      },
      "a list of pointers":
        inMain(`List<Pointer> all = new ArrayList<>(); all.add(Pointer.to(BUFFER)); all.add(Pointer.to(new int[] { 8 }));
      long[] sizes = { Sizeof.cl_mem, Sizeof.cl_int }; int i = 0; for (Pointer p : all) { clSetKernelArg(k, i, sizes[i], p); i++; }`),
    }),
  )("%s", (_, code) => expectFollowed(filesOf(code)));
});

describe("claims nothing after", () => {
  test.each(
    Object.entries({
      "a helper that is not in the workspace": inMain("MEMORY(k, 0, BUFFER); com.vendor.Tuner.bind(k);"),
      "a list that is shuffled": inMain(
        "List<Integer> order = new ArrayList<>(List.of(0, 1)); Collections.shuffle(order);\n MEMORY(k, order.get(1), BUFFER);",
      ),
    }),
  )("%s", (_, code) => expectDoubted(filesOf(code)));
});

test("a short does not choose the overload for a char", () =>
  expectFollowed(
    filesOf(
      inMain(
        "short n = 8; MEMORY(k, 0, BUFFER);\n bind(k, n);",
        `static void bind(cl_kernel k, char c) { clSetKernelArg(k, 1, 2, Pointer.to(new char[] { c })); }
      static void bind(cl_kernel k, int n) { INTEGER(k, 1, n); }`,
      ),
    ),
  ));

test("a hexadecimal int may be negative", () =>
  expectFollowed(filesOf(inMain("MEMORY(k, 0, BUFFER);\n INTEGER(k, 0xFFFFFFFF + 2, 8);"))));
